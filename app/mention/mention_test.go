package mention

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/adapters/search"
	"icode/ports"
)

type allOn struct{ ports.Settings }

func (allOn) Bool(ports.BoolKey) bool { return true }

func (allOn) List(ports.ListKey) []string { return []string{"private"} }

func tree(t testing.TB, paths ...string) (Service, string) {
	home := t.TempDir()
	dir := filepath.Join(home, "project")
	for _, path := range paths {
		path, content, _ := strings.Cut(path, "=")
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return Service{
		Files: osfs.Files{}, Searcher: search.New(home, func(string) string { return "" }), UserHome: home,
		Settings: func(string) ports.Settings { return allOn{} },
	}, dir
}

func TestPathsAreRankedByHowWellTheyFit(t *testing.T) {
	service, dir := tree(t, "README.md", "cmd/main.go", "cmd/domain.go", "maintain/x.c", "docs/说明.md",
		".git/HEAD", ".gitignore=build", "build/main.o", ".github/ci.yml", "../notes.txt")
	index, err := service.Index(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"":        "cmd/ docs/ README.md maintain/",
		"main":    "maintain/ cmd/main.go cmd/domain.go maintain/x.c",
		"readme":  "README.md",
		"cmgo":    "cmd/main.go cmd/domain.go",
		"说明":      "docs/说明.md",
		"cmd/":    "cmd/domain.go cmd/main.go",
		".gith":   ".github/",
		"build/":  "build/main.o",
		"../no":   "../notes.txt",
		"~/notes": "~/notes.txt",
		"zzz":     "",
	} {
		if got := strings.Join(index.Match(query, 4), " "); got != want {
			t.Errorf("%q: got %s, want %s", query, got, want)
		}
	}
}

func TestImageSaysWhyItCannotLoad(t *testing.T) {
	service, dir := tree(t, "text.png=words", "private/scan.png=words")
	if _, err := service.Image(t.Context(), dir, "private/scan.png"); err == nil || !strings.Contains(err.Error(), "denies") {
		t.Errorf("a denied file: %v", err)
	}
	if _, err := service.Image(t.Context(), dir, "gone.png"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := service.Image(t.Context(), dir, "text.png"); err == nil || !strings.Contains(err.Error(), "not a PNG") {
		t.Errorf("a text file: %v", err)
	}
}

// endless is a tree with more files than any limit.
type endless struct{ ports.Searcher }

func (endless) Files(_ context.Context, query ports.FileQuery) (ports.Found, error) {
	found := ports.Found{More: true}
	for i := range query.Limit {
		found.Files = append(found.Files, ports.FoundFile{Path: filepath.Join(query.Root, fmt.Sprint("f", i))})
	}
	return found, nil
}

func TestHugeTreeIsListedInPartAndSaysSo(t *testing.T) {
	service, dir := tree(t)
	service.Searcher = endless{}
	index, err := service.Index(t.Context(), dir)
	if err != nil || !index.Partial() || index.Match("f199999", 1)[0] != "f199999" {
		t.Errorf("got an index that is not partial, or %v", err)
	}
}

func BenchmarkTreeOf100000Files(b *testing.B) {
	names := strings.Fields("session handler config render client parser storage worker router schema")
	var paths []string
	for i := range 100_000 {
		paths = append(paths, fmt.Sprintf("%s/%s%d/%s/%s_%d.go", names[i%10], names[i/10%10], i/100%5, names[i/500%10], names[i/7%10], i))
	}
	service, dir := tree(b, paths...)
	index, err := service.Index(b.Context(), dir)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			_, _ = service.Index(b.Context(), dir) // it has just succeeded
		}
	})
	for _, query := range []string{"s", "handler_9", "sescfgwrk", "zzz"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				index.Match(query, 100)
			}
		})
	}
}
