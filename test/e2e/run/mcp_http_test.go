package run

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// thenCall changes a server's state between two of the model's steps.
func thenCall(remote *fakemcp.Remote, change func(*fakemcp.State), tool string) fake.Step {
	return fake.From(func(fake.Request) fake.Step {
		remote.With(change)
		return e2e.CallsOf(tool)
	})
}

func TestMCPOverHTTPStartsAForgottenSessionAgainOnce(t *testing.T) {
	w := harness.New(t)
	remote := e2e.Offering("query").Serve(t)
	w.Setenv("TOKEN", "sesame")
	w.Run("mcp", "add", "web", remote.URL, "-H", "X-Key: ${TOKEN}").OK()
	model := w.Model(fake.Chat,
		thenCall(remote, func(s *fakemcp.State) { clear(s.Sessions) }, "query"),
		thenCall(remote, func(s *fakemcp.State) { s.Amnesia = true }, "query"),
		thenCall(remote, func(s *fakemcp.State) { s.Amnesia = false }, "query"), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.List(t, "results", e2e.ToolResults(t, model, 3), "query {}", "Error: the MCP server web failed: it has forgotten the session", "query {}")
	state := remote.With()
	harness.List(t, "handshakes and calls", []int{state.Handshakes, state.Calls}, 4, 5)
	harness.Equal(t, "header", state.Header.Get("X-Key"), "sesame")
}

func TestMCPOverHTTPEndsItsSessionUnlessToldNotTo(t *testing.T) {
	w := harness.New(t)
	ended, kept := e2e.Offering().Serve(t), e2e.Offering().Serve(t)
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{
		"ended": harness.Object{"url": ended.URL},
		"kept":  harness.Object{"url": kept.URL, "terminate_on_close": false, "resolve_header_templates": false, "headers": harness.Object{"X-Key": "{{AS_IS}}"}},
	}))

	w.Run("mcp", "test").OK()

	harness.List(t, "deletes", []int{ended.With().Deletes, kept.With().Deletes}, 1, 0)
	harness.Equal(t, "header", kept.With().Header.Get("X-Key"), "{{AS_IS}}")
}

func TestMCPSignInIsRenewedOnceForEveryProcess(t *testing.T) {
	w := harness.New(t)
	remote := e2e.Offering("query").Serve(t)
	w.Run("mcp", "add", "web", remote.URL).OK()
	harness.Contains(t, w.Run("mcp", "login", "web", "--no-browser").OK().Stdout, "asks for no sign-in")
	remote.Revoke()
	harness.Contains(t, w.Run("mcp", "test").Exits(1).Stdout, "run `icode mcp login web`")
	together := func(refreshes int) {
		t.Helper()
		for _, process := range []*harness.Process{w.Start("mcp", "test"), w.Start("mcp", "test"), w.Start("mcp", "test")} {
			process.Wait().OK()
		}
		harness.Equal(t, "refreshes", remote.With().Refreshes, refreshes)
	}

	remote.With(func(s *fakemcp.State) { s.Lifetime = 1 }) // so short that it counts as expired
	e2e.SignIn(t, w, "web")
	remote.With(func(s *fakemcp.State) { s.Lifetime = 3600 })
	together(1)
	remote.With(func(s *fakemcp.State) { s.Access = "ended early" })
	together(2)

	files, _ := filepath.Glob(filepath.Join(w.Config, "mcp-tokens", "*.json"))
	info, err := os.Stat(files[0])
	harness.Must(t, err)
	harness.Equal(t, "private", info.Mode().Perm() == 0o600 || runtime.GOOS == "windows", true)
	remote.Revoke()
	harness.Contains(t, w.Run("mcp", "test").Exits(1).Stdout, "run `icode mcp login web`")
	w.Run("mcp", "remove", "web").OK()
	harness.Equal(t, "the tokens are kept", w.Exists(files[0]), false)
}
