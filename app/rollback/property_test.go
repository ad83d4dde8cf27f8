//go:build unix

package rollback_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/ports"
)

// TestMain keeps the properties quick and repeatable; flags on the command line still win.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "8"), flag.Set("rapid.checks", "40")); err != nil {
		panic(err)
	}
	m.Run()
}

// editor makes random edits, each of which writes a line like no other.
type editor struct {
	*bench
	r     *rapid.T
	names []string
	count int
}

func eachHistory(t *testing.T, names []string, property func(*editor)) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		e := &editor{bench: newBench(r, t.TempDir()), r: r, names: names}
		e.disk.ScanOnly = rapid.Bool().Draw(r, "scan only")
		e.must(os.Mkdir(filepath.Join(e.dir, "d"), 0o755))
		for _, name := range []string{"a", "d/a"} {
			e.must(os.WriteFile(filepath.Join(e.dir, name), []byte(strings.ReplaceAll("@1\n@2\n@3\n@4\n@5\n@6\n", "@", name)), 0o644))
		}
		property(e)
	})
}

func (e *editor) name() string { return rapid.SampledFrom(e.names).Draw(e.r, "name") }

// edited is a file's text with one line added or replaced.
func (e *editor) edited(name, author string) string {
	content, _ := os.ReadFile(filepath.Join(e.dir, name))
	lines := slices.Collect(strings.Lines(string(content)))
	at := rapid.IntRange(0, len(lines)).Draw(e.r, "line")
	e.count++
	return strings.Join(slices.Replace(lines, at, min(len(lines), at+rapid.IntRange(0, 1).Draw(e.r, "replaces")), fmt.Sprintf("%s-%d.\n", author, e.count)), "")
}

func (e *editor) userEdits(name string) {
	if path := filepath.Join(e.dir, name); rapid.IntRange(0, 7).Draw(e.r, "keeps") == 7 {
		_ = os.Remove(path)
	} else {
		_ = os.WriteFile(path, []byte(e.edited(name, "user")), 0o644)
	}
}

// play is a turn, in which the user may act before any step.
func (e *editor) play(commands []string, user func()) {
	e.begin()
	for range rapid.IntRange(0, 4).Draw(e.r, "steps") {
		if rapid.Bool().Draw(e.r, "user") {
			user()
		}
		if name := e.name(); rapid.IntRange(0, 2).Draw(e.r, "kind") == 0 {
			e.tool(name, e.edited(name, "agent"))
		} else {
			e.shell(strings.NewReplacer("A", name, "B", e.name(), "TEXT", e.edited(name, "agent")).Replace(rapid.SampledFrom(commands).Draw(e.r, "command")))
		}
	}
	if rapid.Bool().Draw(e.r, "user") {
		user()
	}
	if rapid.IntRange(0, 4).Draw(e.r, "restart") == 4 {
		e.restart()
	}
}

func TestRollingBackToAnyTurnGivesItsExactTree(t *testing.T) {
	commands := []string{
		"printf 'TEXT' > A", "rm -rf A", "mv A B", "cp -R A B", "mkdir -p A", "chmod 751 A", "chmod 700 A", ": > A",
		"rm -rf A; ln -s B A", "rm -rf A; printf 'TEXT' > A", "rm -rf A; mkdir A; echo x > A/a",
	}
	eachHistory(t, []string{"a", "b", "d", "d/a", "d/b", "d/e", "d/e/a"}, func(e *editor) {
		trees := []tree{e.tree()}
		for range 2 { // the second round goes on from a rollback
			for range rapid.IntRange(1, 3).Draw(e.r, "turns") {
				e.play(commands, func() { e.userEdits("mine") })
				trees = append(trees, e.tree())
			}
			last, keep := e.tree(), rapid.IntRange(0, e.turn-1).Draw(e.r, "keep")
			want := maps.Clone(trees[keep])
			if delete(want, "mine"); last["mine"] != "" {
				want["mine"] = last["mine"]
			}
			e.rollBack(to(keep))
			e.wantTree(want)
			e.rollBack(ports.Rollback{Undo: true})
			e.wantTree(last)
			if report := e.rollBack(to(keep)); e.turn != keep || strings.Contains(outcomes(report), "left") {
				e.r.Fatalf("at turn %d after %+v", e.turn, report)
			}
			trees = trees[:keep+1]
		}
	})
}

func TestARollbackLosesNoLineThatTheUserWrote(t *testing.T) {
	commands := []string{"printf 'TEXT' > A", "rm A", "mv -n A B", "chmod 751 A"}
	usersLine := regexp.MustCompile(`user-\d+\.`)
	eachHistory(t, []string{"a", "b", "d/a", "d/b"}, func(e *editor) {
		for range rapid.IntRange(1, 4).Draw(e.r, "turns") {
			e.play(commands, func() { e.userEdits(e.name()) })
		}
		last := e.tree()
		e.rollBack(to(rapid.IntRange(0, e.turn-1).Draw(e.r, "keep")))
		now := fmt.Sprint(e.tree())
		for _, line := range usersLine.FindAllString(fmt.Sprint(last), -1) {
			if !strings.Contains(now, line) {
				e.r.Fatalf("%s is lost from %q, leaving %q", line, last, now)
			}
		}
		e.rollBack(ports.Rollback{Undo: true})
		e.wantTree(last)
	})
}
