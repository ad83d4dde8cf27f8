package office

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"icode/adapters/docconv/markup"
	"icode/adapters/docconv/sheet"
)

// Workbook writes an XLSX file and returns the number of its sheets.
func Workbook(archive *Archive, w *markup.Writer) (int, error) {
	main := archive.part(archive.Main())
	list := main.root.at("sheets").each()
	if len(list) == 0 {
		return 0, cmp.Or(archive.err, errors.New("it has no sheets"))
	}
	book := readWorkbook(main)
	for _, entry := range list {
		state := entry.attr("state")
		s := &worksheet{workbook: book, shared: map[string]sheet.Cell{}, at: sheet.Cell{Row: -1}}
		s.Name, s.Hidden = entry.attr("name"), state != "" && state != "visible"
		if err := s.convert(archive, main.target(entry.attr("r:id")), w); err != nil {
			return 0, fmt.Errorf("sheet %s: %w", s.Name, err)
		}
	}
	return len(list), archive.err
}

// workbook is what the sheets share.
type workbook struct {
	strings []string
	formats *sheet.Formats
	// uncalculated is set by scripts that cannot calculate, some of which save 0 for every formula.
	uncalculated bool
}

func readWorkbook(main part) *workbook {
	b := &workbook{formats: sheet.NewFormats(), uncalculated: isTrue(main.root.at("calcPr").attr("fullCalcOnLoad"))}
	b.formats.Date1904 = isTrue(main.root.at("workbookPr").attr("date1904"))
	styles := main.related("styles").root
	for _, format := range styles.at("numFmts").each() {
		b.formats.Codes[format.number("numFmtId", -1)] = format.attr("formatCode")
	}
	for _, style := range styles.at("cellXfs").each() {
		b.formats.OfStyle = append(b.formats.OfStyle, style.number("numFmtId", 0))
	}
	if name := main.ofKind("sharedStrings"); name != "" {
		main.archive.stream(name, "si", func(item *node) { b.strings = append(b.strings, cellText(item)) })
	}
	return b
}

type worksheet struct {
	*workbook
	sheet.Sheet
	at       sheet.Cell            // the last one read, since a row or cell need not say where it is
	shared   map[string]sheet.Cell // where each formula that was filled into other cells is written
	formulas bool                  // whether any is shown for want of a result
	err      error
}

func (s *worksheet) convert(archive *Archive, name string, w *markup.Writer) error {
	p := part{archive: archive, links: archive.links(name), root: archive.stream(name, "row", s.row)}
	if err := cmp.Or(s.err, archive.err); err != nil {
		return err
	}
	s.extras(p)
	s.Write(w)
	drawing := p.related("drawing")
	for _, shape := range drawing.root.all("sp", "pic", "graphicFrame") {
		slide{w: w, part: drawing}.shape(shape)
	}
	if p.root.first("oleObjects", "controls") != nil {
		w.Paragraph("[embedded objects or form controls: left out]")
	}
	if s.formulas {
		w.Note("Sheet %s has formulas whose results were never saved; the formulas are shown instead.",
			markup.OneLine(s.Name))
	}
	return nil
}

func (s *worksheet) row(row *node) {
	const maxRows = 1 << 20
	s.at = sheet.Cell{Row: min(max(row.number("r", s.at.Row+2), 1), maxRows) - 1, Column: -1}
	if isTrue(row.attr("hidden")) {
		s.HiddenRows = append(s.HiddenRows, s.at.Row)
	}
	for _, cell := range row.all("c") {
		s.at.Column++
		if name := cell.attr("r"); name != "" {
			at, err := sheet.ParseCell(name)
			if err != nil {
				s.err = cmp.Or(s.err, err)
				return
			}
			s.at = at
		}
		s.Set(s.at, s.value(cell))
	}
}

func (s *worksheet) value(cell *node) string {
	kind, value := cmp.Or(cell.attr("t"), "n"), cell.joined("v")
	if formula := cell.at("f"); formula != nil {
		if id := formula.attr("si"); id != "" && formula.text != "" {
			s.shared[id] = s.at
		}
		if kind == "n" && (value == "" || value == "0" && s.uncalculated) || kind == "str" && cell.at("v") == nil {
			s.formulas = true
			return "=" + cmp.Or(formula.text, fmt.Sprintf("(filled from %s)", s.shared[formula.attr("si")]))
		}
	}
	switch number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); {
	case kind == "inlineStr":
		return cmp.Or(cellText(cell.at("is")), value)
	case err != nil:
	case kind == "n":
		return s.formats.InStyle(number, cell.number("s", 0))
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(number != 0))
	case kind == "s" && number >= 0 && number < float64(len(s.strings)):
		return s.strings[int(number)]
	case kind == "s":
		s.err = cmp.Or(s.err, fmt.Errorf("the text of %s is missing", s.at))
	}
	return unescape(value)
}

// extras reads what a sheet has beside its values.
func (s *worksheet) extras(p part) {
	for _, column := range p.root.all("col") {
		if isTrue(column.attr("hidden")) {
			hidden := sheet.Columns{First: column.number("min", 0) - 1, Last: column.number("max", 0) - 1}
			s.HiddenColumns = append(s.HiddenColumns, hidden)
		}
	}
	for _, link := range p.root.at("hyperlinks").each() {
		if at, err := sheet.ParseCell(link.attr("ref")); err == nil {
			s.Link(at, withPlace(p.target(link.attr("r:id")), link.attr("location")))
		}
	}
	comments := p.related("comments").root
	authors := comments.at("authors").each()
	for _, comment := range comments.all("comment") {
		author := ""
		// A thread's copy has an id for its author.
		i := comment.number("authorId", -1)
		if i >= 0 && i < len(authors) && !strings.HasPrefix(authors[i].text, "tc=") {
			author = authors[i].text
		}
		if at, err := sheet.ParseCell(comment.attr("ref")); err == nil {
			s.Comment(at, author, cellText(comment.at("text")))
		}
	}
	for _, margin := range p.root.at("headerFooter").each() {
		kind := "footer"
		if strings.HasSuffix(margin.name, "Header") {
			kind = "header"
		}
		s.Margin(kind, margin.text)
	}
}

// cellText reads plain or formatted text, without its guide to pronunciation.
func cellText(item *node) string {
	var content spans
	for _, piece := range item.each() {
		switch piece.name {
		case "t":
			content.add(look{}, piece.text)
		case "r":
			content.add(look{script: scriptOf(piece.value("rPr", "vertAlign"))}, piece.joined("t"))
		}
	}
	return unescape(content.plain())
}

// unescape reads the _x000D_ in which Excel writes what XML cannot hold.
func unescape(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "_x")
		if !found {
			return out.String() + text
		}
		out.WriteString(before)
		digits, after, closed := strings.Cut(rest[:min(len(rest), 5)], "_")
		if code, err := strconv.ParseUint(digits, 16, 16); err == nil && closed && after == "" && len(digits) == 4 {
			out.WriteRune(rune(code))
			text = rest[5:]
		} else {
			out.WriteString("_x")
			text = rest
		}
	}
}
