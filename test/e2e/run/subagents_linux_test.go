package run

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestIcodeDrivesASecondIcode(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Setenv("PRIVATE", "kept")
	f.Setenv("SHARED", "given")
	f.Write("sub/keep", "")
	f.SecondIcode("cwd: sub", "env: {PASSED: '{{SHARED}}'}")
	f.Main.Then(fake.Reply(fake.Usage(1000, 1), e2e.Delegate("Other")), fake.Reply(fake.Usage(1000, 1), fake.Say("Done.")))
	f.Child.Then(
		fake.Reply(fake.Usage(500, 5), fake.Say("First this."), e2e.Bash(`echo "$PRIVATE|$PASSED|$CHRYS_ACP_SUBAGENT_DEPTH" > seen`)),
		fake.Reply(fake.Usage(500, 5), fake.Say("Written.")))

	result := f.Run(e2e.Task("Go", "--events")...).OK()

	harness.Equal(t, "environment", f.Read("sub/seen"), "|given|1\n")
	harness.List(t, "result", e2e.ToolResults(t, f.Main, 1), "Written.")
	harness.Equal(t, "usage", harness.EventsOf[ports.TurnEnded](result)[0].Usage, ports.Usage{Input: 3000, Output: 12})
	harness.Contains(t, result.Stdout, `"agent":"Other"`, `"event":{"type":"call_started"`, `"verb":"execute"`)
}

func TestAnExternalAgentIsSetUpAsItsProfileSays(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Profile("other", f.Child.URL, fake.Chat)
	f.SecondIcode("session_mode: plan", "model_id: other", "result_mode: transcript", "config_options: {agent: QA, nonsense: true}", "best_effort_options: true")
	f.Main.Then(e2e.Delegate("Other"), fake.Say("Done."))
	f.Child.Then(fake.Reply(fake.Say("First."), e2e.Bash("touch made")), fake.Say("Second."), fake.Say("Third."))

	result := f.Run(e2e.Task("Go")...).OK()

	harness.Equal(t, "model", e2e.LastRequest(f.Child).Model, "other-model")
	harness.Contains(t, e2e.LastRequest(f.Child).System, "answering questions")
	harness.Contains(t, e2e.ToolResults(t, f.Child, 1)[0], "plan mode")
	harness.Contains(t, e2e.ToolResults(t, f.Main, 1)[0], "First.\n\nSecond.")
	harness.Contains(t, result.Stderr, "Warning: Other: The program refused acp.config_options.nonsense", "↳ Other → execute touch made")
}

func TestAnExternalAgentThatCannotWorkIsAResult(t *testing.T) {
	for name, c := range map[string]struct {
		command, keys, mode, want string
		reply                     fake.Step
	}{
		"no command":       {command: " ", want: "no acp.command"},
		"not installed":    {command: "no-such-program", want: "no-such-program"},
		"missing variable": {command: "sh", keys: "args: ['{{UNSET}}']", want: "variable UNSET"},
		"outside":          {command: "sh", keys: "cwd: ..", want: "allow_external_cwd"},
		"exits":            {command: "sh", keys: "args: [-c, 'echo not json; echo Log in first >&2; exit 3']", want: "status 3 before it had answered. Check that acp.command and acp.args start an ACP agent. Log in first"},
		"never answers":    {command: "sleep", keys: "args: [600]\n  handshake_timeout_seconds: 0.2", want: "acp.handshake_timeout_seconds"},
		"unknown mode":     {keys: "session_mode: wild", want: "refused acp.session_mode"},
		"goes silent":      {keys: "idle_timeout_seconds: 0.5", reply: fake.Stall(nil), want: "acp.idle_timeout_seconds"},
		"its model fails":  {reply: e2e.BadRequest(), want: "The sub-agent failed"},
		"plan mode":        {mode: "plan", want: "plan mode allows only reading"},
	} {
		t.Run(name, func(t *testing.T) {
			f := e2e.NewFamily(t)
			if f.External(c.command, c.keys); c.command == "" {
				f.SecondIcode(c.keys)
			}
			f.Child.Otherwise(c.reply)
			var flags []string
			if c.mode != "" {
				flags = []string{"--approval", c.mode}
			}

			harness.Contains(t, f.Results(flags, e2e.Delegate("Other"))[0], c.want)
		})
	}
}

func TestExternalAgentsThatStartEachOtherEndAtTheDepthLimit(t *testing.T) {
	f := e2e.NewFamily(t, "subagent.max_depth: 2")
	f.SecondIcode()
	f.Child.Then(e2e.Delegate("Other"), e2e.Delegate("Other"), fake.Say("Deepest."), fake.Say("Here."))

	f.Results(nil, e2e.Delegate("Other"))

	harness.Contains(t, f.Child.Requests()[2].Texts(fake.Tool)[0], "subagent.max_depth")
}

func TestAnInterruptEndsTheCommandsOfSubAgents(t *testing.T) {
	for _, profile := range []string{"General", "Other"} {
		t.Run(profile, func(t *testing.T) {
			f := e2e.NewFamily(t)
			f.SecondIcode()
			f.Main.Then(e2e.Delegate(profile))
			f.Child.Then(e2e.Bash("echo $$ > started; mv started pid; exec sleep 600"))

			p := f.Start(e2e.Task("Go")...)
			p.Await("the command", func() bool { return f.Exists("pid") })
			p.Signal(os.Interrupt)
			p.Wait().Exits(130)

			harness.Eventually(t, "the command's end", func() bool {
				line, _ := os.ReadFile("/proc/" + strings.TrimSpace(f.Read("pid")) + "/cmdline")
				return len(line) == 0
			})
		})
	}
}

func TestASubAgentSurvivesAKill(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Main.Then(e2e.Delegate("", fake.Args{"name": "worker"}))
	f.Child.Then(e2e.Bash("echo halfway"), fake.Stall(nil), fake.Say("Finished."))
	p := f.Start(e2e.Task("Go", "--events")...)
	p.Await("the second request", func() bool { return len(f.Child.Requests()) == 2 })
	p.Signal(os.Kill)

	results := f.Results([]string{"-s", p.Wait().Session().ID}, e2e.Delegate("", fake.Args{"resume": "worker"}))

	harness.Contains(t, results[1], "Finished.")
	harness.Contains(t, e2e.ToolResults(t, f.Child, 1)[0], "halfway")
}

func TestSubAgentsStayInTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)
	w.WriteConfig("agents/Other.yaml", "name: Other\nacp: {command: sh, args: [-c, 'touch inside ../external']}")
	model := w.Model(fake.Chat, e2e.Delegate(""), e2e.Bash("touch ../command"), createFile("../file"), fake.Say("Blocked."), e2e.Delegate("Other"), fake.Say("Done."))

	w.Run(e2e.Task("Go", e2e.InWorkspace()...)...).OK()

	harness.Contains(t, fmt.Sprint(model.Requests()[3].Texts(fake.Tool)), sandboxNote, "The sandbox blocked the write")
	harness.Equal(t, "inside", w.Exists("inside"), true)
	harness.Equal(t, "outside", w.Exists("../command") || w.Exists("../file") || w.Exists("../external"), false)
}

func TestHooksHearOfSubAgentsAndTheirCallsButNotTheirTurns(t *testing.T) {
	f := e2e.NewFamily(t)
	e2e.UserHooks(f.World, e2e.LogHooks("session_start session_end user_prompt_submit before_turn after_turn before_tool_call sub_agent_start sub_agent_end"))
	f.Child.Then(e2e.Bash("true"), fake.Say("Here."))

	f.Results(nil, e2e.Delegate(""))

	lines, events := e2e.Payloads(t, f.World)
	harness.List(t, "events", events, strings.Fields(`session_start user_prompt_submit before_turn
		before_tool_call sub_agent_start before_tool_call sub_agent_end after_turn session_end`)...)
	harness.Contains(t, lines[4], `"profile":"Code"`, `"name":"General"`, `"tool_name":"agent_run"`, `"parent_call_id":"call`, `"invocation_id":"`)
	harness.Contains(t, lines[5], `"profile":"General"`, `"name":"bash"`)
	harness.Contains(t, lines[6], `"status":"ok"`, `"result_summary":"Here."`)
}

func TestAnIcodeThatAnotherDispatchesTakesTheIndependentBranch(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Agent("both", "prompt_overrides:", "  fields: {system.shared: Common.}", "  main: {fields: {system.shared: Attended.}}", "  independent: {fields: {system.shared: Alone.}}")
	f.External(f.Command().Path, "args: [acp, -m, small, -a, both]")
	f.Child.Then(fake.Say("Seen."))

	f.Results(nil, e2e.Delegate("Other"))

	harness.Contains(t, e2e.LastRequest(f.Child).System, "Alone.", "Another program's agent")
	harness.Lacks(t, e2e.LastRequest(f.Child).System, "Common.", "Attended.")
}
