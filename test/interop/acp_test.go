//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestACPClientsFromNPM(t *testing.T) {
	tools := installClients(t)
	schema := filepath.Join(tools, "node_modules", "@agentclientprotocol", "sdk", "schema", "v1", "schema.json")

	t.Run("SDK", func(t *testing.T) {
		w, model, agent := acpWorld(t, schema,
			fake.Call("ask_user", fake.Args{"questions": []fake.Args{{"question": "Which?", "options": []fake.Args{{"label": "This"}}}}}))
		var seen struct {
			Stops, Permissions, Written, Replay []string
			Forms                               int
		}

		run := w.Launch(node(w, filepath.Join(tools, "client.mjs"), agent)).Wait().OK()

		run.Decode(&seen)
		harness.Equal(t, "the SDK's complaints", run.Stderr, "")
		harness.List(t, "stops", seen.Stops, "end_turn", "cancelled", "end_turn")
		harness.List(t, "permissions", seen.Permissions, "touch ran")
		harness.List(t, "written", seen.Written, "new\n")
		harness.Equal(t, "forms", seen.Forms, 1)
		harness.Contains(t, fmt.Sprint(seen.Replay), "user_message_chunk", "tool_call", "config_option_update")
		checkOutcome(t, w, model)
	})

	t.Run("acpx", func(t *testing.T) {
		w, model, agent := acpWorld(t, schema)
		acpx := func(args ...string) *harness.Process {
			program := filepath.Join(tools, "node_modules", ".bin", "acpx")
			return w.Launch(node(w, append([]string{program, "--agent", agent, "--approve-all", "--format", "json", "--ttl", "1"}, args...)...))
		}
		acpx("sessions", "new").Wait().OK()

		harness.Contains(t, acpx("prompt", "Change it").Wait().OK().Stdout, "end_turn")
		slow := acpx("prompt", "Take your time")
		slow.AwaitOutput("Half")
		acpx("cancel").Wait().OK()
		harness.Contains(t, slow.Wait().Stdout, "cancelled")
		harness.Eventually(t, "acpx to let icode go", func() bool { return allEnded(w) })
		harness.Contains(t, acpx("prompt", "Go on").Wait().OK().Stdout, "end_turn")
		acpx("sessions", "close").Wait().OK()

		harness.Contains(t, recorded(w, "out"), "session/request_permission", "fs/write_text_file")
		harness.Contains(t, recorded(w, "in"), "session/load")
		checkOutcome(t, w, model)
	})
}

// installClients puts the packages into the repository's ignored .tools folder.
func installClients(t *testing.T) string { return installFromNPM(t, "acp") }

// installFromNPM installs the package of a folder in testdata into .tools, and returns its place there.
func installFromNPM(t *testing.T, folder string) string {
	t.Helper()
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	tools, err := filepath.Abs(filepath.Join("..", "..", ".tools", folder))
	harness.Must(t, err)
	harness.Must(t, os.MkdirAll(tools, 0o755))
	files, err := os.ReadDir(filepath.Join("testdata", folder))
	harness.Must(t, err)
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join("testdata", folder, file.Name()))
		harness.Must(t, err)
		harness.Must(t, os.WriteFile(filepath.Join(tools, file.Name()), content, 0o644))
	}
	install := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
	install.Dir = tools
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("npm install: %v\n%s", err, output)
	}
	return tools
}

// acpWorld scripts an edit with a permission, a reply that stalls, and one more.
// The agent is a command that runs icode and records both of its streams, which
// are held to the schema when the test ends.
func acpWorld(t *testing.T, schema string, alsoFirst ...fake.Step) (w *harness.World, model *fake.Server, agent string) {
	w = harness.New(t)
	w.Write("a.txt", "old\n")
	model = w.Model(fake.Messages,
		fake.Reply(fake.Think("Edit first."), fake.Call("edit_file", fake.Args{"path": "a.txt", "old_string": "old", "new_string": "new"}),
			fake.Call("todo_write", fake.Args{"todos": []fake.Args{{"content": "Edit", "status": "completed"}}}),
			fake.Call("bash", fake.Args{"command": "touch ran"}), fake.Reply(alsoFirst...)),
		fake.Say("Changed."), fake.Reply(fake.Say("Half"), fake.Stall(nil)), fake.Say("Going on."))
	agent = w.Write(filepath.Join(w.Home, "agent"), fmt.Sprintf(
		"#!/usr/bin/env bash\necho $$ >\"$HOME/$$.pid\"\nexec %q acp < <(tee \"$HOME/$$.in\") > >(tee \"$HOME/$$.out\")\n", w.Command().Path))
	harness.Must(t, os.Chmod(agent, 0o755))
	t.Cleanup(func() {
		harness.Eventually(t, "icode to end", func() bool { return allEnded(w) })
		for _, in := range records(w, "in") {
			harness.ValidateACP(t, schema, w.Read(in), w.Read(strings.TrimSuffix(in, "in")+"out"))
		}
	})
	return w, model, agent
}

func node(w *harness.World, args ...string) *exec.Cmd {
	cmd := exec.Command("node", args...)
	cmd.Dir, cmd.Env = w.Dir, w.Command().Env
	return cmd
}

func records(w *harness.World, extension string) []string {
	paths, _ := filepath.Glob(filepath.Join(w.Home, "*."+extension)) // the pattern is sound
	return paths
}

func recorded(w *harness.World, stream string) (text string) {
	for _, path := range records(w, stream) {
		text += w.Read(path)
	}
	return text
}

func allEnded(w *harness.World) bool {
	for _, path := range records(w, "pid") {
		if exec.Command("bash", "-c", `kill -0 "$0"`, strings.TrimSpace(w.Read(path))).Run() == nil {
			return false
		}
	}
	return true
}

func checkOutcome(t *testing.T, w *harness.World, model *fake.Server) {
	t.Helper()
	harness.Equal(t, "file", w.Read("a.txt"), "new\n")
	harness.Equal(t, "the command ran", w.Exists("ran"), true)
	harness.Contains(t, string(model.Requests()[3].Body), "Change it", "Changed.", "Go on")
}
