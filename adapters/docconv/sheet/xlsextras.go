package sheet

import (
	"strings"
	"unicode/utf16"
)

// The kinds of object that a sheet draws.
const (
	objectChart   = 0x05
	objectPicture = 0x08
	objectNote    = 0x19
)

// extras reads what an XLS sheet has beside its values. These records follow those of the cells.
type extras struct {
	sheet *Sheet
	// kind and id are those of the last object, whose text comes in a later record.
	kind, id int
	notes    map[int]string // by object
}

func (e *extras) read(r *record) {
	const hiddenRow, hiddenColumns = 0x20, 1
	switch r.kind {
	case recRow:
		row := r.u16()
		r.skip(10)
		if r.u16()&hiddenRow != 0 {
			e.sheet.HiddenRows = append(e.sheet.HiddenRows, row)
		}
	case recColInfo:
		columns := Columns{First: r.u16(), Last: r.u16()}
		r.skip(4)
		if r.u16()&hiddenColumns != 0 {
			e.sheet.HiddenColumns = append(e.sheet.HiddenColumns, columns)
		}
	case recHeader:
		e.sheet.Margin("header", r.text(r.u16()))
	case recFooter:
		e.sheet.Margin("footer", r.text(r.u16()))
	case recObj:
		e.object(r)
	case recTxO:
		e.objectText(r)
	case recNote:
		at := r.cell()
		r.skip(2)
		text := e.notes[r.u16()]
		e.sheet.Comment(at, r.text(r.u16()), text)
	case recHLink:
		at := Cell{Row: r.u16()}
		r.skip(2)
		at.Column = r.u16() % maxColumns
		e.sheet.Link(at, linkTarget(r))
	}
	r.short = false // an empty header is a short record, and no extra is worth refusing the cells for
}

func (e *extras) object(r *record) {
	r.skip(4)
	e.kind, e.id = r.u16(), r.u16()
	switch e.kind {
	case objectChart:
		e.sheet.Remark("[charts: left out]")
	case objectPicture:
		e.sheet.Remark("[images: left out]")
	}
}

func (e *extras) objectText(r *record) {
	r.skip(10)
	length := r.u16()
	if length == 0 {
		return
	}
	r.data = nil // the text is in the continuation
	if text := r.text(length); e.kind == objectNote {
		e.notes[e.id] = text
	} else {
		e.sheet.Remark(text)
	}
}

// linkTarget reads a hyperlink object of [MS-OSHARED], after the first column of its cells.
func linkTarget(r *record) string {
	const hasMoniker, hasPlace, hasName, hasFrame, asString = 0x01, 0x08, 0x10, 0x80, 0x100
	const urlMoniker, fileMoniker = 0x79EAC9E0, 0x00000303
	r.skip(2 + 16 + 4)
	flags, target := r.u32(), ""
	for _, skipped := range []uint32{hasName, hasFrame} {
		if flags&skipped != 0 {
			r.terminated(r.u32(), r.u16)
		}
	}
	switch {
	case flags&hasMoniker == 0: // a jump within the workbook
		return ""
	case flags&asString != 0:
		target = r.terminated(r.u32(), r.u16)
	default:
		class := r.u32()
		r.skip(12)
		if class == fileMoniker {
			return strings.Repeat("../", r.u16()) + r.terminated(r.u32(), r.u8)
		} else if class != urlMoniker {
			return ""
		}
		target = r.terminated(r.u32()/2, r.u16)
	}
	if flags&hasPlace != 0 {
		target += "#" + r.terminated(r.u32(), r.u16)
	}
	return target
}

// terminated reads a number of characters, and returns those before a zero.
func (r *record) terminated(length uint32, char func() int) string {
	var units []uint16
	for ; length > 0 && !r.short; length-- {
		units = append(units, uint16(char()))
	}
	text, _, _ := strings.Cut(string(utf16.Decode(units)), "\x00")
	return text
}

func (r *record) cell() Cell { return Cell{Row: r.u16(), Column: r.u16() % maxColumns} }
