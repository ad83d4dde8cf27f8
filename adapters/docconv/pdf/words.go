package pdf

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// lineEndHyphen is how PDFium reports a hyphen that splits a word over two lines.
const lineEndHyphen = '\x02'

// box is a place in points, turned so that text runs to the right; top is above bottom.
type box struct{ left, right, bottom, top float64 }

func (b box) union(o box) box {
	return box{min(b.left, o.left), max(b.right, o.right), min(b.bottom, o.bottom), max(b.top, o.top)}
}

// beside reports whether two boxes share half of the lower one's height.
func (b box) beside(o box) bool {
	return min(b.top, o.top)-max(b.bottom, o.bottom) >= min(b.top-b.bottom, o.top-o.bottom)/2
}

type font struct {
	size       float64 // in points, to the nearest half
	bold, mono bool
}

type word struct {
	box
	font
	text string
	// spaced is set if the file has a space before the word, and not just a gap.
	spaced bool
}

// span is a word by the indexes of its first and last characters.
type span struct {
	first, last int
	text        string
}

// textPage asks PDFium about one page's characters, and keeps the first error.
type textPage struct {
	lib    pdfium.Pdfium
	handle references.FPDF_TEXTPAGE
	err    error
}

// readWords lists a page's words in the order in which they are drawn, which is
// nearly always the order of reading.
func readWords(lib pdfium.Pdfium, page requests.Page) ([]word, error) {
	loaded, err := lib.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	defer lib.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) //nolint:errcheck // closing the instance frees it too
	count, err := lib.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return nil, err
	}
	t := &textPage{lib: lib, handle: loaded.TextPage}
	var words []word
	var line []span
	var chars []rune
	for i := 0; i <= count.Count && t.err == nil; i++ {
		char := '\n'
		if i < count.Count {
			char = t.char(i)
		}
		end := i
		if !unicode.IsSpace(char) {
			if chars, end = append(chars, char), i+1; char != lineEndHyphen {
				continue
			}
		}
		if len(chars) > 0 {
			first := end - len(chars)
			line, chars = append(line, span{first: first, last: end - 1, text: t.spell(chars, first)}), chars[:0]
		}
		if len(line) > 0 && (char == '\n' || char == lineEndHyphen) {
			words, line = t.place(words, line), line[:0]
		}
	}
	return words, t.err
}

// place adds a line's words. Asking for a font is slow, so three words speak for the line.
func (t *textPage) place(words []word, line []span) []word {
	middle := line[len(line)/2].first
	size, angle := t.scale(middle)
	f := font{size: math.Round(size*2) / 2, bold: true, mono: true}
	for _, index := range []int{middle, line[0].first, line[len(line)-1].first} {
		if f.bold || f.mono {
			bold, mono := t.face(index)
			f.bold, f.mono = f.bold && bold, f.mono && mono
		}
	}
	for _, s := range line {
		words = append(words, word{box: t.box(s.first, angle).union(t.box(s.last, angle)), font: f, text: s.text, spaced: t.drawn(s.first - 1)})
	}
	return words
}

func (t *textPage) failed(err error) bool {
	t.err = cmp.Or(t.err, err)
	return err != nil
}

func (t *textPage) char(index int) rune {
	reply, err := t.lib.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.handle, Index: index})
	if t.failed(err) {
		return ' '
	}
	return rune(reply.Unicode)
}

// drawn tells a character of the file from one that PDFium put into a gap.
func (t *textPage) drawn(index int) bool {
	reply, err := t.lib.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: t.handle, Index: index})
	return err == nil && !reply.IsGenerated
}

func (t *textPage) box(index int, angle float64) box {
	reply, err := t.lib.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.handle, Index: index})
	if t.failed(err) {
		return box{}
	}
	sin, cos := math.Sincos(angle)
	turned := func(x, y float32) box {
		along, up := float64(x)*cos+float64(y)*sin, float64(y)*cos-float64(x)*sin
		return box{along, along, up, up}
	}
	return turned(reply.Rect.Left, reply.Rect.Bottom).union(turned(reply.Rect.Right, reply.Rect.Top))
}

// scale returns a character's size on the page and the direction of its line.
func (t *textPage) scale(index int) (size, angle float64) {
	nominal, errSize := t.lib.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: t.handle, Index: index})
	placed, errMatrix := t.lib.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.handle, Index: index})
	if t.failed(cmp.Or(errSize, errMatrix)) {
		return 1, 0
	}
	m := placed.Matrix
	return max(math.Abs(nominal.FontSize)*math.Hypot(float64(m.C), float64(m.D)), 1), math.Atan2(float64(m.B), float64(m.A))
}

// face goes by the font's name, since few files state weight and pitch truly.
func (t *textPage) face(index int) (bold, mono bool) {
	reply, err := t.lib.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.handle, Index: index})
	if err != nil { // a font need not have a name
		return false, false
	}
	name := strings.ToLower(reply.FontName[strings.IndexByte(reply.FontName, '+')+1:])
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(name, part) {
				return true
			}
		}
		return false
	}
	return has("bold", "black", "cmbx"), has("mono", "courier", "consolas", "menlo", "cmtt", "sftt", "nimbusmon") && !has("monotype")
}
