package soak

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/harness"
)

// Worktrees kills the making of worktrees and attempts, the work in them, and their applying, undoing and
// pruning. All that was done must reach the checkout around the user's edit, and then nothing may be left.
func Worktrees(t *testing.T) {
	withKills(t, harness.New(t), func(k *killer) {
		before := len(k.worker.ran(""))
		k.Write("notes.txt", "one\ntwo\nthree\nfour\nfive\n")
		k.try("attempts", "try", k.task(), "-m", "fake", "-m", "other")
		for ended := false; !ended; {
			var result harness.Result
			if result, ended = k.try("a run", e2e.Task(k.task(), "--worktree")...); ended {
				result.OK()
			}
		}
		k.insist("a prune", "worktrees", "prune").OK()

		trees := listWorktrees(k.World)
		last := trees[len(trees)-1]
		k.Write(filepath.Join(last.Dir, "notes.txt"), "ONE\ntwo\nthree\nfour\nfive\n")
		k.Write("notes.txt", "one\ntwo\nthree\nfour\nFIVE\n")
		mine := k.Git("status", "--short")
		k.insist("an apply", "sessions", "apply", last.ID).OK()
		if result := k.insist("an undo", "sessions", "apply", last.ID, "--undo"); result.Status != 0 {
			harness.Contains(t, result.Stderr, "no apply") // the last kill came after its end
		}
		harness.Equal(t, "undone", k.Git("status", "--short")+k.Read("notes.txt"), mine+"one\ntwo\nthree\nfour\nFIVE\n")
		for _, tree := range trees {
			k.insist("an apply", "sessions", "apply", tree.ID).OK()
		}
		k.insist("a prune", "worktrees", "prune").OK()

		harness.Equal(t, "merged", k.Read("notes.txt"), "ONE\ntwo\nthree\nfour\nFIVE\n")
		for _, step := range k.worker.ran("")[before:] {
			harness.Equal(t, "the work of a step", k.Read(step+".txt"), step+"\n")
		}
		checkNoWorktree(t, k.World)
		k.counts["worktrees with work"] += len(trees)
		k.Git("clean", "-fdq")
	})
}

func listWorktrees(w *harness.World) (trees []ports.WorktreeStatus) {
	w.Run("worktrees", "--json").OK().Decode(&trees)
	return trees
}

// checkNoWorktree looks for what icode or git still has of one, and for git's locks.
func checkNoWorktree(t *testing.T, w *harness.World) {
	for _, tree := range listWorktrees(w) {
		t.Errorf("a worktree is left: %+v", tree)
	}
	harness.Equal(t, "branches", w.Git("branch", "--list", "icode/*"), "")
	for _, folder := range []string{w.Path(".git/worktrees"), filepath.Join(w.Config, ports.WorktreeRecords)} {
		left, _ := os.ReadDir(folder) // it may be gone too
		for _, entry := range left {
			if entry.Name() != "lock" { // one for all
				t.Errorf("%s is left in %s", entry.Name(), folder)
			}
		}
	}
	copies, _ := filepath.Glob(filepath.Join(w.Config, ports.WorktreesFolder, "??????")) // the pattern is sound
	harness.List(t, "folders", copies)
	harness.Must(t, filepath.WalkDir(w.Path(".git"), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".lock") {
			t.Errorf("%s is left", path)
		}
		return err
	}))
}
