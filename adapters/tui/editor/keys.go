package editor

import (
	"strings"

	"icode/adapters/tui/ui"
)

// Handle edits the text.
func (e *Editor) Handle(input ui.Input) bool {
	switch input := input.(type) {
	case ui.Paste:
		e.Insert(input.Text)
		return true
	case ui.Key:
		return e.move(input.Name) || e.erase(input.Name) || e.edit(input)
	}
	return false
}

func (e *Editor) move(key string) bool {
	switch key {
	case "left", "ctrl+b":
		e.caret = e.previous(e.caret)
	case "right", "ctrl+f":
		e.caret = e.next(e.caret)
	case "alt+b", "alt+left", "ctrl+left":
		e.caret = e.wordLeft(isWord)
	case "alt+f", "alt+right", "ctrl+right":
		e.caret = e.wordRight()
	case "home", "ctrl+a":
		e.caret = e.lineStart(e.caret)
	case "end", "ctrl+e":
		e.caret = e.lineEnd(e.caret)
	case "alt+<":
		e.caret = 0
	case "alt+>":
		e.caret = len(e.text)
	case "up", "ctrl+p":
		return e.moveRows(-1)
	case "down", "ctrl+n":
		return e.moveRows(1)
	default:
		return false
	}
	e.last = moved
	return true
}

func (e *Editor) moveRows(by int) bool {
	rows := e.layout(e.view.width)
	x, y := e.view.place(e.caret)
	if y += by; y < 0 || y >= len(rows) {
		return false
	}
	if e.last != movedRow {
		e.goal = x
	}
	e.caret, e.last = e.view.offset(rows[y], e.goal), movedRow
	return true
}

func (e *Editor) erase(key string) bool {
	switch key {
	case "backspace", "shift+backspace", "ctrl+h":
		e.replace(e.previous(e.caret), e.caret, "", erased)
	case "delete", "ctrl+d":
		e.replace(e.caret, e.next(e.caret), "", erased)
	case "ctrl+w":
		e.kill(e.wordLeft(isInk), e.caret)
	case "alt+backspace", "ctrl+backspace":
		e.kill(e.wordLeft(isWord), e.caret)
	case "alt+d", "alt+delete", "ctrl+delete":
		e.kill(e.caret, e.wordRight())
	case "ctrl+u": // at the edge of a line, these two take the line end
		e.kill(min(e.lineStart(e.caret), e.previous(e.caret)), e.caret)
	case "ctrl+k":
		e.kill(e.caret, max(e.lineEnd(e.caret), e.next(e.caret)))
	default:
		return false
	}
	return true
}

func (e *Editor) edit(key ui.Key) bool {
	switch key.Name {
	case "ctrl+j", "shift+enter", "alt+enter", "ctrl+enter":
		e.Insert("\n")
		return e.MultiLine
	case "ctrl+y":
		e.replace(e.caret, e.caret, e.killed, edited)
	case "ctrl+t":
		e.transpose()
	case "ctrl+_", "ctrl+/", "ctrl+-", "ctrl+shift+-", "ctrl+shift+_", "alt+z": // terminals differ in what they call Ctrl+_
		e.Draft, e.last = e.steps.undo(e.Draft), moved
	case "alt+Z", "alt+shift+z": // not Alt+_, whose bytes open a control string
		e.Draft, e.last = e.steps.redo(e.Draft), moved
	default:
		text := e.clean(key.Text)
		if text == "" || key.Name == "enter" || key.Name == "tab" {
			return false
		}
		if e.last == typed && text != " " && strings.HasSuffix(e.text[:e.caret], " ") {
			e.last = moved // each word is a step
		}
		e.replace(e.caret, e.caret, text, typed)
	}
	return true
}

// kill cuts text for Ctrl+Y. Kills in a row add up.
func (e *Editor) kill(from, to int) {
	if from == to {
		return
	}
	switch cut := e.text[from:to]; {
	case e.last != killed:
		e.killed = cut
	case from < e.caret:
		e.killed = cut + e.killed
	default:
		e.killed += cut
	}
	e.replace(from, to, "", killed)
}

// transpose swaps the characters around the caret, or the last two of its line.
func (e *Editor) transpose() {
	middle := e.caret
	if middle == e.lineEnd(middle) {
		middle = e.previous(middle)
	}
	if middle > e.lineStart(e.caret) {
		from, to := e.previous(middle), e.next(middle)
		e.replace(from, to, e.text[middle:to]+e.text[from:middle], edited)
	}
}
