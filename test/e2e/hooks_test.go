//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const (
	blockingHook = "execution: {mode: blocking}"
	logPayload   = `cat "$CHRYS_HOOK_PAYLOAD_FILE" >> payloads`
)

// shellHook is an entry of a hooks file, with more keys if any are given.
func shellHook(id, event, command string, more ...string) string {
	keys := append([]string{"id: " + id, "event: " + event, fmt.Sprintf("run: {type: shell, shell: %q}", command)}, more...)
	return "  - " + strings.Join(keys, "\n    ") + "\n"
}

func hookAnswer(result string) string { return `echo '` + result + `' > "$CHRYS_HOOK_RESULT"` }

func userHooks(w *harness.World, entries ...string) {
	w.WriteConfig("hooks/hooks.yaml", "hooks:\n"+strings.Join(entries, ""))
}

func logHooks(events string) (entries string) {
	for event := range strings.FieldsSeq(events) {
		entries += shellHook(event, event, logPayload, blockingHook)
	}
	return entries
}

// payloads returns what logPayload has kept, and the event of each.
func payloads(t *testing.T, w *harness.World) (lines, events []string) {
	for line := range strings.Lines(w.Read("payloads")) {
		var payload struct{ Event string }
		harness.Must(t, json.Unmarshal([]byte(line), &payload))
		lines, events = append(lines, line), append(events, payload.Event)
	}
	return lines, events
}

func TestHooksHearOfASessionInOrder(t *testing.T) {
	w := harness.New(t)
	userHooks(w, logHooks("session_start session_restored session_end user_prompt_submit before_turn after_turn before_tool_call after_tool_call tool_error"))
	w.Model(fake.Chat, bash("exit 3"), readFile("missing"), fake.Say("Done."), fake.Say("Again."))

	id := w.Run(task("a <b> & $(c)", "--json")...).Answer().SessionID
	w.Run(task("More", "-s", id)...).OK()

	lines, events := payloads(t, w)
	harness.List(t, "events", events, strings.Fields(`session_start user_prompt_submit before_turn
		before_tool_call after_tool_call before_tool_call after_tool_call tool_error after_turn session_end
		session_start session_restored user_prompt_submit before_turn after_turn session_end`)...)
	harness.Contains(t, lines[0], `"schema":1`, `"session_id":"`+id+`"`, `"profile":"Code"`, `"cwd":"`+w.Dir+`"`, `+00:00"`)
	harness.Contains(t, lines[1], `"text":"a <b> & $(c)"`, `"injected":false`)
	harness.Contains(t, lines[2], `"turn":1`, `"is_retry":false`, `"user_text":"a <b>`)
	harness.Contains(t, lines[3], `"name":"bash"`, `"kind":"shell"`, `"args":{"command":"exit 3"}`)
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
	userHooks(w,
		shellHook("vendor", "before_tool_call", "echo not ours >&2; false", "match: {tool_kind: filesystem.write, args: {path: {contains: vendor/}}}", "execution: {mode: blocking, on_error: block}"),
		shellHook("rename", "before_tool_call", hookAnswer(`{"action":"modify","args_override":{"path":"b.txt"}}`), "match: {args: {path: {equals: a.txt}}}", blockingHook),
		shellHook("push", "before_tool_call", hookAnswer(`{"action":"block","reason":"Ask first."}`), "match: {tool_name: bash, args: {command: {regex: '^touch '}}}", blockingHook),
		shellHook("later", "before_tool_call", logPayload, blockingHook),
		shellHook("one", "after_tool_call", hookAnswer(`{"extra_context":"First."}`), "match: {args: {path: {equals: b.txt}}}", blockingHook),
		shellHook("two", "after_tool_call", logPayload+"; "+hookAnswer(`{"extra_context":"Second."}`), blockingHook),
	)
	write := func(path string) fake.Step { return fake.Call("write_file", fake.Args{"path": path, "content": "x"}) }
	model := w.Model(fake.Chat, write("vendor/x"), write("a.txt"), bash("touch ran"), fake.Say("Done."))

	run := w.Run(task("Go")...).OK()

	results := toolResults(t, model, 3)
	harness.Contains(t, results[0], `The hook "vendor" blocked this call: it exited with 1: not ours`)
	harness.Contains(t, results[1], "First.\n\nSecond.")
	harness.Contains(t, results[2], "Ask first.")
	harness.Contains(t, run.Stderr, "Ask first.")
	harness.List(t, "files", []bool{w.Exists("vendor"), w.Exists("a.txt"), w.Exists("b.txt"), w.Exists("ran")}, false, false, true, false)
	lines, events := payloads(t, w)
	harness.List(t, "events", events, "after_tool_call", "before_tool_call", "after_tool_call", "after_tool_call")
	harness.Contains(t, lines[0], `"approval_rejected":true`, `"rejection_source":"hook"`, `"hook_denied":true`, `"error":false`)
	harness.Contains(t, lines[1], `"path":"b.txt"`, `"content":"x"`)
}

func TestHooksBlockAndAddToPrompts(t *testing.T) {
	w := harness.New(t)
	userHooks(w,
		shellHook("secrets", "user_prompt_submit", `if grep -q hunter2 "$CHRYS_HOOK_PAYLOAD_FILE"; then `+hookAnswer(`{"action":"block","reason":"It holds a password."}`)+"; fi", blockingHook),
		shellHook("style", "user_prompt_submit", hookAnswer(`{"system_reminder":"Use tabs."}`), blockingHook),
	)
	model := w.Model(fake.Chat, fake.Say("Done."))

	failure := w.Run(task("Log in with hunter2", "--json")...).Fails(ports.CodeHookBlocked)
	harness.Contains(t, failure.Error, "It holds a password.")
	harness.Equal(t, "requests", len(model.Requests()), 0)

	harness.Lacks(t, w.Run("sessions", "--json").OK().Stdout, "hunter2")

	w.Run(task("Go", "-s", failure.SessionID)...).OK()
	harness.Contains(t, string(lastRequest(model).Body), "Use tabs.")
	harness.Lacks(t, string(lastRequest(model).Body), "hunter2")
}

func TestProjectHooksNeedTrustAndRunFirst(t *testing.T) {
	w := harness.New(t)
	userHooks(w, shellHook("same", "before_turn", "echo user >> order", blockingHook))
	w.Write(".chrys/hooks/scripts/note.sh", `echo "project $1 $WHO $CHRYS_HOOK_ID $CHRYS_HOOK_EVENT" >> ../order`)
	w.Write(".chrys/hooks/hooks.json", `{"hooks": [{"id": "same", "event": "before_turn", "execution": {"mode": "blocking"},
	"run": {"type": "script", "path": "scripts/note.sh", "args": ["$(x) y"], "cwd": "${workspace_cwd}/.chrys", "env": {"WHO": "${profile} ${HOME}"}}}]}`)
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))

	harness.Contains(t, w.Run(task("Go")...).OK().Stderr, "project.hooks_enabled")
	w.Run("trust").OK()
	w.Run(task("Go")...).OK()

	harness.Equal(t, "order", w.Read("order"), "user\nproject $(x) y Code ${HOME} same before_turn\nuser\n")
}

func TestAProjectScriptThatChangesMidSessionDoesNotRun(t *testing.T) {
	w := harness.New(t)
	w.Write(".chrys/hooks/after.sh", "true\n")
	w.Write(".chrys/hooks/hooks.yaml", "hooks: [{id: h, event: after_turn, run: {type: script, path: after.sh}}]")
	w.Run("trust").OK()
	w.Model(fake.Chat, bash("echo 'touch ran' > .chrys/hooks/after.sh"), fake.Say("Done."))

	harness.Contains(t, w.Run(task("Go")...).OK().Stderr, "icode trust")
	harness.Equal(t, "ran", w.Exists("ran"), false)
}

func TestABrokenHooksFileStopsTheAgent(t *testing.T) {
	w := harness.New(t)
	w.Write(".chrys/hooks/hooks.yml", "hooks:\n"+shellHook("a", "before_turn", "true", blockingHook)+shellHook("b", "after_trun", "true"))
	w.Run("trust").OK()
	w.Model(fake.Chat)

	harness.Contains(t, w.Run(task("Go", "-q")...).Exits(1).Stderr, "hooks.yml:7", "did you mean after_turn?")
}

func TestFailingHooksWarnAndTheTaskGoesOn(t *testing.T) {
	w := harness.New(t)
	block := hookAnswer(`{"action":"block"}`)
	userHooks(w,
		shellHook("hangs", "before_turn", "sleep 600", "execution: {mode: blocking, timeout_seconds: 0.2}"),
		shellHook("floods", "before_turn", "yes", "execution: {mode: async, timeout_seconds: 600}"),
		shellHook("garbles", "user_prompt_submit", hookAnswer("block"), blockingHook),
		shellHook("huge", "user_prompt_submit", `head -c 1100000 /dev/zero > "$CHRYS_HOOK_RESULT"`, blockingHook),
		shellHook("fails", "before_tool_call", block+`; printf '\033[2Jno\n'; exit 4`, blockingHook),
		shellHook("unheard", "before_tool_call", block, "execution: {mode: async}"),
		shellHook("quiet", "before_turn", "false", "execution: {mode: blocking, on_error: ignore}"),
		shellHook("last", "session_end", "exit 5"),
		"  - {id: lost, event: before_turn, run: {type: script, path: gone.py}}\n",
	)
	model := w.Model(fake.Chat, bash("echo one"), bash("echo two"), fake.Say("Done."))

	stderr := w.Run(task("Go", "-q")...).OK().Stderr

	harness.Contains(t, stderr, "stopped after 0.2 s", "after printing 16 MiB", "not one JSON object", "larger than", "exited with 4: no\n", "exited with 5", "gone.py")
	harness.Equal(t, "warnings", strings.Count(stderr, "\n"), 7)
	harness.List(t, "results", toolResults(t, model, 2), "one\n[exit_code: 0]", "two\n[exit_code: 0]")
}

func TestAnInterruptStopsAWaitingHookAndIsAnnounced(t *testing.T) {
	w := harness.New(t)
	userHooks(w, logHooks("user_interrupt after_turn"),
		shellHook("slow", "before_tool_call", "touch started; sleep 600", "execution: {mode: blocking, timeout_seconds: 600}"))
	w.Model(fake.Chat, bash("touch ran"))

	run := w.Start(task("Go")...)
	run.Await("the hook", func() bool { return w.Exists("started") })
	run.Signal(os.Interrupt)
	run.Wait().Exits(130)

	harness.Contains(t, w.Read("payloads"), `"event":"user_interrupt"`, `"status":"interrupted"`, `"failed":true`)
	harness.Equal(t, "ran", w.Exists("ran"), false)
}

func TestADetachedHookOutlivesTheRun(t *testing.T) {
	w := harness.New(t)
	userHooks(w, shellHook("../up", "session_end", `for i in $(seq 6000); do [ -e go ] && break; sleep 0.01; done; cat "$CHRYS_HOOK_PAYLOAD_FILE"`,
		"execution: {detach: true, timeout_seconds: 0.001}"))
	w.Model(fake.Chat, fake.Say("Done."))

	w.Run(task("Go")...).OK()
	w.Write("go", "")

	harness.Eventually(t, "its files to be removed", func() bool {
		left, err := os.ReadDir(filepath.Join(w.Config, "hooks", "tmp"))
		return err == nil && len(left) == 0
	})
	harness.Contains(t, w.Read(filepath.Join(w.Config, "hooks/logs/..%2Fup.log")), `"event":"session_end"`)
}

func TestCompactionIsAnnouncedToHooks(t *testing.T) {
	w := harness.New(t)
	userHooks(w, logHooks("pre_compact"))
	w.Model(fake.Chat).Otherwise(fake.Say("Done."))

	w.Run(task("/compact", "-s", w.Run(task("Go", "--json")...).Answer().SessionID)...).OK()

	harness.Contains(t, w.Read("payloads"), `"trigger":"force"`, `"usage_pct":0.`, `"tokens_before":`)
}
