//go:build unix

package parsers

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/jpeg"
	"strings"
	"testing"
	"time"

	"icode/adapters/docconv/markup"
	"icode/adapters/docconv/office"
	"icode/adapters/docconv/sheet"
	"icode/adapters/web"
	"icode/app/jsonfile"
	"icode/app/notebook"
	"icode/app/picture"
	"icode/domain/foreign"
	"icode/test/harness"
)

func FuzzJSONFile(f *testing.F) {
	fuzz(f, func(t testing.TB, text string) {
		standard, err := jsonfile.Standard("file", text)
		if _, tooDeep := jsonfile.Parse("file", text); err != nil || tooDeep != nil {
			return
		}
		if !json.Valid(standard) {
			t.Errorf("%q became %q", text, standard)
		}
		added, err := jsonfile.Add("file", text, "servers", "new", 1)
		if err != nil {
			return
		}
		rest, found := jsonfile.Remove("file", added, "servers", "new")
		if _, err := jsonfile.Parse("file", rest); err != nil || !found {
			t.Errorf("%q became %q, and then %q: %v", text, added, rest, err)
		}
	}, "// a\r\n{\"servers\": {«\"k№\": [1, null,], /* b */\n»}}", "«[»«]»")
}

func FuzzNotebook(f *testing.F) {
	const cell = `{"cell_type": "code", "source": ["a\n", "b"], "outputs": [{"data": {"text/plain": "1"}}]}`
	fuzz(f, func(t testing.TB, text string) {
		text, more, _ := strings.Cut(text, "\x00")
		book, err := notebook.Parse(text)
		if err != nil {
			return
		}
		book.Text()
		revised, err := book.Revise(book.Sources() + more)
		if err != nil {
			return
		}
		if again, err := notebook.Parse(revised); err != nil || again.Len() < book.Len() {
			t.Errorf("%q became %q: %v", text, revised, err)
		}
	}, "{\n \"nbformat_minor\": 5, \"cells\": [«"+cell+",»"+cell+"]}\x00«<cell code>\nc\n»",
		`{"cells": [{"cell_type": "raw", "source": [«"line №\n",»""]}]}`+"\x00more\n")
}

func importsInOrder(read func(string, time.Time) (foreign.Session, error)) reader {
	return func(t testing.TB, text string) {
		session, _ := read(text, time.Unix(1, 0))
		for i, item := range session.Items {
			if item.Seq != i+1 || item.At.IsZero() || item.Compaction != nil && item.Compaction.Through > i {
				t.Errorf("item %d is %+v", i+1, item)
			}
		}
		_, err := json.Marshal(session.Items)
		harness.Must(t, err)
	}
}

func FuzzClaudeSession(f *testing.F) {
	const lines = `{"type":"user","uuid":"u№","parentUuid":"lost","sessionId":"s","message":{"content":"Go"}}
{"type":"assistant","uuid":"a№","parentUuid":"u№","message":{"content":[{"type":"tool_use","id":"c","input":{}}]}}
{"type":"user","uuid":"r№","parentUuid":"a№","message":{"content":[{"type":"tool_result","tool_use_id":"c"}]}}
{"subtype":"compact_boundary","uuid":"b№","compactMetadata":{"preservedSegment":{"headUuid":"a№"}}}
{"type":"user","uuid":"s№","parentUuid":"b№","isCompactSummary":true,"message":{"content":"Short"}}
`
	fuzz(f, importsInOrder(foreign.ReadClaude), "«"+lines+"»", "«{\n»")
}

func FuzzICodeSession(f *testing.F) {
	const (
		summary = `{"additional_properties":{"_chrys_kind":"summary","_block_id":"b№"}},`
		turn    = `{"role":"user","contents":["Go"]},{"role":"assistant","contents":[{"type":"function_call"}]},` +
			`{"role":"tool","contents":[{"type":"function_result","items":[{"uri":"data:image/png;base64,AA=="}]}]}`
	)
	fuzz(f, importsInOrder(foreign.ReadICode), `{"meta":{"session_id":"s"},"state":{"messages":[«`+summary+`»`+turn+
		`],"compressed_msgs":[«{"compressed_context_id":"b№","messages":[`+turn+`]},»{}]}}`)
}

// The text is a JPEG's segments, among which the EXIF block stands.
func FuzzOrientation(f *testing.F) {
	var plain bytes.Buffer
	harness.Must(f, jpeg.Encode(&plain, image.NewGray(image.Rect(0, 0, 2, 1)), nil))
	const exif = "\xff\xe1\x00\x1eExif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01" +
		"\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"
	fuzz(f, func(t testing.TB, text string) {
		prepared, err := picture.Prepare([]byte(plain.String()[:2] + text + plain.String()[2:]))
		if err == nil && !picture.Is(prepared.Data) {
			t.Error("the result is no image")
		}
	}, "«\xff\xfe\x00\x03a»"+exif)
}

func FuzzWebPage(f *testing.F) {
	fuzz(f, func(_ testing.TB, text string) {
		_, _ = web.Client{}.Markdown(context.Background(), text, "https://example.com/")
	}, `<nav><a href=/a>a</a></nav><article><h1>A</h1>«<p>Some words, and some more of them.</p>»</article>`,
		`«<div class=sidebar><pre>a</pre><a href=b>c</a></div>»`, `«<div>a»`)
}

func FuzzNumberFormat(f *testing.F) {
	fuzz(f, func(_ testing.TB, text string) {
		formats := sheet.NewFormats()
		for _, value := range []float64{0, -1234.5, 45000.25} {
			formats.ByCode(value, text)
		}
	}, `#,##0.00;[Red](#,##0.00);"-"`, `[$-409]d mmm yyyy h:mm AM/PM`, `# ??/??`, `0.0E+00`, "«0»")
}

// The text is the content of a workbook's one sheet.
func FuzzWorksheet(f *testing.F) {
	link := func(kind, target string) string {
		return `<Relationships><Relationship Id="a" Type="x/` + kind + `" Target="` + target + `"/></Relationships>`
	}
	fuzz(f, func(t testing.TB, text string) {
		var file bytes.Buffer
		packer := zip.NewWriter(&file)
		for name, content := range map[string]string{
			"_rels/.rels":         link("officeDocument", "book.xml"),
			"_rels/book.xml.rels": link("worksheet", "sheet.xml"),
			"book.xml":            `<workbook xmlns:r="r/relationships"><sheets><sheet name="A" r:id="a"/></sheets></workbook>`,
			"sheet.xml":           "<worksheet>" + text + "</worksheet>",
		} {
			part, err := packer.CreateHeader(&zip.FileHeader{Name: name})
			harness.Must(t, err)
			_, _ = part.Write([]byte(content)) // a buffer takes all
		}
		harness.Must(t, packer.Close())
		archive, err := office.Open(file.Bytes())
		harness.Must(t, err)
		if _, err := office.Workbook(archive, &markup.Writer{}); text == "" {
			harness.Must(t, err)
		}
	}, "", `<sheetData><row r="1"><c r="B1"><f t="shared" si="0">SUM($A1:B$2)+'a b'!C3</f></c></row>`+
		`«<row><c><v>№</v></c><c><f t="shared" si="0"/></c></row>»</sheetData>`+
		`<mergeCells><mergeCell ref="A1:B2"/></mergeCells><headerFooter><oddHeader>&amp;La</oddHeader></headerFooter>`)
}
