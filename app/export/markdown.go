package export

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/ports"
)

const subjectChars = 200

// page is Markdown in the making, a block at a time.
type page struct{ blocks []string }

func markdown(doc ports.SessionTree) string {
	var p page
	p.session(doc, "")
	return termtext.Safe(strings.Join(p.blocks, "\n\n")) + "\n"
}

func (p *page) add(format string, args ...any) {
	p.blocks = append(p.blocks, fmt.Sprintf(format, args...))
}

func (p *page) session(doc ports.SessionTree, kind string) {
	r := doc.Session
	p.add("# %s%s", kind, literal(cmp.Or(r.Title, r.Name, "Untitled")))
	p.add("- Session: %s\n- Directory: %s\n- Agent: %s\n- Model: %s\n- Started: %s\n- Usage: %s",
		r.ID, literal(r.Dir), literal(r.Agent), literal(r.Model), r.Created.Local().Format(time.RFC3339), r.Usage)
	turn := 0
	for _, item := range doc.Items {
		if item.Turn != turn {
			turn = item.Turn
			p.add("## Turn %d", turn)
		}
		p.item(item)
	}
	for _, child := range doc.SubAgents {
		p.session(child, "Sub-agent: ")
	}
}

func (p *page) item(item ports.Item) {
	switch {
	case item.User != nil && item.User.From != "":
		p.said("Message", item.User.Text)
	case item.User != nil:
		p.said("You", item.User.Text+strings.Repeat("\n\n[image]", len(item.User.Images)))
	case item.Reply != nil && item.Reply.Stop == ports.StopInterrupted:
		p.said("Agent (interrupted)", item.Reply.Text())
	case item.Reply != nil:
		p.said("Agent", item.Reply.Text())
	case item.Result != nil:
		p.call("Tool", item.Result)
	case item.IsCheck():
		p.call("Check", item.Ran)
	case item.Ran != nil:
		p.call("Your command", item.Ran)
	case item.Compaction != nil:
		p.said("Summary of the conversation so far", item.Compaction.Summary)
	case item.SubAgent() != nil:
		p.said("Sub-agent "+literal(item.SubAgent().Agent), item.SubAgent().Answer)
	case item.Failure() != nil:
		p.said("The turn failed", item.Failure().Message)
	case item.Damaged():
		p.add("*Item %d is damaged.*", item.Seq)
	}
}

// said quotes a message, which keeps its own headings and unclosed fences inside it.
func (p *page) said(speaker, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	var quoted strings.Builder
	for line := range strings.Lines(strings.Trim(text, "\r\n")) {
		quoted.WriteString("\n> " + strings.TrimRight(line, "\r\n"))
	}
	p.add("**%s**\n%s", speaker, quoted.String())
}

func (p *page) call(heading string, result *ports.ToolResult) {
	title := cmp.Or(result.Title.Verb, result.Tool) + " " + result.Title.Subject
	if result.Status != ports.CallOK {
		title += " (" + cmp.Or(result.Problem, string(result.Status)) + ")"
	}
	p.add("**%s**: %s", heading, literal(title))
	language, text := "text", result.Text
	if diff := result.View.Unified(); diff != "" && result.Status == ports.CallOK {
		language, text = "diff", diff
	}
	if text = strings.TrimRight(text, "\r\n"); text != "" {
		p.add("%s", ports.Fenced(language, text))
	}
}

// literal is one line in which nothing is markup.
func literal(text string) string {
	var out strings.Builder
	for _, r := range clip.Line(text, subjectChars) {
		if strings.ContainsRune("\\`*_[]<>&~#", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
