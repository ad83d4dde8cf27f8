package docconv

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/docconv/pdf"
	"icode/adapters/proc"
	"icode/ports"
	"icode/test/harness"
	sample "icode/test/sampledocs"
)

func prose(x, y float64, s string) string { return sample.Text(sample.Regular, 10, x, y, s) }

// TestPDF holds every test that needs PDFium, so that it is compiled once.
func TestPDF(t *testing.T) {
	c := New(proc.New(), t.TempDir())
	t.Run("the first conversion replaces a damaged cache and the next uses it", func(t *testing.T) { testCache(t, c) })
	engine, err := pdf.Start(c.cacheDir)
	harness.Must(t, err)
	read := func(images bool, data []byte) (ports.Document, error) {
		return convert(data, ".pdf", images, func() (*pdf.Engine, error) { return engine, nil })
	}
	t.Run("layout becomes structure", func(t *testing.T) { testLayout(t, read) })
	t.Run("what a reader sees is kept or marked", func(t *testing.T) { testFidelity(t, read) })
	t.Run("images and scans", func(t *testing.T) { testImages(t, read) })
	t.Run("encrypted and damaged files say so", func(t *testing.T) {
		_, err := read(false, sample.LockedPDF())
		refused(t, err, "is encrypted")
		_, err = read(false, sample.PDF(prose(72, 700, "Text"))[:60])
		refused(t, err, "is damaged or incomplete")
	})
}

func testFidelity(t *testing.T, read func(bool, []byte) (ports.Document, error)) {
	const area = "/Rect[70 695 100 712]"
	script := func(rise int, s string) string {
		return fmt.Sprintf("BT /R 10 Tf 72 700 Td (is 10) Tj /R 6 Tf %d Ts (%s) Tj /R 10 Tf 0 Ts (, or so) Tj ET", rise, s)
	}
	for _, c := range []struct {
		file []byte
		want string
	}{
		{sample.PDF(sample.Text(sample.Arabic, 10, 72, 700, "abc")), "\u0633\u0644\u0627\u0645"},
		{sample.PDF(sample.Text(sample.Arabic, 10, 72, 700, "adc")), "\u0633\u0644\u0627\u0645"},
		{sample.PDF(script(4, "6")), "is 10^6, or so"},
		{sample.PDF(prose(72, 700, "10") + sample.Text(sample.Regular, 6, 83.2, 704, "-3") + prose(92, 700, "m or so")), "10^-3 m or so"},
		{sample.PDF(prose(72, 700, "it is OP-") + prose(72, 688, "TIONAL here")), "it is OPTIONAL here"},
		{sample.PDF(script(-2, "2")), "is 10_2, or so"},
		{sample.PDF(prose(72, 700, "about COVID-") + prose(72, 688, "19 and more")), "about COVID-19 and more"},
		{
			sample.AnnotatedPDF(prose(72, 700, "Total due"),
				"/Subtype/Widget/FT/Tx/T(amount)/V(4200)"+area, "/Subtype/Widget/FT/Btn/T(paid)/V/Off/AS/Off"+area,
				"/Subtype/Text/T(Editor)/Contents(Sure?)"+area, "/Subtype/StrikeOut"+area, "/Subtype/Ink"+area,
				"/Subtype/Link/A<</S/URI/URI(https://example.com/)>>"+area),
			"Total due\n\nForm field amount: 4200\nForm field paid: ☐\nComment by Editor: Sure?\nStruck out “Total”\n" +
				"[stamp, drawing or attachment: left out]\nLink: [Total](https://example.com/)",
		},
	} {
		doc, err := read(false, c.file)
		harness.Must(t, err)
		if want := "<!-- page 1 -->\n\n" + c.want + "\n"; doc.Markdown != want {
			t.Errorf("got %q, want %q", doc.Markdown, want)
		}
	}
	doc, err := read(false, sample.PDF(prose(72, 700, "Sales")+"72 500 m 150 600 l 200 550 l S"))
	harness.Must(t, err)
	harness.List(t, "notes", doc.Notes, "These pages have drawings, such as charts, of which only the text is kept: 1.")
}

func testCache(t *testing.T, c *Converter) {
	progress := make(chan string, 2)
	for range 2 {
		doc, err := c.Convert(t.Context(), ports.DocumentSource{
			Content: bytes.NewReader(sample.PDF(prose(72, 700, "Hello"))), Progress: func(text string) { progress <- text },
		})
		harness.Must(t, err)
		harness.Equal(t, "Markdown", doc.Markdown, "<!-- page 1 -->\n\nHello\n")
		harness.List(t, "notes", doc.Notes)
		harness.Equal(t, "notices of compiling", len(progress), 1)
	}
	files, err := filepath.Glob(filepath.Join(c.cacheDir, "*", "*"))
	harness.Must(t, err)
	for _, file := range files {
		harness.Must(t, os.Truncate(file, 1000))
	}
}

func testLayout(t *testing.T, read func(bool, []byte) (ports.Document, error)) {
	const sentence = "The body of the text is in this size"
	row := func(y float64, cells ...string) (content string) {
		for i, cell := range cells {
			content += prose(72+150*float64(i), y, cell)
		}
		return content
	}
	for _, c := range []struct{ name, page, want string }{
		{
			"headings", sample.Text(sample.Bold, 20, 72, 720, "Title") + sample.Text(sample.Regular, 14, 72, 690, "1. Part") +
				sample.Text(sample.Bold, 10, 72, 660, "Detail") + prose(72, 648, sentence),
			"# Title\n\n## 1. Part\n\n### Detail\n\n" + sentence,
		},
		{"paragraphs", prose(72, 700, "One line") + prose(72, 688, "and a bro-") + prose(72, 676, "ken word.") + prose(72, 650, "Next."), "One line\nand a broken word.\n\nNext."},
		{
			"lists", prose(72, 700, "\x95") + prose(90, 700, "Outer") + prose(90, 688, "goes on") + prose(100, 676, "1.") + prose(120, 676, "Inner") + prose(72, 664, "After"),
			"- Outer\n  goes on\n    1. Inner\n\nAfter",
		},
		{
			"tables", prose(72, 712, "A caption that is right above the table and wider than a cell") + row(700, "Name", "Use", "Price") + row(686, "Tea", "to drink") + prose(222, 674, "when hot") + prose(372, 686, "3") + row(660, "Air", "", "0"),
			"A caption that is right above the table and wider than a cell\n\n| Name | Use | Price |\n| --- | --- | --- |\n| Tea | to drink when hot | 3 |\n| Air |  | 0 |",
		},
		{
			"cells that nearly touch", row(700, "Kind of tea", "Count") + prose(300, 700, "Sold by") + row(686, "Green tea") + prose(285, 686, "12") + prose(300, 686, "the box"),
			"| Kind of tea | Count | Sold by |\n| --- | --- | --- |\n| Green tea | 12 | the box |",
		},
		{"columns", prose(72, 700, "Left one") + prose(72, 688, "left two") + prose(320, 700, "right one") + prose(320, 688, "right two"), "Left one left two right one right two"},
		{"code", sample.Text(sample.Mono, 10, 72, 700, "if a {") + sample.Text(sample.Mono, 10, 96, 688, "b()") + sample.Text(sample.Mono, 10, 72, 676, "}"), "```\nif a {\n    b()\n}\n```"},
		{"turned text", "0 1 -1 0 612 0 cm " + prose(72, 500, "Up the side") + prose(72, 488, "of the page"), "Up the side\nof the page"},
	} {
		doc, err := read(false, sample.PDF(c.page))
		harness.Must(t, err)
		harness.Equal(t, c.name, doc.Markdown, "<!-- page 1 -->\n\n"+c.want+"\n")
	}
	doc, err := read(false, sample.PDF(strings.Split(strings.Repeat("|"+sample.Text(sample.Bold, 10, 72, 760, "Running head")+prose(72, 700, sentence), 4), "|")...))
	harness.Must(t, err)
	harness.Lacks(t, doc.Markdown, "#")
	harness.Equal(t, "the outline without headings", doc.Outline[1], ports.DocumentHeading{Level: 1, Title: "Page 2", Line: 3})
}

func testImages(t *testing.T, read func(bool, []byte) (ports.Document, error)) {
	doc, err := read(true, sample.PDF(prose(72, 700, "Above")+prose(72, 100, "Below")+sample.Picture))
	harness.Must(t, err)
	harness.Contains(t, doc.Markdown, "Above\n\n![image]("+doc.Images[0].Link+")\n\nBelow")
	picture, err := png.Decode(bytes.NewReader(doc.Images[0].Data))
	harness.Must(t, err)
	harness.Equal(t, "size", picture.Bounds().Size().String(), "(40,32)")
	harness.Equal(t, "colour", color.RGBAModel.Convert(picture.At(20, 16)), color.Color(color.RGBA{R: 255, A: 255}))

	_, err = read(false, sample.PDF(sample.Picture, ""))
	refused(t, err, "has no text, only scanned")
	doc, err = read(true, sample.PDF(sample.Picture))
	harness.Must(t, err)
	harness.Contains(t, doc.Markdown, "![image: the whole page]("+doc.Images[0].Link)
	doc, err = read(false, sample.PDF(sample.Picture, sample.Picture, prose(72, 700, "Text"), sample.Picture))
	harness.Must(t, err)
	harness.List(t, "notes", doc.Notes, "These pages have no text, and may be scanned: 1-2, 4.")
}

// BenchmarkHundredPagePDF includes starting the child and loading PDFium from its cache.
func BenchmarkHundredPagePDF(b *testing.B) {
	pages := make([]string, 100)
	for i := range pages {
		pages[i] = sample.Text(sample.Bold, 16, 72, 740, fmt.Sprint("Chapter ", i+1))
		for line := range 50 {
			pages[i] += prose(72, 710-13*float64(line), fmt.Sprint("Line ", line, " has about as many words as a line of a printed manual is likely to hold, and no more"))
		}
	}
	c, data := New(proc.New(), b.TempDir()), sample.PDF(pages...)
	once := func() {
		doc, err := c.Convert(b.Context(), ports.DocumentSource{Content: bytes.NewReader(data)})
		harness.Must(b, err)
		harness.Equal(b, "headings", len(doc.Outline), len(pages))
	}
	once()
	for b.Loop() {
		once()
	}
}
