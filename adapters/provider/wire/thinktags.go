package wire

import (
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// The tags that some models put around their reasoning, and some servers leave in the text.
const (
	ThinkOpen  = "<think>"
	ThinkClose = "</think>"
)

// ThinkTags passes on the deltas of one reply, with a <think> element at the
// start of its text turned into reasoning. It holds back what may be half a tag.
type ThinkTags struct {
	OnDelta func(ports.Delta)

	stage thinkStage
	held  string
	// blanks came before held, at the start. They lie apart so that a flood of them is read only once.
	blanks []byte
}

type thinkStage int

const (
	beforeTag thinkStage = iota
	afterOpen            // blanks are skipped
	insideTags
	afterClose // blanks are skipped
	plainText
)

// Add takes the next delta.
func (t *ThinkTags) Add(delta ports.Delta) {
	if delta.Kind != ports.PartText || t.stage == plainText {
		Emit(t.OnDelta, delta.Kind, delta.Text)
		return
	}
	t.held += delta.Text
	for t.advance() {
		t.stage++
	}
}

// advance passes on what is certain of the held text, and reports whether that ends the stage.
func (t *ThinkTags) advance() (ended bool) {
	trimmed := strings.TrimLeftFunc(t.held, unicode.IsSpace)
	switch t.stage {
	case beforeTag:
		if rest, opens := strings.CutPrefix(trimmed, ThinkOpen); opens {
			t.held, t.blanks = rest, nil
			return true
		}
		t.held, t.blanks = trimmed, append(t.blanks, strings.TrimSuffix(t.held, trimmed)...)
		if !strings.HasPrefix(ThinkOpen, trimmed) {
			t.stage = plainText
			t.Flush()
		}
	case afterOpen, afterClose:
		t.held = trimmed
		return trimmed != ""
	case insideTags:
		thought, rest, closes := strings.Cut(t.held, ThinkClose)
		start := strings.LastIndexByte(thought, '<')
		if !closes && start >= 0 && strings.HasPrefix(ThinkClose, thought[start:]) {
			thought, rest = thought[:start], thought[start:]
		}
		Emit(t.OnDelta, ports.PartReasoning, thought)
		t.held = rest
		return closes
	case plainText:
		t.Flush()
	}
	return false
}

// Flush passes on what is held, once the reply has ended.
func (t *ThinkTags) Flush() {
	kind := ports.PartText
	if t.stage == insideTags {
		kind = ports.PartReasoning
	}
	Emit(t.OnDelta, kind, string(t.blanks)+t.held)
	t.held, t.blanks = "", nil
}

// SplitThinking does the same for the parts of a whole reply. The reasoning that it finds has no Opaque.
func SplitThinking(parts []ports.Part) []ports.Part {
	i := slices.IndexFunc(parts, func(part ports.Part) bool { return part.Kind == ports.PartText })
	if i < 0 {
		return parts
	}
	rest, opens := strings.CutPrefix(strings.TrimLeftFunc(parts[i].Text, unicode.IsSpace), ThinkOpen)
	if !opens && (i > 0 || !closesUnopened(rest)) {
		return parts
	}
	thought, text, _ := strings.Cut(rest, ThinkClose)
	answer := parts[i]
	answer.Text = strings.TrimLeftFunc(text, unicode.IsSpace)
	split := []ports.Part{{Kind: ports.PartReasoning, Text: strings.TrimSpace(thought)}, answer}
	split = slices.DeleteFunc(split, func(part ports.Part) bool { return part.Text == "" })
	return slices.Replace(parts, i, i+1, split...)
}

// closesUnopened recognises reasoning whose opening tag was in the server's prompt template:
// the closing tag has a line to itself, and is not being quoted.
func closesUnopened(text string) bool {
	before, after, closes := strings.Cut(text, ThinkClose)
	return closes && strings.HasSuffix("\n"+before, "\n") && strings.HasPrefix(after+"\n", "\n") &&
		!strings.Contains(before, ThinkOpen) && strings.Count(before, "```")%2 == 0
}
