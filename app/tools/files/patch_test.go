package files_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"

	"icode/adapters/osfs"
	"icode/app/tools"
	"icode/app/tools/files"
	"icode/ports"
)

func patchOf(lines ...string) args {
	return args{"input": "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch"}
}

func (b *bench) lacks(name string) {
	b.Helper()
	if _, err := os.Lstat(b.path(name)); !errors.Is(err, fs.ErrNotExist) {
		b.Errorf("%s is there (%v)", name, err)
	}
}

func TestAPatchAddsUpdatesMovesAndDeletes(t *testing.T) {
	b := newBench(t)
	b.put("marked", "\uFEFFa\r\nb")
	b.put("wide", "\xFF\xFEa\x00\n\x00")
	b.put("gone", "x\n")
	b.put("redone", "old\r\n")
	b.check(os.Chmod(b.path("wide"), 0o700))

	output := b.succeeds("apply_patch", patchOf(
		"*** Add File: dir/new", "+one", "*** Update File: dir/new", "+two",
		"*** Update File: marked", "-a", "+A",
		"*** Update File: wide", "*** Move to: moved", "-a", "+b",
		"*** Delete File: gone",
		"*** Delete File: redone", "*** Add File: redone", "+new",
	), "Updated marked (+1 -1)\nMoved wide to moved (+1 -1)\nDeleted gone\nUpdated redone (+1 -1)")

	b.holds("dir/new", "one\ntwo\n")
	b.holds("marked", "\uFEFFA\r\nb")
	b.holds("moved", "\xFF\xFEb\x00\n\x00")
	b.holds("redone", "new\r\n")
	b.lacks("wide")
	b.lacks("gone")
	if info, err := os.Stat(b.path("moved")); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o700 {
		t.Errorf("the moved file lost its mode: %v, %v", info, err)
	}
	if d := output.View.Diffs(); len(d) != 5 || !d[0].Created || d[2].MovedFrom != b.path("wide") || !d[3].Deleted {
		t.Errorf("got the diffs %+v", d)
	}
}

func TestAPatchThatDoesNotFitChangesNothing(t *testing.T) {
	b := newBench(t)
	b.put("a", "one\n")
	b.put("b", "two\n")
	b.put("latin", "caf\xe9\n")
	cases := map[string]string{
		"*** Update File: b\n-three":         "b: hunk 1 was not found",
		"*** Add File: b\n+x":                "b: already exists",
		"*** Delete File: c":                 "c: file does not exist",
		"*** Update File: b\n*** Move to: a": "a: already exists, so nothing can be moved there",
		"*** Add File: d/\n+x":               "names a directory",
		"*** Update File: latin\n+naïve":     "latin: ",
	}
	if _, err := os.Stat(b.path("B")); err == nil && ports.IgnoresCase {
		cases["*** Update File: b\n*** Move to: B"] = "one file on this disk"
	}
	_ = os.Symlink("b", b.path("link")) // Wine reports success, and makes nothing
	if _, err := os.Lstat(b.path("link")); err == nil {
		cases["*** Delete File: link"] = "link: is a symbolic link"
		cases["*** Update File: link\n*** Move to: c"] = "link: is a symbolic link"
	}
	for rest, want := range cases {
		b.fails("apply_patch", patchOf("*** Update File: a", "-one", "+1", rest), want)
		b.holds("a", "one\n")
		b.holds("b", "two\n")
	}
}

func TestAPatchKeepsWhatChangedWhileItAwaitedApproval(t *testing.T) {
	b := newBench(t)
	b.put("a", "one\n")
	update, err := b.prepare("apply_patch", patchOf("*** Update File: a", "-one", "+1"))
	b.check(err)
	remove, err := b.prepare("apply_patch", patchOf("*** Delete File: a"))
	b.check(err)
	b.put("a", "one\nmine\n")

	if _, err := remove.Run(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("the deletion gave %v", err)
	}
	if output, err := update.Run(t.Context(), nil); err != nil || !strings.Contains(output.Text, "had changed") {
		t.Errorf("the update gave %q, %v", output.Text, err)
	}
	b.holds("a", "1\nmine\n")
}

// stubborn is a disk on which one file cannot be deleted.
type stubborn struct {
	osfs.Files
	path   string
	cancel context.CancelFunc
}

func (s stubborn) Remove(path string) error {
	if path == s.path {
		s.cancel()
		return fs.ErrPermission
	}
	return s.Files.Remove(path)
}

func TestAPatchThatFailsMidwayIsTakenBack(t *testing.T) {
	b := newBench(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	b.tools = files.New(files.Deps{
		Files: stubborn{path: b.path("c"), cancel: cancel}, Locks: osfs.Locks{Dir: t.TempDir()},
		Workspace: tools.Workspace{Dir: b.dir},
	})
	for _, name := range []string{"a", "b", "c"} {
		b.put(name, name+"\n")
	}
	plan, err := b.prepare("apply_patch",
		patchOf("*** Delete File: b", "*** Delete File: c", "*** Update File: a", "+more", "*** Add File: d", "+d"))
	b.check(err)

	if _, err := plan.Run(ctx, nil); err == nil || !strings.Contains(err.Error(), "c: permission denied") {
		t.Errorf("got %v", err)
	}
	b.holds("a", "a\n")
	b.holds("b", "b\n")
	b.lacks("d")
}
