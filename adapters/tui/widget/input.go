package widget

import (
	"cmp"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

const defaultInputRows = 6

// Input is a field of text. An edit is committed by Enter, by leaving the field,
// and by closing its dialog.
type Input struct {
	Field
	// MaxRows is how tall it may grow.
	MaxRows int
	// Check may refuse to commit a text, with the field's Problem.
	Check func(text string) error
	// Edited runs after each change, Committed for a new text that passed Check,
	// and Entered for Enter on any text that passes; without it, Enter moves on.
	Edited, Committed, Entered func(text string)

	editor    *editor.Editor
	committed string
}

// NewInput makes an empty field.
func NewInput(env ui.Env, label string, options editor.Options) *Input {
	return &Input{Field: Field{Label: label}, editor: editor.New(env, options)}
}

// Text is what the field holds, committed or not.
func (in *Input) Text() string { return in.editor.Text() }

// SetText replaces the text, and tells nobody.
func (in *Input) SetText(text string) {
	in.editor.SetText(text)
	in.committed, in.Problem = in.Text(), ""
}

// SetPlaceholder replaces what shows while there is no text.
func (in *Input) SetPlaceholder(text string) { in.editor.Placeholder = text }

// Commit reports whether the text passes Check.
func (in *Input) Commit() bool {
	text := in.Text()
	if in.Check != nil {
		if err := in.Check(text); err != nil {
			in.Problem = err.Error()
			return false
		}
	}
	changed := text != in.committed
	if in.committed = text; changed && in.Committed != nil {
		in.Committed(text)
	}
	return true
}

// Focus implements Control.
func (in *Input) Focus(on bool) {
	in.focused, in.editor.Focused = on, on && !in.ReadOnly
	if !on && in.Text() != in.committed {
		in.Commit()
	}
}

func (in *Input) labelled() *Field { return &in.Field }

func (in *Input) rows(width int) int {
	return min(in.editor.Height(width-in.column-2), cmp.Or(in.MaxRows, defaultInputRows))
}

// Height implements Block.
func (in *Input) Height(width int) int { return in.height(width, in.rows(width)) }

// Draw implements Block.
func (in *Input) Draw(c ui.Canvas) {
	width, _ := c.Size()
	box := in.drawBox(c, in.rows(width))
	if in.Label == "" && in.focused {
		box.Line(0, 0, ui.Ink(theme.Primary, "▌"))
	}
	in.editor.Draw(box.Inset(1, 0))
}

// Handle implements Control.
func (in *Input) Handle(input ui.Input) bool {
	if in.ReadOnly {
		return false
	}
	if KeyName(input) == "enter" {
		if !in.Commit() {
			return true
		}
		if in.Entered != nil {
			in.Entered(in.Text())
		}
		return in.Entered != nil
	}
	before := in.Text()
	used := edit(in.editor, input)
	if text := in.Text(); text != before {
		if in.Problem = ""; in.Edited != nil {
			in.Edited(text)
		}
	}
	return used
}
