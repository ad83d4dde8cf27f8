// Package composer is where the user writes: an editor with completion pop-ups,
// paste chips, image attachments, prompt history and a shell mode.
package composer

import (
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
)

// Composer is a Widget. It leaves Esc to its owner once it has nothing of its
// own to close, and Ctrl+D while it is empty.
type Composer struct {
	// Focused shows the cursor. It starts out true.
	Focused bool
	// Placeholder, if set, replaces the hint of an empty composer.
	Placeholder string

	env       ui.Env
	deps      Deps
	editor    *editor.Editor
	shell     bool
	completer completer
	recall    recall
	prompts   pastPrompts
	images    *images
	wait      *wait
}

// wait is a key whose effect needs background work. What is typed meanwhile is
// held, so that fast typing gives the same result as slow.
type wait struct {
	pasted string // a paste that is not in the draft yet
	held   []ui.Input
}

// New makes an empty composer. It reads nothing until the user asks for it.
func New(env ui.Env, deps Deps) *Composer {
	c := &Composer{
		Focused: true, env: env, deps: deps,
		editor:  editor.New(env, editor.Options{MultiLine: true}),
		prompts: pastPrompts{env: env, store: deps.History},
		images:  newImages(env, deps),
	}
	c.completer = completer{
		env: env, deps: deps, editor: c.editor,
		inShell: func() bool { return c.shell }, replaceDraft: c.SetText, submit: c.submit,
	}
	return c
}

// Text is the draft, with its chips expanded.
func (c *Composer) Text() string { return c.editor.Text() }

// SetText replaces the draft with a message. Undo brings the old one back.
func (c *Composer) SetText(text string) {
	c.interrupt()
	c.shell, c.recall.position = false, 0
	c.editor.SetText(text)
}

// Restore puts a submission that was refused or withdrawn back, ahead of
// anything typed since.
func (c *Composer) Restore(s Submission) {
	c.interrupt()
	c.shell = s.Shell && c.editor.Empty()
	c.editor.Prepend(func() {
		c.editor.Insert(s.Text)
		for _, image := range s.Images {
			c.editor.InsertChip(c.images.newChip(c.env.T("[Image]"), "", image))
		}
	})
}

// Open replaces the draft with text and shows its completions: "#" lists the
// agents, and "$" the models.
func (c *Composer) Open(text string) {
	c.SetText(text)
	c.completer.suggest()
}

// Active reports whether a pop-up or shell mode is open, which Esc would close.
func (c *Composer) Active() bool { return c.completer.popup != nil || c.shell || c.wait != nil }

// Handle takes a key or a paste.
func (c *Composer) Handle(input ui.Input) bool {
	key, isKey := input.(ui.Key)
	switch {
	case c.wait != nil:
		c.hold(input)
		return true
	case c.completer.popup != nil && c.popupInput(input):
		return true
	case isKey:
		return c.key(key)
	}
	if paste, ok := input.(ui.Paste); ok {
		c.paste(paste.Text)
	}
	return true
}

func (c *Composer) key(key ui.Key) bool {
	switch name, empty := key.Name, c.editor.Empty(); {
	case name == "enter":
		c.submit()
	case key.Text == "!" && empty && !c.shell:
		c.shell = true
	case c.shell && (name == "esc" || (name == "backspace" && empty)):
		c.shell = false
	case name == "ctrl+r":
		c.SearchHistory()
	case name == "ctrl+o":
		c.EditOutside()
	case name == "tab":
		c.tab()
	case name == "ctrl+d" && empty:
		return false
	case name == "up" || name == "ctrl+p":
		c.vertical(key, 1)
	case name == "down" || name == "ctrl+n":
		c.vertical(key, -1)
	case !c.editor.Handle(key):
		return false
	case c.completer.popup != nil || opensPopup(key.Text):
		c.completer.suggest()
	}
	return true
}

// tab expands the paste before the caret, or else asks for completions.
func (c *Composer) tab() {
	if c.afterPaste() {
		c.editor.OpenChip()
	} else {
		c.completer.suggest()
	}
}

// EditOutside opens the draft in the user's own editor.
func (c *Composer) EditOutside() {
	if c.deps.EditOutside == nil {
		return
	}
	c.interrupt()
	before := c.Text()
	c.deps.EditOutside(before, func(edited string) {
		if strings.TrimRight(edited, "\n") != strings.TrimRight(before, "\n") { // or else the chips stay
			c.editor.SetText(edited)
		}
	})
}

// hold keeps input for later, unless it gives the wait up.
func (c *Composer) hold(input ui.Input) {
	if key, _ := input.(ui.Key); key.Name == "esc" || key.Name == "ctrl+c" {
		c.interrupt()
	} else {
		c.wait.held = append(c.wait.held, input)
	}
}

// interrupt closes the pop-up and gives up any wait, keeping what was typed during it.
func (c *Composer) interrupt() {
	c.completer.closePopup()
	if c.wait == nil {
		return
	}
	c.insertPaste(c.wait.pasted)
	for _, held := range c.wait.held {
		c.editor.Handle(held)
	}
	c.wait = nil
}

// await holds input until the function that it returns is called with what to do first.
func (c *Composer) await() (resume func(first func())) {
	w := &wait{}
	c.wait = w
	return func(first func()) {
		if c.wait != w {
			return
		}
		c.wait = nil
		first()
		for _, input := range w.held {
			c.Handle(input)
		}
	}
}
