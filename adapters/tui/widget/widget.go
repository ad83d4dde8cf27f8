// Package widget holds the parts that dialogs are made of. A Dialog frames a
// Control, usually a Form of fields, lists and buttons, or Tabs of such forms.
// Confirm, Pick, AskText and ShowText open the common ones. Texts arrive here
// already translated.
package widget

import (
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// Block is a part of a dialog that fills its width.
type Block interface {
	Draw(ui.Canvas)
	// Height is the number of rows that it would like.
	Height(width int) int
}

// Control is a Block that can hold the keyboard.
type Control interface {
	Block
	Handle(ui.Input) bool
	Focus(bool)
}

// KeyName is the name of a key, or "" for other input.
func KeyName(input ui.Input) string {
	key, _ := input.(ui.Key)
	return key.Name
}

// Gap is an empty row, which a Form drops when it is short of room.
type Gap struct{}

// Draw implements Block.
func (Gap) Draw(ui.Canvas) {}

// Height implements Block.
func (Gap) Height(int) int { return 1 }

// Label is a few rows of text, laid out afresh for each frame.
type Label func(width int) []ui.Line

// Draw implements Block.
func (l Label) Draw(c ui.Canvas) {
	width, _ := c.Size()
	drawLines(c, l(width))
}

// Height implements Block.
func (l Label) Height(width int) int { return len(l(width)) }

// Paragraph is wrapped text in one colour.
func Paragraph(colour theme.Token, text string) Label {
	return func(width int) []ui.Line { return ui.WrapText(text, ui.Style{Fg: colour}, width) }
}

// Blank is an empty row that, unlike a Gap, stays when a Form has to scroll.
func Blank() Label { return func(int) []ui.Line { return []ui.Line{nil} } }

// Title is a Label that a Form keeps together with the block below it.
type Title Label

// Draw implements Block.
func (t Title) Draw(c ui.Canvas) { Label(t).Draw(c) }

// Height implements Block.
func (t Title) Height(width int) int { return Label(t).Height(width) }

// Heading names the fields below it.
func Heading(text string) Title {
	return func(width int) []ui.Line {
		return ui.WrapText(text, ui.Style{Fg: theme.Secondary, Attr: ui.Bold}, width)
	}
}

// Cell is text cut or padded to a width, for a column of a table.
func Cell(colour theme.Token, text string, width int) ui.Span {
	text = ui.Line{{Text: text}}.Truncate(width).String()
	return ui.Ink(colour, text+spaces(width-ui.Width(text)))
}

// Spread is a row with one part at each end. The left one has the first claim on the width.
func Spread(left, right ui.Line, width int) ui.Line {
	left = left.Truncate(width)
	room := width - left.Width() - 2
	if room < 4 {
		return left
	}
	right = right.Truncate(room)
	return append(append(left, ui.Span{Text: spaces(room + 2 - right.Width())}), right...)
}

// Indent puts a span before the first line, and as much space before the others.
func Indent(first ui.Span, lines []ui.Line) []ui.Line {
	indented := make([]ui.Line, len(lines))
	for i, line := range lines {
		indented[i] = append(ui.Line{first}, line...)
		first = ui.Span{Text: spaces(ui.Width(first.Text))}
	}
	return indented
}

func spaces(count int) string { return strings.Repeat(" ", max(0, count)) }

func drawLines(c ui.Canvas, lines []ui.Line) {
	for y, line := range lines {
		c.Line(0, y, line...)
	}
}

// gutter is the width of the pointer that marks what has the keyboard.
const gutter = 2

func pointer(on bool) ui.Span {
	if on {
		return ui.Strong(theme.Primary, "› ")
	}
	return ui.Span{Text: "  "}
}
