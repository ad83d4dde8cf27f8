package acp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const subAgentNote = "_chrys/sub_agent_"

func TestACPShowsASubAgentsCallsAndAsksForThem(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Agent("a")
	f.Main.Then(e2e.Delegate("a"), e2e.Bash("git commit --allow-empty -m two"), fake.Say("Done."))
	f.Child.Then(e2e.Delegate("General"), e2e.Bash("git commit --allow-empty -m one"), fake.Say("Deep."), fake.Say("Here."))
	e := f.ACP(nil)
	e.Permit("allow_session")

	e.Prompt(e.NewSession(), "Go")

	harness.Equal(t, "commits", f.Git("log", "--format=%s"), "two\none\n")
	harness.Equal(t, "requests", len(e.Sent(permission)), 1)
	calls := e.Updates("tool_call")
	harness.List(t, "titles", harness.Texts(calls, "title"),
		"a look into it", "↳ a: General look into it", "↳ General: git commit --allow-empty -m one", "git commit --allow-empty -m two")
	harness.Equal(t, "the call asked about", e.Sent(permission)[0].Text("toolCall.toolCallId"), calls[2].Text("toolCallId"))
	for i := 1; i < 3; i++ {
		harness.Equal(t, "parent", calls[i].Text("_meta.chrys.parentToolCallId"), calls[i-1].Text("toolCallId"))
	}
	harness.List(t, "started", harness.Texts(e.Sent(subAgentNote+"invocation_start"), "agentName"), "a", "General")
	harness.List(t, "results", harness.Texts(e.Sent(subAgentNote+"tool_call_result"), "toolName"), "bash", "agent_run")
	harness.Equal(t, "chunks", e.Chunks("agent_message_chunk"), "Done.")
}

func TestASubAgentsQuestionsReachTheUser(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Agent("a", "tools: [AskUserQuestion]")
	f.Main.Then(e2e.Delegate("a"), fake.Say("Done."))
	f.Child.Then(fake.Call("ask_user", fake.Args{"questions": []e2e.Object{{"question": "Which port?"}}}), fake.Say("Here."))
	e := f.ACP(nil)
	e.On(requestInput, func(harness.Value) any { return e2e.Object{"answers": []e2e.Object{{"values": []string{"8080"}}}} })

	e.Prompt(e.NewSession(), "Go")

	harness.Equal(t, "caller", e.Sent(requestInput)[0].Text("callerName"), "a")
	harness.Contains(t, e2e.ToolResults(t, f.Child, 1)[0], "A: 8080")
}

func TestACPAFailedSubAgentPausesForRetryOrAbort(t *testing.T) {
	for _, way := range []string{"allow", "reject", "_sub_agent/retry", "_sub_agent/abort"} {
		t.Run(way, func(t *testing.T) {
			f := e2e.NewFamily(t)
			f.Main.Then(e2e.Delegate(""), fake.Say("Done."))
			f.Child.Then(e2e.BadRequest(), fake.Say("Better."))
			e := f.ACP(nil)
			session := e.NewSession()
			if e.Permit(way); way[0] == '_' {
				e.On(permission, never)
			}

			prompt := e.Send("session/prompt", harness.Says(session, "Go"))
			paused := e.AwaitSent(subAgentNote + "paused")
			if way[0] == '_' {
				e.Call(way, e2e.Object{"sessionId": session, "invocationId": paused.Text("invocationId")})
			}

			harness.Equal(t, "stop", e.Result(prompt).Text("stopReason"), "end_turn")
			harness.Contains(t, paused.Text("message"), "No such luck")
			want, note := "No such luck", "aborted"
			if way == "allow" || way == "_sub_agent/retry" {
				want, note = "Better.", "resumed"
				harness.List(t, "prompts", e2e.LastRequest(f.Child).Texts(fake.User), "Look into it")
			}
			harness.Contains(t, e2e.ToolResults(t, f.Main, 1)[0], want)
			harness.Equal(t, note, len(e.Sent(subAgentNote+note)), 1)
			e.Refused(-32602, "_sub_agent/abort", e2e.Object{"sessionId": session, "invocationId": paused.Text("invocationId")})
			e.Refused(-32602, "_sub_agent/retry", e2e.Object{"sessionId": session, "invocationId": paused.Text("invocationId")})
		})
	}
}

func TestCancelCascadesToEverySubAgent(t *testing.T) {
	for _, background := range []bool{false, true} {
		t.Run(fmt.Sprint("background=", background), func(t *testing.T) {
			f := e2e.NewFamily(t)
			f.Agent("a")
			f.Main.Then(e2e.Delegate("a", fake.Args{"background": background}))
			f.Main.Otherwise(fake.Say("Here."))
			f.Child.Then(e2e.Delegate("General"), e2e.Bash("touch made"))
			e := f.ACP(nil)
			e.On(permission, never)
			session := e.NewSession()

			prompt := e.Send("session/prompt", harness.Says(session, "Go"))
			e.AwaitSent(permission)
			e.Notify("session/cancel", e2e.Object{"sessionId": session})

			harness.Equal(t, "stop", e.Result(prompt).Text("stopReason"), "cancelled")
			harness.List(t, "aborted", harness.Texts(e.Sent(subAgentNote+"cascade_aborted"), "agentName"), "General", "a")
			harness.Equal(t, "stop", e.Prompt(session, "Again"), "end_turn")
			harness.Contains(t, string(e2e.LastRequest(f.Main).Body), "The sub-agent was interrupted")
			harness.Equal(t, "made", f.Exists("made"), false)
		})
	}
}

func TestTheUserIsHeardWhileAReportIsAwaitedAndCanAbortOneSubAgent(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Main.Then(e2e.Delegate("", fake.Args{"background": true}), fake.Say("Waiting."), fake.Say("Heard."), fake.Say("Stopped."))
	f.Child.Then(fake.Stall(nil))
	e := f.ACP(nil)
	session := e.NewSession()
	said := func(text string) {
		harness.Eventually(t, text, func() bool { return strings.Contains(e.Chunks("agent_message_chunk"), text) })
	}

	prompt := e.Send("session/prompt", harness.Says(session, "Go"))
	said("Waiting.")
	e.Call("_session/inject", e2e.Object{"sessionId": session, "text": "Hello?"})
	said("Heard.")
	e.Call("_sub_agent/abort", e2e.Object{"sessionId": session, "invocationId": e.AwaitSent(subAgentNote + "invocation_start").Text("invocationId")})

	harness.Equal(t, "stop", e.Result(prompt).Text("stopReason"), "end_turn")
	harness.Contains(t, fmt.Sprint(e2e.LastRequest(f.Main).Texts(fake.User)), "Hello?", "The user stopped this sub-agent")
}

func TestTheNextDispatchSeesANewProfileWithoutChangingTheCachedPrefix(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Main.Then(fake.Say("Hello."), e2e.Delegate("fresh"), fake.Say("Done."))
	f.Child.Then(fake.Say("Here."))
	e := f.ACP(nil)
	session := e.NewSession()
	e.Prompt(session, "Hi")

	f.Agent("fresh")
	e.Prompt(session, "Go")

	first, last := f.Main.Requests()[0], e2e.LastRequest(f.Main)
	harness.Contains(t, e2e.LastRequest(f.Child).System, "You are fresh.")
	harness.Contains(t, last.Texts(fake.User)[1], "- fresh: Does fresh things")
	harness.Equal(t, "the same start", first.System == last.System && slices.Equal(first.Tools, last.Tools), true)
}

func TestARollbackUndoesWhatSubAgentsChanged(t *testing.T) {
	f := e2e.NewFamily(t)
	f.Main.Then(e2e.Delegate(""), e2e.Delegate("", fake.Args{"background": true}))
	f.Main.Otherwise(fake.Say("Done."))
	f.Child.Then(fake.Call("write_file", fake.Args{"path": "written", "content": "x"}), fake.Say("Here."), e2e.Bash("echo x > made"), fake.Say("Here."))
	e := f.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	e.Prompt(session, "Go")
	harness.Equal(t, "changed", f.Exists("written") && f.Exists("made"), true)

	e.Call("_session/rollback", e2e.Object{"sessionId": session, "targetTurn": 0, "revertChanges": true})

	harness.Equal(t, "left", f.Exists("written") || f.Exists("made"), false)
}
