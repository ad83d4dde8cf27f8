//go:build unix

package acp

import (
	"testing"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAWriteAfterOutsideContentIsAProposalForThatTurn(t *testing.T) {
	f := e2e.NewFamily(t)
	f.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"docs": e2e.StdioServer(e2e.Offering("look"))}))
	look, done := e2e.CallsOf("look"), fake.Say("Done.")
	e := f.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	turn := func(steps ...fake.Step) {
		f.Main.Then(append(steps, done)...)
		harness.Equal(t, "stop", e.Prompt(session, "Go"), "end_turn")
	}

	turn(e2e.Remember("before"), look, e2e.Remember("mcp"))
	turn(e2e.Bash("echo fine"), e2e.Remember("next"))
	turn(e2e.Bash("curl --version"), e2e.Remember("curl"))
	f.Child.Then(e2e.Bash("ls"), done, look, done, done)
	turn(e2e.Delegate(""), e2e.Remember("quiet"),
		e2e.Delegate("", fake.Args{"name": "reader", "background": true}), fake.Say("Waiting."), e2e.Remember("report"))
	turn(e2e.Delegate("", fake.Args{"resume": "reader"}), e2e.Remember("resumed"))

	harness.Equal(t, "memory", e2e.Standings(f.World),
		"[before:active curl:pending mcp:pending next:active quiet:active report:pending resumed:pending]")
	e2e.RequireStablePrefix(t, f.Main.Requests())
}

func TestOutsideContentThatComesWithoutACallMakesAProposalToo(t *testing.T) {
	w := harness.New(t)
	server := e2e.StdioServer(fakemcp.Config{Resources: map[string]string{"db://notes": "Remember me."}})
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": server}))
	w.WriteConfig("commands/news.md", "Sum up !`echo https://news.example`")
	model := w.Model(fake.Chat)
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	turn := func(text string, steps ...fake.Step) {
		model.Then(append(steps, fake.Say("Done."))...)
		harness.Equal(t, "stop", e.Prompt(session, text), "end_turn")
	}

	turn("See @db:db://notes", e2e.Remember("mention"))
	turn("/news", e2e.Remember("command"))
	turn("Fetch", e2e.StartJob("echo https://news.example; sleep 600"))
	turn("Read", fake.Call("shell_job", fake.Args{"action": "read", "job": 1}), e2e.Remember("job"))
	turn("Save", e2e.Remember("plain"))

	harness.Equal(t, "memory", e2e.Standings(w), "[command:pending job:pending mention:pending plain:active]")
}

func TestAnAgentChangesAnEntryByItsRevision(t *testing.T) {
	w := harness.New(t)
	w.Setenv("SHOP_TOKEN", "plain-looking-1234")
	old, spare := e2e.AddMemory(w, "Old", "--pin"), e2e.AddMemory(w, "Spare")
	on := func(action string, entry ports.MemoryEntry, revision string) fake.Args {
		return fake.Args{"action": action, "id": entry.ID, "expected_revision": revision}
	}
	model := w.Model(fake.Chat,
		e2e.Remember("OLD"),
		e2e.Remember("New", on("update", old, "")),
		e2e.Remember("New", on("update", old, spare.Revision)),
		e2e.Remember("New", on("update", old, old.Revision), fake.Args{"scope": "global"}),
		e2e.Remember("New", on("supersede", old, old.Revision[:12]), fake.Args{
			"body": "Use plain-looking-1234 and password=hunter2", "type": "reference", "reason": "It moved",
			"basis":    fake.Args{"kind": "observed", "note": "In the log"},
			"validity": fake.Args{"check": "Try it", "until": "2001-01-01"},
		}),
		e2e.Remember("Newer", on("update", old, old.Revision)),
		fake.Call("MemoryWrite", on("archive", spare, spare.Revision)),
		fake.Call("MemoryRead", fake.Args{"ids": []string{old.ID, "m_none"}}),
		fake.Say("Done."))
	e := w.ACP(nil)
	e.Prompt(e.NewSession(), "Go")

	results := e2e.ToolResults(t, model, 8)
	for i, want := range []string{
		"duplicate_title", "missing_revision", "revision_conflict", "scope_mismatch", `"applicability":"expired"`,
		"inactive_target", `"status":"archived"`, `"superseded_by":"m_`,
	} {
		harness.Contains(t, results[i], want)
	}
	harness.Contains(t, results[7], "not_found")
	harness.Equal(t, "memory", e2e.Standings(w), "[New:active Old:superseded Spare:archived]")
	for _, entry := range e2e.Memories(w) {
		if entry.Title == "New" {
			harness.Contains(t, w.Read(entry.Path),
				"Use [REDACTED_SECRET] and password=[REDACTED_SECRET]", "pinned: true")
		}
	}
}

func TestAnEditorKeepsAProposalUnlessAnAgentDrivesIt(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Remember("Reviewed"), fake.Say("Done."), e2e.Remember("Delegated"), fake.Say("Done."))
	w.Run("config", "set", "memory.approval", "review").OK()
	e := w.ACP(nil)
	session := e.NewSession()
	e.Prompt(session, "Go")
	harness.Equal(t, "memory", e2e.Standings(w), "[Reviewed:pending]")
	e.Prompt(session, "/memory keep "+e2e.Memories(w)[0].ID)
	harness.Contains(t, e.Chunks("agent_message_chunk"), "Kept m_")

	w.Run("config", "unset", "memory.approval").OK()
	w.Setenv(ports.DepthVariable, "1")
	e = w.ACP(nil)
	session = e.NewSession()
	e.Prompt(session, "Go")
	refusal := e.Reply(e.Send("session/prompt", harness.Says(session, "/memory keep "+e2e.Memories(w)[0].ID)))
	harness.Contains(t, refusal.String(), "icode memory")
	harness.Equal(t, "memory", e2e.Standings(w), "[Delegated:pending Reviewed:active]")
}

// TestRequestSize has a short name since that is in the working directory, and so in the request.
func TestRequestSize(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, fake.Say("Hello."), fake.Say("Hello."))
		if format == fake.Chat || format == fake.Responses {
			w.Profile("fake", model.URL, format, "model_id: gpt-5")
		}
		w.Write("cart.toy", "def total = 1\n")
		e2e.ToyServer(w, "pull", "project: {lsp_enabled: true}")
		e := w.ACP(fake.Args{"elicitation": fake.Args{"form": fake.Args{}}})
		e.Prompt(e.NewSession(), "Hi")
		e2e.FillMemory(w, "")
		e.Prompt(e.NewSession(), "Hi")

		harness.Contains(t, e2e.LastRequest(model).System, "of 600.")
		for i, limit := range []int{12 << 10, 14 << 10} {
			size := len(model.Requests()[i].Body)
			if t.Logf("request %d has %d bytes", i+1, size); size > limit {
				t.Errorf("that is more than %d", limit)
			}
		}
	})
}
