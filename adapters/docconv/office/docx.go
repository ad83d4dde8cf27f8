package office

import (
	"fmt"
	"slices"
	"strings"

	"icode/adapters/docconv/markup"
)

// Word writes a DOCX file as it reads with its tracked changes accepted.
func Word(archive *Archive, w *markup.Writer) error {
	main := archive.part(archive.Main())
	d := &docx{w: w, part: main, styles: readStyles(main.related("styles").root), lists: readLists(main.related("numbering").root)}
	d.blocks(main.root.at("body"))
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		d.part = main.related(kind + "s")
		d.notes(kind)
	}
	d.margins(main)
	if d.tracked {
		w.Note("The file has tracked changes. They are shown as accepted, so deleted text is left out.")
	}
	if d.hidden {
		w.Note("Text that is formatted as hidden is left out.")
	}
	return archive.err
}

type docx struct {
	w      *markup.Writer
	part   part // the one being read, since each has its own links
	styles styles
	lists  *lists
	// floating holds the drawings of the current block, whose text follows it.
	floating []*node
	code     listing
	// tracked and hidden say that such text was met.
	tracked, hidden bool
}

func (d *docx) blocks(parent *node) {
	for _, block := range parent.all("p", "tbl", "altChunk") {
		switch block.name {
		case "p":
			d.paragraph(block)
		case "tbl":
			d.code.flush(d.w)
			d.w.Table(d.rows(block))
		default:
			d.code.flush(d.w)
			d.w.Paragraph("[inserted file: left out]")
		}
		d.drawings()
	}
	d.code.flush(d.w)
}

// drawings writes the charts and text boxes of what was just read.
func (d *docx) drawings() {
	drawings := d.floating
	d.floating = nil
	for _, drawing := range drawings {
		d.code.flush(d.w)
		d.part.graphics(d.w, drawing)
		for _, box := range drawing.all("txbxContent") {
			d.blocks(box)
		}
	}
}

func (d *docx) paragraph(p *node) {
	const twipsPerColumn = 120
	content, format := d.inline(p), d.styles.format(p)
	marker := d.marker(p, format)
	if strings.TrimSpace(content.plain()) == "" {
		d.code.blank()
		return
	}
	if format.heading == 0 && marker == "" && content.isCode() {
		d.code.add(format.indent/twipsPerColumn, content.plain())
		return
	}
	d.code.flush(d.w)
	switch {
	case format.heading > 0:
		d.w.Heading(format.heading, strings.TrimPrefix(marker, bullet)+" "+content.plain())
	case marker != "":
		d.w.Item(format.depth, marker, content.markdown())
	default:
		d.w.Paragraph(content.markdown())
	}
}

// marker is a paragraph's number or bullet. One that is deleted takes no number from the rest.
func (d *docx) marker(p *node, format format) string {
	if p.at("pPr", "rPr").first("del", "moveFrom") != nil {
		return ""
	}
	return d.lists.next(format.list, format.depth)
}

func (d *docx) rows(table *node) [][]string {
	const maxSpan = 63 // Word's most columns
	var rows [][]string
	for _, row := range table.all("tr") {
		if row.at("trPr", "del") != nil {
			d.tracked = true
			continue
		}
		cells := make([]string, min(max(row.at("trPr", "gridBefore").number("val", 0), 0), maxSpan))
		for _, cell := range row.all("tc") {
			span := min(max(cell.at("tcPr", "gridSpan").number("val", 1), 1), maxSpan)
			cells = append(append(cells, d.flat(cell)), make([]string, span-1)...)
		}
		rows = append(rows, cells)
	}
	return rows
}

// flat is the text of blocks in a place where Markdown has none, such as a cell.
func (d *docx) flat(parent *node) string {
	var lines []string
	for _, block := range parent.all("p", "tbl") {
		if block.name == "tbl" {
			for _, row := range d.rows(block) {
				lines = append(lines, strings.Join(row, "; "))
			}
			continue
		}
		line := d.inline(block).markdown()
		if marker := d.marker(block, d.styles.format(block)); marker != "" {
			line = marker + " " + line
		}
		if strings.TrimSpace(line) != "" {
			lines = append(lines, strings.TrimRight(line, " \t"))
		}
	}
	return strings.Join(lines, "\n")
}

func noteLabel(kind string, note *node) string { return fmt.Sprintf("[^%s%s]", kind, note.attr("id")) }

func (d *docx) notes(kind string) {
	for _, note := range d.part.root.all(kind) {
		if text := strings.TrimSpace(d.flat(note)); text != "" {
			if author := note.attr("author"); author != "" {
				text = author + ": " + text
			}
			d.w.Paragraph(noteLabel(kind, note) + ": " + text)
		}
		d.drawings()
	}
}

// margins writes each distinct page header and footer once.
func (d *docx) margins(main part) {
	var written []string
	for _, link := range main.links {
		if link.kind != "header" && link.kind != "footer" || !main.archive.Has(link.target) {
			continue
		}
		d.part = main.archive.part(link.target)
		text := d.flat(d.part.root)
		for ; len(d.floating) > 0; d.floating = d.floating[1:] {
			for _, box := range d.floating[0].all("txbxContent") {
				text += "\n" + d.flat(box)
			}
		}
		if text = strings.TrimSpace(text); text != "" && !slices.Contains(written, text) {
			written = append(written, text)
			d.w.Paragraph("Page " + link.kind + ": " + text)
		}
	}
}
