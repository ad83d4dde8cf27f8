//go:build unix

package acp

import (
	"fmt"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func withTerminals(w *harness.World) *harness.Editor {
	return w.ACP(e2e.Object{"terminal": true, "_meta": e2e.Object{"terminal_output": true}}, "--approval", "bypass")
}

func printed(e *harness.Editor) string {
	return strings.Join(harness.Texts(e.Updates("tool_call_update"), "_meta.terminal_output.data"), "")
}

func TestACPShowsACommandInTheClientsTerminalButRunsItItself(t *testing.T) {
	const key = "sk-proj-0123456789abcdefghijklmnop"
	w := harness.New(t)
	w.Setenv("OPENAI_API_KEY", key)
	w.Write("copy.txt", key+"\n")
	w.Model(fake.Chat, e2e.Bash(`echo "env=$OPENAI_API_KEY."; cat copy.txt; touch made; printf '\033]52;c;eA==\aend'; exit 3`),
		fake.Say("Done."))
	e := withTerminals(w)
	session := e.NewSession()

	e.Prompt(session, "Go")

	call, updates := e.Updates("tool_call")[0], e.Updates("tool_call_update")
	harness.Equal(t, "terminal", call.Text("content.0.terminalId"), call.Text("_meta.terminal_info.terminal_id"))
	harness.Equal(t, "folder", call.Text("_meta.terminal_info.cwd"), w.Dir)
	harness.Equal(t, "exit", updates[len(updates)-1].Text("_meta.terminal_exit.exit_code"), "3")
	harness.Contains(t, printed(e), "env=.\n", "OPENAI_API_KEY", "\nend")
	harness.Lacks(t, fmt.Sprint(e.Received()), key, "terminal/create")
	harness.Lacks(t, printed(e), "\x1b")

	e.Call("session/close", of(session))
	later := withTerminals(w)
	later.Call("session/load", in(w.Dir, session))
	harness.Contains(t, printed(later), "env=.\n")
	later.Call("_session/rollback", e2e.Object{"sessionId": session, "targetTurn": 0, "revertChanges": true})
	harness.Equal(t, "the file stays", w.Exists("made"), false)
}

func TestACPTerminalOfACommandThatTimesOutSaysSo(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": "echo started; sleep 600", "timeout": 1}), fake.Say("Done."))
	e := withTerminals(w)

	e.Prompt(e.NewSession(), "Go")

	updates := e.Updates("tool_call_update")
	harness.Equal(t, "status", updates[len(updates)-1].Text("status"), "failed")
	harness.Contains(t, updates[len(updates)-1].String(), "timed out")
}
