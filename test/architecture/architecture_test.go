package architecture

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRepositoryFollowsItsRules(t *testing.T) {
	violations, err := check(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	for _, violation := range violations {
		t.Error(violation)
	}
}

func TestCheckerTellsViolationsFromGoodCode(t *testing.T) {
	const head = "// Package p is an example.\npackage p\n"
	for _, c := range []struct{ file, source, want string }{
		{"ports/p.go", head + `import "context"`, ""},
		{"ports/p.go", head + `import "icode/domain/edit"`, "may not import icode/domain/edit"},
		{"ports/p.go", head + `import "example.com/lib"`, "may not import example.com/lib"},
		{"domain/p/p.go", head + `import ("net/url"; "icode/ports")`, ""},
		{"domain/p/p.go", head + `import "icode/domain/edit"`, "may not import icode/domain/edit"},
		{"domain/p/p.go", head + `import "io/ioutil"`, "may not import io/ioutil"},
		{"domain/p/p.go", head + `import "golang.org/x/text"`, "may not import golang.org/x/text"},
		{"domain/p/p.go", "//go:build plan9\n\n" + head + `import "os"`, "may not import os"},
		{"domain/p/p.go", head + `import "path/filepath"; func f() { filepath.Join() }`, ""},
		{"app/p/p.go", head + `import fp "path/filepath"; func f() { fp.Abs("") }`, "does I/O with filepath.Abs"},
		{"app/p/p.go", head + `import ("icode/app/turn"; "icode/domain/edit"; "golang.org/x/text/transform")`, ""},
		{"app/p/p.go", head + `import "time"; func f() { time.Now() }`, "calls time.Now; take a ports.Clock"},
		{"app/p/p.go", head + `import "net/http"`, "may not import net/http"},
		{"app/p/p.go", head + `import "modernc.org/sqlite"`, "may not import modernc.org/sqlite"},
		{"app/p/p.go", head + `import "icode/adapters/osfs"`, "may not import icode/adapters/osfs"},
		{"app/p/p_test.go", "package p\n" + `import "icode/adapters/osfs"`, ""},
		{"adapters/a/p/p.go", head + `import ("os"; "icode/adapters/a/q")`, ""},
		{"adapters/a/p.go", head + `import "icode/adapters/ab"`, "may not import icode/adapters/ab"},
		{"adapters/a/p.go", head + `import "icode/app/turn"`, "may not import icode/app/turn"},
		{"adapters/a/p.go", head + `import "C"`, "may not import C"},
		{"cmd/p/p.go", head + `import ("icode/app/turn"; "icode/adapters/osfs")`, ""},
		{"cmd/p/p.go", head + `import "icode/test/fakemodel"`, "may not import icode/test/fakemodel"},
		{"cmd/p/p.go", head + `func init() {}`, "has an init function"},
		{"cmd/p/p.go", head + `var errs = map[int]error{}`, "has the package-level variable errs"},
		{"cmd/p/p.go", head + "var errGone = errors.New(`gone`)\nvar _ I = T{}\n//go:embed a.md\nvar text string", ""},
		{"cmd/p/p.go", "package p", "has no package comment"},
		{"internal/p.go", head, "does not belong at the top level"},
	} {
		violations, err := check(fstest.MapFS{c.file: {Data: []byte(c.source)}})
		if err != nil {
			t.Fatal(err)
		}
		_, got, _ := strings.Cut(strings.Join(violations, "\n"), " ")
		if got != c.want {
			t.Errorf("%s:\n%s\ngot %q, want %q", c.file, c.source, violations, c.want)
		}
	}
}
