package chat

import (
	"strings"
	"testing"

	"icode/adapters/tui/transcript"
)

func TestCopySelectsMessages(t *testing.T) {
	all := []transcript.Message{{FromUser: true, Text: "q1"}, {Text: "a1"}, {FromUser: true, Text: "q2"}, {Text: "a2"}}
	for argument, want := range map[string]string{
		"": "a2", "2": "a1 a2", "99": "a1 a2", "agent": "a2", "USER": "q2",
		"user 2": "q1 q2", "agent all": "a1 a2", "all": "q1 a1 q2 a2",
		"0": "", "-1": "", "user x": "", "all 2": "", "1 2": "",
	} {
		messages, _, ok := selectMessages(all, argument)
		var texts []string
		for _, message := range messages {
			texts = append(texts, message.Text)
		}
		if got := strings.Join(texts, " "); got != want || ok != (want != "") {
			t.Errorf("/copy %s: got %q, %t", argument, got, ok)
		}
	}
}
