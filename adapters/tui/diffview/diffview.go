// Package diffview lays out a change to a file, coloured and with line numbers.
package diffview

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/highlight"
	"icode/adapters/tui/rows"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/domain/termtext"
	"icode/ports"
)

// Lines lays out a whole change. One that was too large to keep has no lines.
func Lines(diff ports.DiffView, width int) []ui.Line {
	laid, _ := Rows(diff, new(highlight.Highlighter), width, math.MaxInt)
	return rows.Lines(laid, width)
}

// Stat counts a change's lines, as in "+3 -1".
func Stat(diff ports.DiffView) ui.Line {
	line := ui.Line{ui.Ink(theme.Success, fmt.Sprintf("+%d", diff.Added))}
	if diff.Removed > 0 {
		line = append(line, ui.Ink(theme.Error, fmt.Sprintf(" -%d", diff.Removed)))
	}
	return line
}

// Total sums the line counts of some changes.
func Total(diffs []ports.DiffView) (total ports.DiffView) {
	for _, diff := range diffs {
		total.Added, total.Removed = total.Added+diff.Added, total.Removed+diff.Removed
	}
	return total
}

// Summary is Stat, and what became of the file itself.
func Summary(diff ports.DiffView, words ui.Catalogue) ui.Line {
	var fate string
	switch {
	case diff.Created:
		fate = words.T("new file")
	case diff.Deleted:
		fate = words.T("deleted")
	case diff.MovedFrom != "":
		from, err := filepath.Rel(filepath.Dir(diff.Path), diff.MovedFrom)
		if err != nil {
			from = diff.MovedFrom
		}
		fate = words.T("moved from %s", from)
	default:
		return Stat(diff)
	}
	return append(Stat(diff), ui.Ink(theme.Muted, " "+fate))
}

// Rows lays out the first lines of a change, and counts those left out.
func Rows(diff ports.DiffView, code *highlight.Highlighter, width, limit int) (out []rows.Row, more int) {
	hunks, more := parse(diff.Unified, limit)
	digits := 0
	for _, l := range slices.Concat(hunks...) {
		digits = max(digits, len(strconv.Itoa(l.number)))
	}
	for i, h := range hunks {
		if i > 0 {
			out = append(out, rows.Row{Gutter: ui.Line{ui.Ink(theme.Faint, fmt.Sprintf("%*s", digits, "…"))}})
		}
		// Each side is coloured apart, since mixed they are not valid code.
		before, after := code.Lines(diff.Path, h.without('+')), code.Lines(diff.Path, h.without('-'))
		for _, l := range h {
			text := ui.Line{ui.Ink(theme.Faint, l.text)}
			if l.sign == '-' || l.sign == ' ' {
				text, before = before[0], before[1:]
			}
			if l.sign == '+' || l.sign == ' ' {
				text, after = after[0], after[1:]
			}
			out = append(out, l.rows(text, digits, width)...)
		}
	}
	return out, more
}

// remark is the sign of a line such as "\ No newline at end of file".
const remark = '\\'

type line struct {
	sign   byte
	number int // in the old file for a removed line, and otherwise in the new
	text   string
}

type hunk []line

func parse(unified string, limit int) (hunks []hunk, more int) {
	var before, after int
	for text := range strings.Lines(unified) {
		switch header := strings.HasPrefix(text, "@@"); {
		case header && limit > 0:
			before, after = numberAfter(text, " -"), numberAfter(text, " +")
			hunks = append(hunks, nil)
		case header || hunks == nil:
		case limit <= 0:
			more++
		default:
			l := line{sign: text[0], number: after, text: strings.TrimSuffix(termtext.Safe(text[1:]), "\n")}
			switch l.sign {
			case '-':
				l.number, before = before, before+1
			case '+':
				after++
			case remark:
			default:
				l.sign, before, after = ' ', before+1, after+1
			}
			hunks[len(hunks)-1] = append(hunks[len(hunks)-1], l)
			limit--
		}
	}
	return hunks, more
}

func numberAfter(header, sign string) (number int) {
	_, rest, _ := strings.Cut(header, sign)
	_, _ = fmt.Sscanf(rest, "%d", &number) // a damaged header counts from 0
	return number
}

// without is one side of a hunk.
func (h hunk) without(sign byte) string {
	var code strings.Builder
	for _, l := range h {
		if l.sign != sign && l.sign != remark {
			code.WriteString(l.text + "\n")
		}
	}
	return code.String()
}

func (l line) rows(text ui.Line, digits, width int) []rows.Row {
	var sign ui.Style
	number := strconv.Itoa(l.number)
	switch l.sign {
	case '+':
		sign = ui.Style{Fg: theme.Success, Bg: theme.AddedBackground}
	case '-':
		sign = ui.Style{Fg: theme.Error, Bg: theme.RemovedBackground}
	case remark:
		sign, number = ui.Style{Fg: theme.Faint}, ""
	}
	out := rows.Wrap(text, width-digits-3)
	for i := range out {
		out[i].Fill = sign.Bg
		out[i].Gutter = ui.Line{ui.Ink(theme.Faint, fmt.Sprintf("%*s ", digits, number)), {Text: string(l.sign) + " ", Style: sign}}
		number = ""
	}
	return out
}
