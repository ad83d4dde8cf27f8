package docconv

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"icode/test/harness"
	sample "icode/test/sampledocs"
)

func TestEquationsKeepTheirMeaning(t *testing.T) {
	tag := func(name string, content ...string) string {
		return "<m:" + name + ">" + strings.Join(content, "") + "</m:" + name + ">"
	}
	r := func(s string) string { return tag("r", tag("t", s)) }
	over := func(top, bottom string) string { return tag("f", tag("num", r(top)), tag("den", r(bottom))) }
	power := func(base, exponent string) string { return tag("sSup", tag("e", base), tag("sup", r(exponent))) }
	row := func(a, b string) string { return tag("mr", tag("e", r(a)), tag("e", r(b))) }
	for want, math := range map[string]string{
		"(x/v)^2":      power(over("x", "v"), "2"),
		"cos(x/L)":     tag("func", tag("fName", r("cos")), tag("e", over("x", "L"))),
		"2(1/2)x":      r("2") + over("1", "2") + r("x"),
		"y=1/2+x":      r("y=") + over("1", "2") + r("+x"),
		"x^2 3":        power(r("x"), "2") + r("3"),
		"(a+b)^(n-1)":  power(tag("d", tag("e", r("a+b"))), "n-1"),
		"((a)(b))^2":   power(r("(a)(b)"), "2"),
		"root(3, x+1)": tag("rad", tag("deg", r("3")), tag("e", r("x+1"))),
		"[1, 2; 3, 4]": tag("m", row("1", "2"), row("3", "4")),
		"(n atop k)":   tag("d", tag("e", tag("f", `<m:fPr><m:type m:val="noBar"/></m:fPr>`, tag("num", r("n")), tag("den", r("k"))))),
		"∑_i^n (i+1)":  tag("nary", `<m:naryPr><m:chr m:val="∑"/></m:naryPr>`, tag("sub", r("i")), tag("sup", r("n")), tag("e", r("i+1"))),
		"{1; 2":        tag("d", `<m:dPr><m:begChr m:val="{"/><m:endChr m:val=""/></m:dPr>`, tag("e", tag("eqArr", tag("e", r("1")), tag("e", r("2"))))),
		"x\u0302":      tag("acc", tag("e", r("x"))),
		"x":            r("x") + "<w:del>" + r("+1") + "</w:del>",
	} {
		harness.Equal(t, "equation", converted(t, sample.DOCX("<w:p>"+tag("oMath", math)+"</w:p>"), ".docx").Markdown, want+"\n")
	}
}

func TestWordKeepsOrMarksWhatAReaderSees(t *testing.T) {
	p := func(content ...string) string { return "<w:p>" + strings.Join(content, "") + "</w:p>" }
	const mono, item = `<w:rFonts w:ascii="Consolas"/>`, `<w:numPr><w:numId w:val="1"/></w:numPr>`
	field := func(kind, data string) string {
		return fmt.Sprintf(`<w:r><w:fldChar w:fldCharType=%q><w:ffData>%s</w:ffData></w:fldChar></w:r>`, kind, data)
	}
	parts := listParts()
	parts["word/styles.xml"] = sample.XML("w:styles", `<w:style w:styleId="Code"><w:rPr>`+mono+`</w:rPr></w:style>`)
	for want, body := range map[string]string{
		"```\nif a:\n    # why\n\n      b\n```\n\nSo": p(run(mono, "if a:")) + p(run(mono, "    # why")) + p() +
			sample.Paragraph(`<w:pStyle w:val="Code"/><w:ind w:left="720"/>`, "b") + p() + text("So"),
		"key:\n\n  value":        text("key:") + text("  value"),
		"| a<br>  b |\n| --- |":  "<w:tbl><w:tr><w:tc>" + text("a") + text("  b") + "</w:tc></w:tr></w:tbl>",
		"101_2":                  p(run("", "101"), run(`<w:vertAlign w:val="subscript"/>`, "2")),
		"2^(n+1)":                p(run("", "2"), run(`<w:vertAlign w:val="superscript"/>`, "n+1")),
		"≤∑5 μg":                 p(`<w:r><w:sym w:font="Symbol" w:char="F0A3"/><w:sym w:font="Symbol" w:char="F0E5"/></w:r>`, run("", "5 "), run(`<w:rFonts w:ascii="Symbol"/>`, "m"), run("", "g")),
		"☒No":                    p(field("begin", "<w:checkBox><w:checked/></w:checkBox>"), field("begin", `<w:ddList><w:result w:val="1"/><w:listEntry w:val="Yes"/><w:listEntry w:val="No"/></w:ddList>`)),
		"[it](https://a.test/).": p(`<w:r><w:instrText>HYPERLINK "https://a.test/"</w:instrText></w:r>`, run("", "it"), field("end", ""), run("", ".")),
		"I. kept":                sample.Paragraph(item+"<w:rPr><w:del/></w:rPr>", "") + sample.Paragraph(item, "kept"),
		"[object of Equation.3: left out]\n\n[inserted file: left out]": p(`<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>`) + "<w:altChunk/>",
	} {
		harness.Equal(t, "Markdown", converted(t, sample.DOCX(body, parts), ".docx").Markdown, want+"\n")
	}
	header := sample.XML("w:hdr", p(`<w:r><w:pict><v:textpath string="DRAFT"/><w:txbxContent>`+text("Boxed")+"</w:txbxContent></w:pict></w:r>"))
	doc := converted(t, sample.DOCX(p("<w:del/>", run("<w:vanish/>", "x")), sample.Parts{"word/header1.xml": header}), ".docx")
	harness.Equal(t, "header", doc.Markdown, "Page header: DRAFT\nBoxed\n")
	harness.Contains(t, strings.Join(doc.Notes, "\n"), "tracked changes")
	harness.Contains(t, strings.Join(doc.Notes, "\n"), "hidden is left out")
}

func TestEachSeriesOfAChartKeepsItsOwnValuesAndFormat(t *testing.T) {
	values := func(name, code, value string) string {
		return fmt.Sprintf(`<c:%s><c:numCache><c:formatCode>%s</c:formatCode><c:pt idx="0"><c:v>%s</c:v></c:pt></c:numCache></c:%[1]s>`, name, code, value)
	}
	series := func(x, y string) string {
		return "<c:ser><c:tx><c:v>S</c:v></c:tx>" + values("xVal", "yyyy-mm-dd", x) + values("yVal", "0%", y) + "</c:ser>"
	}
	chart := sample.XML("c:chartSpace", "<c:chart>"+series("45352", "0.25")+series("45353", "0.5")+"</c:chart>")
	doc := converted(t, sample.DOCX(`<w:p><w:drawing><c:chart r:id="chart"/></w:drawing></w:p>`, sample.Parts{"word/chart.xml": chart}), ".docx")
	harness.Contains(t, doc.Markdown, "| 2024-03-01 | 25% | 2024-03-02 | 50% |")
}

func TestSlidesKeepCodeCommentsAndTheirBackdrop(t *testing.T) {
	shape := func(paragraphs string) string { return "<p:sp><p:txBody>" + paragraphs + "</p:txBody></p:sp>" }
	line := func(format, s string) string { return "<a:p><a:r>" + format + "<a:t>" + s + "</a:t></a:r></a:p>" }
	const mono = `<a:rPr><a:latin typeface="Courier New"/></a:rPr>`
	doc := converted(t, sample.Zip(sample.Parts{
		"_rels/.rels":         sample.Links("main officeDocument show.xml"),
		"show.xml":            sample.XML("p:presentation", `<p:sldIdLst><p:sldId r:id="a"/></p:sldIdLst>`),
		"_rels/show.xml.rels": sample.Links("a slide 1.xml", "b authors authors.xml"),
		"authors.xml":         `<list><author id="7" name="Editor"/></list>`,
		"1.xml": sample.XML("p:sld", shape(line(mono, "a:")+line(mono, "  b")+
			`<a:p><a:pPr><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr><a:r><a:t>Item</a:t></a:r></a:p>`)),
		"_rels/1.xml.rels": sample.Links("c comments comments.xml", "l slideLayout layout.xml"),
		"comments.xml": `<list><cm authorId="7"><replyLst><reply><txBody>` + line("", "Yes") + "</txBody></reply></replyLst><txBody>" +
			line("", "Sure?") + "</txBody></cm><cm><text>Old</text></cm></list>",
		"layout.xml": sample.XML("p:sldLayout", shape(line("", "Confidential"))),
	}), ".pptx")
	harness.Equal(t, "Markdown", doc.Markdown, "# Slide 1\n\n```\na:\n  b\n```\n\nb) Item\n\n"+
		"Comment by Editor: Sure?\n\nComment: Yes\n\nComment: Old\n\nOn every slide of this layout: Confidential\n")
}

// looseWorkbook has its parts in no folder, and one cell in a number format.
func looseWorkbook(properties, format, cell string) []byte {
	style := fmt.Sprintf(`<numFmts><numFmt numFmtId="164" formatCode='%s'/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs>`, format)
	if id, builtIn := strings.CutPrefix(format, "id "); builtIn {
		style = fmt.Sprintf(`<cellXfs><xf numFmtId=%q/></cellXfs>`, id)
	}
	return sample.Zip(sample.Parts{
		"_rels/.rels":         sample.Links("main officeDocument book.xml"),
		"book.xml":            sample.XML("workbook", properties+`<sheets><sheet name="S" r:id="a"/></sheets>`),
		"_rels/book.xml.rels": sample.Links("a worksheet a.xml", "b styles b.xml", "c sharedStrings c.xml"),
		"a.xml":               "<worksheet><sheetData><row>" + cell + "</row></sheetData></worksheet>",
		"b.xml":               "<styleSheet>" + style + "</styleSheet>",
		"c.xml":               `<sst><si><r><t>m_x005F_x</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r><rPh><t>em</t></rPh></si></sst>`,
	})
}

func TestNumbersReadAsTheirFormatShowsThem(t *testing.T) {
	const mac = `<workbookPr date1904="1"/>`
	for _, c := range []struct{ properties, format, value, want string }{
		{mac, "id 46", "1.5", "36:00:00"},
		{mac, "[mm]:ss", "0.0625", "90:00"},
		{mac, "[h]:mm", "-0.0625", "-1:30"},
		{mac, "id 14", "43890", "2024-03-01"},
		{"", "[h]:mm", "0.354166666666666", "8:30"},
		{"", "[h]:mm", "0.333333333333333", "8:00"},
		{"", "[h]:mm", "100.5", "2412:00"},
		{"", "h:mm", "0.333333333333333", "8:00"},
		{"", "id 31", "45352", "2024-03-01"},
		{"", "General", "0.30000000000000004", "0.3"},
		{"", "General", "123456789012", "123456789012"},
		{"", "0.00", "1.005", "1.01"},
		{"", "0", "2.5", "3"},
		{"", `#,##0,"K"`, "1234567", "1,235K"},
		{"", `0.0,,"M"`, "1234567", "1.2M"},
		{"", `[&gt;=1000000]0.0,,"M";[&gt;=1000]0.0,"K";0`, "2500", "2.5K"},
		{"", "#,##0;(#,##0)", "-1234", "(1,234)"},
		{"", "0.0", "-1.25", "-1.3"},
		{"", "# ?/?", "1.5", "1 1/2"},
		{"", "0.00E+00", "12345", "1.23E+04"},
		{"", "##0.0E+0", "12345", "12.3E+3"},
		{"", "0.00E+00", "999.996", "1.00E+03"},
		{"", "0.0E+00", "0.004", "4.0E-03"},
		{"", "# ??/??", "3.14159", "3 1/7"},
		{"", "# ?/8", "999.996", "1000"},
		{"", "?/?", "-1.25", "-5/4"},
		{"", "0.0#", "0.5", "0.5"},
		{"", `[$€-407]\ #,##0.00_);[Red]-0`, "1234.5", "€ 1,234.50"},
		{"", `0.00;-0.00;"none"`, "0", "none"},
		{"", "dddd, mmmm d, yyyy", "45352", "Friday, March 1, 2024"},
		{"", "m/d/yy h:mm AM/PM", "45352.7531", "3/1/24 6:04 PM"},
		{"", "mm:ss.00", "45352.7531", "04:27.84"},
		{"", `[$-411]ggge"年"m"月"`, "45352", "2024年3月"},
		{"", "id 14", "59", "1900-02-28"},
		{"", "id 22", "0.5", "1900-01-00 12:00"},
		{"", "id 14", "-3", "-3"}, // what a format cannot show is given plainly
		{"", "id 14", "1E+15", "1E+15"},
		{"", "0 kg", "2.5", "2.5"},
		{"", `[&lt;=-1000]-0,"K";0`, "-2000", "-2K"},
		{"", `[&gt;=1000]0,"K";0`, "-20", "-20"},
		{"", `General" kg"`, "1.5", "1.5 kg"},
		{"", "0.0%", "0.1235", "12.4%"},
		{"", "0.000000000000000", "1.5", "1.500000000000000"},
		{"", "00000", "501", "00501"},
		{"", "000-0000", "5551234", "555-1234"},
	} {
		doc := converted(t, looseWorkbook(c.properties, c.format, "<c><v>"+c.value+"</v></c>"), ".xlsx")
		if want := "# Sheet: S\n\n| " + c.want + " |\n| --- |\n"; doc.Markdown != want {
			t.Errorf("%s as %s: got %q, want %q", c.value, c.format, doc.Markdown, c.want)
		}
	}
}

func TestAScriptsZeroIsNotTakenForAResult(t *testing.T) {
	book := looseWorkbook(`<calcPr fullCalcOnLoad="1"/>`, "0", `<c t="s"><v>0</v></c><c><f>2+2</f><v>0</v></c>`)
	harness.Contains(t, converted(t, book, ".xlsx").Markdown, "| m_x^2 | =2+2 |")
}

func TestXLSXKeepsWhatLiesBesideItsValues(t *testing.T) {
	const s = "Sheet1"
	book := excelize.NewFile()
	harness.Must(t, errors.Join(
		book.SetSheetRow(s, "A1", &[]string{"Spec", "Cost"}), book.SetSheetRow(s, "A2", &[]any{"  old", 3}),
		book.SetCellHyperLink(s, "A1", "https://example.com/spec", "External"),
		book.AddComment(s, excelize.Comment{Cell: "B2", Author: "Editor", Text: "Stale"}),
		book.SetRowVisible(s, 2, false), book.SetColVisible(s, "B", false),
		book.SetHeaderFooter(s, &excelize.HeaderFooterOptions{OddFooter: `&L&"Arial,Bold"&12R&&D&R&P`}),
		book.AddShape(s, &excelize.Shape{Cell: "D1", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "Boxed"}}}),
		book.AddChart(s, "D9", &excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{Values: "Sheet1!B2:B2"}}})))
	file, err := book.WriteToBuffer()
	harness.Must(t, err)
	doc := converted(t, file.Bytes(), ".xlsx")
	for _, want := range []string{
		"| [Spec](https://example.com/spec) | Cost (hidden column) |", "|   old (hidden row) | 3[^B2] |",
		"[^B2]: Editor: Stale", "Page footer: R&D [page]", "Boxed", "Chart: untitled",
	} {
		harness.Contains(t, doc.Markdown, want)
	}
}

func TestXLSKeepsWhatLiesBesideItsValues(t *testing.T) {
	globals := func(offset int) []byte {
		return join(bof(0x600), rec(0x22, 1), rec(0xE0, 0, 46), rec(0x85, uint32(offset), "\x00\x00\x01\x00S"), rec(0x0A))
	}
	object := func(kind int, text string) []byte {
		return join(rec(0x5D, 0x15, 18, kind, 9), rec(0x1B6, make([]byte, 10), len(text), 0), rec(0x3C, "\x00"+text))
	}
	stream := join(globals(len(globals(0))), bof(0x600), rec(0x14), rec(0x15, 5, "\x00&CEnd"),
		rec(0x208, 0, make([]byte, 10), 0x20), rec(0x203, 0, 0, 0, 1.5), rec(0x204, 0, 1, 0, 1, "\x00a"),
		object(0x19, "Stale"), object(0x06, "Boxed"), rec(0x5D, 0x15, 18, 5, 3), rec(0x1C, 0, 0, 0, 9, 2, "\x00Ed"),
		rec(0x1B8, 0, 0, 1, 1, make([]byte, 20), uint32(3), uint32(0x79EAC9E0), make([]byte, 12), uint32(8), "x\x00:\x00y\x00\x00\x00"),
		rec(0x0A))
	harness.Equal(t, "Markdown", converted(t, sample.Compound("Workbook", stream), ".xls").Markdown,
		"# Sheet: S\n\n| 36:00:00[^A1] (hidden row) | [a](x:y) |\n| --- | --- |\n\n"+
			"Page footer: End\n\nBoxed\n\n[charts: left out]\n\n[^A1]: Ed: Stale\n")
}
