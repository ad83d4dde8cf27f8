package persona_test

import (
	"fmt"
	"strings"
	"testing"

	"icode/adapters/yamldoc"
	"icode/domain/persona"
	"icode/ports"
)

func decode(yaml string) (ports.Persona, error) {
	fields, err := yamldoc.YAML{}.Parse("persona.md", []byte(yaml))
	if err != nil {
		return ports.Persona{}, err
	}
	return persona.Decode(fields, "You are brief.")
}

func TestDecode(t *testing.T) {
	for yaml, want := range map[string]string{
		"name: A":                                     "[global workspace] reply [] []",
		"name: A\nmemory: {shared: []}":               "[] reply",
		"name: A\nmemory: {shared: workspace}":        "[workspace] reply",
		"name: A\ndelivery: message\ntags: a, b":      `message ["a" "b"]`,
		"name: A\ngreetings: Hi, you\ngreeting: Yes.": `["Yes." "Hi, you"]`,
		"title: A":                             "has no name",
		"name: ' '":                            "name is blank",
		"name: A\njob:":                        "job is blank",
		"name: [A]":                            "name is a list",
		"name: A\nexecutor: x":                 `persona.md:2: unknown key "executor"`,
		"name: A\nmemory:":                     "memory lacks its list",
		"name: A\nmemory: {shared: [persona]}": `holds "persona"`,
		"name: A\ndelivery: post":              "write reply or message",
	} {
		card, err := decode(yaml)
		got := fmt.Sprintf("%v %s %q %q", card.Shared, card.Delivery, card.Tags, card.Greetings)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", yaml, got, want)
		}
	}
}

func TestValidID(t *testing.T) {
	for id, want := range map[string]bool{
		"a": true, "release-notes-2": true,
		"": false, "-": false, "a--b": false, "a-": false, "A": false, "a/b": false, "a.b": false, "..": false,
	} {
		if persona.ValidID(id) != want {
			t.Errorf("ValidID(%q) is not %t", id, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("name: A\nmemory: {shared: [global]}\ngreetings: [a, b]")
	f.Fuzz(func(t *testing.T, yaml string) {
		if card, err := decode(yaml); err == nil && (card.Name == "" || len(card.Shared) > 2) {
			t.Errorf("accepted %+v", card)
		}
	})
}
