// Package editor is the text field of the terminal UI: one line or many, with
// readline's keys, undo, and chips that stand for text too long to show. The
// caret moves by whole characters as they are drawn.
package editor

import (
	"strings"
	"unicode"

	"icode/adapters/tui/ui"
)

// Options are an editor's fixed traits.
type Options struct {
	MultiLine bool
	// Masked draws a dot for each character.
	Masked bool
	// Placeholder shows while there is no text. It is already translated.
	Placeholder string
}

// Editor is a Widget. It leaves Enter, Tab and Esc to its owner, and also Up on
// the first row and Down on the last.
type Editor struct {
	Options
	// Focused makes Draw place the terminal's cursor at the caret.
	Focused bool
	// OnPress, if set, hears of a click in the editor.
	OnPress func()

	Draft
	steps  undoSteps
	last   change // what the previous input did, so that a run of it is one step
	killed string
	chips  chipTable
	goal   int // the column that a run of Up and Down aims for
	view   view
}

// Draft is an editor's content and caret, to put back later with Restore.
type Draft struct {
	text  string // chips are in it as marks
	caret int
}

// New makes an empty editor.
func New(_ ui.Env, options Options) *Editor {
	return &Editor{Options: options}
}

// Empty reports whether there is nothing at all in the draft.
func (d Draft) Empty() bool { return d.text == "" }

// SetText replaces the content and puts the caret at its end. Undo brings back
// what it replaced, if there was anything.
func (e *Editor) SetText(text string) {
	text = e.clean(text)
	e.Restore(Draft{text, len(text)})
}

// Restore is SetText for a draft that was taken from this editor since its last Reset.
func (e *Editor) Restore(draft Draft) {
	if !e.Empty() && draft.text != e.text {
		e.steps.remember(e.Draft)
	}
	e.Draft, e.last = draft, moved
	e.steps.forgetRedo()
}

// Reset empties the editor and forgets its undo steps and chips.
func (e *Editor) Reset() {
	e.killed = e.clean(e.chips.expand(e.killed))
	e.Draft, e.last, e.steps, e.chips, e.view = Draft{}, moved, undoSteps{}, nil, view{}
}

// Insert puts text in at the caret.
func (e *Editor) Insert(text string) { e.replace(e.caret, e.caret, e.clean(text), edited) }

// Prepend puts what insert inserts on lines of its own before the text, and
// leaves the caret at the very end.
func (e *Editor) Prepend(insert func()) {
	e.caret = 0
	if insert(); !e.AtEnd() {
		e.Insert("\n")
	}
	e.caret = len(e.text)
}

// Before is the text that leads up to the caret, from the start or the last chip.
// It also reports whether that is from the start.
func (e *Editor) Before() (text string, whole bool) {
	start := strings.LastIndexByte(e.text[:e.caret], markEnd) + 1
	return e.text[start:e.caret], start == 0
}

// AtEnd reports whether nothing follows the caret.
func (d Draft) AtEnd() bool { return d.caret == len(d.text) }

// Complete replaces the last n bytes of Before, and the rest of the word that
// the caret is in, with text.
func (e *Editor) Complete(n int, text string) {
	rest := strings.TrimLeftFunc(e.text[e.caret:], func(r rune) bool { return r > ' ' && r <= '~' })
	if strings.HasSuffix(text, " ") {
		rest = strings.TrimPrefix(rest, " ")
	}
	e.replace(e.caret-n, len(e.text)-len(rest), e.clean(text), edited)
}

// replace is the one way in which the text is edited.
func (e *Editor) replace(from, to int, text string, kind change) {
	if from == to && text == "" {
		return
	}
	if kind != e.last || kind == edited {
		e.steps.remember(e.Draft)
	}
	e.text = e.text[:from] + text + e.text[to:]
	e.caret, e.last = from+len(text), kind
	e.steps.forgetRedo()
	// What is now on both sides of the caret may have become one character.
	if e.caret > 0 {
		e.caret = e.next(e.previous(e.caret))
	}
}

// clean drops what cannot be shown or typed. One line takes line ends as spaces,
// except at its edges, where a paste often has a stray one.
func (e *Editor) clean(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if !e.MultiLine {
		text = strings.Trim(text, "\n")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case (r == '\n' || r == '\t') && !e.MultiLine:
			return ' '
		case r != '\n' && r != '\t' && unicode.IsControl(r), r == '\ufeff':
			return -1
		}
		return r
	}, text)
}
