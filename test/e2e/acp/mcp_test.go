package acp

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// awaitServers asks for a session's servers until the reply holds the path's last name, and returns what is there.
func awaitServers(t *testing.T, editor *harness.Editor, session, path string) (text string) {
	t.Helper()
	group, name, _ := strings.Cut(path, ".")
	harness.Eventually(t, path, func() bool {
		reply := editor.Call("_mcp/list", harness.Object{"sessionId": session})
		text = reply.Text(path)
		return reply.Get(group).Object()[name] != nil && text != "[]"
	})
	return text
}

func TestMCPServersOfAnEditorOutliveACancelAndAModelSwitch(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, e2e.CallsOf("status", "query", "hang"))
	w.Profile("second", model.URL, fake.Chat)
	remote := e2e.Offering("query").Serve(t)
	editor := w.ACP(nil)
	editor.Permit("allow")
	session := editor.Call("session/new", harness.Object{"cwd": w.Dir, "mcpServers": []harness.Object{
		e2e.StdioServer(e2e.Offering("status", "hang", "grow"), harness.Object{"name": "local", "env": []harness.Object{{"name": "KEY", "value": "{{AS_IS}}"}}}),
		{"type": "http", "name": "web", "url": remote.URL, "headers": []harness.Object{}},
	}}).Text("sessionId")
	harness.Contains(t, awaitServers(t, editor, session, "mcpTools.local"), "status")
	harness.Contains(t, awaitServers(t, editor, session, "mcpTools.web"), "query")

	prompt := editor.Send("session/prompt", harness.Says(session, "Go"))
	harness.Eventually(t, "the call's progress", func() bool {
		return strings.Contains(strings.Join(harness.Texts(editor.Updates("tool_call_update"), "content"), ""), "thinking")
	})
	editor.Notify("session/cancel", harness.Object{"sessionId": session})
	harness.Equal(t, "stop", editor.Result(prompt).Text("stopReason"), "cancelled")
	editor.Call("session/set_model", harness.Object{"sessionId": session, "modelId": "second"})

	harness.Eventually(t, "the same process to report the cancel", func() bool {
		model.Then(e2e.CallsOf("status"), fake.Say("Done."))
		editor.Prompt(session, "Status")
		results := e2e.LastRequest(model).Texts(fake.Tool)
		harness.Contains(t, results[0], "key={{AS_IS}} cancelled=0")
		return results[len(results)-1] == strings.Replace(results[0], "cancelled=0", "cancelled=1", 1)
	})
	harness.Equal(t, "handshakes", remote.With().Handshakes, 1)

	model.Then(e2e.CallsOf("grow"), fake.Say("Done."))
	editor.Prompt(session, "Grow")
	harness.Eventually(t, "the new tool", func() bool { return strings.Contains(awaitServers(t, editor, session, "mcpTools.local"), "grown") })
}

func TestMCPServerIsTestedForAnEditor(t *testing.T) {
	w := harness.New(t)
	remote := e2e.Offering("query").Serve(t)
	editor := w.ACP(nil)
	test := func(server harness.Object) string {
		reply := editor.Call("_mcp/test", harness.Object{"server": server})
		return reply.Text("ok") + " " + reply.Text("name") + " " + reply.Text("message")
	}

	harness.Equal(t, "reply", test(harness.Object{"name": "web", "transport": "http", "url": remote.URL}), "true web Connected. Tools: 1.")
	harness.Contains(t, test(harness.Object{"name": "web", "url": remote.URL + "/wrong"}), "false web", "404")
	harness.Contains(t, test(harness.Object{"name": "web", "transport": "http"}), "false web", "needs a url")
	editor.Refused(-32602, "_mcp/test", harness.Object{})
}

func TestMCPTestTakesAMaskForTheSavedSecretOnlyAtItsOwnAddress(t *testing.T) {
	w := harness.New(t)
	remote, other := e2e.Offering("query").Serve(t), e2e.Offering("query").Serve(t)
	w.WriteConfig("agents/Mine.yaml", "name: Mine\ntools:\n  mcp:\n    - {name: web, url: '"+remote.URL+"', headers: {X-Key: secret}}\n")
	editor := w.ACP(nil)
	server := editor.Call("_profiles/agents/read", harness.Object{"name": "Mine"}).Get("profile.tools.mcp").List()[0].Object()

	harness.Equal(t, "ok", editor.Call("_mcp/test", harness.Object{"server": server}).Text("ok"), "true")
	harness.Equal(t, "header", remote.With().Header.Get("X-Key"), "secret")

	server["url"] = other.URL
	harness.Contains(t, editor.Call("_mcp/test", harness.Object{"server": server}).Text("message"), "X-Key is ***", "send the real value")
	harness.Equal(t, "handshakes", other.With().Handshakes, 0)
}

func TestMCPServersGivenOnResumeReplaceThoseOfAnOpenSession(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("One."), fake.Say("Two."))
	editor := w.ACP(nil)
	with := func(tool string) []harness.Object {
		return []harness.Object{{"type": "http", "name": tool, "url": e2e.Offering(tool).Serve(t).URL, "headers": []harness.Object{}}}
	}
	session := editor.Call("session/new", harness.Object{"cwd": w.Dir, "mcpServers": with("before")}).Text("sessionId")
	editor.Prompt(session, "Hi")

	editor.Call("session/resume", harness.Object{"sessionId": session, "cwd": w.Dir, "mcpServers": with("after")})

	awaitServers(t, editor, session, "mcpTools.after")
	editor.Prompt(session, "Again")
	harness.List(t, "tools", e2e.Offered(e2e.LastRequest(model), "before", "after"), "after")
	harness.List(t, "replies kept", e2e.LastRequest(model).Texts(fake.Assistant), "One.")
}
