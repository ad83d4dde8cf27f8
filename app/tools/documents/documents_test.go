package documents

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/app/tools"
	"icode/ports"
	"icode/test/harness"
)

// given is a converter whose result is settled.
type given ports.Document

func (g given) Convert(context.Context, ports.DocumentSource) (ports.Document, error) {
	return ports.Document(g), nil
}

// folder takes spills; with no path it is full.
type folder string

func (f folder) Spill(label string) (io.WriteCloser, string, error) {
	if f == "" {
		return nil, "", errors.New("the disk is full")
	}
	path := filepath.Join(string(f), filepath.Base(label))
	file, err := os.Create(path)
	return file, path, err
}

func call(t *testing.T, deps Deps) (string, error) {
	t.Helper()
	deps.Files, deps.Workspace = osfs.Files{}, tools.Workspace{Dir: t.TempDir()}
	harness.Must(t, os.WriteFile(deps.Workspace.Abs("a.pdf"), nil, 0o600))
	plan, err := New(deps).Prepare(t.Context(), []byte(`{"path":"a.pdf"}`))
	harness.Must(t, err)
	output, err := plan.Run(t.Context(), func(string) {})
	return output.Text, err
}

func TestAResultStaysUnderItsLimitAndTheRestIsSaved(t *testing.T) {
	var outline []ports.DocumentHeading
	for i := range 5000 {
		outline = append(outline, ports.DocumentHeading{Level: 1, Title: fmt.Sprint("Part ", i), Line: i + 1, Page: i + 1})
	}
	for _, c := range []struct {
		tokens, ceiling int
		saved           bool
	}{{9_900, 0, false}, {10_000, 0, true}, {10_000, 50_000, true}, {1_000, 500, true}} {
		spills, markdown := t.TempDir(), strings.Repeat("x", c.tokens*ports.BytesPerToken)
		text, err := call(t, Deps{Converter: given{Markdown: markdown, Outline: outline}, Spiller: folder(spills),
			Ceiling: func() int { return c.ceiling }})
		harness.Must(t, err)
		saved, _ := os.ReadFile(filepath.Join(spills, "a.md"))
		harness.Equal(t, fmt.Sprint(c, " saved"), string(saved) == markdown, c.saved)
		harness.Equal(t, fmt.Sprint(c, " returned"), strings.Contains(text, markdown), !c.saved)
		if c.saved {
			harness.Contains(t, text, "1: Part 0 (page 1)\n", ": Part 4")
		}
		if c.ceiling > 0 && len(text) > c.ceiling*ports.BytesPerToken {
			t.Errorf("%v: the result has %d bytes", c, len(text))
		}
	}
}

func TestAFullDiskCostsTheImagesButNotAShortText(t *testing.T) {
	text, err := call(t, Deps{Converter: given{Markdown: "Text ![image](LINK)", Images: []ports.DocumentImage{{Link: "LINK"}}}, Spiller: folder("")})
	harness.Must(t, err)
	harness.Contains(t, text, "Text ![image](not saved)", "the disk is full")

	_, err = call(t, Deps{Converter: given{Markdown: strings.Repeat("long ", 20_000)}, Spiller: folder("")})
	harness.Contains(t, fmt.Sprint(err), "a.pdf: is too long to return", "the disk is full")
}
