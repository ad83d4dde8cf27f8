package run

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
	sample "icode/test/sampledocs"
)

func convertDocument(path string) fake.Step {
	return fake.Call("convert_document", fake.Args{"path": path})
}

// afterResult answers the last tool result with a step made from a match in it.
func afterResult(pattern string, next func(match []string) fake.Step) fake.Step {
	return fake.From(func(request fake.Request) fake.Step {
		results := request.Texts(fake.Tool)
		if match := regexp.MustCompile(pattern).FindStringSubmatch(results[len(results)-1]); match != nil {
			return next(match)
		}
		return fake.Say("No match.")
	})
}

func TestReadFilePointsToConvertDocumentWhichReadsIt(t *testing.T) {
	w := harness.New(t)
	w.Write("plan.docx", string(sample.DOCX(sample.Heading(1, "Plan")+sample.Paragraph("", "Ship it.")+sample.Drawing)))
	w.Write("paper.pdf", string(sample.PDF("")))
	w.Write("locked.xlsx", string(sample.Compound("EncryptedPackage", nil)))
	model := w.Serve(fake.Reply(e2e.ReadFile("plan.docx"), e2e.ReadFile("paper.pdf")),
		fake.Reply(convertDocument("plan.docx"), convertDocument("locked.xlsx"), convertDocument("plan.doc"), convertDocument(".")), fake.Say("Done."))
	w.Profile("fake", model.URL, fake.Chat, "vision: false")
	w.Activate("fake")

	run := w.Run(e2e.Task("Go", "--events")...).OK()

	results := e2e.ToolResults(t, model, 6)
	harness.Contains(t, results[0], "is an Office document", "read it with convert_document")
	harness.Contains(t, results[1], "is a PDF document", "read it with convert_document")
	harness.Equal(t, "result", results[2], "Document: plan.docx (DOCX)\n\n# Plan\n\nShip it.\n\n[image: A square]\n")
	harness.Contains(t, results[3], "locked.xlsx: is encrypted")
	harness.Contains(t, results[4], "does not exist", "plan.docx")
	harness.Contains(t, results[5], "directory")
	var effects []ports.Effect
	for _, call := range harness.EventsOf[ports.CallStarted](run) {
		if call.Title == (ports.Title{Verb: "convert", Subject: "plan.docx"}) {
			effects = call.Effects
		}
	}
	harness.List(t, "effects", effects, ports.Effect{Kind: ports.EffectRead, Target: w.Path("plan.docx")})
}

func TestALongDocumentIsSavedAndItsContentsLeadToTheRightLines(t *testing.T) {
	w := harness.New(t)
	var body strings.Builder
	for i := range 40 {
		body.WriteString(sample.Heading(1, fmt.Sprint("Part ", i)))
		body.WriteString(strings.Repeat(sample.Heading(2, "A subsection with a long title")+sample.Paragraph("", strings.Repeat("word ", 20)), 20))
	}
	w.Write("long report.docx", string(sample.DOCX(body.String())))
	var saved string
	model := w.Model(fake.Chat, convertDocument("long report.docx"),
		afterResult(`(?s)Markdown is in (.*?\.md)\n.*\n(\d+): Part 39\n`, func(match []string) fake.Step {
			line, _ := strconv.Atoi(match[2])
			saved = match[1]
			return fake.Call("read_file", fake.Args{"path": saved, "line_range": []int{line, line}})
		}), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	results := e2e.ToolResults(t, model, 2)
	harness.Contains(t, results[0], "shortened", "1: Part 0\n", "It begins:\n# Part 0")
	harness.Contains(t, results[1], "|# Part 39")
	harness.Equal(t, "folder", filepath.Base(filepath.Dir(saved)), "doc_converter")
	harness.Equal(t, "saved headings", strings.Count(w.Read(saved), "# Part "), 40)
}

func TestADocumentsImagesAreExtractedOnlyForAnAgentThatCanViewThem(t *testing.T) {
	w := harness.New(t)
	w.Write("a.docx", string(sample.DOCX(sample.Drawing)))
	w.WriteConfig("agents/Blind.yaml", "name: Blind\ninstructions: Read.\ntools:\n  builtins: [doc_converter]\n")
	w.WriteConfig("agents/Plain.yaml", "name: Plain\ninstructions: Read.\ntools:\n  builtins: [filesystem.read]\n")
	model := w.Serve(convertDocument("a.docx"),
		afterResult(`!\[image: A square\]\((.*\.png)\)`, func(match []string) fake.Step { return fake.Call("view_image", fake.Args{"path": match[1]}) }),
		fake.Say("Seen."), convertDocument("a.docx"), fake.Say("Read."), e2e.ReadFile("a.docx"), fake.Say("Not read."))
	w.Profile("fake", model.URL, fake.Messages, "vision: true")
	w.Activate("fake")

	w.Run(e2e.Task("Go")...).OK()
	harness.Contains(t, e2e.ToolResults(t, model, 2)[1], "image/png")

	w.Run("run", "Go", "-a", "Blind").OK()
	harness.Equal(t, "result", e2e.ToolResults(t, model, 1)[0], "Document: a.docx (DOCX)\n\n[image: A square]\n")

	w.Run("run", "Go", "-a", "Plain").OK()
	harness.Lacks(t, e2e.ToolResults(t, model, 1)[0], "convert_document")
	if _, err := os.Stat(filepath.Join(w.Config, "cache", "pdfium")); err == nil {
		t.Error("PDFium was compiled without a PDF")
	}
}
