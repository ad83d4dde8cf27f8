//go:build unix

package run

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// stopHook installs a plugin whose Stop hook keeps its input in the file "heard", and then runs a command.
func stopHook(w *harness.World, command string) {
	w.WriteConfig("plugins/kit/.claude-plugin/plugin.json", fmt.Sprintf(
		`{"name": "kit", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": %q}]}]}}`, "cat >>heard; "+command))
}

func TestAStopHookSendsTheAgentBack(t *testing.T) {
	for name, objection := range map[string]string{
		"by its status": "{ echo Write the notes. >&2; exit 2; }",
		"in JSON":       `echo '{"decision": "block", "reason": "Write the notes."}'`,
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			stopHook(w, "test -e notes || "+objection)
			model := w.Model(fake.Chat, fake.Say("Done."), e2e.Bash("touch notes"), fake.Say("Now done."))

			run := w.Run(e2e.Task("Go")...).OK()

			harness.Equal(t, "answer", run.Stdout, "Now done.\n")
			harness.Contains(t, run.Stderr, "sends the agent back: Write the notes.")
			harness.Contains(t, string(model.Requests()[1].Body), "does not let you stop yet: Write the notes.")
			heard := strings.Split(strings.TrimSpace(w.Read("heard")), "\n")
			harness.Equal(t, "runs of the hook", len(heard), 2)
			harness.Contains(t, heard[0], `"last_assistant_message":"Done."`, `"stop_hook_active":false`)
			harness.Contains(t, heard[1], `"stop_hook_active":true`)
		})
	}
}

func TestAStopHookCannotHoldATurnForever(t *testing.T) {
	w := harness.New(t)
	stopHook(w, "exit 2")
	model := w.Model(fake.Chat, slices.Repeat([]fake.Step{fake.Say("Done.")}, 9)...)

	harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, "still objects after 8 tries")
	harness.Equal(t, "requests", len(model.Requests()), 9)
}

func TestAStopHookOnlyHearsOfOtherEnds(t *testing.T) {
	for name, c := range map[string]struct {
		command, mode string
		step          fake.Step
		status        int
	}{
		"it halts":        {`echo '{"continue": false, "decision": "block"}'`, "bypass", fake.Say("Done."), 0},
		"it crashes":      {"exit 3", "bypass", fake.Say("Done."), 0},
		"in plan mode":    {"exit 2", "plan", fake.Say("Done."), 0},
		"after a failure": {"exit 2", "bypass", e2e.Bash("true"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			stopHook(w, c.command)
			w.Model(fake.Chat, c.step)

			w.Run(append(e2e.Task("Go"), "--approval", c.mode, "--max-steps", "1")...).Exits(c.status)

			harness.Equal(t, "runs of the hook", strings.Count(w.Read("heard"), "\n"), 1)
		})
	}
}
