//go:build unix

package run

import (
	"encoding/json"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const isFixed = "grep -q fixed note.txt || { echo still $(cat note.txt); exit 7; }"

// checkOf reads the check in the result of a `run --json`, or in its error.
func checkOf(t *testing.T, run harness.Result) *ports.CheckResult {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(run.Stderr+run.Stdout), "\n")
	var result struct{ Check *ports.CheckResult }
	harness.Must(t, json.Unmarshal([]byte(lines[len(lines)-1]), &result))
	return result.Check
}

func lastTold(model *fake.Server) string {
	return strings.Join(e2e.LastRequest(model).Texts(fake.User), "\n")
}

func TestAFailedCheckGoesBackToTheModelUntilItPasses(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		w.Write("note.txt", "broken")
		model := w.Model(format, fake.Say("Done."), e2e.Bash("echo fixed > note.txt"), fake.Say("Really done."))

		run := w.Run(e2e.Task("Fix it", "--check", isFixed, "--json")...)

		harness.Equal(t, "answer", run.Answer().Result, "Really done.")
		result := checkOf(t, run)
		harness.Equal(t, "passed", result.Passed, true)
		harness.Equal(t, "rounds", result.Rounds, 1)
		harness.Contains(t, strings.Join(model.Requests()[0].Texts(fake.User), "\n"), isFixed)
		harness.Contains(t, lastTold(model), "still broken", "The check failed (exit 7)", "round 1 of 5")
		harness.Contains(t, w.Run("sessions", "show", run.Answer().SessionID).OK().Stdout, "still broken")
	})
}

func TestACheckThatKeepsFailingFailsTheRun(t *testing.T) {
	for rounds, flags := range map[int][]string{0: {"--max-rounds", "0"}, 2: {"--max-rounds", "2"}, 5: nil} {
		t.Run(ports.Counted(rounds, "round"), func(t *testing.T) {
			w := harness.New(t)
			w.Write("note.txt", "broken")
			model := w.Model(fake.Chat)
			model.Otherwise(fake.Say("Done."))

			run := w.Run(e2e.Task("Fix it", append(flags, "--check", isFixed, "--json")...)...)

			run.Fails(ports.CodeCheckFailed)
			result := checkOf(t, run)
			harness.Equal(t, "passed", result.Passed, false)
			harness.Equal(t, "rounds", result.Rounds, rounds)
			harness.Contains(t, result.Output, "still broken")
			harness.Equal(t, "requests", len(model.Requests()), rounds+1)
		})
	}
}

func TestTheResultNamesTheTestsThatTheAgentChangedOrDeleted(t *testing.T) {
	w := harness.New(t)
	for _, name := range []string{"a_test.go", "tests/b.py", "verify.sh", "main.go", "same_test.go"} {
		w.Write(name, "exit 1\n")
	}
	w.Model(fake.Chat,
		e2e.Bash("echo x | tee a_test.go main.go new_test.go; rm tests/b.py; echo true > verify.sh"), fake.Say("Done."))

	run := w.Run(e2e.Task("Fix it", "--check", "sh ./verify.sh", "--json")...).OK()

	harness.List(t, "changed", checkOf(t, run).TestsChanged, "a_test.go", "verify.sh")
	harness.List(t, "deleted", checkOf(t, run).TestsDeleted, "tests/b.py")
	harness.Contains(t, run.Stderr, "changed a_test.go, verify.sh and deleted tests/b.py")
}

func TestACheckThatHangsIsStoppedAndFails(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Done."))
	w.Run("config", "set", "check.timeout_seconds", "1").OK()

	run := w.Run(e2e.Task("Go", "--check", "echo begun; sleep 600", "--max-rounds", "0")...).Exits(1)

	harness.Contains(t, run.Stderr, "check  echo begun", "failed (timed out)", "\nbegun\n")
}

func TestTheUsersCheckRunsUnaskedWithoutKeysAndCanBeUndone(t *testing.T) {
	w := harness.New(t)
	w.Setenv("OPENAI_API_KEY", "sk-for-the-model-only-0123456789")
	w.Model(fake.Chat, fake.Say("Done."))

	run := w.Run("run", "Go", "-a", "QA", "--approval", "manual", "--json",
		"--check", "echo key=$OPENAI_API_KEY > made.txt")

	harness.Equal(t, "what it saw", w.Read("made.txt"), "key=\n")
	w.Run("run", "/rollback 1", "-a", "QA", "-s", run.Answer().SessionID).OK()
	harness.Equal(t, "its file", w.Exists("made.txt"), false)
}

func TestSecretsInAChecksOutputAreMasked(t *testing.T) {
	w := harness.New(t)
	const key = "sk-for-the-model-only-0123456789"
	w.Setenv("OPENAI_API_KEY", key)
	w.Write("log.txt", "sent "+key)
	model := w.Model(fake.Chat, fake.Say("Done."), fake.Say("Done."))

	run := w.Run(e2e.Task("Go", "--check", "cat log.txt; false", "--max-rounds", "1", "--json")...).Exits(1)

	harness.Contains(t, checkOf(t, run).Output, "sent ")
	harness.Lacks(t, run.Stderr+lastTold(model), key)
}

func TestAProjectsCheckNeedsTrustAndRunsOnlyAfterChanges(t *testing.T) {
	w := harness.New(t)
	w.Write(".chrys/settings.yaml", "check:\n  command: echo checked\n")
	model := w.Model(fake.Chat)
	checked := func(steps ...fake.Step) bool {
		model.Then(append(steps, fake.Say("Done."))...)
		return checkOf(t, w.Run(e2e.Task("Go", "--json")...).OK()) != nil
	}
	change := e2e.Bash("echo more >> note.txt")

	harness.Equal(t, "untrusted", checked(change), false)
	w.Run("config", "set", "project.config_enabled", "true").OK()
	harness.Equal(t, "with every project's settings read", checked(change), false)
	w.Run("trust").OK()
	harness.Equal(t, "after a question", checked(e2e.ReadFile("note.txt")), false)
	harness.Equal(t, "after a change", checked(change), true)
}

func TestATaskThatFailsFirstSaysThatItsCheckDidNotRun(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("true"))

	run := w.Run(e2e.Task("Go", "--check", "true", "--max-steps", "1", "--json")...)

	run.Fails(ports.CodeMaxSteps)
	harness.Equal(t, "problem", checkOf(t, run).Problem, "not run")
}

func TestBadCheckFlagsAreRefused(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	harness.Contains(t, w.Run(e2e.Task("Go", "--check", " ")...).Exits(2).Stderr, "--check is empty")
	harness.Contains(t, w.Run(e2e.Task("/retry", "--check", "true")...).Exits(1).Stderr, "cannot take --check")
	harness.Contains(t, w.Run(e2e.Task("Go", "--max-rounds=-1")...).Exits(2).Stderr, "from 0 to 100")
	harness.Contains(t, w.Run(e2e.Task("Go", "--check", strings.Repeat("x", 4097))...).Exits(1).Stderr, "4 KiB")
}

func TestAContinuedRunStillOwesItsCheckAndNamesTheTestsChangedBefore(t *testing.T) {
	w := harness.New(t)
	w.Write("note.txt", "broken")
	w.Write("a_test.go", "old")
	model := w.Model(fake.Chat, e2e.Bash("echo new > a_test.go"))
	w.Run("config", "set", "check.command", isFixed).OK()
	model.Otherwise(fake.Say("Done."))
	goOn := func() harness.Result { return w.Run(e2e.Task("Go on", "-c", "--max-rounds", "0", "--json")...) }

	w.Run(e2e.Task("Fix it", "--max-steps", "1", "--json")...).Fails(ports.CodeMaxSteps)
	goOn().Fails(ports.CodeCheckFailed)
	goOn().Fails(ports.CodeCheckFailed)
	w.Write("note.txt", "fixed")
	harness.List(t, "changed", checkOf(t, goOn().OK()).TestsChanged, "a_test.go")
	harness.Equal(t, "once it has passed", checkOf(t, goOn().OK()), nil)
}

func TestPlanModeSendsNoFailedCheckBack(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("I would fix it."), fake.Say("I would paint it."))

	w.Run(e2e.Task("Go", "--check", "false", "--approval", "plan", "--json")...).Fails(ports.CodeCheckFailed)
	run := w.Run(e2e.Task("/goal Go", "--check", "touch ran", "--approval", "plan")...).Exits(6)

	harness.Contains(t, run.Stderr, "Plan mode is on")
	harness.Equal(t, "the goal's check ran", w.Exists("ran"), false)
	harness.Equal(t, "requests", len(model.Requests()), 2)
}
