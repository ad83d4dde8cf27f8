// Package documents holds the tool that reads PDF and Office files.
package documents

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"icode/app/tools"
	"icode/app/tools/files"
	"icode/ports"
)

//go:embed convert_document.md
var description string

// maxTokens is the length from which a document is saved instead of returned.
const maxTokens = 10_000

// Deps is what the tool needs.
type Deps struct {
	Converter ports.Documents
	Files     ports.Files
	Workspace tools.Workspace
	Spiller   ports.Spiller
	Images    bool // whether the agent has view_image
	Ceiling   tools.Ceiling
}

// Spec describes the tool, but for its arguments.
func Spec() ports.ToolSpec {
	return ports.ToolSpec{Name: "convert_document", Kind: ports.KindDocuments, Description: description, Concurrent: true}
}

type arguments struct {
	Path string `json:"path" jsonschema:"The document"`
}

// New returns convert_document.
func New(deps Deps) ports.Tool {
	return tools.Define(Spec(), arguments{}, func(_ context.Context, args arguments) (ports.Plan, error) {
		return files.PlanRead(deps.Files, deps.Workspace, "convert", args.Path, deps.convert)
	})
}

func (d Deps) convert(ctx context.Context, source files.Source, progress func(string)) (ports.Output, error) {
	extension := filepath.Ext(source.Path)
	doc, err := d.Converter.Convert(ctx, ports.DocumentSource{Content: source, Extension: extension, Images: d.Images, Progress: progress})
	if err != nil {
		return ports.Output{}, err
	}
	stem := strings.TrimSuffix(filepath.Base(source.Path), extension)
	d.saveImages(&doc, stem)
	head := strings.Join(append([]string{fmt.Sprintf("Document: %s (%s)", source.Name, doc.Summary)}, doc.Notes...), "\n") + "\n"
	room := min(maxTokens, cmp.Or(d.Ceiling.Tokens(), maxTokens))*ports.BytesPerToken - len(head) - 1
	body := "\n" + doc.Markdown
	switch {
	case doc.Markdown == "":
		body = "It has no content."
	case len(doc.Markdown) >= room:
		path, err := d.save(stem+".md", []byte(doc.Markdown))
		if err != nil {
			return ports.Output{}, fmt.Errorf("is too long to return, and its Markdown could not be saved: %s", err.Error())
		}
		body = overview(doc, path, room)
	}
	view := ports.LocationsView{Summary: doc.Summary, Locations: []ports.Location{{Path: source.Path}}}
	return ports.Output{Text: head + body, View: ports.View{Locations: &view}}, nil
}

// saveImages points the Markdown's links at files. The text is worth having without them.
func (d Deps) saveImages(doc *ports.Document, stem string) {
	if len(doc.Images) == 0 {
		return
	}
	var links []string
	var failure error
	for i, image := range doc.Images {
		path, err := d.save(fmt.Sprintf("%d-%s%s", i+1, stem, image.Extension), image.Data)
		if err != nil {
			path, failure = "not saved", err
		}
		links = append(links, image.Link, path)
	}
	paths := strings.NewReplacer(links...)
	doc.Markdown = paths.Replace(doc.Markdown)
	for i := range doc.Outline {
		doc.Outline[i].Title = paths.Replace(doc.Outline[i].Title)
	}
	doc.Notes = append(doc.Notes, "Its images are linked where they stand; look at one with view_image.")
	if failure != nil {
		doc.Notes = append(doc.Notes, fmt.Sprintf("Some could not be saved: %v", failure))
	}
}

func (d Deps) save(name string, content []byte) (string, error) {
	file, path, err := d.Spiller.Spill(string(ports.KindDocuments) + "/" + name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return path, errors.Join(err, file.Close())
}
