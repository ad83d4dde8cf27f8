package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"icode/adapters/docconv/markup"
)

// The reasons why a sound XLS file cannot be read.
var (
	ErrEncrypted = errors.New("the workbook is encrypted")
	ErrTooOld    = errors.New("the workbook is older than Excel 97")
)

// The records that matter here, under their names in [MS-XLS].
const (
	recFormula    = 0x0006
	recEOF        = 0x000A
	recHeader     = 0x0014
	recFooter     = 0x0015
	recNote       = 0x001C
	recDate1904   = 0x0022
	recFilePass   = 0x002F
	recObj        = 0x005D
	recColInfo    = 0x007D
	recBoundSheet = 0x0085
	recMulRk      = 0x00BD
	recXF         = 0x00E0
	recSST        = 0x00FC
	recLabelSst   = 0x00FD
	recTxO        = 0x01B6
	recHLink      = 0x01B8
	recNumber     = 0x0203
	recLabel      = 0x0204
	recBoolErr    = 0x0205
	recString     = 0x0207
	recRow        = 0x0208
	recRK         = 0x027E
	recFormat     = 0x041E
	recBOF        = 0x0809
)

const maxColumns = 256

// XLS writes the workbook stream of an XLS file and returns the number of its sheets.
func XLS(stream []byte, w *markup.Writer) (int, error) {
	book := &workbook{formats: NewFormats()}
	if err := eachRecord(stream, book.read); err != nil {
		return 0, err
	}
	for _, tab := range book.tabs {
		sheet := &Sheet{Name: tab.name, Hidden: tab.hidden}
		if tab.chart {
			sheet.Remark("[chart: left out]")
			sheet.Write(w)
			continue
		}
		cells := grid{book: book, extras: extras{sheet: sheet, notes: map[int]string{}}}
		if err := eachRecord(stream[min(tab.offset, len(stream)):], cells.read); err != nil {
			return 0, fmt.Errorf("sheet %s: %w", tab.name, err)
		}
		sheet.Write(w)
	}
	return len(book.tabs), nil
}

// eachRecord visits the records of one substream, but not those of the charts inside it.
func eachRecord(stream []byte, visit func(*record) error) error {
	const excel97 = 0x0600
	for depth := 0; ; {
		r, rest, err := nextRecord(stream)
		switch stream = rest; {
		case err != nil:
			return err
		case r.kind == recBOF:
			if depth++; len(r.data) >= 2 && r.u16() < excel97 && depth == 1 {
				return ErrTooOld
			}
		case depth == 0:
			return errors.New("its first record is missing")
		case r.kind == recEOF:
			if depth--; depth == 0 {
				return nil
			}
		case depth == 1:
			if err := visit(r); err != nil {
				return err
			}
			if r.short {
				return errCutShort
			}
		}
	}
}

type tab struct {
	name          string
	offset        int
	hidden, chart bool
}

// workbook is what the sheets share.
type workbook struct {
	tabs    []tab
	strings []string
	formats *Formats
}

func (b *workbook) read(r *record) error {
	switch r.kind {
	case recFilePass:
		return ErrEncrypted
	case recDate1904:
		b.formats.Date1904 = r.u16() == 1
	case recFormat:
		id := r.u16()
		b.formats.Codes[id] = r.text(r.u16())
	case recXF:
		r.skip(2)
		b.formats.OfStyle = append(b.formats.OfStyle, r.u16())
	case recSST:
		r.skip(4)
		for count := r.u32(); count > 0 && !r.done(); count-- {
			b.strings = append(b.strings, r.text(r.u16()))
		}
	case recBoundSheet:
		const cells, chart = 0, 2 // others are macros
		offset, state, kind := r.u32(), r.u8(), r.u8()
		if name := r.text(r.u8()); kind == cells || kind == chart {
			b.tabs = append(b.tabs, tab{
				name: name, offset: int(offset & math.MaxInt32), hidden: state&3 != 0, chart: kind == chart,
			})
		}
	}
	return nil
}

// grid is the cells of one sheet.
type grid struct {
	book *workbook
	extras
	// row and column are those of the last cell record.
	row, column int
}

func (g *grid) read(r *record) error {
	switch r.kind {
	case recString: // the result of the formula before it
		g.set(r.text(r.u16()))
	case recMulRk:
		for g.row, g.column = r.u16(), r.u16(); len(r.data) > 2; g.column++ {
			style := r.u16()
			g.set(g.book.formats.InStyle(r.packed(), style))
		}
	case recLabelSst, recLabel, recNumber, recRK, recBoolErr, recFormula:
		g.row, g.column = r.u16(), r.u16()
		g.set(g.value(r, r.u16()))
	default:
		g.extras.read(r)
	}
	return nil
}

func (g *grid) value(r *record, style int) string {
	switch r.kind {
	case recLabelSst:
		if index := int64(r.u32()); index < int64(len(g.book.strings)) {
			return g.book.strings[index]
		}
		r.short = true // the table of strings is
		return ""
	case recLabel:
		return r.text(r.u16())
	case recRK:
		return g.book.formats.InStyle(r.packed(), style)
	case recBoolErr:
		return constant(r.u8(), r.u8() == 1)
	}
	bits := r.u64()
	if r.kind == recNumber || bits>>48 != 0xFFFF {
		return g.book.formats.InStyle(math.Float64frombits(bits), style)
	}
	const boolean, failure = 1, 2 // a formula's other results are text, which follows
	if kind := bits & 0xFF; kind == boolean || kind == failure {
		return constant(int(bits>>16&0xFF), kind == failure)
	}
	return ""
}

func (g *grid) set(text string) {
	if g.column < maxColumns {
		g.sheet.Set(Cell{Row: g.row, Column: g.column}, text)
	}
}

// constant spells a truth value or an error.
func constant(code int, failure bool) string {
	switch {
	case failure:
		names := map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!"}
		return cmp.Or(names[code], "#N/A")
	case code == 0:
		return "FALSE"
	}
	return "TRUE"
}
