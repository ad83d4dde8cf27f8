package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/klippa-app/go-pdfium"
	failures "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"icode/adapters/docconv/markup"
)

// The reasons why a sound PDF file gives no text.
var (
	ErrEncrypted = errors.New("the PDF is encrypted")
	ErrNoText    = errors.New("the PDF has no text")
)

// page is what was found on one page.
type page struct {
	blocks   []block
	pictures []picture
	remarks  []string // form fields, comments and links
	drawn    bool     // whether it has what looks like a vector drawing
}

// Convert writes a PDF file and returns the number of its pages. A page without
// text becomes an image if images are wanted; else a file of such pages is an error.
func (e *Engine) Convert(data []byte, w *markup.Writer) (int, error) {
	lib, err := e.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return 0, err
	}
	defer lib.Close()
	file, err := lib.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, failures.ErrPassword) || errors.Is(err, failures.ErrSecurity) {
		return 0, ErrEncrypted
	} else if err != nil {
		return 0, errors.New("its structure cannot be read")
	}
	count, err := lib.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return 0, err
	}
	pages := make([]page, count.PageCount)
	var unreadable, textless, drawn []int
	for i := range pages {
		if pages[i], err = readPage(lib, file.Document, i, w); err != nil {
			unreadable = append(unreadable, i+1)
		} else if len(pages[i].blocks) == 0 && len(pages[i].pictures) > 0 {
			textless = append(textless, i+1)
		} else if pages[i].drawn {
			drawn = append(drawn, i+1)
		}
	}
	if len(unreadable) == len(pages) {
		return 0, errors.New("none of its pages can be read")
	}
	if len(textless) > 0 && !slices.ContainsFunc(pages, page.hasText) && !w.WantImages {
		return 0, ErrNoText
	}
	if len(unreadable) > 0 {
		w.Note("These pages are damaged and left out: %s.", ranges(unreadable))
	}
	if len(textless) > 0 {
		w.Note("These pages have no text, and may be scanned: %s.", ranges(textless))
	}
	if len(drawn) > 0 {
		w.Note("These pages have drawings, such as charts, of which only the text is kept: %s.", ranges(drawn))
	}
	noteExtras(lib, file.Document, w)
	write(w, pages)
	return len(pages), nil
}

func readPage(lib pdfium.Pdfium, document references.FPDF_DOCUMENT, index int, w *markup.Writer) (page, error) {
	loaded, err := lib.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: document, Index: index})
	if err != nil {
		return page{}, err
	}
	defer lib.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}) //nolint:errcheck // closing the instance frees it too
	handle := requests.Page{ByReference: &loaded.Page}
	words, err := readWords(lib, handle)
	if err != nil {
		return page{}, err
	}
	p := page{blocks: blocksOf(linesOf(words))}
	a := artist{lib: lib, document: document, page: handle, w: w}
	p.drawn = a.hasDrawing()
	p.pictures, err = a.pictures(len(words) == 0)
	p.remarks = annotations{lib: lib, document: document, page: handle, words: words}.read()
	return p, err
}

func (p page) hasText() bool { return len(p.blocks) > 0 || len(p.remarks) > 0 }

// ranges spells ascending numbers as in "1-3, 7".
func ranges(numbers []int) string {
	const most = 20
	var parts []string
	for len(numbers) > 0 && len(parts) < most {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 1 {
			part += "-" + strconv.Itoa(numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	if len(numbers) > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", len(numbers)))
	}
	return strings.Join(parts, ", ")
}
