package foreign

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// claudeLine is one line of a Claude Code transcript.
type claudeLine struct {
	Type, Subtype                       string
	UUID, ParentUUID, LogicalParentUUID string
	SessionID, Cwd, Timestamp           string
	IsSidechain, IsMeta                 bool
	IsCompactSummary, IsAPIErrorMessage bool
	Message                             struct {
		Model   string
		Content claudeBlocks
	}
	Attachment struct {
		Type, CommandMode string
		Prompt            claudeBlocks
	}
	CompactMetadata struct {
		PreTokens        int
		PreservedSegment struct{ HeadUUID string }
	}
	CustomTitle, AITitle string
	Summary, LeafUUID    string
}

// claudeBlock is a block of Anthropic's Messages format.
type claudeBlock struct {
	Type, Text, Thinking string
	ID, Name             string
	Input, Content       json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Source               struct {
		MediaType string `json:"media_type"`
		Data      string
	}
}

// claudeBlocks is a list of blocks, or a string that stands for one of text.
type claudeBlocks []claudeBlock

// UnmarshalJSON takes either form.
func (b *claudeBlocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = claudeBlocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	return json.Unmarshal(data, (*[]claudeBlock)(b))
}

func (l *claudeLine) isMessage() bool  { return l.Type == "user" || l.Type == "assistant" }
func (l *claudeLine) isBoundary() bool { return l.Subtype == "compact_boundary" }

func (l *claudeLine) isPrompt() bool {
	return l.Type == "user" && !l.IsMeta && !l.IsCompactSummary &&
		!slices.ContainsFunc(l.Message.Content, func(block claudeBlock) bool { return block.Type == "tool_result" })
}

// claudeTree is a transcript's main chain with all its branches, in the order written.
type claudeTree struct {
	lines   []*claudeLine
	parents []int          // the position of an earlier line, or -1
	places  map[string]int // by uuid

	customTitle, aiTitle string
	summaries            []*claudeLine
	sideLines            int
	damaged              []int // line numbers
}

func parseClaudeTree(text string) *claudeTree {
	tree := &claudeTree{places: map[string]int{}}
	number := 0
	for raw := range strings.Lines(text) {
		number++
		// A crash can leave zeros ahead of the next line.
		if raw = strings.Trim(raw, "\x00 \t\r\n"); raw == "" {
			continue
		}
		line := &claudeLine{}
		// Lines of other types may use the same keys for other things.
		if err := json.Unmarshal([]byte(raw), line); err != nil && (line.Type == "" || line.isMessage()) {
			tree.damaged = append(tree.damaged, number)
			continue
		}
		tree.add(line)
	}
	return tree
}

func (t *claudeTree) add(line *claudeLine) {
	_, repeated := t.places[line.UUID]
	switch {
	case line.Type == "custom-title":
		t.customTitle = line.CustomTitle
	case line.Type == "ai-title":
		t.aiTitle = line.AITitle
	case line.Type == "summary":
		t.summaries = append(t.summaries, line)
	case line.IsSidechain:
		t.sideLines++
	case line.UUID != "" && !repeated:
		t.parents = append(t.parents, t.parentOf(line))
		t.places[line.UUID] = len(t.lines)
		t.lines = append(t.lines, line)
	}
}

// parentOf bridges a parent that was never written, or is damaged, with the line before.
func (t *claudeTree) parentOf(line *claudeLine) int {
	parent := cmp.Or(line.ParentUUID, line.LogicalParentUUID)
	if place, found := t.places[parent]; found {
		return place
	}
	if parent == "" && !line.isBoundary() {
		return -1
	}
	return len(t.lines) - 1
}

// inForce lists the lines that lead to the last message, with all that hangs from them short
// of another prompt. Only a rewind forks at a prompt; parallel calls and retries fork elsewhere.
func (t *claudeTree) inForce() (lines []*claudeLine) {
	kept, ended := make([]bool, len(t.lines)), false
	for i, line := range slices.Backward(t.lines) {
		if !ended && line.isMessage() {
			kept[i], ended = true, true
		}
		if kept[i] && t.parents[i] >= 0 {
			kept[t.parents[i]] = true
		}
		if head, found := t.places[line.CompactMetadata.PreservedSegment.HeadUUID]; kept[i] && found {
			kept[head] = true
		}
	}
	for i, line := range t.lines {
		if kept[i] || t.parents[i] >= 0 && kept[t.parents[i]] && !line.isPrompt() {
			kept[i] = true
			lines = append(lines, line)
		}
	}
	return lines
}

// title passes over the summaries of other sessions, which a transcript may hold too.
func (t *claudeTree) title() string {
	summary := ""
	for _, line := range t.summaries {
		if _, own := t.places[line.LeafUUID]; own {
			summary = line.Summary
		}
	}
	return cmp.Or(t.customTitle, t.aiTitle, summary)
}
