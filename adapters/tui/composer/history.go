package composer

import (
	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// recall is the state of Up and Down.
type recall struct {
	position int // 0 is the draft, 1 the newest prompt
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
	case to > len(c.prompts.known) && c.prompts.unread():
		resume := c.await()
		c.prompts.load(func() { resume(func() { c.vertical(key, older) }) })
	case to == 0:
		r.position, c.shell = 0, r.shell
		c.editor.Restore(r.draft)
	case to <= len(c.prompts.known):
		if r.position == 0 {
			r.draft, r.shell = c.editor.Draft, c.shell
		}
		c.setPrompt(c.prompts.known[to-1])
		r.position, r.shown = to, c.editor.Draft
	}
}

func (c *Composer) setPrompt(prompt ports.PastPrompt) {
	c.SetText(prompt.Text)
	c.shell = prompt.Shell
}

// SearchHistory opens the list of saved prompts, as the file has them now.
func (c *Composer) SearchHistory() {
	c.interrupt()
	c.completer.searchHistory(c.prompts.search(c.setPrompt))
}
