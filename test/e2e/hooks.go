//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"icode/test/harness"
)

const (
	BlockingHook = "execution: {mode: blocking}"
	LogPayload   = `cat "$CHRYS_HOOK_PAYLOAD_FILE" >> payloads`
)

// ShellHook is an entry of a hooks file, with more keys if any are given.
func ShellHook(id, event, command string, more ...string) string {
	keys := append([]string{"id: " + id, "event: " + event, fmt.Sprintf("run: {type: shell, shell: %q}", command)}, more...)
	return "  - " + strings.Join(keys, "\n    ") + "\n"
}

func UserHooks(w *harness.World, entries ...string) {
	w.WriteConfig("hooks/hooks.yaml", "hooks:\n"+strings.Join(entries, ""))
}

func LogHooks(events string) (entries string) {
	for event := range strings.FieldsSeq(events) {
		entries += ShellHook(event, event, LogPayload, BlockingHook)
	}
	return entries
}

// Payloads returns what logPayload has kept, and the event of each.
func Payloads(t *testing.T, w *harness.World) (lines, events []string) {
	for line := range strings.Lines(w.Read("payloads")) {
		var payload struct{ Event string }
		harness.Must(t, json.Unmarshal([]byte(line), &payload))
		lines, events = append(lines, line), append(events, payload.Event)
	}
	return lines, events
}
