package composer

import (
	"context"
	"slices"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// recall is the state of Up and Down.
type recall struct {
	prompts  []ports.PastPrompt // newest first: this run's, then the stored ones
	loaded   bool
	failed   bool // saving has failed, and the user knows
	position int  // 0 is the draft, 1 the newest prompt
	shown    editor.Draft
	draft    editor.Draft
	shell    bool // the draft's mode
}

// vertical moves the caret by a row, or else goes through the history. A prompt
// that was just recalled is passed in one step, however many rows it has.
func (c *Composer) vertical(key ui.Key, older int) {
	r := &c.recall
	untouched := r.position > 0 && r.shown == c.editor.Draft
	switch to := r.position + older; {
	case !untouched && c.editor.Handle(key), to < 0:
	case to > len(r.prompts) && !r.loaded && c.deps.History != nil:
		c.loadHistory(func() { c.vertical(key, older) })
	case to == 0:
		r.position, c.shell = 0, r.shell
		c.editor.Restore(r.draft)
	case to <= len(r.prompts):
		if r.position == 0 {
			r.draft, r.shell = c.editor.Draft, c.shell
		}
		c.setPrompt(r.prompts[to-1])
		r.position, r.shown = to, c.editor.Draft
	}
}

func (c *Composer) setPrompt(prompt ports.PastPrompt) {
	c.SetText(prompt.Text)
	c.shell = prompt.Shell
}

func (c *Composer) loadHistory(then func()) {
	resume := c.await()
	c.env.Go(func(ctx context.Context) func() {
		stored, err := c.deps.History.Recent(ctx)
		return func() {
			if err != nil {
				c.env.Toast(ui.Caution, err.Error())
			}
			r := &c.recall
			stored = slices.DeleteFunc(stored, func(prompt ports.PastPrompt) bool { return slices.Contains(r.prompts, prompt) })
			r.prompts, r.loaded = append(r.prompts, stored...), true
			resume(then)
		}
	})
}

func (c *Composer) record(prompt ports.PastPrompt) {
	r := &c.recall
	if r.position = 0; prompt.Text == "" {
		return
	}
	r.prompts = slices.Insert(slices.DeleteFunc(r.prompts, func(p ports.PastPrompt) bool { return p == prompt }), 0, prompt)
	if c.deps.History == nil {
		return
	}
	c.env.Go(func(context.Context) func() {
		err := c.deps.History.Add(prompt)
		return func() {
			if err != nil && !r.failed {
				r.failed = true
				c.env.Toast(ui.Caution, err.Error())
			}
		}
	})
}

// SearchHistory opens the list of saved prompts, as the file has them now.
func (c *Composer) SearchHistory() {
	c.interrupt()
	c.show(history, c.env.T("Prompt history"))
	c.popup.filter = editor.New(c.env, editor.Options{Placeholder: c.env.T("Type to search")})
	load := func(context.Context) ([]ports.PastPrompt, error) { return nil, nil }
	if c.deps.History != nil {
		load = c.deps.History.Recent
	}
	c.popup.search = searchIn(load, c.matchPrompts)
	c.popup.ask("")
}

// matchPrompts lists the prompts that hold every word of a query.
func (c *Composer) matchPrompts(prompts []ports.PastPrompt, query string) (found listing) {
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
			found.choices = append(found.choices, choice{label: label, take: func(bool) { c.setPrompt(prompt) }})
		}
	}
	return found
}
