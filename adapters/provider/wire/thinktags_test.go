package wire_test

import (
	"slices"
	"strings"
	"testing"

	"icode/adapters/provider/wire"
	"icode/ports"
)

func TestLeadingThinkTagsHoldReasoningHoweverTheTextIsCut(t *testing.T) {
	for _, test := range []struct{ text, thought, answer string }{
		{"\n<think>\nIs a < b?\n</think>\n\nYes <b>.", "Is a < b?", "Yes <b>."},
		{"<think>\n\n</think>\n\n4", "", "4"},
		{"<think>cut at </thi", "cut at </thi", ""},
		{"<think>a</think>b <think>c</think>", "a", "b <think>c</think>"},
		{"Write <think>a\n</think>\nfirst.", "", "Write <think>a\n</think>\nfirst."},
		{"```\n</think>\n```", "", "```\n</think>\n```"},
		{"It ends with </think>", "", "It ends with </think>"},
		{" <thing>", "", " <thing>"},
		{"<thi", "", "<thi"},
	} {
		check := func(how string, got map[ports.PartKind]string) {
			if strings.TrimSpace(got[ports.PartReasoning]) != test.thought || got[ports.PartText] != test.answer {
				t.Errorf("%q %s gave %q", test.text, how, got)
			}
		}
		for size := 1; size <= len(test.text); size++ {
			shown := map[ports.PartKind]string{}
			tags := wire.ThinkTags{OnDelta: func(delta ports.Delta) { shown[delta.Kind] += delta.Text }}
			for piece := range slices.Chunk([]byte(test.text), size) {
				tags.Add(ports.Delta{Kind: ports.PartText, Text: string(piece)})
			}
			tags.Flush()
			check("streamed", shown)
		}
		kept := map[ports.PartKind]string{}
		for _, part := range wire.SplitThinking([]ports.Part{{Kind: ports.PartText, Text: test.text}}) {
			kept[part.Kind] += part.Text
		}
		check("whole", kept)
	}
}

func TestReasoningMayHaveBeenOpenedByThePromptTemplate(t *testing.T) {
	parts := wire.SplitThinking([]ports.Part{{Kind: ports.PartText, Text: "Add them.\n</think>\n\n4"}})
	if got := string(wire.Raw(parts)); got != `[{"kind":"reasoning","text":"Add them."},{"kind":"text","text":"4"}]` {
		t.Error(got)
	}
}
