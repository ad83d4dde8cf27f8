package skills_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/adapters/clock"
	"icode/adapters/osfs"
	"icode/adapters/yamldoc"
	"icode/app/skills"
	"icode/ports"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

// install writes a skill that is named after its folder, and returns its file.
func install(t testing.TB, dir, description string) string {
	path := filepath.Join(dir, "SKILL.md")
	write(t, path, "---\nname: "+filepath.Base(dir)+"\ndescription: "+description+"\n---\n"+strings.Repeat("Do the next step.\n", 250))
	return path
}

func age(t testing.TB, path string, by time.Duration) {
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

func link(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no symbolic links:", err)
	}
}

func library(dirs ...string) *skills.Library {
	l := &skills.Library{Files: osfs.Files{}, YAML: yamldoc.YAML{}, Clock: clock.System{}}
	for _, dir := range dirs {
		l.Roots = append(l.Roots, skills.Root{Dir: dir, Source: "custom"})
	}
	return l
}

func wantScan(t *testing.T, l *skills.Library, names string, reasons ...string) {
	t.Helper()
	catalog, _ := l.Scan(t.Context())
	says := func(file ports.SkippedFile, reason string) bool { return strings.Contains(file.Reason, reason) }
	if got := strings.Join(catalog.Names(), " "); got != names || !slices.EqualFunc(catalog.Skipped, reasons, says) {
		t.Errorf("got %q and skipped %v, want %q and %q", got, catalog.Skipped, names, reasons)
	}
}

func TestTwoLevelsAreSearchedAndNothingInsideASkill(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"one", "one/inner", "group/two", "group/deeper/three"} {
		install(t, filepath.Join(root, dir), "d")
	}
	wantScan(t, library(root), "one two")
	wantScan(t, library(filepath.Join(root, "one")), "one")
	wantScan(t, library(root, filepath.Join(root, "group"), filepath.Join(root, "one")), "one three two")
}

func TestLinkedRootsAndSkillsAreFoundOnceAndCyclesEnd(t *testing.T) {
	root, elsewhere := t.TempDir(), t.TempDir()
	install(t, filepath.Join(root, "own"), "d")
	install(t, filepath.Join(elsewhere, "far"), "d")
	link(t, filepath.Join(elsewhere, "far"), filepath.Join(root, "far"))
	link(t, "own", filepath.Join(root, "alias"))
	link(t, ".", filepath.Join(root, "cycle"))
	link(t, "loop", filepath.Join(root, "loop"))
	link(t, root, filepath.Join(elsewhere, "root"))
	wantScan(t, library(filepath.Join(elsewhere, "root"), root, elsewhere), "far own")
}

func TestEverySkippedSkillHasAReason(t *testing.T) {
	root := t.TempDir()
	good := install(t, filepath.Join(root, "good"), "d")
	write(t, filepath.Join(root, "a", "SKILL.md"), "# No frontmatter")
	write(t, filepath.Join(root, "b", "SKILL.md", "x"), "")
	write(t, filepath.Join(root, "c", "x"), "")
	link(t, good, filepath.Join(root, "c", "SKILL.md"))
	link(t, "gone", filepath.Join(root, "d"))
	must(t, os.Truncate(install(t, filepath.Join(root, "e"), "d"), 16<<20+1))
	write(t, filepath.Join(root, "f", "skill.md"), "")
	wantScan(t, library(root, filepath.Join(root, "missing")), "good",
		"frontmatter is missing", "a directory", "links inside", "cannot be read", "16 MiB", "", "cannot be read")
}

func TestEditsReachTheNextScan(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "one")
	l := library(filepath.Dir(dir))
	want := func(description string) {
		t.Helper()
		if catalog, _ := l.Scan(t.Context()); catalog.Skills[0].Description != description {
			t.Errorf("got %v, want %s", catalog.Skills, description)
		}
	}
	age(t, install(t, dir, "aaa"), time.Hour)
	want("aaa")
	want("aaa")
	age(t, install(t, dir, "bbb"), time.Minute)
	want("bbb")
	must(t, os.RemoveAll(dir))
	wantScan(t, l, "")
}

type host struct{ events []ports.Event }

func (h *host) Emit(event ports.Event) { h.events = append(h.events, event) }
func (h *host) Items() []ports.Item {
	return []ports.Item{{Notice: &ports.Notice{Topic: "skills", Text: "an earlier list"}}}
}
func (h *host) RuntimeChanged() { h.Emit(ports.Runtime{}) }

func TestAFaultWarnsOnceAndChangesAreAnnounced(t *testing.T) {
	root, h := t.TempDir(), &host{}
	write(t, filepath.Join(root, "bad", "SKILL.md"), "---\n")
	e := skills.New(skills.Deps{Library: library(root), Host: h, ContextTokens: 1000})
	turn := func(tools, events int, told string) {
		t.Helper()
		notices := e.BeginTurn(t.Context(), "hi")
		if len(e.Tools()) != tools || len(h.events) != events || !strings.Contains(notices[0].Text, told) {
			t.Errorf("%d tools, events %v, notices %v", len(e.Tools()), h.events, notices)
		}
	}
	turn(0, 1, "No skills")
	install(t, filepath.Join(root, "one"), "d")
	turn(3, 2, "- one: d")
	turn(3, 2, "- one: d")
	must(t, os.RemoveAll(filepath.Join(root, "one")))
	turn(3, 3, "No skills")
}

func Benchmark500Skills(b *testing.B) {
	root := b.TempDir()
	for i := range 500 {
		age(b, install(b, filepath.Join(root, fmt.Sprint("skill-", i)), strings.Repeat("Use it for such work. ", 8)), time.Hour)
	}
	open := func() *skills.Extension {
		return skills.New(skills.Deps{Library: library(root), Host: &host{}, ContextTokens: 200_000})
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			open()
		}
	})
	b.Run("turn", func(b *testing.B) {
		for e := open(); b.Loop(); {
			e.BeginTurn(b.Context(), "hi")
		}
	})
}
