package run

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestWhatIsTypedMeetsRulesHooksMasksAndRollback(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "mine\n")
	w.Write("repl", e2e.EvalLoop)
	w.Setenv("DEPLOY_TOKEN", "Zq81-lemon-4471")
	e2e.UserHooks(w, e2e.ShellHook("no", "before_tool_call", hookAnswer(`{"action":"block","reason":"Ask first."}`),
		"match: {tool_name: bash, args: {command: {regex: '^touch '}}}", e2e.BlockingHook))
	model := w.Model(fake.Chat,
		e2e.StartTTY("bash repl"), e2e.TypeIn(1, "echo $DEPLOY_TOKEN; echo agent >a.txt\n"),
		e2e.TypeIn(1, "mk"), e2e.TypeIn(1, "dir denied\n"),
		e2e.StartTTY("bash repl"), e2e.TypeIn(2, "tou"), e2e.TypeIn(2, "ch blocked\n"), fake.Say("Done."))
	w.WriteConfig("settings.yaml", "model.profile.active: fake\napproval.deny_commands: [mkdir]\n")

	id := e2e.StoreSession(w, "Go")

	results := e2e.ToolResults(t, model, 7)
	harness.Contains(t, results[1], "[masked by icode: DEPLOY_TOKEN]\nready>")
	harness.Contains(t, results[3], `rule "mkdir" denies it`)
	harness.Contains(t, results[6], "Ask first.")
	harness.List(t, "files", []bool{w.Exists("denied"), w.Exists("blocked")}, false, false)
	harness.Equal(t, "typed", w.Read("a.txt"), "agent\n")
	w.Run("sessions", "rollback", id, "1").OK()
	harness.Equal(t, "rolled back", w.Read("a.txt"), "mine\n")
}

func TestTypingNeedsApprovalEvenIntoAHarmlessJob(t *testing.T) {
	for mode, want := range map[string]string{"manual": "needs approval", "plan": "plan mode allows only reading"} {
		t.Run(mode, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, e2e.StartTTY("echo up; cat"), e2e.TypeIn(1, "ls\n"), fake.Say("Done."))

			w.Run(e2e.Task("Go", "--approval", mode)...)

			results := e2e.ToolResults(t, model, 2)
			harness.Contains(t, results[0], "job 1 is running")
			harness.Contains(t, results[1], want)
		})
	}
}

func TestATerminalStaysInTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)
	w.Write("repl", e2e.EvalLoop)

	results := sandboxed(t, w, "", append(e2e.InWorkspace(), "--approval", "manual"),
		e2e.StartTTY("bash repl"),
		e2e.TypeIn(1, "echo $((6*7)) >/dev/tty; echo $((7*7)) >/dev/stderr; touch in ../out\n"))

	harness.Contains(t, results[1], "\n42\n49\n", "Permission denied", sandboxNote)
	harness.List(t, "files", []bool{w.Exists("in"), w.Exists("../out")}, true, false)
}

func TestTheEndOfAJobReachesTheModelOnce(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		e2e.StartJob("echo $$ >pid; echo up; until [ -e go ]; do sleep 0.01; done; echo port in use; exit 7"),
		e2e.Bash("touch go; while [ -e /proc/$(cat pid) ]; do sleep 0.01; done"), e2e.Bash("true"), fake.Say("Done."))

	run := w.Run(e2e.Task("Go", "--events")...).OK()

	const news = "Background job 1 has exited (exit 7)"
	harness.Contains(t, strings.Join(model.Requests()[2].Texts(fake.User), "\n"), news, "> port in use")
	harness.Equal(t, "notices", strings.Count(string(e2e.LastRequest(model).Body), news), 1)
	harness.Contains(t, run.Stdout, `{"type":"jobs","jobs":[{"job":1,`, `"exit_code":7}]}`)
}
