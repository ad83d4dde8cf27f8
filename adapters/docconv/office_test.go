package docconv

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"icode/ports"
	"icode/test/harness"
	sample "icode/test/sampledocs"
)

func text(s string) string { return sample.Paragraph("", s) }

func run(format, s string) string {
	return "<w:r><w:rPr>" + format + "</w:rPr><w:t>" + s + "</w:t></w:r>"
}

func listBody() string {
	item := func(list, depth int, s string) string {
		return sample.Paragraph(fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, depth, list), s)
	}
	return item(1, 0, "one") + item(1, 1, "sub") + item(1, 1, "sub") + item(1, 2, "dot") + text("aside") +
		item(1, 0, "two") + item(1, 1, "sub") + item(2, 0, "nine") + item(0, 0, "plain")
}

func listParts() sample.Parts {
	level := func(depth int, format, marker string) string {
		return fmt.Sprintf(`<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val=%q/><w:lvlText w:val=%q/></w:lvl>`, depth, format, marker)
	}
	return sample.Parts{"word/numbering.xml": sample.XML("w:numbering",
		`<w:abstractNum w:abstractNumId="7">`+level(0, "upperRoman", "%1.")+level(1, "lowerLetter", "%1.%2)")+level(2, "bullet", "o")+`</w:abstractNum>
		<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>
		<w:num w:numId="2"><w:abstractNumId w:val="7"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>`)}
}

func TestWordDocumentsKeepTheirStructure(t *testing.T) {
	cell := func(properties, content string) string {
		return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + content + "</w:tc>"
	}
	box := "<w:drawing><w:txbxContent>" + text("boxed") + "</w:txbxContent></w:drawing>"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?><document><body>` + text("wïde") + "</body></document>")
	harness.Must(t, err)
	for _, c := range []struct {
		name, body string
		parts      sample.Parts
		want       string
	}{
		{
			"headings by inherited style", sample.Paragraph(`<w:pStyle w:val="Mine"/>`, "Aims") + sample.Paragraph(`<w:pStyle w:val="Loop"/>`, "# not one"),
			sample.Parts{"word/styles.xml": sample.XML("w:styles", `<w:style w:styleId="berschrift2"><w:name w:val="Heading 2"/></w:style>
				<w:style w:styleId="Mine"><w:basedOn w:val="berschrift2"/></w:style><w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>`)},
			"## Aims\n\n\\# not one\n",
		},
		{"lists", listBody(), listParts(), "I. one\n    I.a) sub\n    I.b) sub\n        - dot\n\naside\n\nII. two\n    II.a) sub\nIX. nine\n\nplain\n"},
		{
			"emphasis over split runs", "<w:p>" + run("<w:b/>", "bo") + run("<w:b/>", "ld ") + run(`<w:b w:val="0"/>`, "and ") +
				`<w:hyperlink r:id="site">` + run("<w:i/>", "linked") + "</w:hyperlink></w:p>",
			nil, "**bold** and *[linked](https://example.com/a)*\n",
		},
		{
			"tracked changes, hidden text and fields", "<w:p><w:del>" + run("", "old") + "</w:del><w:ins>" + run("", "new") + "</w:ins>" +
				run("<w:vanish/>", "hidden") + "<w:r><w:instrText>PAGE</w:instrText></w:r></w:p>",
			nil, "new\n",
		},
		{
			"tables", "<w:tbl><w:tr>" + cell(`<w:gridSpan w:val="2"/>`, text("Wide")) + cell("", text("C")) + "</w:tr><w:tr>" +
				cell("", text("a|b")) + cell("", text("one")+text("two")) + cell("", "<w:tbl><w:tr>"+cell("", text("x"))+cell("", text("y"))+"</w:tr></w:tbl>") + "</w:tr></w:tbl>",
			nil, "| Wide |  | C |\n| --- | --- | --- |\n| a\\|b | one<br>two | x; y |\n",
		},
		{
			"a text box stored twice", "<w:p><w:r><mc:AlternateContent><mc:Choice>" + box + "</mc:Choice><mc:Fallback>" + box + "</mc:Fallback></mc:AlternateContent></w:r></w:p>",
			nil, "boxed\n",
		},
		{
			"notes, comments and headers", `<w:p>` + run("", "Claim") + `<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r></w:p>`,
			sample.Parts{
				"word/footnotes.xml": sample.XML("w:footnotes", `<w:footnote w:id="0"><w:p/></w:footnote><w:footnote w:id="2">`+text("Source")+"</w:footnote>"),
				"word/comments.xml":  sample.XML("w:comments", `<w:comment w:id="0" w:author="Editor">`+text("Sure?")+"</w:comment>"),
				"word/header1.xml":   sample.XML("w:hdr", text("Draft")),
			},
			"Claim[^footnote2][^comment0]\n\n[^footnote2]: Source\n\n[^comment0]: Editor: Sure?\n\nPage header: Draft\n",
		},
		{
			"equations", "<w:p><m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t><m:sSup><m:e><m:t>x</m:t></m:e><m:sup><m:t>3</m:t></m:sup></m:sSup></m:den></m:f></m:oMath></w:p>",
			nil, "1/(2x^3)\n",
		},
		{
			"charts", `<w:p><w:r><w:drawing><c:chart r:id="chart"/></w:drawing></w:r></w:p>`,
			sample.Parts{"word/chart.xml": sample.XML("c:chartSpace", `<c:chart><c:title><a:t>Sales</a:t></c:title><c:ser><c:tx><c:v>Tea</c:v></c:tx>
				<c:cat><c:pt idx="0"><c:v>May</c:v></c:pt></c:cat><c:val><c:pt idx="0"><c:v>12</c:v></c:pt></c:val></c:ser></c:chart>`)},
			"Chart: Sales\n\n|  | Tea |\n| --- | --- |\n| May | 12 |\n",
		},
		{"an image that is not wanted", sample.Drawing, nil, "[image: A square]\n"},
		{"UTF-16", "", sample.Parts{"word/document.xml": utf16}, "wïde\n"},
		{"a byte order mark and CRLF", "", sample.Parts{"word/document.xml": "\uFEFF<document>\r\n<body>\r\n" + text("same") + "\r\n</body></document>\r\n"}, "same\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness.Equal(t, "Markdown", converted(t, sample.DOCX(c.body, c.parts), ".docx").Markdown, c.want)
		})
	}
}

func TestAnExponentStaysApartFromItsBase(t *testing.T) {
	const raised = `<w:vertAlign w:val="superscript"/>`
	body := "<w:p>" + run("", "10") + run(raised, "1") + run(raised, "2") + run("", " bytes") + "</w:p>"
	harness.Equal(t, "Markdown", converted(t, sample.DOCX(body, nil), ".docx").Markdown, "10^12 bytes\n")
}

func TestTheOutlineGivesTheLineOfEachHeading(t *testing.T) {
	doc := converted(t, sample.DOCX(sample.Heading(1, "One")+text("a\nb")+sample.Heading(9, "Deep")), ".docx")
	harness.List(t, "outline", doc.Outline, ports.DocumentHeading{Level: 1, Title: "One", Line: 1}, ports.DocumentHeading{Level: 6, Title: "Deep", Line: 6})
	harness.Equal(t, "line 6", strings.Split(doc.Markdown, "\n")[5], "###### Deep")
}

func TestImagesAreExtractedOnceAndUpToALimit(t *testing.T) {
	body, parts := sample.Drawing+sample.Drawing, sample.Parts{"word/0": "a vector drawing"}
	links := []string{"square image media/square.png"}
	for i := range 52 {
		if i > 0 {
			parts[fmt.Sprint("word/", i)] = sample.PNG(100 + i)
		}
		links = append(links, fmt.Sprintf("i%d image %[1]d", i))
		body += strings.Replace(sample.Drawing, `"square"`, fmt.Sprintf(`"i%d"`, i), 1)
	}
	parts["word/_rels/document.xml.rels"] = sample.Links(links...)
	doc, err := convert(sample.DOCX(body, parts), ".docx", true, nil)
	harness.Must(t, err)
	harness.Equal(t, "images", len(doc.Images), 50)
	harness.Equal(t, "links to the first", strings.Count(doc.Markdown, "![image: A square]("+doc.Images[0].Link+")"), 2)
	harness.Contains(t, strings.Join(doc.Notes, "\n"), "Not extracted: 3 images")
}

func TestSlidesComeInTheOrderOfTheShowWithTheirNotes(t *testing.T) {
	paragraph := func(format, s string) string { return "<a:p>" + format + "<a:r><a:t>" + s + "</a:t></a:r></a:p>" }
	shape := func(placeholder string, paragraphs ...string) string {
		return "<p:sp><p:nvSpPr><p:nvPr>" + placeholder + "</p:nvPr></p:nvSpPr><p:txBody>" + strings.Join(paragraphs, "") + "</p:txBody></p:sp>"
	}
	const numbered = `<a:pPr lvl="1"><a:buAutoNum/></a:pPr>`
	number := shape(`<p:ph type="sldNum"/>`, paragraph("", "77"))
	doc := converted(t, sample.Zip(sample.Parts{
		"_rels/.rels":                     sample.Links("main officeDocument /ppt/presentation.xml"),
		"ppt/presentation.xml":            sample.XML("p:presentation", `<p:sldIdLst><p:sldId id="9" r:id="b"/><p:sldId id="8" r:id="a"/></p:sldIdLst>`),
		"ppt/_rels/presentation.xml.rels": sample.Links("a slide slides/1.xml", "b slide slides/2.xml"),
		"ppt/slides/2.xml": sample.XML("p:sld", shape(`<p:ph idx="1"/>`, paragraph("", "Point"), paragraph(numbered, "First"), paragraph(numbered, "Second"))+
			shape(`<p:ph type="title"/>`, paragraph("", "Plan"))+number+"<p:grpSp>"+shape("", paragraph("", "Grouped"))+"</p:grpSp>"),
		"ppt/slides/_rels/2.xml.rels": sample.Links("n notesSlide ../notes/1.xml"),
		"ppt/notes/1.xml":             sample.XML("p:notes", shape(`<p:ph type="body"/>`, paragraph("", "Speak slowly"))+number),
		"ppt/slides/1.xml":            `<p:sld show="0"><p:graphicFrame><a:tr><a:tc>` + paragraph("", "Cell") + "</a:tc></a:tr></p:graphicFrame></p:sld>",
	}), ".pptx")
	harness.Equal(t, "summary", doc.Summary, "PPTX, 2 slides")
	harness.Equal(t, "Markdown", doc.Markdown,
		"# Slide 1: Plan\n\n- Point\n    1. First\n    2. Second\n\nGrouped\n\nNotes: Speak slowly\n\n# Slide 2 (hidden)\n\n| Cell |\n| --- |\n")
}
