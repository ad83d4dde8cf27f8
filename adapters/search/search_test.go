package search_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/ports"
)

func TestGlobsSelectFiles(t *testing.T) {
	f := newFixture(t)
	f.touch("a.go", "a.md", "app/[id]/p.tsx", "src/b.go", "src/b_test.go", "src/ui/c.ts")
	for glob, want := range map[string]string{
		"*.go":                  "a.go src/b.go src/b_test.go",
		"/*.go":                 "a.go",
		"./*.md":                "a.md",
		"src/*":                 "src/b.go src/b_test.go",
		"ui/":                   "src/ui/c.ts",
		"src/":                  "src/b.go src/b_test.go src/ui/c.ts",
		"**/*.{md,ts{,x}}":      "a.md app/[id]/p.tsx src/ui/c.ts",
		"{src/*.go,!*_test.go}": "src/b.go",
		"!{src,app}":            "a.go a.md",
		`app/\[id\]/*`:          "app/[id]/p.tsx",
	} {
		f.expect(f.query(".", glob), want)
	}
}

func TestBadGlobsAreExplained(t *testing.T) {
	f := newFixture(t)
	for glob, want := range map[string]string{
		"*.{go": "never closed", "a[": "never closed", "../*": "other folder", "!": "names nothing",
		strings.Repeat("{a,b}", 40): "256 alternatives", strings.Repeat("a/", 70): "63 folders",
	} {
		if _, err := f.searcher.Files(t.Context(), f.query(".", glob)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", glob, err, want)
		}
	}
}

func TestNamingAHiddenOrIgnoredPathReachesIt(t *testing.T) {
	f := newFixture(t)
	f.touch(".git/config", ".env", ".env.local", ".github/ci.yml", "a.js", "a.log", "build/out.js", "deps/x/i.js", "deps/x/a.log", ".venv/lib/m.py")
	f.write(".gitignore", ".env\n*.log\nbuild/*\ndeps/")
	f.write(".venv/.gitignore", "*")
	for _, c := range [][3]string{
		{".", "**", "a.js"},
		{".", "*.{js,log,yml}", "a.js"},
		{".", ".env", ".env"},
		{".", ".env*", ".env .env.local"},
		{".", "a.log", "a.log"},
		{".", "{.github,build}/**", ".github/ci.yml build/out.js"},
		{".", "**/deps/**/*.js", "deps/x/i.js"},
		{".", "*/x/*", ""},
		{".", ".git/config", ".git/config"},
		{".env", "", "."},
		{"build", "", "out.js"},
		{"deps/x", "", "a.log i.js"},
		{".venv", "*.py", "lib/m.py"},
		{".venv/lib", "", "m.py"},
	} {
		f.expect(f.query(c[0], c[1]), c[2])
	}
}

func TestACutKeepsTheFirstResultsByPath(t *testing.T) {
	f := newFixture(t)
	for i := range 300 {
		f.write(fmt.Sprintf("%02d/%03d", i/10, i), "hit\nmiss\nmiss\nhit\n")
	}
	all := f.grep("hit", 1, 600)
	if all.More || len(all.Files) != 300 || !slices.IsSortedFunc(all.Files, func(a, b ports.FoundFile) int { return strings.Compare(a.Path, b.Path) }) {
		t.Fatalf("got %d files, more: %v", len(all.Files), all.More)
	}
	want := all.Files[:71]
	want[70].Lines = want[70].Lines[:2]
	for range 10 {
		if cut := f.grep("hit", 1, 141); !cut.More || !reflect.DeepEqual(cut.Files, want) {
			t.Fatalf("got %+v", cut)
		}
	}
}

func TestPagesShowEachMatchOnceAndTheSameTotals(t *testing.T) {
	f := newFixture(t)
	r := rand.New(rand.NewPCG(3, 4))
	var want, got []string
	for i := range 80 {
		name, text := fmt.Sprintf("%02d", i), ""
		for number := range r.IntN(20) {
			line := []string{"hit\n", "a\n", "b\n"}[r.IntN(3)]
			if text += line; line == "hit\n" {
				want = append(want, fmt.Sprint(f.path(name), number+1))
			}
		}
		f.write(name, text)
	}
	query := ports.GrepQuery{FileQuery: f.query(".", ""), Pattern: "hit", ContextLines: 2}
	query.Limit, query.CountFor = 7, time.Hour
	for more := true; more; query.Offset += query.Limit {
		found, err := f.searcher.Grep(t.Context(), query)
		if more = found.More; err != nil || found.Partial || found.TotalMatches != len(want) {
			t.Fatalf("offset %d: %d of %d matches, %v", query.Offset, found.TotalMatches, len(want), err)
		}
		for _, file := range found.Files {
			for _, line := range file.Lines {
				if line.Match {
					got = append(got, fmt.Sprint(file.Path, line.Number))
				}
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestContextAndNumbersHoldAcrossBlocks(t *testing.T) {
	f := newFixture(t)
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 24 {
		lines, context := make([]string, 200), round%4
		for i := range lines {
			lines[i] = []string{"hit", "a", "b", "c", "d", ""}[r.IntN(6)] + strings.Repeat(" ", r.IntN(2)*r.IntN(40_000))
		}
		f.write("file", strings.Join(lines, "\n")+"\n")
		isHit := func(line string) bool { return strings.HasPrefix(line, "hit") }
		var got, want []string
		for i, line := range lines {
			if slices.ContainsFunc(lines[max(i-context, 0):min(i+context+1, len(lines))], isHit) {
				want = append(want, fmt.Sprint(i+1, isHit(line), strings.TrimSpace(line)))
			}
		}
		for _, line := range f.grep("hit", context, 1000).Files[0].Lines {
			got = append(got, fmt.Sprint(line.Number, line.Match, strings.TrimRight(line.Text, " …")))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("context %d:\n got %q\nwant %q", context, got, want)
		}
	}
}

func TestALongLineIsClippedAroundItsMatchInFlatMemory(t *testing.T) {
	// The second size puts the match across the end of the first piece.
	for _, size := range []int{2 << 20, 4<<20 - 2, 40 << 20} {
		f := newFixture(t)
		f.write("bundle.js", "first\n"+strings.Repeat("é", size/2)+"needle"+strings.Repeat("é", 1000)+"needle\nlast")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		found := f.grep("needle", 1, 10)
		lines := found.Files[0].Lines
		runtime.ReadMemStats(&after)
		if found.TotalMatches != 1 || len(lines) != 3 || lines[0].Text != "first" || lines[2] != (ports.FoundLine{Number: 3, Text: "last"}) {
			t.Fatalf("%d bytes: got %+v", size, lines)
		}
		if text := lines[1].Text; len(text) > 420 || !strings.HasPrefix(text, "…é") || !strings.Contains(text, "éneedleé") || !strings.HasSuffix(text, "é…") {
			t.Errorf("%d bytes: got %q", size, text)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 16<<20 {
			t.Errorf("%d bytes: allocated %d", size, allocated)
		}
	}
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	f := newFixture(t)
	for _, content := range []string{"hi", "hi\n", "hi\r\n", "\ufeffhi\r\n", "\xff\xfeh\x00i\x00\r\x00\n\x00", "\xfe\xff\x00h\x00i"} {
		f.write("file", content)
		want := []ports.FoundFile{{Path: f.path("file"), Matches: 1, Lines: []ports.FoundLine{{Number: 1, Text: "hi", Match: true}}}}
		if got := f.grep("^hi$", 2, 10).Files; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", content, got)
		}
	}
}

func TestACancelledSearchSaysSo(t *testing.T) {
	f := newFixture(t)
	f.write("file", "text")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.searcher.Files(ctx, f.query(".", "")); !errors.Is(err, context.Canceled) {
		t.Errorf("Files: %v", err)
	}
	if _, err := f.searcher.Grep(ctx, ports.GrepQuery{FileQuery: f.query(".", ""), Pattern: "t"}); !errors.Is(err, context.Canceled) {
		t.Errorf("Grep: %v", err)
	}
}
