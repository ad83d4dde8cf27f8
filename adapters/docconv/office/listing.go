package office

import (
	"slices"
	"strings"

	"icode/adapters/docconv/markup"
)

// listing gathers paragraphs of code into one block.
type listing []codeLine

type codeLine struct {
	indent int // of the paragraph, in characters
	text   string
}

func (l *listing) add(indent int, text string) {
	const maxIndent = 200
	*l = append(*l, codeLine{min(max(indent, 0), maxIndent), strings.ReplaceAll(text, "\u00A0", " ")})
}

// blank adds an empty line to a listing that has begun.
func (l *listing) blank() {
	if len(*l) > 0 {
		l.add((*l)[0].indent, "")
	}
}

// flush writes the listing, without the margin that all its lines share.
func (l *listing) flush(w *markup.Writer) {
	if len(*l) == 0 {
		return
	}
	margin := slices.MinFunc(*l, func(a, b codeLine) int { return a.indent - b.indent }).indent
	var text strings.Builder
	for _, paragraph := range *l {
		for line := range strings.SplitSeq(paragraph.text, "\n") {
			text.WriteString(strings.TrimRight(strings.Repeat(" ", paragraph.indent-margin)+line, " ") + "\n")
		}
	}
	w.Code(strings.Trim(text.String(), "\n"))
	*l = nil
}
