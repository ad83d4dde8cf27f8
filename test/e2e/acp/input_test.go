package acp

import (
	"fmt"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACPAnswersBadMessagesAndKeepsTheSession(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("Still here."))
	e := w.ACP(nil)
	session := e.NewSession()
	e.AwaitUpdate("available_commands_update")
	const list = `{"jsonrpc":"2.0","id":7,"method":"session/list"`

	for line, want := range map[string]string{
		"hello":                                 " -32700",
		list:                                    " -32700",
		"\xff\xfe":                              " -32700",
		strings.Repeat("[", 100_000):            " -32700",
		"[" + list + "}]":                       " -32600",
		"42":                                    " -32600",
		"null":                                  " -32600",
		`{"jsonrpc":"2.0","id":7}`:              "7 -32600",
		`{"id":7,"method":"session/list"}`:      "7 -32600",
		`{"jsonrpc":"2.0","id":7,"method":1}`:   "7 -32600",
		`{"jsonrpc":"2.0","id":{},"method":""}`: " -32600",
		list + `,"params":[]}`:                  "7 -32602",
		list + `,"params":{"cwd":1}}`:           "7 -32602",
		list + `,"params":{"x":"` + strings.Repeat("x", 11<<20) + `"}}`: "7 -32600",
		"\n \r\n\ufeff" + list + "}\r":                                  "7 ",
	} {
		count := len(e.Received())
		e.Write(line + "\n")
		e.Await("answering", func() bool { return len(e.Received()) > count })
		reply := e.Received()[count]
		harness.Equal(t, fmt.Sprintf("reply to %.60q", line), reply.Text("id")+" "+reply.Text("error.code"), want)
	}
	for _, method := range []string{"session/fly", "_chrys/fly", "authenticate", "$/cancel_request"} {
		e.Refused(e2e.RPCNoMethod, method, nil)
	}
	for _, method := range []string{"session/prompt", "session/set_mode", "session/close", "session/load", "_session/history", "_skills/list"} {
		harness.Contains(t, e.Refused(e2e.RPCBadParams, method, in(w.Dir, "nobody")).Text("data.details"), "nobody")
		e.Refused(e2e.RPCBadParams, method, e2e.Object{"cwd": w.Dir})
	}
	e.Refused(e2e.RPCBadParams, "session/new", e2e.Object{"cwd": w.Dir, "mcpServers": []e2e.Object{{"type": "sse", "name": "old", "url": "", "headers": []e2e.Object{}}}})
	e.Write(strings.Repeat(`{"jsonrpc":"2.0","method":"_noise"}`+"\n", 3000) + `{"jsonrpc":"2.0","id":99,"result":{}}` + "\n")
	e.Notify("session/cancel", of("nobody"))
	e.Notify("session/close", of(session))

	harness.Equal(t, "stop", e.Prompt(session, "Hello"), "end_turn")
}

func TestACPOversizeReplyFailsOnlyItsCall(t *testing.T) {
	w := harness.New(t)
	path := w.Write("a.txt", "small\n")
	model := w.Model(fake.Chat, e2e.ReadFile("a.txt"), fake.Say("Too large."))
	e := withBuffers(w, map[string]string{path: strings.Repeat("x", 11<<20)})

	harness.Equal(t, "stop", e.Prompt(e.NewSession(), "Read"), "end_turn")

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "over 10 MiB")
}

func TestACPKeepsWarningsAndSetUpErrorsOffStdout(t *testing.T) {
	w := harness.New(t)
	e := w.ACP(e2e.Object{"session": e2e.Object{"notices": e2e.Object{}}})
	harness.Equal(t, "code", e.Refused(e2e.RPCInternal, "session/new", in(w.Dir, "")).Text("data.code"), "model_not_configured")
	w.WriteConfig("settings.yaml", "model: {profile: {active: mock/echo}}\ncolour: red\n")

	e.NewSession()

	harness.Contains(t, e.AwaitSent("_chrys/warning").Text("message"), "colour")
	harness.Contains(t, e.AwaitUpdate("notice").Text("title"), "colour")
	harness.Contains(t, e.Quit().OK().Stderr, "Warning: ", "colour")
}

func TestACPAnswersWhatWasSentBeforeTheInputEnded(t *testing.T) {
	w := harness.New(t)
	e := w.StartACP("-m", "mock/echo")
	requests := []string{e.Send("initialize", e2e.Object{"protocolVersion": 1}), e.Send("session/new", in(w.Dir, "")), e.Send("_profiles/agents/list", nil)}

	e.Quit().OK()

	for _, request := range requests {
		e.Result(request)
	}
}

func TestACPMarksAReplyThatStartsOver(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Reply(fake.Say("Half"), fake.Cut()), fake.Say("Whole."))
	e := w.ACP(nil)
	session := e.NewSession()
	prompt := e.Send("session/prompt", harness.Says(session, "Go"))
	e.AwaitSent("_chrys/warning")
	e.Call("_session/skip_sleep", of(session))

	e.Result(prompt)

	harness.Contains(t, e.Chunks("agent_message_chunk"), "Half\n\n*(The reply broke off.", "\n\nWhole.")
}
