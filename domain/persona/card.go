// Package persona reads a persona's card, and puts its identity in a system prompt.
package persona

import (
	"cmp"
	"slices"
	"strings"

	"icode/ports"
)

// The limits of a persona's files.
const (
	MaxCardBytes     = 1 << 20
	MaxExamplesBytes = 256 << 10
	maxIDBytes       = 64
)

// ValidID reports whether an id is words of a-z and 0-9, joined by single dashes.
func ValidID(id string) bool {
	for word := range strings.SplitSeq(id, "-") {
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return false
		}
	}
	return len(id) <= maxIDBytes
}

// Decode reads a card's frontmatter and body. Its keys are a closed set, since one
// such as "tools" would look like a limit and be none.
func Decode(fields ports.Node, body string) (ports.Persona, error) {
	var d decoder
	d.StrictMap(fields, "name", "title", "job", "notes", "tags", "profile", "model_alias", "thinking_effort",
		"greeting", "greetings", "room_greeting", "delivery", "memory", "skills", "home_workspace")
	card := ports.Persona{
		Name: d.text(fields, "name"), Title: d.text(fields, "title"),
		Job: d.text(fields, "job"), Notes: d.text(fields, "notes"), Tags: d.list(fields.Get("tags")),
		Profile: d.text(fields, "profile"), Model: d.text(fields, "model_alias"),
		Effort:    d.text(fields, "thinking_effort"),
		Greetings: d.greetings(fields), RoomGreeting: d.text(fields, "room_greeting"),
		Delivery: ports.Delivery(cmp.Or(d.text(fields, "delivery"), string(ports.DeliverReply))),
		Shared:   d.shared(fields), Skills: d.list(fields.Get("skills")),
		HomeWorkspace: d.text(fields, "home_workspace"), Identity: body,
	}
	switch {
	case card.Name == "":
		d.Fail(fields, `the card has no name; start it with the lines "---", "name: Scribe" and "---"`)
	case card.Delivery != ports.DeliverReply && card.Delivery != ports.DeliverMessage:
		d.Fail(fields.Get("delivery"), "delivery is %.40q; write reply or message", card.Delivery)
	case body == "":
		d.Fail(ports.Node{File: fields.File}, "the card has no text; say below the frontmatter who the persona is")
	}
	return card, d.Err
}

type decoder struct{ ports.Decoder }

func (d *decoder) text(fields ports.Node, key string) string {
	text := d.Text(fields.Get(key))
	if text == "" && fields.Has(key) {
		d.Fail(fields.Get(key), "%s is blank; give it a value, or remove the line", key)
	}
	return text
}

// list also takes one text with commas.
func (d *decoder) list(n ports.Node) (texts []string) {
	if !n.IsScalar() {
		return d.Texts(n)
	}
	for text := range strings.SplitSeq(n.Text, ",") {
		if text = strings.TrimSpace(text); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// greetings splits no text at its commas, which a sentence has.
func (d *decoder) greetings(fields ports.Node) []string {
	greetings := d.Texts(fields.Get("greetings"))
	if first := d.text(fields, "greeting"); first != "" {
		return slices.Insert(greetings, 0, first)
	}
	return greetings
}

func (d *decoder) shared(fields ports.Node) []ports.MemoryScope {
	both := []ports.MemoryScope{ports.ScopeGlobal, ports.ScopeWorkspace}
	if !fields.Has("memory") {
		return both
	}
	shared := d.StrictMap(fields.Get("memory"), "shared").Get("shared")
	if shared.Kind == ports.NodeNull {
		d.Fail(shared, "memory lacks its list; write memory: {shared: [global, workspace]}, or [] for neither")
	}
	names := d.list(shared)
	for _, name := range names {
		if !slices.Contains(both, ports.MemoryScope(name)) {
			d.Fail(shared, "memory.shared holds %.40q; write global, workspace or both", name)
		}
	}
	return slices.DeleteFunc(both, func(scope ports.MemoryScope) bool { return !slices.Contains(names, string(scope)) })
}
