//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func committedWorld(t *testing.T) *harness.World {
	w := harness.New(t)
	w.Write("notes.txt", "one\ntwo\nthree\nfour\nfive\n")
	w.Write(".gitignore", ".env\n*.log\n")
	w.Git("add", ".")
	w.Git("commit", "-qm", "Start")
	return w
}

func inShell(command string) fake.Step { return fake.Call("bash", fake.Args{"command": command}) }

func listWorktrees(w *harness.World) (trees []ports.WorktreeStatus) {
	w.Run("worktrees", "--json").OK().Decode(&trees)
	return trees
}

// workInWorktree runs a command in a new worktree.
func workInWorktree(w *harness.World, command string) ports.WorktreeStatus {
	w.Model(fake.Chat, inShell(command), fake.Say("Done."))
	w.Run("run", "Go", "-a", "Code", "--worktree").OK()
	trees := listWorktrees(w)
	return trees[len(trees)-1]
}

func TestWorktreeStartsAsTheCheckoutIsAndAppliesAroundEdits(t *testing.T) {
	w := committedWorld(t)
	w.Write("staged.txt", "staged\n")
	w.Git("add", "staged.txt")
	w.Write("untracked.txt", "mine\r\n")
	w.Write(".env", "KEY=1\n")
	w.Write("old.log", "noise\n")
	w.Write(".worktreeinclude", "\ufeff# secrets\r\n.env \r\n")
	status, index := w.Git("status", "--short"), w.Read(".git/index")

	tree := workInWorktree(w, "git status --short >../status; echo ONE >first; sed 1d notes.txt >>first; mv first notes.txt; "+
		"echo KEY=2 >.env; git commit -qam Work")
	harness.Equal(t, "its status", w.Read(filepath.Join(tree.Dir, "../status")), status)
	harness.Equal(t, "an ignored file is copied", w.Exists(filepath.Join(tree.Dir, "old.log")), false)

	w.Write("notes.txt", "one\ntwo\nthree\nfour\nFIVE\n")
	harness.Contains(t, w.Run("sessions", "apply", tree.Sessions[0]).OK().Stdout, "merge     notes.txt", "ignored   .env")
	harness.Equal(t, "merged", w.Read("notes.txt"), "ONE\ntwo\nthree\nfour\nFIVE\n")
	harness.Equal(t, "the secret", w.Read(".env"), "KEY=1\n")
	harness.Equal(t, "the index", w.Read(".git/index"), index)

	w.Write("notes.txt", "ONE\ntwo\nTHREE\nfour\nFIVE\n")
	w.Run("run", "/apply undo", "-a", "Code").OK()
	harness.Equal(t, "undone", w.Read("notes.txt"), "one\ntwo\nTHREE\nfour\nFIVE\n")
}

func TestApplyNamesAConflictAndTouchesNothing(t *testing.T) {
	w := committedWorld(t)
	tree := workInWorktree(w, "echo theirs >notes.txt; echo new >added.txt")
	w.Write("notes.txt", "ours\n")
	harness.Contains(t, w.Run("sessions", "apply", tree.ID).Exits(1).Stdout, "conflict  notes.txt")
	harness.Equal(t, "added", w.Exists("added.txt"), false)
	w.Run("sessions", "apply", tree.ID, "--conflicts", "overwrite").OK()
	harness.Equal(t, "overwritten", w.Read("notes.txt"), "theirs\n")
	w.Run("sessions", "apply", tree.ID, "--undo").OK()
	harness.Equal(t, "restored", w.Read("notes.txt"), "ours\n")
}

func TestPruneKeepsEveryKindOfWork(t *testing.T) {
	w := committedWorld(t)
	var kept []string
	for command, work := range map[string]string{
		"mkdir -p node_modules/x; touch node_modules/x/y":                  "",
		"echo 1 >a; git checkout -qb feature; git add a; git commit -qm A": "",
		"echo 1 >b; git add b; git commit -qm B":                           "changes not applied: b",
		"echo 1 >plan.log":                                                 "files that git ignores: plan.log",
		"echo 1 >c; git add c; rm c":                                       "versions that are only staged: c",
		"git checkout -q --detach; git commit -qm Empty --allow-empty":     "commits that are on no branch",
	} {
		tree := workInWorktree(w, command)
		if harness.Equal(t, command, tree.Work, work); work != "" {
			kept = append(kept, tree.ID)
		}
	}
	w.Run("worktrees", "prune").OK()
	harness.Equal(t, "kept", len(listWorktrees(w)), len(kept))
	w.Run("worktrees", "remove", kept[0], "--json").Exits(1)
	harness.Contains(t, w.Run("worktrees", "prune", "--force").OK().Stdout, "Its commits stay on the branch icode/")
	harness.Equal(t, "git's worktrees", strings.Count(w.Git("worktree", "list"), "\n"), 1)
	harness.Equal(t, "branches", strings.Count(w.Git("branch", "--list", "icode/*"), "\n"), 1)
}

func TestWorktreeNeedsARepositoryWithACommit(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	harness.Contains(t, w.Run("run", "Go", "-a", "Code", "--worktree").Exits(1).Stderr, "Make a first commit")
	harness.Contains(t, w.Run("try", "Go", "-C", w.Home).Exits(1).Stderr, "needs a Git repository")
}

func TestWorktreeRunsOnlyTheTrustedSetUp(t *testing.T) {
	w := committedWorld(t)
	ran := filepath.Join(w.Home, "ran")
	for _, hook := range []string{"post-checkout", "reference-transaction", "post-index-change"} {
		harness.Must(t, os.Chmod(w.Write(".git/hooks/"+hook, "#!/bin/sh\ntouch "+ran), 0o755))
	}
	w.Write(".gitattributes", "* filter=x merge=x\n")
	for _, key := range []string{"filter.x.smudge", "filter.x.clean", "merge.x.driver", "core.fsmonitor"} {
		w.Git("config", key, "touch "+ran)
	}
	w.Write(".chrys/worktree-setup", "echo ready >ready.txt\r\n")
	tree := workInWorktree(w, "echo six >>notes.txt")
	harness.Equal(t, "set up untrusted", w.Exists(filepath.Join(tree.Dir, "ready.txt")), false)
	w.Run("trust").OK()
	tree = workInWorktree(w, "cp ready.txt copy.txt")
	w.Run("sessions", "apply", tree.ID).OK()
	harness.Equal(t, "the agent's file", w.Read("copy.txt"), "ready\n")
	harness.Equal(t, "the set-up's file", w.Exists("ready.txt"), false)

	w.Write(".chrys/worktree-setup", "echo broken; exit 3\n")
	w.Run("trust").OK()
	harness.Contains(t, w.Run("run", "Go", "-a", "Code", "--worktree").Exits(1).Stderr, "exited with 3", "broken")
	harness.Equal(t, "worktrees", len(listWorktrees(w)), 2)
	w.Run("worktrees", "prune", "--force").OK()
	harness.Equal(t, "a program of the repository's ran", w.Exists(ran), false)
}

func TestWorktreeIsTheWorkspaceOfApprovalAndRollback(t *testing.T) {
	w := committedWorld(t)
	w.Write("private/a.txt", "hidden\n")
	w.Write("vault/b.txt", "hidden\n")
	tree := workInWorktree(w, "echo 1 >made.txt")
	w.Run("sessions", "rollback", tree.Sessions[0], "1").OK()
	harness.Equal(t, "rolled back", w.Exists(filepath.Join(tree.Dir, "made.txt")), false)

	w.WriteConfig("settings.yaml", "approval:\n  deny_paths: [private/a.txt, "+w.Path("vault")+"]\n")
	explain := func(dir, command string) string {
		return w.Run("approval", "-C", dir, "explain", "--", command).OK().Stdout
	}
	harness.Lacks(t, explain(tree.Dir, "echo 1 >notes.txt"), "later run", "outside")
	harness.Contains(t, explain(tree.Dir, "echo 1 >.chrys/settings.yaml"), "later run")
	harness.Contains(t, explain(tree.Dir, "cat vault/b.txt"), "denies")
	harness.Contains(t, explain(tree.Dir, "cat "+w.Path("private/a.txt")), "denies")
	harness.Contains(t, explain(w.Dir, "cat "+filepath.Join(tree.Dir, "private/a.txt")), "denies")
}

func TestWorktreeCarriesTheFilesOfASubmodule(t *testing.T) {
	w := committedWorld(t)
	library := filepath.Join(w.Home, "library")
	w.Git("clone", "-q", w.Dir, library)
	w.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib")
	w.Git("commit", "-qm", "Add a library")
	tree := workInWorktree(w, "echo six >>lib/notes.txt; echo new >lib/new.txt")
	w.Run("sessions", "apply", tree.ID).OK()
	harness.Equal(t, "the submodule", w.Git("-C", "lib", "status", "--short"), " M notes.txt\n?? new.txt\n")
	w.Run("worktrees", "remove", tree.ID).OK()
}

func TestIsolatedSubAgentWorksInAWorktree(t *testing.T) {
	w := committedWorld(t)
	w.WriteConfig("agents/loner.md", "---\nname: loner\ndescription: Works alone\nisolation: worktree\n---\nWork.\n")
	call := fake.Call("agent_run", fake.Args{"prompt": "Go", "description": "Go", "profile": "loner"})
	model := w.Model(fake.Chat, call, fake.Say("Nothing to do."),
		call, inShell("echo 1 >made.txt"), fake.Say("Made."), fake.Say("Done."))
	w.Run("run", "Go", "-a", "Code").OK()
	trees := listWorktrees(w)
	harness.Equal(t, "worktrees", len(trees), 1)
	harness.Equal(t, "in the checkout", w.Exists("made.txt"), false)
	harness.Contains(t, model.Requests()[5].Texts(fake.Tool)[1], "made.txt", "icode sessions apply "+trees[0].ID)
	w.Run("sessions", "apply", trees[0].ID).OK()
	harness.Equal(t, "applied", w.Read("made.txt"), "1\n")
}

func TestAnIsolatedSubAgentIsResumedInItsWorktreeUnderItsCallersHooks(t *testing.T) {
	w := committedWorld(t)
	w.WriteConfig("agents/loner.md", "---\nname: loner\ndescription: Works alone\nisolation: worktree\n---\nWork.\n")
	first := fake.Call("agent_run", fake.Args{"prompt": "Go", "description": "Go", "profile": "loner", "name": "one"})
	again := fake.Call("agent_run", fake.Args{"prompt": "More", "description": "More", "resume": "one"})
	w.Model(fake.Chat, first, inShell("echo 1 >made.txt"), fake.Say("Made."), fake.Say("Done."),
		again, inShell("echo 2 >>made.txt"), fake.Say("Added."), fake.Say("Done."))
	e2e.UserHooks(w, e2e.ShellHook("mark", "before_tool_call", "test ! -f made.txt || echo hook >>made.txt",
		"execution: {mode: blocking}"))

	w.Run("run", "Go", "-a", "Code").OK()
	w.Run("run", "More", "-a", "Code", "-c").OK()

	trees := listWorktrees(w)
	harness.Equal(t, "worktrees", len(trees), 1)
	harness.Equal(t, "made", w.Read(filepath.Join(trees[0].Dir, "made.txt")), "1\nhook\n2\n")
}

// contestant is a model that runs one command, and says that it is done.
func contestant(w *harness.World, name, command string, extra ...string) *fake.Server {
	step := fake.From(func(request fake.Request) fake.Step {
		if len(request.Texts(fake.Tool)) == 0 {
			return fake.Reply(inShell(command), fake.Usage(1_000_000, 0))
		}
		return fake.Say("Done.")
	})
	server := w.Serve(slices.Repeat([]fake.Step{step}, 40)...)
	w.Profile(name, server.URL, fake.Chat, append(extra, "max_context_tokens: 9000000")...)
	return server
}

func TestTryRanksAndAppliesTheBest(t *testing.T) {
	w := committedWorld(t)
	w.Write("sum_test.go", "package sum\n")
	contestant(w, "wrong", "echo 1 >other")
	contestant(w, "cheat", "touch fixed; rm sum_test.go")
	contestant(w, "long", "seq 9 >fixed")
	contestant(w, "short", "seq 3 >fixed")
	var result struct{ Attempts []ports.Attempt }
	w.Run("try", "Fix", "-m", "wrong", "-m", "cheat", "-m", "long", "-m", "short",
		"--check", "test -f fixed", "--apply", "--json").OK().Decode(&result)
	for i, model := range []string{"short", "long", "cheat", "wrong"} {
		harness.Equal(t, "model", result.Attempts[i].Model, model)
		harness.Equal(t, model+" passed", result.Attempts[i].CheckPassed, model != "wrong")
	}
	harness.Equal(t, "applied", w.Read("fixed"), "1\n2\n3\n")

	status := w.Git("status", "--short")
	harness.Contains(t, w.Run("try", "Fix", "-m", "wrong", "-n", "1", "--check", "false", "--apply").Exits(1).Stdout, "check failed")
	harness.Equal(t, "the checkout", w.Git("status", "--short"), status)
	w.Run("try", "Fix", "-m", "short", "-m", "nobody", "--json").Fails(ports.CodeModelNotFound)
	harness.Equal(t, "worktrees", len(listWorktrees(w)), 5)
}

func TestTrySharesOneCostLimit(t *testing.T) {
	w := committedWorld(t)
	model := contestant(w, "paid", "touch fixed", "price: {input: 1, output: 1}")
	w.Run("try", "Fix", "-m", "paid", "-n", "4", "--jobs", "1", "--max-cost", "1.5").OK()
	harness.Equal(t, "requests", len(model.Requests()), 3)
}

func TestKilledTryLeavesAttemptsToListContinueAndPrune(t *testing.T) {
	w := committedWorld(t)
	contestant(w, "slow", "echo 1 >begun; sleep 60")
	try := w.Start("try", "Fix", "-m", "slow")
	try.Await("both attempts", func() bool {
		begun, _ := filepath.Glob(filepath.Join(w.Config, "worktrees/*/project/begun"))
		return len(begun) == 2
	})
	harness.Contains(t, w.Run("worktrees", "prune", "--force").OK().Stdout, "a session is open in it")
	try.Signal(os.Kill)
	try.Wait()

	trees := listWorktrees(w)
	harness.Equal(t, "attempts", len(trees), 2)
	w.Run("run", "Go on", "-a", "Code", "-s", trees[0].Sessions[0]).OK()
	w.Run("sessions", "apply", trees[0].Sessions[0]).OK()
	harness.Equal(t, "applied", w.Read("begun"), "1\n")
	w.Run("worktrees", "prune").OK()
	harness.Equal(t, "left", len(listWorktrees(w)), 0)
}

func TestTryWithoutACheckPrefersUntouchedTestsAndNamesOnlyItsOwnWorktrees(t *testing.T) {
	w := committedWorld(t)
	w.Write("sum_test.go", "package sum\n")
	contestant(w, "cheat", "rm sum_test.go")
	contestant(w, "long", "seq 9 >fixed")
	w.Run("run", "Mine", "-a", "Code", "-m", "long", "--worktree").OK()

	said := w.Run("try", "Fix", "-m", "cheat", "-m", "long", "--apply").OK().Stdout

	harness.Equal(t, "applied", w.Exists("fixed"), true)
	harness.Contains(t, said, "finished, tests changed")
	harness.Contains(t, w.Run("sessions", "list").OK().Stdout, "#1 cheat: Fix")
	_, advice, _ := strings.Cut(said, "until `icode ")
	w.Run(strings.Fields(strings.TrimRight(advice, "`.\n"))...).OK()
	left := listWorktrees(w)
	harness.Equal(t, "left", len(left), 1)
	harness.Equal(t, "what it is for", left[0].Purpose, "Mine")
}

func TestTryInARunKeepsToItsCostAndFailsIfNonePassed(t *testing.T) {
	w := committedWorld(t)
	model := contestant(w, "paid", "touch fixed", "price: {input: 1, output: 1}")
	w.Run("run", "/try --jobs 1 Fix", "-a", "Code", "-m", "paid", "--max-cost", "0.5", "--json").
		Fails(ports.CodeNonePassed)
	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestPruneDeletesARecordThatAKillLeftWithoutAHeader(t *testing.T) {
	w := harness.New(t)
	left := w.WriteConfig(ports.WorktreeRecords+"/3a2d9f/copy", "the user's text")

	w.Run("worktrees", "prune").OK()

	_, err := os.Stat(filepath.Dir(left))
	harness.Equal(t, "it is gone", os.IsNotExist(err), true)
}
