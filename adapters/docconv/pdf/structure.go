package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"icode/adapters/docconv/markup"
)

// scribe writes blocks as what they look like.
type scribe struct {
	w     *markup.Writer
	body  font      // that of most text
	sizes []float64 // of the headings, largest first
	// repeats counts the pages that have a text at a height, to tell running heads from headings.
	repeats map[placed]int
	// indents holds the left edges of the list items that are open.
	indents []float64
}

type placed struct {
	text string
	top  float64
}

func placeOf(b block) placed { return placed{b.lines[0].text, math.Round(b.top)} }

func write(w *markup.Writer, pages []page) {
	s := &scribe{w: w, body: bodyFont(pages), repeats: map[placed]int{}}
	for _, p := range pages {
		for _, b := range p.blocks {
			s.repeats[placeOf(b)]++
		}
	}
	for _, p := range pages {
		for _, row := range rowsOf(p.blocks) {
			if len(row) == 1 && s.isHeading(row[0]) && !slices.Contains(s.sizes, row[0].size) {
				s.sizes = append(s.sizes, row[0].size)
			}
		}
	}
	slices.Sort(s.sizes)
	slices.Reverse(s.sizes)
	for i, p := range pages {
		w.Page(i + 1)
		s.page(p)
	}
}

func bodyFont(pages []page) font {
	amounts := map[font]int{}
	var body font
	for _, p := range pages {
		for _, b := range p.blocks {
			for _, l := range b.lines {
				if amounts[b.font] += len(l.text); amounts[b.font] > amounts[body] {
					body = b.font
				}
			}
		}
	}
	return body
}

// rowsOf groups the blocks that stand side by side.
func rowsOf(blocks []block) [][]block {
	var rows [][]block
	for _, b := range blocks {
		if !b.follows {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], b)
	}
	return rows
}

func (s *scribe) page(p page) {
	slices.SortStableFunc(p.pictures, func(a, b picture) int { return cmp.Compare(b.bottom, a.bottom) })
	for rows := rowsOf(p.blocks); len(rows) > 0; {
		for ; len(p.pictures) > 0 && p.pictures[0].bottom > rows[0][0].top-rows[0][0].size; p.pictures = p.pictures[1:] {
			s.w.Paragraph(p.pictures[0].markdown)
		}
		n := 0
		for n < len(rows) && len(rows[n]) > 1 {
			n++
		}
		switch n {
		case 0:
			s.block(rows[0][0])
		case 1:
			s.w.Paragraph(strings.Join(cellTexts(rows[0]), " "))
		default:
			s.w.Table(table(rows[:n]))
		}
		rows = rows[max(n, 1):]
	}
	for _, picture := range p.pictures {
		s.w.Paragraph(picture.markdown)
	}
	s.w.Paragraph(strings.Join(p.remarks, "\n"))
}

func (s *scribe) block(b block) {
	marker := b.lines[0].marker
	switch {
	case s.isHeading(b):
		s.w.Heading(slices.Index(s.sizes, b.size)+1, b.flat())
	case marker != "":
		s.indents = slices.DeleteFunc(s.indents, func(left float64) bool { return left > b.left-b.size })
		s.w.Item(len(s.indents), marker, b.text("\n"))
		s.indents = append(s.indents, b.left)
		return
	case b.mono:
		s.w.Code(b.listing())
	default:
		s.w.Paragraph(b.text("\n"))
	}
	s.indents = nil
}

// isHeading holds for short text that is larger than the body, or bold and no sentence.
func (s *scribe) isHeading(b block) bool {
	if len(b.lines) > 3 || b.lines[0].marker == "-" || s.repeats[placeOf(b)] > 3 {
		return false
	}
	text := b.text(" ")
	if len(text) > 200 || !strings.ContainsFunc(text, unicode.IsLetter) || strings.Contains(text, ". . .") || strings.Contains(text, "....") {
		return false
	}
	emphatic := b.bold && !s.body.bold && b.size >= s.body.size && len(b.lines) == 1 && !strings.ContainsAny(text[len(text)-1:], ".,;:")
	return emphatic || b.size >= 1.15*s.body.size
}

func cellTexts(row []block) []string {
	texts := make([]string, len(row))
	for i, cell := range row {
		texts[i] = cell.flat()
	}
	return texts
}

// table takes its columns from the fullest rows, and puts the cells of the others where they fit.
func table(rows [][]block) [][]string {
	widest := slices.MaxFunc(rows, func(a, b []block) int { return len(a) - len(b) })
	extents := make([]box, len(widest))
	for i, cell := range widest {
		extents[i] = cell.box
		for _, row := range rows {
			if len(row) == len(widest) {
				extents[i] = extents[i].union(row[i].box)
			}
		}
	}
	grid := make([][]string, len(rows))
	for y, row := range rows {
		grid[y] = make([]string, len(extents))
		column := 0
		for x, cell := range row {
			// A cell moves right while it is nearer the next column and leaves room for the rest.
			for column < len(extents)-(len(row)-x) && cell.left-extents[column].right > max(extents[column+1].left-cell.right, 0) {
				column++
			}
			grid[y][column] = cell.flat()
			column++
		}
	}
	return grid
}
