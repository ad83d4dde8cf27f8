package search_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"icode/adapters/osfs"
	disk "icode/adapters/search"
	"icode/app/tools"
	"icode/app/tools/search"
	"icode/ports"
)

func setUp(t *testing.T) (deps search.Deps, dir string) {
	dir = t.TempDir()
	for name, content := range map[string]string{
		".git/HEAD": "", ".gitignore": "*.log\n.ide/\n.env", ".env": "TOKEN=secret", "out.log": "secret",
		".ci/job.yml": "make old", ".ide/tasks": "old", ".ide/cache": "old", "Makefile": "old:", "cafe\u0301 9\u202fAM.txt": "",
		"a.go": "one\nTODO a\nthree\nfour\nfive\nsix\nseven\nTODO b\n", "src/b.go": "TODO c\n", "many.txt": strings.Repeat("row\n", 200),
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	searcher := disk.New(t.TempDir(), func(name string) string { return map[string]string{"GIT_CONFIG_NOSYSTEM": "1"}[name] })
	tracked := func(context.Context, string) []string {
		return []string{filepath.Join(dir, ".gitignore"), filepath.Join(dir, ".ci", "job.yml"), filepath.Join(dir, ".ide", "tasks")}
	}
	return search.Deps{
		Searcher: searcher, Files: osfs.Files{}, Workspace: tools.Workspace{Dir: dir, Home: filepath.Join(dir, "src")},
		RespectGitignore: true, Tracked: tracked,
	}, dir
}

func call(ctx context.Context, deps search.Deps, name, arguments string) (ports.Plan, ports.Output, error) {
	tool := search.New(deps)[map[string]int{"grep": 0, "glob": 1}[name]]
	plan, err := tool.Prepare(ctx, json.RawMessage(arguments))
	if err != nil {
		return plan, ports.Output{}, err
	}
	output, err := plan.Run(ctx, func(string) {})
	return plan, output, err
}

func TestWhatTheModelReads(t *testing.T) {
	deps, dir := setUp(t)
	for _, c := range []struct{ tool, arguments, suffix string }{
		{"grep", `{"pattern":"TODO"}`, "Found 3 matches in 2 files\n\na.go\n1-one\n2:TODO a\n3-three\n4-four\n--\n6-six\n7-seven\n8:TODO b\n\nsrc/b.go\n1:TODO c"},
		{"grep", `{"pattern":"TODO","path":"a.go","context_lines":0}`, "Found 2 matches in 1 file\n\na.go\n2:TODO a\n8:TODO b"},
		{"grep", `{"pattern":"row"}`, "50:row\n\n[These are 1-50 by path. Continue with offset 50, or narrow the search.]"},
		{"grep", `{"pattern":"row","offset":199}`, "Found 200 matches in 1 file\n\nmany.txt\n200:row\n\n[These are 200-200 by path.]"},
		{"grep", `{"pattern":"row","offset":200}`, "[Offset 200 is past the last of them.]"},
		{"grep", `{"pattern":"TODO","offset":1,"max_results":1}`, "Found 3 matches in 2 files\n\na.go\n6-six\n7-seven\n8:TODO b\n\n[These are 2-2 by path. Continue with offset 2, or narrow the search.]"},
		{"grep", `{"pattern":"TODO|row","output_mode":"count"}`, "Found 203 matches in 3 files\na.go:2\nmany.txt:200\nsrc/b.go:1"},
		{"grep", `{"pattern":"TODO","output_mode":"files_with_matches","offset":1}`, "in 2 files\nsrc/b.go\n\n[These are 2-2 by path.]"},
		{"grep", `{"pattern":"old"}`, "Found 1 match in 1 file\n\nMakefile\n1:old:\n\n[Tracked hidden files also match: .ci/job.yml, .ide/tasks. Set hidden: true to include them.]"},
		{"grep", `{"pattern":"old","hidden":true,"output_mode":"count"}`, "3 files\n.ci/job.yml:1\n.ide/tasks:1\nMakefile:1"},
		{"grep", `{"pattern":"TODO","glob":"*.rs"}`, "[The glob selected no file to search.]"},
		{"glob", `{"pattern":"*","max_results":1}`, "Found 5 files\nMakefile\n\n[These are 1-1 by path. Continue with offset 1, or narrow the search.]\n\n[Tracked hidden files also match: .ci/job.yml, .gitignore, .ide/tasks. Set hidden: true to include them.]"},
		{"glob", `{"pattern":"*.{yml,log}"}`, "Found 2 paths\n.ci/job.yml\nout.log\n\n[No ordinary file matches. These are folders, links, and hidden or ignored paths.]"},
		{"glob", `{"pattern":"/src"}`, "Found 1 path\nsrc/\n\n[No ordinary file matches. These are folders, links, and hidden or ignored paths.]"},
		{"glob", `{"pattern":"~/*.go"}`, "Found 1 file\nsrc/b.go"},
		{"glob", `{"pattern":"café 9 AM*"}`, "Found 1 file\n\"cafe\u0301 9\\u202fAM.txt\""},
		{"grep", `{"pattern":"row","max_results":999}`, "1-100 by path. Continue with offset 100, or narrow the search.]"},
		{"grep", `{"pattern":"secret"}`, "Found no matches in " + dir + "\n\n[Paths skipped: 3 ignored. To search an ignored or linked one, give it as path.]"},
		{"grep", `{"pattern":"secret","glob":".env"}`, "1:TOKEN=secret"},
		{"glob", `{"pattern":"*.go"}`, "Found 2 files\na.go\nsrc/b.go"},
		{"glob", `{"pattern":"` + filepath.ToSlash(dir) + `/*.go"}`, "Found 1 file\na.go"},
		{"glob", `{"pattern":"*.rs"}`, "Found no files in " + dir},
	} {
		if _, output, err := call(t.Context(), deps, c.tool, c.arguments); err != nil || !strings.HasSuffix(output.Text, c.suffix) {
			t.Errorf("%s %s: got %q, %v\nwant it to end in %q", c.tool, c.arguments, output.Text, err, c.suffix)
		}
	}
}

func TestGitignoreCanBeTurnedOffWithoutExposingHiddenFiles(t *testing.T) {
	deps, _ := setUp(t)
	deps.RespectGitignore = false
	if _, output, err := call(t.Context(), deps, "grep", `{"pattern":"secret"}`); err != nil || output.Text != "Found 1 match in 1 file\n\nout.log\n1:secret\n\n[Paths skipped: 2 hidden. Set hidden: true for hidden ones.]" {
		t.Errorf("got %q, %v", output.Text, err)
	}
}

func TestBadCallsSayWhatIsWrong(t *testing.T) {
	deps, _ := setUp(t)
	for arguments, want := range map[string]string{
		`{"pattern":""}`:                     "pattern is empty",
		`{"pattern":"f("}`:                   "invalid regular expression: missing closing )",
		`{"pattern":"a","glob":"*.{go"}`:     "invalid glob",
		`{"pattern":"a","path":"gone"}`:      "gone: file does not exist",
		`{"pattern":"a","max_results":0}`:    "from 1 to 100",
		`{"pattern":"a","offset":-1}`:        "from 0 to 10000",
		`{"pattern":"a","context_lines":-1}`: "from 0 to 50",
	} {
		if _, _, err := call(t.Context(), deps, "grep", arguments); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", arguments, err, want)
		}
	}
}

func TestACallDeclaresItsReadAndShowsItsLocations(t *testing.T) {
	deps, dir := setUp(t)
	plan, output, err := call(t.Context(), deps, "grep", `{"pattern":"TODO","path":"src"}`)
	if err != nil {
		t.Fatal(err)
	}
	effects := []ports.Effect{{Kind: ports.EffectRead, Target: filepath.Join(dir, "src")}}
	view := &ports.LocationsView{Summary: "1 match in 1 file", Locations: []ports.Location{{Path: filepath.Join(dir, "src", "b.go"), Line: 1}}}
	if plan.Title != (ports.Title{Verb: "grep", Subject: "TODO"}) || !reflect.DeepEqual(plan.Effects, effects) || !reflect.DeepEqual(output.View.Locations, view) {
		t.Errorf("got %+v and %+v", plan, output.View.Locations)
	}
}

// stalled lists its files, and then waits like a search of an endless tree.
type stalled struct{ ports.Searcher }

func (s stalled) Files(ctx context.Context, query ports.FileQuery) (ports.Found, error) {
	found, _ := s.Searcher.Files(context.WithoutCancel(ctx), query)
	<-ctx.Done()
	return found, ctx.Err()
}

func TestASearchOutOfTimeKeepsWhatItFound(t *testing.T) {
	deps, _ := setUp(t)
	deps.Searcher = stalled{deps.Searcher}
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, output, err := call(ctx, deps, "glob", `{"pattern":"*.go"}`); err != nil || !strings.Contains(output.Text, "src/b.go\n\n[Incomplete: the search ran out of time") {
		t.Errorf("got %q, %v", output.Text, err)
	}
}

func TestSpecsAreConcurrentAndShort(t *testing.T) {
	size := 0
	for _, tool := range search.New(search.Deps{}) {
		spec := tool.Spec()
		if size += len(spec.Name) + len(spec.Description) + len(spec.Schema); !spec.Concurrent {
			t.Errorf("%s is not concurrent", spec.Name)
		}
	}
	if size > 1300 {
		t.Errorf("the specs take %d bytes of every request", size)
	}
}
