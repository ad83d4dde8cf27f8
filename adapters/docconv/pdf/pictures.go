package pdf

import (
	"bytes"
	"cmp"
	"image"
	"image/png"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"icode/adapters/docconv/markup"
)

const (
	minPictureSide = 32 // pixels; smaller ones are rules and bullets
	maxPixels      = 25_000_000
	pageSide       = 1600 // pixels, of a page that is rendered
	maxFormDepth   = 8
)

type picture struct {
	bottom   float64
	markdown string
}

// artist takes the images from a page.
type artist struct {
	lib      pdfium.Pdfium
	document references.FPDF_DOCUMENT
	page     requests.Page
	w        *markup.Writer
}

// pictures returns a page's images, or with whole set, the page as one unless it is blank.
func (a artist) pictures(whole bool) ([]picture, error) {
	count, err := a.lib.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: a.page})
	if err != nil || count.Count == 0 {
		return nil, err
	}
	if whole {
		return []picture{{markdown: a.w.Image("the whole page", a.render)}}, nil
	}
	var pictures []picture
	for i := range count.Count {
		outer, err := a.lib.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: a.page, Index: i})
		if err != nil {
			return nil, err
		}
		for _, object := range a.images(outer.PageObject, 0) {
			var p picture
			if bounds, err := a.lib.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: outer.PageObject}); err == nil {
				p.bottom = float64(bounds.Bottom)
			}
			p.markdown = a.w.Image("", func() []byte { return a.extract(object) })
			pictures = append(pictures, p)
		}
	}
	return pictures, nil
}

// hasDrawing looks for shapes. Rules are thin, and boxes behind text have few corners.
func (a artist) hasDrawing() bool {
	const minSide, boxSegments = 20, 5
	count, err := a.lib.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: a.page})
	for i := 0; err == nil && i < count.Count; i++ {
		found, err := a.lib.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: a.page, Index: i})
		if err != nil {
			continue
		}
		path, err := a.lib.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: found.PageObject})
		if err != nil || path.Count < 2 || path.Count == boxSegments {
			continue
		}
		b, err := a.lib.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: found.PageObject})
		if err == nil && min(b.Right-b.Left, b.Top-b.Bottom) >= minSide {
			return true
		}
	}
	return false
}

// images lists the images that an object is or holds. What PDFium cannot describe is none.
func (a artist) images(object references.FPDF_PAGEOBJECT, depth int) (found []references.FPDF_PAGEOBJECT) {
	kind, err := a.lib.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	switch {
	case err != nil:
	case kind.Type == enums.FPDF_PAGEOBJ_IMAGE:
		if width, height := a.size(object); min(width, height) >= minPictureSide {
			found = append(found, object)
		}
	case kind.Type == enums.FPDF_PAGEOBJ_FORM && depth < maxFormDepth:
		count, err := a.lib.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
		for i := 0; err == nil && i < count.Count; i++ {
			if inner, err := a.lib.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}); err == nil {
				found = append(found, a.images(inner.PageObject, depth+1)...)
			}
		}
	}
	return found
}

func (a artist) size(object references.FPDF_PAGEOBJECT) (width, height int) {
	size, err := a.lib.FPDFImageObj_GetImagePixelSize(&requests.FPDFImageObj_GetImagePixelSize{ImageObject: object})
	if err != nil {
		return 0, 0
	}
	return int(size.Width), int(size.Height)
}

func (a artist) render() []byte {
	rendered, err := a.lib.RenderPageInPixels(&requests.RenderPageInPixels{Page: a.page, Width: pageSide, Height: pageSide})
	if err != nil {
		return nil
	}
	defer rendered.Cleanup()
	return encode(rendered.Result.RenderedImage)
}

// extract draws an image at its own resolution, through its mask.
func (a artist) extract(object references.FPDF_PAGEOBJECT) []byte {
	width, height := a.size(object)
	if int64(width)*int64(height) > maxPixels {
		return nil
	}
	// The bitmap gets a pixel for each point that the image covers. The page is never saved.
	placed, err := a.lib.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return nil
	}
	natural := structs.FPDF_FS_MATRIX{A: float32(width), D: float32(height)}
	if placed.Matrix.D < 0 && placed.Matrix.A > 0 { // stored upside down
		natural.D, natural.F = -natural.D, natural.D
	}
	if _, err := a.lib.FPDFPageObj_SetMatrix(&requests.FPDFPageObj_SetMatrix{PageObject: object, Transform: natural}); err != nil {
		return nil
	}
	drawn, err := a.lib.FPDFImageObj_GetRenderedBitmap(&requests.FPDFImageObj_GetRenderedBitmap{Document: a.document, Page: a.page, ImageObject: object})
	if err != nil {
		return nil
	}
	defer a.lib.FPDFBitmap_Destroy(&requests.FPDFBitmap_Destroy{Bitmap: drawn.Bitmap}) //nolint:errcheck // closing the instance frees it too
	stride, errStride := a.lib.FPDFBitmap_GetStride(&requests.FPDFBitmap_GetStride{Bitmap: drawn.Bitmap})
	pixels, errPixels := a.lib.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: drawn.Bitmap})
	if cmp.Or(errStride, errPixels) != nil || stride.Stride < 4 {
		return nil
	}
	bgra := pixels.Buffer
	for i := 0; i+3 < len(bgra); i += 4 {
		bgra[i], bgra[i+2] = bgra[i+2], bgra[i]
	}
	return encode(&image.NRGBA{Pix: bgra, Stride: stride.Stride, Rect: image.Rect(0, 0, stride.Stride/4, len(bgra)/stride.Stride)})
}

func encode(picture image.Image) []byte {
	var out bytes.Buffer
	if (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture) != nil {
		return nil
	}
	return out.Bytes()
}
