// Package sampledocs builds small PDF and Office files for tests.
package sampledocs

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
)

// The fonts of a PDF's pages.
const (
	Regular = "R"
	Bold    = "B"
	Mono    = "M"
)

// Arabic is a font whose a, b, c and d are meem, a lam-alef of two letters, seen and a lam-alef of one.
const Arabic = "A"

// Picture is page content that draws a red image of 40 by 32 pixels.
const Picture = "q 100 0 0 80 72 300 cm /Im Do Q\n"

// Text is page content that draws Windows-1252 text, x and y points from the lower left.
func Text(font string, size, x, y float64, text string) string {
	return fmt.Sprintf("BT /%s %g Tf %g %g Td <%x> Tj ET\n", font, size, x, y, text)
}

// PDF has a page for each content.
func PDF(pages ...string) []byte { return pdf("", pages) }

// AnnotatedPDF has one page with annotations, given as the keys of each. Widgets make up its form.
func AnnotatedPDF(content string, annotations ...string) []byte {
	return pdf("", []string{content}, annotations...)
}

// LockedPDF needs a password.
func LockedPDF() []byte {
	key := strings.Repeat("5a", 32)
	return pdf(fmt.Sprintf("/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<01><01>]", key, key), []string{""})
}

func pdf(trailer string, pages []string, annotations ...string) []byte {
	stream := func(keys, content string) string {
		return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", keys, len(content), content)
	}
	font := func(key, name string) string {
		return fmt.Sprintf("/%s<</Type/Font/Subtype/Type1/BaseFont/%s/Encoding/WinAnsiEncoding>>", key, name)
	}
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>", "",
		"<</XObject<</Im 4 0 R>>/Font<<" + font(Regular, "Helvetica") + font(Bold, "Helvetica-Bold") +
			font(Mono, "Courier") + "/A<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R>>>>>>",
		stream("/Subtype/Image/Width 40/Height 32/ColorSpace/DeviceRGB/BitsPerComponent 8", strings.Repeat("\xff\x00\x00", 40*32)),
		stream("", "begincmap 1 begincodespacerange <00> <FF> endcodespacerange\n"+
			"4 beginbfchar <61> <0645> <62> <06440627> <63> <0633> <64> <FEFB> endbfchar endcmap"),
	}
	var all, fields string
	for _, keys := range annotations {
		objects = append(objects, "<</Type/Annot"+keys+">>")
		reference := fmt.Sprintf("%d 0 R ", len(objects))
		all += reference
		if strings.Contains(keys, "/Widget") {
			fields += reference
		}
	}
	if fields != "" {
		objects[0] = "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[" + fields + "]>>>>"
	}
	var kids strings.Builder
	for _, content := range pages {
		n := len(objects) + 1
		fmt.Fprintf(&kids, "%d 0 R ", n)
		const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources 3 0 R/Contents %d 0 R/Annots[%s]>>"
		objects = append(objects, fmt.Sprintf(page, n+1, all), stream("", content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), &kids)
	file, table := []byte("%PDF-1.4\n"), []byte("0000000000 65535 f \n")
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	size := len(objects) + 1
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", size, table, size, trailer, len(file))
}

// PNG is a black square image.
func PNG(side int) string {
	var out bytes.Buffer
	must(png.Encode(&out, image.NewGray(image.Rect(0, 0, side, side))))
	return out.String()
}

// must is for writes to memory, which do not fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
