// Package markup writes the Markdown, outline and images of a converted document.
package markup

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// Writer collects a document block by block. Its zero value extracts no images.
type Writer struct {
	WantImages bool

	text     strings.Builder
	lines    int
	inList   bool
	page     int
	pages    []ports.DocumentHeading
	headings []ports.DocumentHeading
	notes    []string
	gallery
}

// Heading writes a heading, whose level is brought into Markdown's range.
func (w *Writer) Heading(level int, title string) {
	if title = OneLine(title); title == "" {
		return
	}
	level = min(max(level, 1), 6)
	line := w.block(strings.Repeat("#", level)+" "+title, false)
	w.headings = append(w.headings, ports.DocumentHeading{Level: level, Title: title, Line: line, Page: w.page})
}

// Paragraph writes text, keeping its line breaks.
func (w *Writer) Paragraph(text string) {
	if lines := plainLines(text); len(lines) > 0 {
		w.block(strings.Join(lines, "\n"), false)
	}
}

// Item writes a list item with a marker such as "-" or "2.". Depth counts from 0.
func (w *Writer) Item(depth int, marker, text string) {
	lines := plainLines(text)
	if len(lines) == 0 {
		return
	}
	indent := strings.Repeat("    ", min(max(depth, 0), 8))
	w.block(indent+marker+" "+strings.Join(lines, "\n  "+indent), true)
}

// Code writes lines whose spacing matters.
func (w *Writer) Code(text string) {
	w.block(ports.Fenced("", clean(text)), false)
}

// Table writes rows, the first as the header, without the rows and columns that are empty.
func (w *Writer) Table(rows [][]string) {
	var used []bool
	var kept [][]string
	for _, row := range rows {
		cells, filled := make([]string, len(row)), false
		used = append(used, make([]bool, max(len(row)-len(used), 0))...)
		for i, cell := range row {
			if cells[i] = tableCell(cell); cells[i] != "" {
				used[i], filled = true, true
			}
		}
		if filled {
			kept = append(kept, cells)
		}
	}
	if len(kept) == 0 {
		return
	}
	kept = slices.Insert(kept, 1, slices.Repeat([]string{"---"}, len(used)))
	var table strings.Builder
	for _, row := range kept {
		table.WriteString("\n|")
		for i := range used {
			if used[i] && i < len(row) {
				table.WriteString(" " + row[i] + " |")
			} else if used[i] {
				table.WriteString("  |")
			}
		}
	}
	w.block(table.String()[1:], false)
}

// Page marks the start of a page, from 1.
func (w *Writer) Page(number int) {
	w.page = number
	line := w.block(fmt.Sprintf("<!-- page %d -->", number), false)
	w.pages = append(w.pages, ports.DocumentHeading{Level: 1, Title: fmt.Sprint("Page ", number), Line: line})
}

// Note tells the reader something about the conversion.
func (w *Writer) Note(format string, args ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, args...))
}

// Document returns what was written. Pages stand in for headings where those are rare.
func (w *Writer) Document(summary string) ports.Document {
	doc := ports.Document{Summary: summary, Markdown: w.text.String(), Outline: w.headings, Images: w.images, Notes: w.notes}
	if len(w.pages) > 10*len(w.headings) {
		doc.Outline = w.pages
	}
	if w.leftOut > 0 {
		doc.Notes = append(doc.Notes, fmt.Sprintf("Not extracted: %s, beyond the limit or in a format that cannot be viewed.", ports.Counted(w.leftOut, "image")))
	}
	return doc
}

// block returns the number of the line on which the text starts.
func (w *Writer) block(text string, item bool) int {
	if w.lines > 0 && (!item || !w.inList) {
		w.text.WriteByte('\n')
		w.lines++
	}
	start := w.lines + 1
	w.text.WriteString(text)
	w.text.WriteByte('\n')
	w.lines += strings.Count(text, "\n") + 1
	w.inList = item
	return start
}

// plainLines splits text into lines that keep their indentation and do not pass for headings or fences.
func plainLines(text string) []string {
	var lines []string
	for line := range strings.Lines(clean(text)) {
		words := strings.TrimSpace(line)
		indent, _, _ := strings.Cut(line, words)
		if len(indent) < 4 && (strings.HasPrefix(words, "#") || strings.HasPrefix(words, "```")) {
			words = `\` + words
		}
		if words != "" {
			lines = append(lines, indent+words)
		}
	}
	return lines
}

func tableCell(text string) string {
	text = strings.TrimRightFunc(clean(text), unicode.IsSpace)
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	return strings.ReplaceAll(strings.Join(lines, "<br>"), "|", `\|`)
}

// clean drops control characters and soft hyphens.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\u00AD' || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Link is the inline Markdown for a link. An address that is its own text needs none.
func Link(text, url string) string {
	if url == "" || url == text {
		return text
	}
	return "[" + text + "](" + strings.NewReplacer(" ", "%20", ")", "%29").Replace(url) + ")"
}

// OneLine puts single spaces between the words of text.
func OneLine(text string) string { return strings.Join(strings.Fields(clean(text)), " ") }
