//go:build linux

package cli

import (
	"strings"
	"syscall"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTheReviewExample(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.From(func(r fake.Request) fake.Step {
		if _, angle, reads := strings.Cut(r.System, "Look only for "); reads {
			return fake.Say(strings.Fields(angle)[0])
		}
		return fake.Say(r.Texts(fake.User)[len(r.Texts(fake.User))-1])
	}))
	w.Setenv("CHRYS_SESSION_TITLE_AUTO", "1")
	e2e.UserHooks(w, e2e.LogHooks("session_start session_end"))

	run := w.Run("workflow", "run", "review", "--input", "the parser").OK()

	harness.Contains(t, run.Stdout,
		"## task\nReview the parser\n\n## correctness\nwrong\n\n## security\nuntrusted\n\n## tests\nchanged\n")
	harness.Equal(t, "requests", len(model.Requests()), 4)
	_, events := e2e.Payloads(t, w)
	harness.List(t, "hooks", events, "session_start", "session_end")
	sessions := e2e.StoredSessions(w)
	harness.Equal(t, "sessions", len(sessions), 4)
	harness.Equal(t, "title", sessions[0].Title, "Review from three angles: report")
	harness.Contains(t, w.Run("run", "-a", "QA", "-c", "Hello").OK().Stderr, "no earlier session")
}

func TestTheFixUntilGreenExample(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	model := w.Model(fake.Chat, fake.Say("No idea."), e2e.Bash("touch fixed"), fake.Say("Fixed."))

	run := w.Run("workflow", "run", "fix-until-green", "--input", "ls fixed").OK()

	harness.Equal(t, "stdout", run.Stdout, "`ls fixed` passes.\n")
	harness.Contains(t, e2e.AllText(model.Requests()[1]), "No such file")
	harness.Lacks(t, e2e.AllText(model.Requests()[1]), "No idea.")

	model.Otherwise(fake.Say("No idea."))
	harness.Contains(t, w.Run("workflow", "run", "fix-until-green", "--input", "false", "--json").Exits(1).Stdout,
		`"outcome":"loop_exhausted"`)
	harness.Equal(t, "requests", len(model.Requests()), 3+5)
}

func TestANodeChoosesItsModelAndItsInputIsMaskedText(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	usual, other := w.Model(fake.Chat), w.Serve(fake.Say("From the other."))
	w.Profile("other", other.URL, fake.Chat)
	w.WriteConfig("agents/bound.yaml", "name: Bound\ninstructions: Hi\nmodel: {profile_id: fake}\n")
	w.WriteConfig("commands/deploy.md", "Expanded")
	const key = "k3y-0f-the-pr0ject-4711"
	w.Write(".env", "DEPLOY_TOKEN="+key+"\n")
	e2e.WriteWorkflow(w, e2e.OnlyNode(`wf.agent("a", profile="bound", model="other")`))

	harness.Equal(t, "output", runFlow(t, w, 0, "--input", "/deploy "+key).Outputs[0].Text, "From the other.")
	harness.Contains(t, e2e.UserTexts(other), "/deploy")
	harness.Lacks(t, e2e.UserTexts(other), key)
	harness.Equal(t, "requests", len(usual.Requests()), 0)
}

func TestAnAgentNodeRepeatsNoCallAfterARetryOrAKill(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	overloaded := fake.Reply(fake.Header("Retry-After", "86400"), fake.Fail(429, "rate_limit_error", "Slow down"))
	model := w.Model(fake.Chat, e2e.Bash("echo x >>calls"), overloaded, fake.Stall(nil),
		e2e.BadRequest(), fake.Say("Done."))
	e2e.WriteWorkflow(w, e2e.OnlyNode(`wf.agent("a", profile="Code")`))
	process := w.Start(flowArgs()...)
	process.Await("the retry", func() bool { return len(model.Requests()) == 3 })
	process.Signal(syscall.SIGKILL)
	harness.Contains(t, process.Wait().Stderr, "attempt 1 failed")

	harness.Equal(t, "outcome", runFlow(t, w, 1, "--resume").Outcome, ports.RunNodeFailed)
	harness.Equal(t, "output", runFlow(t, w, 0, "--resume").Outputs[0].Text, "Done.")

	harness.Equal(t, "calls in the last request", len(e2e.LastRequest(model).Calls()), 1)
	harness.Equal(t, "calls", w.Read("calls"), "x\n")
	harness.Equal(t, "sessions", len(e2e.StoredSessions(w)), 1)
}

func TestMaxCostBoundsARunAcrossNodesAndResumes(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Reply(fake.Say("Dear."), fake.Usage(9000, 1000)))
	e2e.WriteWorkflow(w, `
nodes = [wf.agent(name, profile="QA") for name in "abcd"]
wf.chain(*nodes); wf.start(nodes[0]); wf.output(nodes[-1])`)
	harness.Contains(t, runFlow(t, w, 1, "--max-cost", "1.5").Error, "No price is known")
	w.Profile("fake", model.URL, fake.Chat, "price: {input: 100, output: 100}")

	stopped := runFlow(t, w, 1, "--max-cost", "1.5")
	harness.List[any](t, "ending", []any{stopped.Outcome, stopped.Reason, stopped.Cost},
		ports.RunCancelled, "max_cost", 2.0)
	harness.Equal(t, "cost", runFlow(t, w, 1, "--resume").Cost, 2.0)
	harness.Equal(t, "cost", runFlow(t, w, 0, "--resume", "--max-cost", "3.5").Cost, 4.0)
	harness.Equal(t, "requests", len(model.Requests()), 4)
}

func TestANodeRunsAnotherProgramsAgent(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	model := w.Model(fake.Chat, e2e.Bash("touch made"), fake.Say("From outside."))
	w.WriteConfig("agents/outside.yaml", "name: Outside\nacp:\n  command: "+w.Binary+"\n  args: [acp]\n")
	e2e.WriteWorkflow(w, e2e.OnlyNode(`wf.agent("a", profile="Outside", instructions_suffix="Be brief.")`))

	harness.Equal(t, "output", runFlow(t, w, 0, "--input", "Make it").Outputs[0].Text, "From outside.")

	harness.Contains(t, e2e.UserTexts(model), "Make it\n\nBe brief.")
	harness.Equal(t, "made", w.Exists("made"), true)
	harness.Contains(t, w.Run(flowArgs("--max-cost", "1")...).Exits(1).Stderr, "reports no cost")
}
