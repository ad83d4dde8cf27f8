package editor

import (
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

const tab = "    "

// glyphs decides how characters are drawn, and so how wide they are.
type glyphs struct {
	masked bool
	chips  chipTable
}

func (g glyphs) span(character string) ui.Span {
	switch chip := g.chips.of(character); {
	case g.masked:
		return ui.Span{Text: "•"}
	case chip != nil:
		return ui.Ink(theme.Secondary, chip.Label)
	case character == "\t":
		return ui.Span{Text: tab}
	}
	return ui.Span{Text: character}
}

func (g glyphs) cells(character string) int { return ui.Width(g.span(character).Text) }

func (g glyphs) width(text string) (cells int) {
	for _, character := range characters(text) {
		cells += g.cells(character)
	}
	return cells
}
