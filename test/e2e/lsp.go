//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"icode/test/fakelsp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// ToyServer sets up the fake language server, after the model, with more lines for the settings.
// The server's records are in the world's home.
func ToyServer(w *harness.World, habit string, settings ...string) {
	w.WriteConfig("settings.yaml", fmt.Sprintf("model: {profile: {active: fake}}\nlsp: {servers: [%q]}\n%s\n",
		fakelsp.Entry(habit, w.Home), strings.Join(settings, "\n")))
}

// ToyStarts lists the process ids that the fake language server has had.
func ToyStarts(w *harness.World) []string {
	starts, _ := os.ReadFile(filepath.Join(w.Home, "starts")) // there is no file before the first
	return strings.Fields(string(starts))
}

// CodeIntel calls that tool, with any more arguments as names and values.
func CodeIntel(action, name string, more ...any) fake.Step {
	args := fake.Args{"action": action, "name": name}
	for i := 0; i < len(more); i += 2 {
		args[fmt.Sprint(more[i])] = more[i+1]
	}
	return fake.Call("code_intel", args)
}

// PassTime is a step for a model that waits for a notice. No two are alike, which would count as a loop.
func PassTime(r fake.Request) fake.Step {
	return Bash(fmt.Sprint("sleep 0.3 # ", len(r.Texts(fake.Tool))))
}
