package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Distances, in font sizes.
const (
	cellGap     = 1.2 // words further apart are in different cells
	markerGap   = 4   // how far an item's text may be from its marker
	lineSpacing = 1.5 // lines further apart are in different paragraphs
)

// line is words that follow each other closely.
type line struct {
	word
	marker string // "-" or a number such as "2.", if the line starts an item
}

// block is a paragraph, a heading, a list item or a table cell.
type block struct {
	box
	font
	lines []line
	// follows is set if it stands to the right of the block before it.
	follows bool
}

func linesOf(words []word) []line {
	spaces := 0
	for _, w := range words {
		if w.spaced {
			spaces++
		}
	}
	// Most producers draw their spaces, and TeX draws none.
	drawsSpaces := spaces*10 >= len(words)
	var lines []line
	for len(words) > 0 {
		n := 1
		for n < len(words) && words[n].beside(words[n-1].box) {
			n++
		}
		pieces := split(words[:n], false)
		if stretched(pieces) {
			for _, next := range pieces[1:] {
				pieces[0].box, pieces[0].text = pieces[0].union(next.box), pieces[0].text+" "+next.text
			}
			pieces = pieces[:1]
		} else if len(pieces) > 1 && drawsSpaces {
			// In a table, a number set right may all but touch the text of the next cell.
			pieces = split(words[:n], true)
		}
		lines, words = append(lines, pieces...), words[n:]
	}
	return lines
}

// split cuts words that stand side by side at wide gaps, or if strict at any that is no space.
func split(words []word, strict bool) []line {
	var pieces []line
	for _, w := range words {
		if len(pieces) == 0 || !pieces[len(pieces)-1].take(w, strict) {
			pieces = append(pieces, line{word: w})
		}
	}
	return pieces
}

// stretched recognises the pieces of a line that justification has pulled apart:
// they differ in width and are evenly spaced, which a table's cells are not.
func stretched(pieces []line) bool {
	const slack = 0.5 // points
	gap := func(i int) float64 { return pieces[i].left - pieces[i-1].right }
	widths := map[float64]bool{}
	for i, piece := range pieces {
		if i > 0 && math.Abs(gap(i)-gap(1)) > slack {
			return false
		}
		widths[math.Round(piece.right-piece.left)] = true
	}
	return len(widths) >= 4
}

// take adds a word if it goes on with the line.
func (l *line) take(w word, strict bool) bool {
	gap := max(w.left-l.right, l.left-w.right) // some scripts run to the left
	marker := markerOf(l.text)
	// PDFium may end a word where the baseline shifts.
	touches, sign := !w.spaced && math.Abs(w.left-l.right) < 0.1*l.size, scriptSign(l.box, w.box)
	switch {
	case l.mono && w.mono:
		l.text += strings.Repeat(" ", max(columns(gap, w), 1)) + w.text
	case l.marker == "" && marker != "" && gap <= markerGap*w.size:
		l.marker, l.text, l.font = marker, w.text, w.font
	case touches && sign != "":
		l.text += sign + w.text
	case touches && strings.ContainsAny(w.text[:1], ",.;:)"):
		l.text += w.text
	case gap <= cellGap*max(l.size, w.size) && (w.spaced || !strict):
		l.text += " " + w.text
	default:
		return false
	}
	l.box = l.union(w.box)
	return true
}

// columns is how many characters of a monospaced word fit into a width.
func columns(width float64, w word) int {
	pitch := max((w.right-w.left)/float64(utf8.RuneCountInString(w.text)), 1)
	return int(min(max(math.Round(width/pitch), 0), 200))
}

// markerOf returns the Markdown for a word that starts a list item.
func markerOf(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	// Word and LibreOffice draw bullets from symbol fonts, in the private use area.
	if size == len(text) && (strings.ContainsRune("•◦▪▫■□●○‣⁃∙·➢", first) || unicode.Is(unicode.Co, first)) {
		return "-"
	}
	number := strings.TrimRight(text, ".)")
	if len(number) == len(text)-1 && number != "" && len(number) <= 2 && strings.Trim(number, "0123456789") == "" {
		return text
	}
	return ""
}

func blocksOf(lines []line) []block {
	var blocks []block
	edge := math.Inf(-1) // a cell's lines stay to the right of the cell before it
	for i, l := range lines {
		next := block{box: l.box, font: l.font, lines: []line{l}}
		if len(blocks) > 0 {
			last := &blocks[len(blocks)-1]
			startsRow := i+1 < len(lines) && lines[i+1].left > l.right && lines[i+1].beside(l.box)
			if !startsRow && l.left >= edge && last.continuesWith(l) {
				last.box, last.lines = last.union(l.box), append(last.lines, l)
				continue
			}
			next.follows = l.left >= last.right && last.beside(l.box)
			if edge = math.Inf(-1); next.follows {
				edge = last.right
			}
		}
		blocks = append(blocks, next)
	}
	return blocks
}

func (b *block) continuesWith(l line) bool {
	last := b.lines[len(b.lines)-1]
	drop := last.top - l.top
	if strings.HasSuffix(last.text, string(lineEndHyphen)) && drop > 0 && drop <= 2*lineSpacing*l.size {
		return true
	}
	if b.mono && l.mono { // a listing may have blank lines
		return drop > 0 && drop <= 2*lineSpacing*l.size
	}
	outdented := b.lines[0].marker != "" && l.left < b.left+l.size/2
	// Code inside a sentence is often a little smaller, and may fill its last line.
	alike := l.bold == b.bold && math.Abs(l.size-b.size) <= 1 && (l.mono == b.mono || l.mono && strings.HasSuffix(l.text, "."))
	return l.marker == "" && !outdented && alike && drop > 0 && drop <= lineSpacing*l.size && l.left < b.right && l.right > b.left
}

// text joins a block's lines with a separator, and mends the words that they split.
func (b *block) text(separator string) string {
	var text strings.Builder
	for i, l := range b.lines {
		rest, split := strings.CutSuffix(l.text, string(lineEndHyphen))
		text.WriteString(rest)
		if last := i == len(b.lines)-1; split && (last || isCompound(rest, b.lines[i+1].text)) {
			text.WriteByte('-')
		} else if !split && !last {
			text.WriteString(separator)
		}
	}
	return text.String()
}

// isCompound tells the hyphen of COVID-19 or Anglo-Saxon from one that only ends a line.
func isCompound(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return unicode.IsDigit(first) || unicode.IsLower(last) && unicode.IsUpper(first)
}

// flat is the whole of a block on one line.
func (b *block) flat() string { return strings.TrimSpace(b.lines[0].marker + " " + b.text(" ")) }

// listing keeps the indentation of a monospaced block.
func (b *block) listing() string {
	lines := make([]string, len(b.lines))
	for i, l := range b.lines {
		lines[i] = strings.Repeat(" ", columns(l.left-b.left, l.word)) + strings.ReplaceAll(l.text, string(lineEndHyphen), "-")
		if i > 0 && b.lines[i-1].top-l.top > 1.25*lineSpacing*l.size {
			lines[i] = "\n" + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
