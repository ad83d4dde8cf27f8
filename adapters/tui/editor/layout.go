package editor

import (
	"sort"
	"strings"
)

// view is the text as it was last laid out and scrolled.
type view struct {
	text      string
	glyphs    glyphs
	width     int
	rows      []row
	breaks    map[string][]int // by line, so that an edit wraps only its own line again
	top, left int
}

// row is a range of the text, without any line end.
type row struct {
	start, end int
	wrapped    bool // the next row continues it, and a caret at its end shows there
}

// layout breaks text into rows. The other methods answer for the last layout.
func (v *view) layout(text string, width int, g glyphs) []row {
	v.glyphs = g
	if width != v.width {
		v.breaks = nil
	} else if v.text == text {
		return v.rows
	}
	known := v.breaks
	v.text, v.width, v.rows, v.breaks = text, width, v.rows[:0], make(map[string][]int, len(known))
	at := 0
	for line := range strings.SplitSeq(text, "\n") {
		breaks, ok := known[line]
		if !ok {
			breaks = v.wrap(line, width)
		}
		v.breaks[line] = breaks
		start := at
		for _, end := range breaks {
			v.rows, start = append(v.rows, row{start, at + end, true}), at+end
		}
		v.rows = append(v.rows, row{start, at + len(line), false})
		at += len(line) + 1
	}
	return v.rows
}

// wrap finds where the rows of a line end: after a space or beside a wide
// character where it can. The last column is kept for the caret, or a space.
func (v *view) wrap(line string, width int) (breaks []int) {
	start, used, gap, usedAtGap, afterGap := 0, 0, 0, 0, false
	for at, character := range characters(line) {
		cells, room := v.glyphs.cells(character), width-1
		if character == " " {
			room = width
		} else if afterGap || cells > 1 {
			gap, usedAtGap = at, used
		}
		for used+cells > room && at > start {
			if gap <= start || character == " " {
				gap, usedAtGap = at, used
			}
			breaks, start, used = append(breaks, gap), gap, used-usedAtGap
		}
		used += cells
		afterGap = character == " " || cells > 1
	}
	if used >= width {
		breaks = append(breaks, len(line))
	}
	return breaks
}

// place is a caret's column and row.
func (v *view) place(caret int) (x, y int) {
	y = sort.Search(len(v.rows), func(i int) bool { return v.rows[i].start > caret }) - 1
	return v.glyphs.width(v.text[v.rows[y].start:caret]), y
}

// offset is the place in a row of the character that covers a column.
func (v *view) offset(r row, x int) int {
	for at, character := range characters(v.text[r.start:r.end]) {
		x -= v.glyphs.cells(character)
		if x < 0 || (r.wrapped && r.start+at+len(character) == r.end) {
			return r.start + at
		}
	}
	return r.end
}
