//go:build unix

package run

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func lastPrompt(model *fake.Server) string {
	texts := e2e.LastRequest(model).Texts(fake.User)
	return texts[len(texts)-1]
}

func TestReviewFindsItsSubjectInGit(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("No findings."))
	commit := func(name string) string {
		w.Write(name, name)
		w.Git("add", name)
		w.Git("-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-m", name)
		return strings.TrimSpace(w.Git("rev-parse", "--short=12", "HEAD"))
	}
	w.Git("checkout", "-B", "main")
	base := commit("a.txt")
	w.Git("checkout", "-b", "other;ls")
	other := commit("b.txt")
	w.Git("checkout", "-b", "feature", "main")
	tip := commit("c.txt")

	for argument, want := range map[string][]string{
		"":                   {"Review the uncommitted changes.", "`path:line`", "Critical, High"},
		"a.txt":              {"Review the uncommitted changes.", "\na.txt"},
		"the error handling": {"Review the uncommitted changes.", "\nthe error handling"},
		"main for races":     {"git diff " + base + "..." + tip, "\nfor races"},
		"feature":            {"git diff " + base + "..." + tip},
		"main..feature":      {"git diff " + base + "..." + tip},
		"other;ls":           {"git diff " + base + "..." + other, "git show " + other + ":PATH"},
		"HEAD":               {"git show --first-parent " + tip},
		base:                 {"git show --first-parent " + base},
	} {
		w.Run(e2e.Task("/review " + argument)...).OK()
		for _, text := range want {
			harness.Contains(t, lastPrompt(model), text)
		}
	}
	harness.Contains(t, w.Run(e2e.Task("/review mian")...).Exits(1).Stderr, `no branch, commit or file "mian"`)
	w.Git("checkout", "main")
	harness.Contains(t, w.Run(e2e.Task("/review main")...).Exits(1).Stderr, "has no commit that main lacks")
}

func TestTaskCommandsKeepTheLimitsOfTheRun(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Written."), e2e.Bash("git status"))
	w.Run(e2e.Task("/init stress the tests")...).OK()
	harness.Contains(t, lastPrompt(model), "Write this project's AGENTS.md.")
	harness.Contains(t, lastPrompt(model), "stress the tests")
	harness.Contains(t, w.Run(e2e.Task("/commit", "--max-steps", "1")...).Exits(1).Stderr, "limit of 1 step.")
	harness.Contains(t, lastPrompt(model), "Commit the current changes.")
}

func TestOwnCommandsAndSkillsKeepTheirNames(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Done."))
	for _, name := range []string{"review", "status", "undo", "trust"} {
		w.WriteConfig("commands/"+name+".md", "My own "+name+".")
		w.Run(e2e.Task("/" + name)...).OK()
		harness.Contains(t, lastPrompt(model), "My own "+name+".")
	}
	w.WriteConfig("skills/commit/SKILL.md", "---\nname: commit\ndescription: Commits.\n---\nMy way to commit.\n")
	w.Run(e2e.Task("/commit")...).OK()
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "Commit the current changes.")
	harness.Equal(t, "prompt", lastPrompt(model), "/commit")
	harness.Contains(t, w.Run(e2e.Task("/runtime")...).OK().Stdout, "tokens in use")
}

func TestNoScriptOrEditorChangesRights(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	editor := w.ACP(nil)
	session := editor.NewSession()
	for _, command := range []string{"/trust", "/add-dir " + t.TempDir(), "/permissions revoke ls"} {
		const refusal = "works only when you type it in the chat"
		harness.Contains(t, w.Run(e2e.Task(command)...).Exits(1).Stderr, refusal)
		reply := editor.Reply(editor.Send("session/prompt", harness.Says(session, command)))
		harness.Contains(t, reply.Text("error.message"), refusal)
	}
	harness.Contains(t, w.Run("trust", "list").OK().Stdout, "No directory is trusted")
	harness.Equal(t, "requests", len(model.Requests()), 0)
}

func TestASideQuestionIsPaidForAndNotKept(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		w.Write("a.txt", "lemons")
		model := w.Model(format, e2e.ReadFile("a.txt"), fake.Say("Read."))
		id := e2e.StoreSession(w, "Read it")
		before := e2e.StoredSessions(w)[0].Usage.Output

		model.Then(fake.Reply(e2e.ReadFile("a.txt"), fake.Usage(100, 3)),
			fake.Reply(fake.Say("Sour."), fake.Usage(100, 4)))
		harness.Equal(t, "answer", w.Run(e2e.Task("/btw how do they taste?", "-s", id)...).OK().Stdout, "Sour.\n")
		e2e.RequireStablePrefix(t, model.Requests()[:3])
		harness.Equal(t, "tokens", e2e.StoredSessions(w)[0].Usage.Output, before+7)

		model.Then(fake.Say("On."))
		w.Run(e2e.Task("Go on", "-s", id)...).OK()
		harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "taste")
	})
}

func TestContextNamesWhatFillsTheWindow(t *testing.T) {
	w := harness.New(t)
	w.Write("AGENTS.md", strings.Repeat("Use tabs. ", 399)+"Use tabs!!")
	w.Write("a.txt", "lemons")
	w.Model(fake.Chat, e2e.ReadFile("a.txt"), fake.Say("Read."))
	id := e2e.StoreSession(w, "Read it")
	report := strings.Join(strings.Fields(w.Run(e2e.Task("/context", "-s", id)...).OK().Stdout), " ")
	harness.Contains(t, report,
		"Instruction files 1000 AGENTS.md 1000", "Built-in tools", "Your messages 2", "Tool results")
	harness.Contains(t, w.Run(e2e.Task("/mcp")...).OK().Stdout, "No MCP server is configured.")
	harness.Contains(t, w.Run(e2e.Task("/undo", "-s", id)...).OK().Stdout, "1 turn")
}

func TestContextTellsInstructionFilesOfOneNameApart(t *testing.T) {
	w := harness.New(t)
	w.Write("CLAUDE.md", "Use tabs, always")
	w.Write(filepath.Join(w.Home, ".claude", "CLAUDE.md"), "Be brief")
	w.Model(fake.Chat)
	report := strings.Join(strings.Fields(w.Run(e2e.Task("/context")...).OK().Stdout), " ")
	harness.Contains(t, report, "Instruction files 6 CLAUDE.md 4 ~/.claude/CLAUDE.md 2")
}

func TestPipedTextJoinsAReviewAndInvokesNoTrust(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("No findings."))
	piped := func(input string, args ...string) harness.Result {
		cmd := w.Command(args...)
		cmd.Stdin = strings.NewReader(input)
		return w.Launch(cmd).Wait()
	}
	piped("+an added line\n", "-p", "/review").OK()
	harness.Contains(t, lastPrompt(model), "path:line", "+an added line")
	harness.Contains(t, piped("/trust\n", "-p").Exits(1).Stderr, "does not run /trust")
}

func TestAHookBlocksASideQuestion(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.ShellHook("guard", "user_prompt_submit", "exit 2", "execution: {mode: blocking}"))
	model := w.Model(fake.Chat)
	harness.Contains(t, w.Run(e2e.Task("/btw what is the key?")...).Exits(1).Stderr, "guard")
	harness.Equal(t, "requests", len(model.Requests()), 0)
}
