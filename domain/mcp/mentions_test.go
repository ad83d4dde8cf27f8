package mcp

import (
	"fmt"
	"strings"
	"testing"

	"icode/ports"
)

func TestMentionsNameAServerAndAnAddress(t *testing.T) {
	listed := []ports.ResourceInfo{{Mention: "db:x://f(1)"}, {Mention: "db:plain"}}
	for text, want := range map[string]string{
		"@db:x://a":                           "[{db x://a}]",
		"See @DB:x://a, (@db:x://b).":         "[{db x://a} {db x://b}]",
		"@db:x://a and @db:x://a":             "[{db x://a}]",
		`@"my db:x://a b." too`:               "[{my db x://a b.}]",
		"看@db:x://a。好":                        "[{db x://a}]",
		"@db:x://f(1) @db:plain.":             "[{db x://f(1)} {db plain}]",
		"root@db:x://a @db:12 @other:x://a @": "[]",
	} {
		if got := fmt.Sprint(Mentions(text, []string{"db", "my db"}, listed)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func FuzzMentions(f *testing.F) {
	f.Add(`@db:x://a @"db:y:`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, mention := range Mentions(text, []string{"db"}, nil) {
			if mention.URI == "" || !strings.Contains(text, mention.URI) {
				t.Fatalf("%q is not in %q", mention.URI, text)
			}
		}
	})
}
