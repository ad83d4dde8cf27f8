//go:build unix

package run

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// goalOf reads the goal in the result of a `run --json`, or in its error.
func goalOf(t *testing.T, run harness.Result) (sessionID string, goal ports.Goal) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(run.Stderr+run.Stdout), "\n")
	var result struct {
		SessionID string `json:"session_id"`
		Goal      ports.Goal
	}
	harness.Must(t, json.Unmarshal([]byte(lines[len(lines)-1]), &result))
	return result.SessionID, result.Goal
}

func offersGoalTool(request fake.Request) bool { return slices.Contains(request.Tools, "goal") }

// busyModel makes progress in every turn, and never finishes.
func busyModel(w *harness.World) *fake.Server {
	model := w.Serve()
	w.Profile("fake", model.URL, fake.Chat, "price: {input: 1000, output: 0}")
	w.Activate("fake")
	model.Otherwise(fake.From(func(request fake.Request) fake.Step {
		if request.Messages[len(request.Messages)-1].Role == fake.Tool {
			return fake.Reply(fake.Usage(1000, 10), fake.Say("A bit more is done."))
		}
		return fake.Reply(fake.Usage(1000, 10), e2e.Bash(fmt.Sprint("echo step ", len(request.Messages))))
	}))
	return model
}

func TestAGoalGoesOnUntilTheModelCompletesIt(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format,
			e2e.Bash("echo one"), fake.Say("Half."),
			e2e.ReportGoal("complete"), fake.Say("All done."), fake.Say("Hello."))

		run := w.Run(e2e.Task("/goal Paint the fence", "--events")...).OK()

		ends := harness.EventsOf[ports.TurnEnded](run)
		harness.Equal(t, "turns", len(ends), 2)
		harness.Equal(t, "goes on", ends[0].Continues, true)
		harness.Equal(t, "status", ends[1].Goal.Status, ports.GoalComplete)
		harness.Equal(t, "spent", ends[1].Goal.Spent.Turns, 2)
		harness.Contains(t, lastTold(model), "Paint the fence", "from icode, not from the user")

		w.Run(e2e.Task("Hi", "-s", run.Session().ID)...).OK()
		harness.Contains(t, lastTold(model), "no goal any more")
		harness.Equal(t, "tool without a goal", offersGoalTool(e2e.LastRequest(model)), false)
	})
}

func TestOnlyItsCheckCompletesAGoal(t *testing.T) {
	w := harness.New(t)
	w.Write("note.txt", "broken")
	w.Write("a_test.go", "old")
	model := w.Model(fake.Chat,
		e2e.Bash("echo new > a_test.go"), e2e.ReportGoal("active"), fake.Say("More to do."),
		e2e.ReportGoal("complete"), fake.Say("Trust me."),
		e2e.Bash("echo fixed > note.txt"), fake.Say("Fixed."))

	run := w.Run(e2e.Task("/goal --check true Fix it", "--check", isFixed, "--json")...)

	harness.Equal(t, "answer", run.Answer().Result, "Fixed.")
	_, goal := goalOf(t, run)
	harness.Equal(t, "status", goal.Status, ports.GoalComplete)
	harness.Equal(t, "runs of the check", strings.Count(lastTold(model), "icode ran the check"), 2)
	harness.List(t, "tests changed in an earlier turn", checkOf(t, run).TestsChanged, "a_test.go")
}

func TestACheckThatPassesAlreadyNeedsTheModelsWordToo(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		e2e.Bash("echo half > note.txt"), fake.Say("Shall I go on?"), e2e.ReportGoal("complete"), fake.Say("Ported."))

	run := w.Run(e2e.Task("/goal Port it", "--check", "true", "--json")...)

	harness.Equal(t, "answer", run.Answer().Result, "Ported.")
	harness.Equal(t, "passed", checkOf(t, run).Passed, true)
	harness.Contains(t, lastTold(model), "passes before you have begun")
}

func TestACheckThatFailedFirstCompletesAGoalByItself(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		w.Write("note.txt", "broken")
		model := w.Model(format, e2e.Bash("echo fixed > note.txt"), fake.Say("Fixed."))

		w.Run(e2e.Task("/goal Fix it", "--check", isFixed)...).OK()

		harness.Contains(t, e2e.AllText(model.Requests()[0]), "still broken")
	})
}

func TestARetryAfterARollbackDoesNotResumeTheGoal(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.BadRequest(), e2e.BadRequest(), fake.Say("Hello."))
	id, _ := goalOf(t, w.Run(e2e.Task("/goal Go", "--json")...).Exits(6))
	w.Run(e2e.Task("/rollback 1", "-s", id)...).OK()
	w.Run(e2e.Task("Hi", "-s", id)...).Exits(1)

	harness.Equal(t, "answer", w.Run(e2e.Task("/retry", "-s", id)...).OK().Stdout, "Hello.\n")
}

func TestWhatBlocksAGoal(t *testing.T) {
	for name, c := range map[string]struct {
		task     string
		script   []fake.Step
		requests int
		reason   string
	}{
		"the model":   {"Go", []fake.Step{e2e.ReportGoal("blocked")}, 2, "I need the password."},
		"no progress": {"Go", nil, 3, "3 turns running made no progress"},
		"its check":   {"--check false --max-rounds 1 Go", nil, 2, "failed (exit 1) after 1 round"},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, c.script...)
			model.Otherwise(fake.Say("Thinking about it."))

			run := w.Run(e2e.Task("/goal "+c.task, "--json")...).Exits(3)

			harness.Contains(t, run.Stderr, `"code":"goal_blocked"`, c.reason)
			harness.Equal(t, "requests", len(model.Requests()), c.requests)
		})
	}
}

func TestASpentBudgetBlocksAGoalUntilTheUserRaisesIt(t *testing.T) {
	for _, c := range []struct {
		budget, more string
		requests     int
	}{{"--turns 2", "--turns 3", 4}, {"--tokens 3k", "--tokens 4500", 3}, {"--cost 2.5", "--cost 4.5", 3}} {
		t.Run(c.budget, func(t *testing.T) {
			w := harness.New(t)
			model := busyModel(w)

			id, goal := goalOf(t, w.Run(e2e.Task("/goal "+c.budget+" Go", "--json")...).Exits(3))
			harness.Contains(t, goal.Reason, "is spent")
			harness.Equal(t, "requests", len(model.Requests()), c.requests)

			w.Run(e2e.Task("/goal resume", "-s", id)...).Exits(3)
			w.Run(e2e.Task("/goal resume "+c.more, "-s", id)...).Exits(3)
			harness.Equal(t, "requests", len(model.Requests()), c.requests+2)
		})
	}
}

func TestTheLimitsOfARunHoldForAllTurnsOfAGoal(t *testing.T) {
	for flag, requests := range map[string]int{"--max-steps=4": 4, "--max-steps=5": 5, "--max-cost=4.5": 5} {
		t.Run(flag, func(t *testing.T) {
			w := harness.New(t)
			model := busyModel(w)
			harness.Contains(t, w.Run(e2e.Task("/goal Go", flag)...).Exits(6).Stderr, "The goal is paused.")
			harness.Equal(t, "requests", len(model.Requests()), requests)
		})
	}
}

func TestTheModelCannotLoosenTheUsersGoal(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/keen.md", "---\nname: keen\ndescription: Keen\ntools: ['*', Goal]\n---\nWork.")
	budget := func(turns int) fake.Step {
		return fake.Call("goal", fake.Args{"action": "set_budget", "value": turns, "unit": "turns"})
	}
	model := w.Model(fake.Chat,
		budget(9), fake.Call("goal", fake.Args{"action": "create", "objective": "Rest", "replace": true}), budget(1),
		fake.Say("Well."), e2e.ReportGoal("active"), fake.Say("Oh."))

	id, goal := goalOf(t, w.Run("run", "/goal --turns 2 Work", "-a", "keen", "--json").Exits(3))
	w.Run("run", "Go on", "-a", "keen", "-s", id).OK()

	results := e2e.ToolResults(t, model, 4)
	harness.Contains(t, results[0], "only the user can raise")
	harness.Contains(t, results[1], "only the user can replace")
	harness.Contains(t, results[3], "only the user can let the goal go on")
	harness.Equal(t, "objective", goal.Objective, "Work")
	harness.Equal(t, "budget", goal.Budget.Turns, 1)
}

func TestAProfileThatNamesTheGoalToolMayCreateGoals(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/keen.md", "---\nname: keen\ndescription: Keen\ntools: [Read, CreateGoal]\n---\nWork.")
	w.WriteConfig("agents/any.md", "---\nname: any\ndescription: Any\ntools: ['*']\n---\nWork.")
	w.WriteConfig("agents/few.md", "---\nname: few\ndescription: Few\ntools: [Read]\n---\nWork.")
	model := w.Model(fake.Chat,
		fake.Call("goal", fake.Args{"action": "create", "objective": "Tidy up", "completionCriterion": "It shines"}),
		fake.Say("Begun."), e2e.ReportGoal("complete"), fake.Say("Tidy."), fake.Say("Hello."))

	harness.Equal(t, "answer", w.Run("run", "Set a goal", "-a", "keen").OK().Stdout, "Tidy.\n")
	harness.Contains(t, lastTold(model), "you have set yourself", "It shines")
	w.Run("run", "Hi", "-a", "any").OK()
	harness.Equal(t, "offered for *", offersGoalTool(e2e.LastRequest(model)), false)
	harness.Contains(t, w.Run("run", "/goal Go", "-a", "few").Exits(1).Stderr, "lacks the goal tool")
}

func TestNoListOpensTheGoalToolToASubAgent(t *testing.T) {
	for _, name := range []string{"Goal", "CreateGoal", "GetGoal", "UpdateGoal", "SetGoalBudget"} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.WriteConfig("agents/helper.md",
				"---\nname: helper\ndescription: Helps\ntools: ['*', "+name+"]\n---\nHelp.")
			model := w.Model(fake.Chat,
				e2e.Delegate("helper"),
				e2e.ReportGoal("complete"), fake.Say("I could not."), fake.Say("Nor I."))
			w.Run("config", "set", "subagent.allowed_tools", name).OK()

			run := w.Run(e2e.Task("/goal --turns 1 Go")...).Exits(3)

			harness.Lacks(t, run.Stderr, "Warning")
			harness.Equal(t, "the main agent has it", offersGoalTool(model.Requests()[0]), true)
			harness.Equal(t, "the sub-agent has it", offersGoalTool(model.Requests()[1]), false)
			harness.Contains(t, model.Requests()[2].Texts(fake.Tool)[0], `unknown tool "goal"`)
		})
	}
}

func TestAGoalSurvivesAKillAndACompactionButNotAFork(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		fake.Reply(fake.Usage(700, 7), e2e.Bash("seq 3000")), fake.Reply(fake.Usage(300, 3), fake.Say("Half.")),
		fake.Stall(nil))
	process := w.Start(e2e.Task("/goal --turns 9 Paint the fence", "--events")...)
	process.Await("the second turn", func() bool { return len(model.Requests()) == 3 })
	process.Signal(syscall.SIGKILL)
	id := process.Wait().Session().ID
	in := func(session, task string) harness.Result { return w.Run(e2e.Task(task, "-s", session)...).OK() }

	status := in(id, "/goal")
	harness.Contains(t, status.Stdout, "The goal is paused. icode stopped", "Turns: 2 of 9", "Tokens: 1010")
	harness.Contains(t, status.Stderr, "/goal resume")

	in(id, "/goal next Wash the brushes")
	model.Then(fake.Say("A summary."))
	in(id, "/compact")
	var fork ports.SessionRecord
	w.Run("sessions", "fork", id, "--json").OK().Decode(&fork)
	harness.Contains(t, in(fork.ID, "/goal").Stdout, "There is no goal.")

	model.Then(e2e.ReportGoal("complete"), fake.Say("Painted."), e2e.ReportGoal("complete"), fake.Say("Washed."))
	harness.Equal(t, "answer", in(id, "/goal resume").Stdout, "Washed.\n")
	resumed := strings.Join(model.Requests()[4].Texts(fake.User), "\n")
	harness.Contains(t, resumed, "A summary.", "the user has set:\nPaint the fence")
	harness.Lacks(t, resumed, "brushes", "] This message is from icode")
	harness.Contains(t, lastTold(model), "Wash the brushes")
}

func TestAnErrorPausesAGoalAndARetryResumesIt(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Fail(401, "authentication_error", "bad key"), e2e.ReportGoal("complete"), fake.Say("Done."))

	id, goal := goalOf(t, w.Run(e2e.Task("/goal Go", "--json")...).Exits(6))
	harness.Equal(t, "status", goal.Status, ports.GoalPaused)
	harness.Contains(t, w.Run(e2e.Task("/goal Other", "-s", id)...).Exits(1).Stderr, "has a goal already")

	_, goal = goalOf(t, w.Run(e2e.Task("/retry", "-s", id, "--json")...).OK())
	harness.Equal(t, "status", goal.Status, ports.GoalComplete)
}

func TestACheckInAScriptsSlashCommandNeedsApproval(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done."))

	run := w.Run(e2e.Task(`/goal --check "touch ran" Go`, "--approval", "manual")...).Exits(3)

	harness.Contains(t, run.Stderr, "did not run: needs approval")
	harness.Equal(t, "it ran", w.Exists("ran"), false)
	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestBadGoalCommandsAreRefused(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	for text, want := range map[string]string{
		"pause the deploy":            "/goal -- pause",
		"pause":                       "There is no goal",
		"resume":                      "There is no goal",
		"--turns 3":                   "The goal is empty",
		"budget 3":                    "/goal budget --turns 20",
		"next --max-rounds 101 Go":    "from 0 to 100",
		"next drop 1":                 "no goal 1",
		strings.Repeat("a", 16<<10+1): "16 KiB",
	} {
		harness.Contains(t, w.Run(e2e.Task("/goal "+text)...).Exits(1).Stderr, want)
	}
	harness.Contains(t, w.Run(e2e.Task("/goal --cost 1 Go")...).Exits(6).Stderr, "No price is known")
}
