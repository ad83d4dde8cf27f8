package composer

import (
	"context"
	"slices"
	"strings"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// pastPrompts remembers what was sent. It reads and writes the store in the background.
type pastPrompts struct {
	env   ui.Env
	store ports.PromptHistory // nil if prompts are not saved

	known  []ports.PastPrompt // newest first: this run's, then the stored ones
	loaded bool
	failed bool // saving has failed, and the user knows
}

// unread reports whether load could add to the known prompts.
func (p *pastPrompts) unread() bool { return p.store != nil && !p.loaded }

func (p *pastPrompts) load(done func()) {
	p.env.Go(func(ctx context.Context) func() {
		stored, err := p.store.Recent(ctx)
		return func() {
			if err != nil {
				p.env.Toast(ui.Caution, err.Error())
			}
			stored = slices.DeleteFunc(stored, func(prompt ports.PastPrompt) bool { return slices.Contains(p.known, prompt) })
			p.known, p.loaded = append(p.known, stored...), true
			done()
		}
	})
}

func (p *pastPrompts) record(prompt ports.PastPrompt) {
	if prompt.Text == "" {
		return
	}
	p.known = slices.Insert(slices.DeleteFunc(p.known, func(old ports.PastPrompt) bool { return old == prompt }), 0, prompt)
	if p.store == nil {
		return
	}
	p.env.Go(func(context.Context) func() {
		err := p.store.Add(prompt)
		return func() {
			if err != nil && !p.failed {
				p.failed = true
				p.env.Toast(ui.Caution, err.Error())
			}
		}
	})
}

// search makes a pop-up's search of the stored prompts.
func (p *pastPrompts) search(take func(ports.PastPrompt)) func(context.Context, string) listing {
	load := func(context.Context) ([]ports.PastPrompt, error) { return nil, nil }
	if p.store != nil {
		load = p.store.Recent
	}
	return searchIn(load, func(prompts []ports.PastPrompt, query string) listing { return matchPrompts(prompts, query, take) })
}

// matchPrompts lists the prompts that hold every word of a query.
func matchPrompts(prompts []ports.PastPrompt, query string, take func(ports.PastPrompt)) (found listing) {
	const maxShown = 400 // bytes; more than any row has room for
	words := strings.Fields(strings.ToLower(query))
	for _, prompt := range prompts {
		text := prompt.Text
		if prompt.Shell {
			text = "!" + text
		}
		lower := strings.ToLower(text)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
			label := strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), maxShown)], "")), " ")
			found.choices = append(found.choices, choice{label: label, take: func(bool) { take(prompt) }})
		}
	}
	return found
}
