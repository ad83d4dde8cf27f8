// Package sheet writes a workbook's sheets as tables, with values as their number
// formats display them, and reads the old XLS format.
package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"icode/adapters/docconv/markup"
)

// The size of a sheet in Excel.
const lastRow, lastColumn = 1 << 20, 1 << 14

// Cell is a place on a sheet, counted from 0.
type Cell struct{ Row, Column int }

// ParseCell reads a name such as "B7", or the start of a range.
func ParseCell(name string) (Cell, error) {
	name, _, _ = strings.Cut(name, ":")
	name = strings.ToUpper(strings.ReplaceAll(name, "$", ""))
	digits := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	column := 0
	for _, letter := range strings.TrimSuffix(name, digits) {
		column = min(column*26+int(letter-'A')+1, lastColumn+1)
	}
	row, err := strconv.Atoi(digits)
	if err != nil || row < 1 || row > lastRow || column < 1 || column > lastColumn {
		return Cell{}, fmt.Errorf("%q is not the name of a cell", name)
	}
	return Cell{Row: row - 1, Column: column - 1}, nil
}

func (c Cell) String() string {
	name := strconv.Itoa(c.Row + 1)
	for column := c.Column; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}

// Columns is a range of them, with both its ends.
type Columns struct{ First, Last int }

// Sheet collects what a reader sees on a sheet.
type Sheet struct {
	Name          string
	Hidden        bool
	HiddenRows    []int
	HiddenColumns []Columns

	rows    [][]string
	remarks []string
}

// Set gives a cell its text.
func (s *Sheet) Set(at Cell, text string) {
	if text == "" {
		return
	}
	s.rows = append(s.rows, make([][]string, max(at.Row+1-len(s.rows), 0))...)
	row := s.rows[at.Row]
	s.rows[at.Row] = append(row, make([]string, max(at.Column+1-len(row), 0))...)
	s.rows[at.Row][at.Column] = text
}

func (s *Sheet) text(at Cell) string {
	if at.Row < len(s.rows) && at.Column < len(s.rows[at.Row]) {
		return s.rows[at.Row][at.Column]
	}
	return ""
}

// Link makes the text that a cell has a link.
func (s *Sheet) Link(at Cell, url string) {
	if url != "" {
		s.Set(at, markup.Link(cmp.Or(s.text(at), url), url))
	}
}

// Comment adds a footnote to the text that a cell has.
func (s *Sheet) Comment(at Cell, author, text string) {
	label := "[^" + at.String() + "]"
	s.Set(at, s.text(at)+label)
	if author != "" && !strings.HasPrefix(text, author+":") {
		text = author + ": " + text
	}
	s.Remark(label + ": " + text)
}

// Remark adds a paragraph below the table.
func (s *Sheet) Remark(text string) {
	if !slices.Contains(s.remarks, text) {
		s.remarks = append(s.remarks, text)
	}
}

// Margin adds a page "header" or "footer", which is written in Excel's codes.
func (s *Sheet) Margin(kind, coded string) {
	if coded == "" {
		return
	}
	fields := map[string]string{
		"&&": "&", "&L": " ", "&C": " ", "&R": " ", "&A": s.Name,
		"&P": "[page]", "&N": "[pages]", "&D": "[date]", "&T": "[time]", "&F": "[file]", "&G": "[image]",
	}
	codes := regexp.MustCompile(`&("[^"]*"|K.{6}|\d+|.)`)
	text := codes.ReplaceAllStringFunc(coded, func(code string) string { return fields[code] })
	if text = markup.OneLine(text); text != "" {
		s.Remark("Page " + kind + ": " + text)
	}
}

// Write writes the sheet's heading, table and remarks.
func (s *Sheet) Write(w *markup.Writer) {
	heading := "Sheet: " + s.Name
	if s.Hidden {
		heading += " (hidden)"
	}
	w.Heading(1, heading)
	s.markHidden()
	w.Table(s.rows)
	for _, remark := range s.remarks {
		w.Paragraph(remark)
	}
}

// markHidden marks the first text in each hidden row and column.
func (s *Sheet) markHidden() {
	seen := map[int]bool{}
	for _, row := range s.rows {
		for x := 0; x < len(row) && len(s.HiddenColumns) > 0; x++ {
			if row[x] == "" || seen[x] {
				continue
			}
			seen[x] = true
			if slices.ContainsFunc(s.HiddenColumns, func(c Columns) bool { return c.First <= x && x <= c.Last }) {
				row[x] += " (hidden column)"
			}
		}
	}
	for _, y := range s.HiddenRows {
		if y >= len(s.rows) {
			continue
		}
		if x := slices.IndexFunc(s.rows[y], func(text string) bool { return text != "" }); x >= 0 {
			s.rows[y][x] += " (hidden row)"
		}
	}
}
