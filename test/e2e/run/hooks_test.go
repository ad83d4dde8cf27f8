//go:build unix

package run

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func hookAnswer(result string) string { return `echo '` + result + `' > "$CHRYS_HOOK_RESULT"` }

func TestHooksHearOfASessionInOrder(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.LogHooks("session_start session_restored session_end user_prompt_submit before_turn after_turn before_tool_call after_tool_call tool_error"))
	w.Model(fake.Chat, e2e.Bash("exit 3"), e2e.ReadFile("missing"), fake.Say("Done."), fake.Say("Again."))

	id := w.Run(e2e.Task("a <b> & $(c)", "--json")...).Answer().SessionID
	w.Run(e2e.Task("More", "-s", id)...).OK()

	lines, events := e2e.Payloads(t, w)
	harness.List(t, "events", events, strings.Fields(`session_start user_prompt_submit before_turn
		before_tool_call after_tool_call before_tool_call after_tool_call tool_error after_turn session_end
		session_start session_restored user_prompt_submit before_turn after_turn session_end`)...)
	harness.Contains(t, lines[0], `"schema":1`, `"session_id":"`+id+`"`, `"profile":"Code"`, `"cwd":"`+w.Dir+`"`, `Z"`)
	harness.Contains(t, lines[1], `"text":"a <b> & $(c)"`, `"injected":false`)
	harness.Contains(t, lines[2], `"turn":1`, `"is_retry":false`, `"user_text":"a <b>`)
	harness.Contains(t, lines[3], `"name":"bash"`, `"kind":"shell"`, `"command":"exit 3"`)
	harness.Contains(t, lines[4], `"error":false`, `"failed":true`, `"approval_rejected":false`, `[exit_code: 3]`)
	harness.Contains(t, lines[7], `"error":true`, `"failed":true`)
	harness.Contains(t, lines[11], `"restored_session_id":"`+id+`"`)
	harness.Contains(t, lines[14], `"turn":2`, `"status":"ok"`, `"failed":false`)
	left, err := os.ReadDir(filepath.Join(w.Config, "hooks", "tmp"))
	harness.Must(t, err)
	harness.Equal(t, "files left behind", len(left), 0)
}

func TestHooksBlockChangeAndAddToCalls(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w,
		e2e.ShellHook("vendor", "before_tool_call", "echo not ours >&2; false", "match: {tool_kind: filesystem.write, args: {path: {contains: vendor/}}}", "execution: {mode: blocking, on_error: block}"),
		e2e.ShellHook("rename", "before_tool_call", hookAnswer(`{"action":"modify","args_override":{"path":"b.txt"}}`), "match: {args: {path: {equals: a.txt}}}", e2e.BlockingHook),
		e2e.ShellHook("push", "before_tool_call", hookAnswer(`{"action":"block","reason":"Ask first."}`), "match: {tool_name: bash, args: {command: {regex: '^touch '}}}", e2e.BlockingHook),
		e2e.ShellHook("later", "before_tool_call", e2e.LogPayload, e2e.BlockingHook),
		e2e.ShellHook("one", "after_tool_call", hookAnswer(`{"extra_context":"First."}`), "match: {args: {path: {equals: b.txt}}}", e2e.BlockingHook),
		e2e.ShellHook("two", "after_tool_call", e2e.LogPayload+"; "+hookAnswer(`{"extra_context":"Second."}`), e2e.BlockingHook),
	)
	write := func(path string) fake.Step { return fake.Call("write_file", fake.Args{"path": path, "content": "x"}) }
	model := w.Model(fake.Chat, write("vendor/x"), write("a.txt"), e2e.Bash("touch ran"), fake.Say("Done."))

	run := w.Run(e2e.Task("Go")...).OK()

	results := e2e.ToolResults(t, model, 3)
	harness.Contains(t, results[0], `The hook "vendor" blocked this call: it exited with 1: not ours`)
	harness.Contains(t, results[1], "First.\n\nSecond.")
	harness.Contains(t, results[2], "Ask first.")
	harness.Contains(t, run.Stderr, "Ask first.")
	harness.List(t, "files", []bool{w.Exists("vendor"), w.Exists("a.txt"), w.Exists("b.txt"), w.Exists("ran")}, false, false, true, false)
	lines, events := e2e.Payloads(t, w)
	harness.List(t, "events", events, "after_tool_call", "before_tool_call", "after_tool_call", "after_tool_call")
	harness.Contains(t, lines[0], `"approval_rejected":true`, `"rejection_source":"hook"`, `"hook_denied":true`, `"error":false`)
	harness.Contains(t, lines[1], `"path":"b.txt"`, `"content":"x"`)
}

func TestHooksBlockAndAddToPrompts(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w,
		e2e.ShellHook("secrets", "user_prompt_submit", `if grep -q hunter2 "$CHRYS_HOOK_PAYLOAD_FILE"; then `+hookAnswer(`{"action":"block","reason":"It holds a password."}`)+"; fi", e2e.BlockingHook),
		e2e.ShellHook("style", "user_prompt_submit", hookAnswer(`{"system_reminder":"Use tabs."}`), e2e.BlockingHook),
	)
	model := w.Model(fake.Chat, fake.Say("Done."))

	failure := w.Run(e2e.Task("Log in with hunter2", "--json")...).Fails(ports.CodeHookBlocked)
	harness.Contains(t, failure.Error, "It holds a password.")
	harness.Equal(t, "requests", len(model.Requests()), 0)

	harness.Lacks(t, w.Run("sessions", "--json").OK().Stdout, "hunter2")

	w.Run(e2e.Task("Go", "-s", failure.SessionID)...).OK()
	harness.Contains(t, string(e2e.LastRequest(model).Body), "Use tabs.")
	harness.Lacks(t, string(e2e.LastRequest(model).Body), "hunter2")
}

func TestProjectHooksNeedTrustAndRunFirst(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.ShellHook("same", "before_turn", "echo user >> order", e2e.BlockingHook))
	w.Write(".chrys/hooks/scripts/note.sh", `echo "project $1 $WHO $CHRYS_HOOK_ID $CHRYS_HOOK_EVENT" >> ../order`)
	w.Write(".chrys/hooks/hooks.json", `{"hooks": [{"id": "same", "event": "before_turn", "execution": {"mode": "blocking"},
	"run": {"type": "script", "path": "scripts/note.sh", "args": ["$(x) y"], "cwd": "${workspace_cwd}/.chrys", "env": {"WHO": "${profile} ${HOME}"}}}]}`)
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))

	harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, "project.hooks_enabled")
	w.Run("trust").OK()
	w.Run(e2e.Task("Go")...).OK()

	harness.Equal(t, "order", w.Read("order"), "user\nproject $(x) y Code ${HOME} same before_turn\nuser\n")
}

func TestAProjectScriptThatChangesMidSessionDoesNotRun(t *testing.T) {
	w := harness.New(t)
	w.Write(".chrys/hooks/after.sh", "true\n")
	w.Write(".chrys/hooks/hooks.yaml", "hooks: [{id: h, event: after_turn, run: {type: script, path: after.sh}}]")
	w.Run("trust").OK()
	w.Model(fake.Chat, e2e.Bash("echo 'touch ran' > .chrys/hooks/after.sh"), fake.Say("Done."))

	harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, "icode trust")
	harness.Equal(t, "ran", w.Exists("ran"), false)
}

func TestABrokenHooksFileStopsTheAgent(t *testing.T) {
	w := harness.New(t)
	w.Write(".chrys/hooks/hooks.yml", "hooks:\n"+e2e.ShellHook("a", "before_turn", "true", e2e.BlockingHook)+e2e.ShellHook("b", "after_trun", "true"))
	w.Run("trust").OK()
	w.Model(fake.Chat)

	harness.Contains(t, w.Run(e2e.Task("Go", "-q")...).Exits(1).Stderr, "hooks.yml:7", "did you mean after_turn?")
}

func TestFailingHooksWarnAndTheTaskGoesOn(t *testing.T) {
	w := harness.New(t)
	block, lenient := hookAnswer(`{"action":"block"}`), "execution: {mode: blocking, on_error: warn}"
	e2e.UserHooks(w,
		e2e.ShellHook("hangs", "before_turn", "sleep 600", "execution: {mode: blocking, timeout_seconds: 0.2}"),
		e2e.ShellHook("floods", "before_turn", "yes", "execution: {mode: async, timeout_seconds: 600}"),
		e2e.ShellHook("garbles", "user_prompt_submit", hookAnswer("block"), lenient),
		e2e.ShellHook("huge", "user_prompt_submit", `head -c 1100000 /dev/zero > "$CHRYS_HOOK_RESULT"`, lenient),
		e2e.ShellHook("fails", "before_tool_call", block+`; printf '\033[2Jno\n'; exit 4`, lenient),
		e2e.ShellHook("unheard", "before_tool_call", block, "execution: {mode: async}"),
		e2e.ShellHook("quiet", "before_turn", "false", "execution: {mode: blocking, on_error: ignore}"),
		e2e.ShellHook("last", "session_end", "exit 5"),
		"  - {id: lost, event: before_turn, run: {type: script, path: gone.py}}\n",
	)
	model := w.Model(fake.Chat, e2e.Bash("echo one"), e2e.Bash("echo two"), fake.Say("Done."))

	stderr := w.Run(e2e.Task("Go", "-q")...).OK().Stderr

	harness.Contains(t, stderr, "stopped after 0.2 s", "after printing 16 MiB", "not one JSON object", "larger than", "exited with 4: no\n", "exited with 5", "gone.py")
	harness.Equal(t, "warnings", strings.Count(stderr, "\n"), 7)
	harness.List(t, "results", e2e.ToolResults(t, model, 2), "one\n[exit_code: 0]", "two\n[exit_code: 0]")
}

func TestAnInterruptStopsAWaitingHookAndIsAnnounced(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.LogHooks("user_interrupt after_turn"),
		e2e.ShellHook("slow", "before_tool_call", "touch started; sleep 600", "execution: {mode: blocking, timeout_seconds: 600}"))
	w.Model(fake.Chat, e2e.Bash("touch ran"))

	run := w.Start(e2e.Task("Go")...)
	run.Await("the hook", func() bool { return w.Exists("started") })
	run.Signal(os.Interrupt)
	run.Wait().Exits(130)

	harness.Contains(t, w.Read("payloads"), `"event":"user_interrupt"`, `"status":"interrupted"`, `"failed":true`)
	harness.Equal(t, "ran", w.Exists("ran"), false)
}

func TestADetachedHookOutlivesTheRun(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.ShellHook("../up", "session_end", `for i in $(seq 6000); do [ -e go ] && break; sleep 0.01; done; cat "$CHRYS_HOOK_PAYLOAD_FILE"`,
		"execution: {detach: true, timeout_seconds: 0.001}"))
	w.Model(fake.Chat, fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()
	w.Write("go", "")

	harness.Eventually(t, "its files to be removed", func() bool {
		left, err := os.ReadDir(filepath.Join(w.Config, "hooks", "tmp"))
		return err == nil && len(left) == 0
	})
	harness.Contains(t, w.Read(filepath.Join(w.Config, "hooks/logs/..%2Fup.log")), `"event":"session_end"`)
}

func TestCompactionIsAnnouncedToHooks(t *testing.T) {
	w := harness.New(t)
	e2e.UserHooks(w, e2e.LogHooks("pre_compact"))
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))

	w.Run(e2e.Task("/compact", "-s", w.Run(e2e.Task("Go", "--json")...).Answer().SessionID)...).OK()

	harness.Contains(t, w.Read("payloads"), `"trigger":"force"`, `"usage_pct":0.`, `"tokens_before":`)
}
