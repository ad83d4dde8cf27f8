package transcript

import (
	"fmt"
	"strings"

	"icode/adapters/tui/rows"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// listing lays out what was read or found. Line numbers go in the gutter, so
// that the code starts in one column and its tab stops count from there.
func listing(text string, width int) (out []rows.Row) {
	widest := 0
	for line := range strings.Lines(text) {
		widest = max(widest, len(numberOf(line)))
	}
	style := ui.Style{Fg: theme.Muted}
	for line := range strings.Lines(text) {
		number := numberOf(line)
		if number == "" {
			out = append(out, rows.Plain(line, style, width)...)
			continue
		}
		code := ui.Line{{Text: strings.TrimRight(line[len(number):], "\n"), Style: style}}
		label := ui.Ink(theme.Faint, fmt.Sprintf("%*s", widest, number))
		out = append(out, rows.Hang(rows.Wrap(code, width-widest), label)...)
	}
	return out
}

// numberOf is the line number that a line starts with, and the mark after it, or "".
func numberOf(line string) string {
	const maxDigits = 9
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	if digits == 0 || digits > maxDigits || digits == len(line) || !strings.Contains("|:-", line[digits:digits+1]) {
		return ""
	}
	return line[:digits+1]
}
