//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func resolved(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.EvalSymlinks(path)
	harness.Must(t, err)
	return path
}

func TestAProjectsHooksRunInTheirOwnFolderTheNearestFirst(t *testing.T) {
	w := projectWithSettings(t)
	note := fmt.Sprintf("pwd -P >> %q", w.Path("order"))
	for _, folder := range []string{".", "pkg"} {
		w.Write(folder+"/.chrys/hooks/hooks.yaml", "hooks:\n"+e2e.ShellHook("where", "before_turn", note, e2e.BlockingHook))
	}
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))

	w.Run(e2e.Task("Go", "-C", "pkg/deep")...).OK()
	harness.Equal(t, "hooks ran before trust", w.Exists("order"), false)
	w.Run("trust", "pkg/deep").OK()
	w.Run(e2e.Task("Go", "-C", "pkg/deep")...).OK()

	root := resolved(t, w.Path("."))
	harness.Equal(t, "where they ran", w.Read("order"), root+"/pkg\n"+root+"\n")
}

func TestAProjectsGuardKnowsItsPathsFromASubfolder(t *testing.T) {
	w := projectWithSettings(t)
	const block = `echo '{"action": "block"}' > "$CHRYS_HOOK_RESULT"`
	w.Write(".chrys/hooks/hooks.yaml", "hooks:\n"+e2e.ShellHook("keep", "before_tool_call", block,
		e2e.BlockingHook, `match: {tool_name: write_file, args: {path: {regex: "^pkg/kept"}}}`))
	w.Run("trust").OK()
	write := func(path string) fake.Step {
		return fake.Call("write_file", harness.Object{"path": path, "content": "x"})
	}
	link := filepath.Join(t.TempDir(), "link")
	harness.Must(t, os.Symlink(w.Path("pkg"), link))
	w.Model(fake.Chat,
		write("../kept1"), write("free"), fake.Say("Done."),
		write("kept2"), write(resolved(t, w.Path("pkg"))+"/kept3"), fake.Say("Done."))

	w.Run(e2e.Task("Go", "-C", "pkg/deep")...).OK()
	w.Run(e2e.Task("Go", "-C", link)...).OK()

	for name, want := range map[string]bool{"kept1": false, "kept2": false, "kept3": false, "deep/free": true} {
		harness.Equal(t, name+" was written", w.Exists("pkg/"+name), want)
	}
}

func TestAProjectsServersStartInTheirOwnFolderAndTheNearerWins(t *testing.T) {
	w := projectWithSettings(t)
	relative := func(tool string) harness.Object {
		return e2e.StdioServer(e2e.Offering(tool), harness.Object{"command": "./serve"})
	}
	self, err := os.Executable()
	harness.Must(t, err)
	for _, folder := range []string{".", "pkg"} {
		script := w.Write(folder+"/serve", fmt.Sprintf("#!/bin/sh\ntouch started\nexec %q \"$@\"\n", self))
		harness.Must(t, os.Chmod(script, 0o755))
	}
	w.Write(".mcp.json", e2e.MCPFile(harness.Object{"top": relative("from_top"), "both": relative("beaten")}))
	w.Write("pkg/.mcp.json", e2e.MCPFile(harness.Object{"both": relative("from_pkg")}))
	model := w.Model(fake.Chat, fake.Say("Untrusted."), fake.Say("Trusted."))

	w.Run(e2e.Task("Go", "-C", "pkg/deep")...).OK()
	harness.Equal(t, "a server started before trust", w.Exists("started") || w.Exists("pkg/started"), false)
	w.Run("trust", "pkg/deep").OK()
	w.Run(e2e.Task("Go", "-C", "pkg/deep")...).OK()

	tools := e2e.Offered(model.Requests()[1], "from_top", "from_pkg", "beaten")
	harness.Equal(t, "the servers' tools", strings.Join(tools, " "), "from_top from_pkg")
	harness.Equal(t, "each started in its folder", w.Exists("started") && w.Exists("pkg/started"), true)
}

func TestAProjectsSkillsAreFoundFromASubfolderAndTheNearerWins(t *testing.T) {
	w := projectWithSettings(t)
	for _, skill := range [][3]string{{".", "top", "Only at the top"}, {".", "both", "Beaten"}, {"pkg", "both", "Nearer"}} {
		w.Write(skill[0]+"/.agents/skills/"+skill[1]+"/SKILL.md",
			fmt.Sprintf("---\nname: %s\ndescription: %s\n---\nDo it.\n", skill[1], skill[2]))
	}
	list := func() string { return w.Run("skills", "--json", "-C", "pkg/deep").OK().Stdout }
	harness.Equal(t, "listed before trust", strings.Contains(list(), "Only at the top"), false)

	w.Run("trust").OK()

	harness.Contains(t, list(), "Only at the top")
	harness.Contains(t, list(), "Nearer")
	harness.Equal(t, "the outer one is listed", strings.Contains(list(), "Beaten"), false)
}

func TestSavedApprovalsHoldInEveryFolderAndWorktree(t *testing.T) {
	w := projectWithSettings(t)
	worktree := filepath.Join(t.TempDir(), "other")
	w.Git("worktree", "add", "--detach", worktree)
	w.WriteConfig("approvals.txt",
		fmt.Sprintf("[%s]\nmake *\n[%s]\ncargo build *\n", resolved(t, w.Path(".")), resolved(t, worktree)))
	runs := func(dir, command string) bool {
		return strings.HasPrefix(w.Run("approval", "explain", "-C", dir, "--", command).OK().Stdout, "allow")
	}

	for _, dir := range []string{".", "pkg/deep", worktree, filepath.Join(worktree, "pkg")} {
		harness.Equal(t, "make runs in "+dir, runs(dir, "make all"), true)
	}
	harness.Equal(t, "a worktree's own rule holds there", runs(worktree, "cargo build"), true)
	harness.Equal(t, "it holds elsewhere", runs(".", "cargo build"), false)

	w.Run("approval", "revoke", "cargo build *").OK()
	w.Run("approval", "revoke", "-C", worktree, "make *").OK()
	harness.Equal(t, "a revoked rule holds", runs(worktree, "cargo build") || runs(".", "make all"), false)
}
