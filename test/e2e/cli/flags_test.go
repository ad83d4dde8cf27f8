package cli

import (
	"os"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestRunHelpListsItsFlags(t *testing.T) {
	w := harness.New(t)
	for _, flag := range []string{"-h", "--help"} {
		harness.Contains(t, w.Run("run", flag).OK().Stdout,
			"--agent", "--model", "--workdir", "--task", "--session", "--quiet", "--json", "--events", "--max-steps")
	}
}

func TestBadCommandLinesExitWithPlainUsage(t *testing.T) {
	w := harness.New(t)
	for _, line := range []string{"hi", "-a QA", "hi -a QA -t task.md", "hi -a QA --nonsense", "hi -a QA --max-steps 0"} {
		run := w.Run(strings.Fields("run --json " + line)...).Exits(2)

		harness.Equal(t, "stdout", run.Stdout, "")
		harness.Contains(t, run.Stderr, "Usage:")
		harness.Lacks(t, run.Stderr, `{"error"`)
	}
}

func TestErrorsBeforeTheTaskNameTheirCause(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Write("folder/file.txt", "")
	harness.Must(t, os.Symlink("loop.md", w.Path("loop.md")))
	for line, code := range map[string]ports.Code{
		"-a QA -t missing.md":         ports.CodeTaskFileNotFound,
		"-a QA -t folder":             ports.CodeTaskFileNotFile,
		"-a QA -t loop.md":            ports.CodeTaskFileUnreadable,
		"hi -a Nobody":                ports.CodeAgentNotFound,
		"hi -a QA -m nothing":         ports.CodeModelNotFound,
		"hi -a QA -s 0123456789ab":    ports.CodeSessionNotFound,
		"hi -a QA -C nowhere":         ports.CodeOther,
		"hi -a QA -C folder/file.txt": ports.CodeOther,
	} {
		args := strings.Fields("run --json " + line)
		run := w.Run(args...)

		failure := run.Fails(code)
		harness.Contains(t, failure.Error, args[len(args)-1])
		harness.Equal(t, "session id and stdout", failure.SessionID+run.Stdout, "")
	}
}

func TestRunWithoutAModelSuggestsTheKeyAtHand(t *testing.T) {
	w := harness.New(t)
	w.Setenv("ANTHROPIC_API_KEY", "test-key")
	w.Setenv("ANTHROPIC_BASE_URL", w.Serve().URL)

	harness.Contains(t, w.Run(e2e.Task("Hi", "--json")...).Fails(ports.CodeModelNotConfigured).Error, "anthropic/")
}

func TestRunTakesAModelWithNoProfileFile(t *testing.T) {
	w := harness.New(t)
	model := w.Serve(fake.Say("One."), fake.Say("Two."))
	w.Setenv("OPENAI_BASE_URL", model.URL+"/v1")
	w.Setenv("ANTHROPIC_BASE_URL", model.URL)
	w.Setenv("ANTHROPIC_API_KEY", "test-key")

	for selector, format := range map[string]fake.Format{"openai/some-model": fake.Chat, "anthropic/some-model": fake.Messages} {
		w.Run(e2e.Task("Hi", "-m", selector)...).OK()

		harness.Equal(t, "format", e2e.LastRequest(model).Format, format)
		harness.Equal(t, "model", e2e.LastRequest(model).Model, "some-model")
	}
}

func TestRunPicksAgentsAndModelsByAnyName(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Hello."))
	w.Profile("other", model.URL, fake.Chat, "name: Other Model")
	w.WriteConfig("agents/bound.yaml", "name: Bound\ninstructions: Be brief.\nmodel:\n  profile_id: fake\n")

	for _, c := range []struct{ agent, model, want string }{
		{"QA", "other", "Q&A Agent ready · Other Model"},
		{"Q&A Agent", "Other Model", "Q&A Agent ready · Other Model"},
		{"b0119a000005", "fake", "Q&A Agent ready · fake"},
		{"Bound", "other", "Bound ready · fake"},
	} {
		harness.Contains(t, w.Run("run", "Hi", "--agent", c.agent, "--model", c.model).OK().Stderr, c.want)
	}
}

func TestTaskComesFromAFileInTheWorkdirOrFromStdin(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Done."))
	outer := w.Write("task", "The outer task")
	w.Write("sub/task", "\uFEFFThe inner task")

	for want, flags := range map[string][][]string{
		"The outer task": {{"-t", "task"}, {"--task", outer, "-C", "sub"}},
		"The inner task": {{"-t", "task", "--workdir", "sub"}},
		"The piped task": {{"--task", "-"}},
	} {
		for _, args := range flags {
			cmd := w.Command(append([]string{"run", "-a", "QA"}, args...)...)
			if args[1] == "-" {
				cmd.Stdin = strings.NewReader("The piped task")
			}
			w.Launch(cmd).Wait().OK()

			harness.List(t, "prompts", e2e.LastRequest(model).Texts(fake.User), want)
		}
	}
}

func TestRunDoesNotWaitForASilentStdin(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("cat"), fake.Say("Done."))
	cmd := w.Command(e2e.Task("Go")...)
	stdin, err := cmd.StdinPipe()
	harness.Must(t, err)
	defer stdin.Close()

	run := w.Launch(cmd).Wait().OK()

	harness.Equal(t, "answer", run.Stdout, "Done.\n")
	harness.Contains(t, run.Stderr, "Nothing came through the pipe", "--stdin")
}

func TestResumedSessionKeepsItsFolderUnlessGivenAnother(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), e2e.Bash("touch second"), fake.Say("Two."), e2e.Bash("touch third"), fake.Say("Three."))
	w.Write("old/file", "")
	w.Write("new/file", "")
	id := w.Run(e2e.Task("First", "-C", "old", "--json")...).Answer().SessionID

	w.Run(e2e.Task("Second", "--session", ports.ShortID(id))...).OK()
	harness.Equal(t, "ran in the saved folder", w.Exists("old/second"), true)

	harness.Must(t, os.RemoveAll(w.Path("old")))
	harness.Contains(t, w.Run(e2e.Task("Lost", "-s", id, "--json")...).Fails(ports.CodeSessionDirMissing).Error, w.Path("old"))

	w.Run(e2e.Task("Third", "-s", id, "-C", "new")...).OK()
	harness.Equal(t, "ran in the new folder", w.Exists("new/third"), true)
	harness.Contains(t, string(e2e.LastRequest(model).Body), w.Path("new"))
}

func TestDeletedLaunchFolderIsNamedAsTheCause(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	cmd := w.Command(e2e.Task("Go", "--json")...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `mkdir gone && cd gone && rmdir ../gone && exec "$@"`, "sh"}, cmd.Args...)

	w.Launch(cmd).Wait().Fails(ports.CodeWorkingDirMissing)
}

func TestMaxStepsStopsATurnThatCanBeContinued(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, e2e.Bash("echo 1"), e2e.Bash("echo 2"), fake.Say("Done."))

	id := w.Run(e2e.Task("Go", "--max-steps", "2", "--json")...).Fails(ports.CodeMaxSteps).SessionID

	harness.Equal(t, "requests", len(model.Requests()), 2)
	w.Run(e2e.Task("Go on", "--max-steps", "1", "-s", id)...).OK()
	e2e.ToolResults(t, model, 2)
}

func TestSessionPrefixSharedByTwoSessionsIsAmbiguous(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))
	seen := map[string]bool{}
	for { // there are only sixteen first digits
		prefix := w.Run(e2e.Task("Go", "--json")...).Answer().SessionID[:1]
		if seen[prefix] {
			w.Run(e2e.Task("Again", "-s", prefix, "--json")...).Fails(ports.CodeSessionAmbiguous)
			return
		}
		seen[prefix] = true
	}
}

// One call that finds methods by any name undoes this. `go build -ldflags=-dumpdep` marks it <ReflectMethod>.
func TestTheLinkerDropsMethodsThatNothingCalls(t *testing.T) {
	binary, err := os.ReadFile(harness.New(t).Binary)
	harness.Must(t, err)
	for method, want := range map[string]bool{"kong.(*Context).Reset": true, "kong.(*Context).RunNode": false} {
		harness.Equal(t, method, strings.Contains(string(binary), method), want)
	}
}
