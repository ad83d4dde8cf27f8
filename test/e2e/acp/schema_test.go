package acp

import (
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACPTitlesASessionOpenOrNot(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Hi."))
	e := w.ACP(nil)
	session := e.NewSession()
	e.Prompt(session, "Hello")
	titled := func(id, title string) e2e.Object { return e2e.Object{"sessionId": id, "title": title} }

	harness.Equal(t, "open", e.Call("session/set_title", titled(session, " First ")).Text("title"), "First")
	e.Call("session/close", of(session))
	harness.Equal(t, "closed", e.Call("session/set_title", titled(session, " Second ")).Text("title"), "Second")

	harness.Equal(t, "listed", e.Call("session/list", nil).Text("sessions.0.title"), "Second")
	e.Refused(e2e.RPCBadParams, "session/set_title", titled(session, " "))
	e.Refused(-32002, "session/set_title", titled("nobody", "Third"))
}

func TestACPListsTheFoldersThatASessionWasLastOpenedWith(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Hi."))
	e, first, second := w.ACP(nil), t.TempDir(), t.TempDir()
	session := e.Call("session/new", e2e.Object{"cwd": w.Dir, "additionalDirectories": []string{second, first}}).Text("sessionId")
	e.Prompt(session, "Hello")
	listed := func() (dirs []string) {
		for _, dir := range w.ACP(nil).Call("session/list", nil).Get("sessions.0.additionalDirectories").List() {
			dirs = append(dirs, dir.String())
		}
		return dirs
	}

	harness.List(t, "folders", listed(), second, first)
	e.Call("session/resume", e2e.Object{"sessionId": session, "cwd": w.Dir, "additionalDirectories": []string{first}})
	harness.List(t, "folders after a resume", listed(), first)
}

func TestACPRefusalLeavesThePromptOutUnlessWorkWasDone(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "lemons")
	filtered := fake.Fail(400, "content_filter", "No.")
	model := w.Model(fake.Chat, fake.Say("Hi."), filtered, e2e.ReadFile("a.txt"), filtered, fake.Say("Fine."))
	e := w.ACP(nil)
	session := e.NewSession()
	e.Prompt(session, "Hello")

	harness.Equal(t, "stop", e.Prompt(session, "Something rude"), "refusal")
	e.Refused(e2e.RPCInternal, "session/prompt", harness.Says(session, "Read it"))
	e.Prompt(session, "Go on")

	harness.Contains(t, e.Chunks("agent_message_chunk"), "content filter", "left out")
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "Hello", "Read it", "lemons")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "Something rude")
}

func TestACPStopsAtItsLimitOfSteps(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.ReadFile("a.txt"), e2e.ReadFile("b.txt"))
	e := w.ACP(nil, "--max-steps", "2")

	harness.Equal(t, "stop", e.Prompt(e.NewSession(), "Read"), "max_turn_requests")
}

func TestACPNamesCallsAndKeepsMessagesApart(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Reply(fake.Say("I will look at it."), e2e.ReadFile("a.txt")), fake.Say("It is not there."))
	e := w.ACP(nil)

	e.Prompt(e.NewSession(), "Read")

	harness.Equal(t, "name", e.Updates("tool_call")[0].Text("name"), "read_file")
	ids := slices.Compact(harness.Texts(e.Updates("agent_message_chunk"), "messageId"))
	harness.Equal(t, "messages", len(ids), 2)
}

func TestACPTellsOfACompactionThatGainsNothing(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Hello."), fake.Say("We have greeted each other."))
	e := w.ACP(nil)
	session := e.NewSession()
	e.Prompt(session, "Hi")

	harness.Equal(t, "stop", e.Prompt(session, "/compact"), "end_turn")

	harness.Contains(t, e.AwaitUpdate("tool_call_update").String(), "nothing to gain")
	harness.Equal(t, "summaries", len(e.Sent("_chrys/context_compressed")), 0)
}

func TestACPCompactionIsTheProtocolsOwnWhereOffered(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("One."), fake.Say(strings.Repeat("Two. ", 200)), e2e.BadRequest(), fake.Say("A summary."))
	e := w.ACP(e2e.Object{"session": e2e.Object{"compaction": e2e.Object{}}})
	session := e.NewSession()
	e.Prompt(session, "First")
	e.Prompt(session, "Second")

	e.Refused(e2e.RPCInternal, "session/prompt", harness.Says(session, "/compact"))
	e.Prompt(session, "/compact")

	updates := e.Updates("compaction_update")
	harness.List(t, "states", harness.Texts(updates, "status"), "in_progress", "failed", "in_progress", "completed")
	harness.Equal(t, "summary", updates[3].Text("summary.0.text"), "A summary.")
	harness.Equal(t, "calls", len(e.Updates("tool_call")), 0)
	finished := e.Sent("_chrys/compaction_finished")
	harness.List(t, "outcomes", harness.Texts(finished, "outcome"), "failed", "ok")
	harness.Equal(t, "id", finished[1].Text("compactionId"), updates[3].Text("compactionId"))
	harness.Contains(t, e.AwaitSent("_chrys/context_compressed").String(),
		`"freedMessages":4`, `"turnRange":[1,2]`, `"source":"manual"`, `"summary":"A summary."`)
}
