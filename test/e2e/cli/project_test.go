package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/harness"
)

const ceilingKey, usualCeiling = "tools.result.ceiling_tokens", "64000"

// projectWithSettings is a repository whose one commit holds settings and a subfolder.
func projectWithSettings(t *testing.T) *harness.World {
	t.Helper()
	w := harness.New(t)
	w.Write(".chrys/settings.yaml", ceilingKey+": 3000\n")
	w.Write("pkg/deep/a.txt", "a")
	w.Git("add", "-f", ".")
	w.Git("commit", "-m", "Start")
	return w
}

func ceilingIn(w *harness.World, dir string) string {
	return strings.TrimSpace(w.Run("config", "get", ceilingKey, "-C", dir).OK().Stdout)
}

func TestTrustAndSettingsHoldFromAnySubfolderAndWorktree(t *testing.T) {
	w := projectWithSettings(t)
	worktree := filepath.Join(t.TempDir(), "other")
	w.Git("worktree", "add", "--detach", worktree)
	harness.Contains(t, w.Run("config", "get", ceilingKey, "-C", "pkg/deep").OK().Stderr, "settings.yaml is not loaded")

	w.Run("trust", "pkg").OK()

	for _, dir := range []string{".", "pkg/deep", worktree, filepath.Join(worktree, "pkg")} {
		harness.Equal(t, "the ceiling in "+dir, ceilingIn(w, dir), "3000")
	}
	w.Write("pkg/.chrys/settings.yaml", ceilingKey+": 2000\n")
	harness.Equal(t, "the ceiling below a folder with its own", ceilingIn(w, "pkg/deep"), "2000")
	w.Run("trust", "revoke", worktree).OK()
	harness.Equal(t, "the ceiling once revoked", ceilingIn(w, "."), usualCeiling)
}

func TestTrustReachesNoOtherRepository(t *testing.T) {
	w := projectWithSettings(t)
	w.Run("trust").OK()
	worktree := filepath.Join(t.TempDir(), "real")
	w.Git("worktree", "add", "--detach", worktree)
	outside := func(files map[string]string) string {
		dir := t.TempDir()
		files[".chrys/settings.yaml"] = ceilingKey + ": 2000\n"
		for name, content := range files {
			w.Write(filepath.Join(dir, name), content)
		}
		return dir
	}
	w.Git("init", "vendor/nested")
	w.Write("vendor/nested/.chrys/settings.yaml", ceilingKey+": 2000\n")
	strangers := map[string]string{
		"a nested repository":          "vendor/nested",
		"a claim to a real worktree":   outside(map[string]string{".git": "gitdir: " + w.Path(".git/worktrees/real")}),
		"a claim to the main checkout": outside(map[string]string{".git": "gitdir: " + w.Path(".git")}),
		"a worktree record of its own": outside(map[string]string{
			".git": "gitdir: own", "own/commondir": w.Path(".git"), "own/gitdir": "../.git",
		}),
	}
	if os.Symlink(outside(map[string]string{}), w.Path("link")) == nil {
		strangers["a link out of the repository"] = "link"
	}

	for name, dir := range strangers {
		harness.Equal(t, "the ceiling in "+name, ceilingIn(w, dir), usualCeiling)
	}
}

func TestAGrantForASubfolderDoesNotWiden(t *testing.T) {
	w := projectWithSettings(t)
	w.Write("pkg/.chrys/settings.yaml", ceilingKey+": 4000\n")
	w.Write("pkg/deep/.chrys/settings.yaml", ceilingKey+": 2000\n")
	folder, _ := filepath.EvalSymlinks(w.Path("pkg"))
	w.WriteConfig("trust.json", fmt.Sprintf("{%q: {}}", folder))

	harness.Equal(t, "the ceiling in it", ceilingIn(w, "pkg"), "4000")
	harness.Equal(t, "the ceiling below it", ceilingIn(w, "pkg/deep"), "4000")
	harness.Equal(t, "the ceiling above it", ceilingIn(w, "."), usualCeiling)
}
