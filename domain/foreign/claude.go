package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

// ReadClaude reads a Claude Code transcript. The time at which it was saved serves if it names none.
func ReadClaude(text string, saved time.Time) (Session, error) {
	tree := parseClaudeTree(text)
	if len(tree.lines) == 0 && tree.sideLines > 0 {
		return Session{}, Unwanted("it is a sub-agent's transcript, whose answer is in its caller's session")
	}
	if len(tree.lines) == 0 && len(tree.damaged) > 0 {
		return Session{}, fmt.Errorf("line %d is not an entry of a Claude Code transcript, "+
			"which has one JSON object on each line", tree.damaged[0])
	}
	session := Session{Agent: ClaudeCode, Title: tree.title(), TitleChosen: tree.customTitle != ""}
	reader := claudeReader{builder: newBuilder(), before: map[string]int{}, boundary: &claudeLine{}}
	var start time.Time
	for _, line := range tree.inForce() {
		// A fork starts with lines that name the original, and a shell may move to a subfolder.
		session.ID, session.Dir = cmp.Or(line.SessionID, session.ID), cmp.Or(session.Dir, line.Cwd)
		reader.read(line)
		start = cmp.Or(start, reader.now)
	}
	if session.ID == "" && reader.turn > 0 {
		return Session{}, errors.New("no line has a sessionId, so it is not a Claude Code transcript")
	}
	if count := len(tree.damaged); count > 0 {
		session.Losses = []string{fmt.Sprintf("Left out: damaged lines (%d), from line %d.", count, tree.damaged[0])}
	}
	if last := len(reader.items) - 1; last >= 0 {
		reader.now = cmp.Or(reader.items[last].At, reader.now) // a later /exit is no activity
	}
	return reader.finish(session, cmp.Or(start, saved))
}

// claudeReader turns the lines in force into items.
type claudeReader struct {
	*builder
	before   map[string]int // how many items precede each line, by uuid
	boundary *claudeLine    // of the latest compaction
	// command is a slash command that counts as a prompt only if it goes on to the model.
	command string
	// shell is a command of the user's whose output is still to come.
	shell string
}

func (r *claudeReader) read(line *claudeLine) {
	r.before[line.UUID] = len(r.items)
	r.advance(line.Timestamp)
	switch {
	case line.isBoundary():
		r.boundary = line
	case line.Type == "user":
		r.readUser(line)
	case line.Type == "assistant" && !line.IsAPIErrorMessage && line.Message.Model != "<synthetic>":
		r.readReply(line)
	case line.Attachment.Type == "queued_command" && cmp.Or(line.Attachment.CommandMode, "prompt") == "prompt":
		r.prompt(r.content(line.Attachment.Prompt), true)
	case !line.isMessage() && len(line.Message.Content) > 0:
		r.lose(line.Type)
	}
}

func (r *claudeReader) readReply(line *claudeLine) {
	r.sendCommand()
	model := line.Message.Model
	for _, block := range line.Message.Content {
		switch block.Type {
		case "text":
			r.say(ports.Part{Kind: ports.PartText, Text: block.Text}, model)
		case "thinking", "redacted_thinking":
			r.say(ports.Part{Kind: ports.PartReasoning, Text: block.Thinking}, model)
		case "tool_use":
			r.call(block.ID, block.Name, string(block.Input), model)
		default:
			r.lose(block.Type)
		}
	}
}

func (r *claudeReader) readUser(line *claudeLine) {
	var rest claudeBlocks
	for _, block := range line.Message.Content {
		switch {
		case block.Type == "tool_result":
			r.readResult(block)
		case !isContext(block.Text):
			rest = append(rest, block)
		}
	}
	said := r.content(rest)
	text := strings.TrimSpace(said.text())
	switch {
	case said.empty(), line.IsMeta && startsWith(text, "<local-command-caveat>", "Caveat:"):
	case line.IsCompactSummary:
		r.readSummary(text)
	case startsWith(text, "<command-name>", "<command-message>") && !line.IsMeta:
		r.command = strings.TrimSpace(element(text, "command-name") + " " + element(text, "command-args"))
	case startsWith(text, "<local-command-stdout>", "<local-command-stderr>"):
		r.command = ""
	case startsWith(text, "<bash-input>"):
		r.shell = element(text, "bash-input")
	case startsWith(text, "<bash-stdout>", "<bash-stderr>"):
		r.readShellOutput(text)
	case line.IsMeta, startsWith(text, "[Request interrupted by user", "<task-notification>"):
		r.sendCommand()
		r.notice(text)
	default:
		r.command = ""
		r.prompt(said, !line.isPrompt())
	}
}

func (r *claudeReader) readResult(block claudeBlock) {
	var blocks claudeBlocks
	if len(block.Content) > 0 && json.Unmarshal(block.Content, &blocks) != nil {
		blocks = claudeBlocks{{Type: "text", Text: string(block.Content)}}
	}
	status := ports.CallOK
	if block.IsError {
		status = ports.CallFailed
	}
	r.result(block.ToolUseID, r.content(blocks), status)
}

// readSummary leaves in force the messages that the compaction kept.
func (r *claudeReader) readSummary(text string) {
	through, kept := r.before[r.boundary.CompactMetadata.PreservedSegment.HeadUUID]
	if !kept {
		through = len(r.items)
	}
	r.summary(text, through, r.boundary.CompactMetadata.PreTokens)
	r.boundary = &claudeLine{}
}

func (r *claudeReader) readShellOutput(text string) {
	r.add(ports.Item{Ran: &ports.ToolResult{
		CallInfo: ports.CallInfo{ID: fmt.Sprintf("ran%06d", len(r.items)), Tool: "bash"},
		Output: ports.Output{
			Text: strings.TrimSpace(element(text, "bash-stdout") + "\n" + element(text, "bash-stderr")),
			View: ports.View{Terminal: &ports.TerminalView{Command: r.shell}},
		},
		Status: ports.CallOK,
	}})
	r.shell = ""
}

func (r *claudeReader) sendCommand() {
	r.prompt(content{texts: []string{r.command}}, false)
	r.command = ""
}

func (r *claudeReader) content(blocks claudeBlocks) (all content) {
	for _, block := range blocks {
		switch block.Type {
		case "text":
			all.texts = append(all.texts, block.Text)
		case "image":
			r.addImage(&all, block.Source.MediaType, block.Source.Data)
		case "tool_reference": // it only loads a tool of Claude Code's
		default:
			r.leaveOut(&all, block.Type)
		}
	}
	return all
}

// isContext reports whether a whole block is what Claude Code adds to a prompt by itself.
func isContext(text string) bool {
	text = strings.TrimSpace(text)
	return slices.ContainsFunc([]string{"system-reminder", "ide_opened_file", "ide_selection"}, func(name string) bool {
		_, after, closed := strings.Cut(text, "</"+name+">")
		return strings.HasPrefix(text, "<"+name+">") && closed && after == ""
	})
}

func startsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// element is what stands between <name> and </name>.
func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(rest, "</"+name+">")
	return inside
}
