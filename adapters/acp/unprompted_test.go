//go:build unix

package acp_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp"
	"icode/adapters/osfs"
	"icode/app/hub"
	"icode/app/slash"
	"icode/ports"
	"icode/test/core"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// editor is a client with one session, which the test can also reach behind its back.
type editor struct {
	t       *testing.T
	conn    *sdk.Connection
	dir     string
	model   *fake.Server
	session ports.LiveSession
	// narrow makes it ignore unknown requests, and all that comes while it has no prompt running.
	narrow bool

	mu        sync.Mutex
	prompting bool
	shown     strings.Builder
	dropped   strings.Builder
}

func newEditor(t *testing.T, narrow bool, script ...fake.Step) *editor {
	t.Parallel()
	c := core.New(t, script...)
	sessions := hub.New(c.Service, c.Service.Store, func(w ports.Warning) { t.Error(w.Message) })
	c.Options.Mode = ports.ModeManual
	deps := acp.Deps{
		Hub: sessions, Slash: slash.Table{}, Store: c.Service.Store, Disk: osfs.Files{}, Defaults: c.Options,
		Config: func(dir string) acp.Config { return c.Service.Workspaces.Config(dir, "").(acp.Config) },
		Warn:   func(...ports.Warning) {},
	}
	input, toAgent := io.Pipe()
	fromAgent, output := io.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { _ = acp.Serve(t.Context(), deps, input, output) })
	t.Cleanup(func() {
		serving.Wait()
		harness.Must(t, sessions.Close())
		_, _ = toAgent.Close(), output.Close()
	})
	e := &editor{t: t, dir: c.Options.Dir, model: c.Model, narrow: narrow}
	e.conn = sdk.NewConnection(e.handle, toAgent, fromAgent)
	e.conn.SetLogger(slog.New(slog.DiscardHandler))
	e.call("session/new", harness.Object{})
	e.session = sessions.Live()[0]
	return e
}

func (e *editor) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	e.mu.Lock()
	drops, record := e.narrow && (!e.prompting || method[0] == '_'), &e.shown
	if drops {
		record = &e.dropped
	}
	record.WriteString(method + string(params) + "\n")
	e.mu.Unlock()
	isPermission := method == sdk.ClientMethodSessionRequestPermission
	if drops && (isPermission || method == "_chrys/ping") {
		<-e.t.Context().Done()
	}
	if isPermission && ctx.Err() == nil {
		return harness.Object{"outcome": harness.Object{"outcome": "selected", "optionId": "allow"}}, nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

func (e *editor) call(method string, params harness.Object) harness.Object {
	e.t.Helper()
	result, err := sdk.SendRequest[harness.Object](e.conn, e.t.Context(), method, params)
	harness.Must(e.t, err)
	return result
}

func (e *editor) prompt(text string) {
	e.t.Helper()
	e.mu.Lock()
	e.prompting = true
	e.mu.Unlock()
	harness.Equal(e.t, "stop", e.call("session/prompt", harness.Says(e.session.ID, text))["stopReason"], "end_turn")
}

// startTurn does as a schedule would.
func (e *editor) startTurn(text string) {
	e.t.Helper()
	_, err := e.session.Do(e.t.Context(), ports.Send{Text: text})
	harness.Must(e.t, err)
}

func (e *editor) await(record *strings.Builder, text string) (all string) {
	e.t.Helper()
	harness.Eventually(e.t, text, func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		all = record.String()
		return strings.Contains(all, text)
	})
	return all
}

func touch() fake.Step {
	return fake.From(func(request fake.Request) fake.Step {
		shell := "sh"
		if strings.Contains(string(request.Body), `"name":"bash"`) {
			shell = "bash"
		}
		return fake.Call(shell, fake.Args{"command": "touch made"})
	})
}

func TestATurnThatNoPromptStartedShowsItsMessageQuestionsAndFailure(t *testing.T) {
	e := newEditor(t, false, touch(), fake.Fail(400, "invalid_request_error", "No luck."))

	e.startTurn("Tidy up")

	harness.Contains(t, e.await(&e.shown, `No luck.`), "user_message_chunk", "Tidy up")
	harness.Contains(t, e.await(&e.shown, "agent_message_chunk"), "_chrys/error")
	_, err := os.Stat(filepath.Join(e.dir, "made"))
	harness.Must(t, err)
}

func TestAPromptJoinsSuchATurnAndGetsTheQuestionThatWasDropped(t *testing.T) {
	e := newEditor(t, true, touch(), fake.Say("Both."))
	e.startTurn("Tidy up")
	e.await(&e.dropped, sdk.ClientMethodSessionRequestPermission)

	e.prompt("And sweep")

	harness.Contains(t, e.await(&e.shown, "Both."), "at work already", sdk.ClientMethodSessionRequestPermission)
	harness.Contains(t, string(e.model.Requests()[1].Body), "And sweep")
}

func TestAClientThatDroppedSuchATurnHearsItsOutcomeAtTheNextPrompt(t *testing.T) {
	e := newEditor(t, true, fake.Say("Tidied."), fake.Stall(nil), fake.Say("Hello."))
	e.startTurn("Tidy up")
	harness.Eventually(t, "the turn's end", func() bool { return !e.session.State().Running })
	e.startTurn("Wait") // once this is relayed, so is the end of the first
	e.await(&e.dropped, `"Wait"`)
	harness.Eventually(t, "its request", func() bool { return len(e.model.Requests()) == 2 })
	e.call("session/cancel", harness.Object{"sessionId": e.session.ID})
	harness.Eventually(t, "the cancel", func() bool { return !e.session.State().Running })

	e.prompt("Hi")

	harness.Contains(t, e.await(&e.shown, "Hello."), "since your last message", "Tidied.")
}

func TestClosingASessionStopsSuchATurn(t *testing.T) {
	e := newEditor(t, true, touch())
	e.startTurn("Tidy up")
	e.await(&e.dropped, sdk.ClientMethodSessionRequestPermission)

	e.call("session/close", harness.Object{"sessionId": e.session.ID})

	harness.Eventually(t, "the session to close", func() bool { return e.session.State().Info.ID == "" })
}
