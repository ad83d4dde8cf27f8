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

func TestACPTellsOfEachAgentThatItLoads(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Hi."))
	e := w.ACP(nil)
	session := e.NewSession()
	harness.Contains(t, e.Sent("_chrys/runtime_update")[0].Text("runtime.toolNames"), "read_file")
	e.Prompt(session, "Hello")

	e.Call("_session/switch_agent", e2e.Object{"sessionId": session, "agentProfile": "QA"})
	e.Refused(e2e.RPCBadParams, "_session/switch_agent", e2e.Object{"sessionId": session, "agentProfile": "Nobody"})
	e.Call("_settings/reload", of(session))
	e.Call("session/close", of(session))
	e.Call("session/resume", in(w.Dir, session))

	started, finished := e.Sent("_chrys/agent_load_started"), e.Sent("_chrys/agent_load_finished")
	harness.List(t, "started", harness.Texts(started, "operation"), "startup", "switch", "switch", "reload", "restore")
	harness.Contains(t, started[1].String(), `"fromProfile":"Code"`, `"toProfile":"QA"`)
	harness.List(t, "finished", harness.Texts(finished, "agentProfile"), "Code", "QA", "QA", "QA")
	harness.Contains(t, e.AwaitSent("_chrys/agent_load_failed").Text("message"), "Nobody")
	harness.Contains(t, e.AwaitSent("_chrys/session_restored").String(), `"agentProfile":"QA"`, `"messageCount":2`)
}

func TestACPCountsTheServersThatAnAgentLoads(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	e := w.ACP(nil)

	e.Call("session/new", e2e.Object{"cwd": w.Dir, "mcpServers": []e2e.Object{
		{"type": "http", "name": "web", "url": e2e.Offering("query").Serve(t).URL, "headers": []e2e.Object{}},
		{"name": "gone", "command": w.Path("gone"), "args": []string{}, "env": []e2e.Object{}},
	}})

	e.Await("both servers", func() bool {
		return slices.ContainsFunc(e.Sent("_chrys/agent_load_progress"), func(progress harness.Value) bool {
			return progress.Text("current")+progress.Text("total")+progress.Text("failed") == "221"
		})
	})
}

func TestACPTellsWhatALongTurnLeavesOut(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("agents/Terse.yaml", "name: Terse\ntools: {builtins: [filesystem.read]}\n"+
		"compaction: {phase4_side_call_token_budget: 0}")
	model := w.Model(fake.Chat)
	w.Profile("fake", model.URL, fake.Chat, "max_context_tokens: 16000")
	for i := range 40 {
		name := fmt.Sprint(i, ".txt")
		w.Write(name, strings.Repeat("some words to read\n", 250))
		model.Then(fake.Reply(fake.Say(strings.Repeat("Reading on. ", 120)), e2e.ReadFile(name)))
	}
	model.Then(fake.Say("Done."))
	e := w.ACP(nil, "-a", "Terse")

	e.Prompt(e.NewSession(), "Read it all")

	harness.Contains(t, e.AwaitSent("_chrys/tool_compacted").String(), `"compactedToolNames":["read_file"]`, `"turnNumbers":[1]`)
	harness.List(t, "pressure", harness.Texts(e.Sent("_chrys/context_pressure"), "reason"), "side_call_budget")
}
