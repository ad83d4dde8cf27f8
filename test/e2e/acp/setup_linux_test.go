package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func authMethods(e *harness.Editor, capabilities e2e.Object) []harness.Value {
	return e.Call("initialize", e2e.Object{"protocolVersion": 1, "clientCapabilities": capabilities}).Get("authMethods").List()
}

func TestACPFirstRunSetsUpAModelInTheEditorsTerminal(t *testing.T) {
	w := harness.New(t)
	server := w.Serve(fake.Say("OK"), fake.Say("Hello from the lab."))
	server.Offer("coder")
	e := w.StartACP("--approval", "auto")
	method := authMethods(e, e2e.Object{"auth": e2e.Object{"terminal": true}})[0]
	harness.Equal(t, "type", method.Text("type"), "terminal")
	harness.Contains(t, e.Refused(-32000, "session/new", in(w.Dir, "")).Text("message"), "No model")

	setup := w.Chat("acp", "--approval", "auto", method.Text("args.0"))
	setup.See("Where does your model run?")
	setup.Click("Another server")
	setup.See("Address")
	setup.Type(server.URL, harness.Enter, "sk-lab", harness.Enter)
	setup.See("Which model?")
	setup.Type(harness.Enter)
	setup.Wait().OK()

	e.Prompt(e.NewSession(), "Hi")
	harness.Equal(t, "answer", e.Chunks("agent_message_chunk"), "Hello from the lab.")
}

func TestACPSetupThatIsLeftIsAFailure(t *testing.T) {
	for name, key := range map[string]string{"escape": harness.Esc, "interrupt": harness.Ctrl('c')} {
		t.Run(name, func(t *testing.T) {
			setup := harness.New(t).Chat("acp", "--setup")
			setup.See("Where does your model run?")
			setup.Type(key)
			harness.Equal(t, "status", setup.Wait().Status, 1)
		})
	}
}

func TestACPOffersSetupOnlyToAClientThatCanRunIt(t *testing.T) {
	w := harness.New(t)
	plain, older := w.StartACP(), w.StartACP()

	harness.Equal(t, "methods", len(authMethods(plain, nil)), 0)
	plain.Refused(e2e.RPCInternal, "session/new", in(w.Dir, ""))

	method := authMethods(older, e2e.Object{"_meta": e2e.Object{"terminal-auth": true}})[0]
	harness.Equal(t, "command", method.Text("_meta.terminal-auth.command"), w.Command().Path)
	harness.Equal(t, "arguments", method.Text("_meta.terminal-auth.args"), `["acp","--setup"]`)
	harness.Contains(t, w.Run("acp", "--setup").Stderr, "needs a terminal")
}
