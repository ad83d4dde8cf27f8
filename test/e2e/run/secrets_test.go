//go:build unix

package run

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"icode/domain/secrets"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAModelsKeyReachesAProgramOnlyByName(t *testing.T) {
	w := harness.New(t)
	for _, name := range []string{"OPENAI_API_KEY", "GEMINI_API_KEY", "GATEWAY", "GH_TOKEN"} {
		w.Setenv(name, "value-of-"+name)
	}
	w.Setenv("A_COPY", "value-of-GATEWAY")
	model := w.Serve(fake.Call("bash", fake.Args{"command": "env > command.txt"}), fake.Say("Done."))
	w.Profile("fake", model.URL, fake.Chat, `api_key: "{{GATEWAY}}"`)
	w.WriteConfig("settings.yaml", "model: {profile: {active: fake}}\napproval: {pass_env: [GEMINI_API_KEY]}\n")
	w.WriteConfig("hooks/hooks.json", `{"hooks": [
		{"id": "a", "event": "before_turn", "run": {"type": "shell", "shell": "env > hook.txt"}, "execution": {"mode": "blocking"}},
		{"id": "b", "event": "before_turn", "run": {"type": "shell", "shell": "env > part; mv part detached.txt"},
			"execution": {"mode": "fire_and_forget", "detach": true}}]}`)
	w.WriteConfig("mcp.json", `{"mcpServers": {"s": {"command": "sh", "args": ["-c", "env > server.txt"], "env": {"K": "${OPENAI_API_KEY}"}}}}`)

	w.Run("run", "Go", "-a", "Code").OK()

	for _, file := range []string{"command.txt", "hook.txt", "detached.txt", "server.txt"} {
		harness.Eventually(t, file, func() bool { return w.Exists(file) })
		harness.Contains(t, w.Read(file), "GH_TOKEN=value-of-GH_TOKEN", "GEMINI_API_KEY=value-of-GEMINI_API_KEY")
		harness.Lacks(t, w.Read(file), "OPENAI_API_KEY=", "value-of-GATEWAY")
	}
	harness.Contains(t, w.Read("server.txt"), "K=value-of-OPENAI_API_KEY")
}

func TestSecretsInOutputAreNotSentStreamedOrStored(t *testing.T) {
	w := harness.New(t)
	w.Setenv("GH_TOKEN", "hush-variable")
	dotenv := w.WriteConfig(".env", "SEARCH_API_KEY=hush-dotenv\n")
	w.Write("prod.env", "A=hush-old\n")
	w.Write("private/plan.txt", "hush-plan\n")
	w.Write("main.go", "package old\n")
	w.Git("add", ".")
	w.Git("commit", "-m", "Start")
	w.Git("remote", "add", "origin", "https://me:hush-url@example.invalid/x")
	w.Write("prod.env", "A=hush-new\n")
	w.Write("main.go", "package main\n")
	w.Write("halves.sh", `printf %s "${GH_TOKEN:0:6}"; sleep 0.5; printf '%s ends' "${GH_TOKEN:6}"`)
	steps := []struct {
		args fake.Args
		want string
	}{
		{fake.Args{"command": "env; cat ~/.chrys/.env"}, "SEARCH_API_KEY=" + secrets.Mask("SEARCH_API_KEY")},
		{fake.Args{"command": "git remote -v"}, "https://me:" + secrets.Mask("credential") + "@example.invalid/x"},
		{fake.Args{"command": "git diff; git log -p --graph --color"}, "+package main"},
		{fake.Args{"command": `yes "$GH_TOKEN" | head -100000`}, "the full output is in"},
		{fake.Args{"command": "env | grep --color=always '=hus'"}, "GH_TOKEN=" + secrets.Mask("GH_TOKEN")},
		{fake.Args{"command": "bash halves.sh"}, secrets.Mask("GH_TOKEN") + " ends"},
		{fake.Args{"command": "bash halves.sh", "background": true}, secrets.Mask("GH_TOKEN") + " ends"},
	}
	var script []fake.Step
	for _, step := range steps {
		script = append(script, fake.Call("bash", step.args))
	}
	model := w.Model(fake.Chat, append(script,
		fake.Call("shell_job", fake.Args{"action": "read", "job": 1, "wait": 60}), fake.Say("Done."))...)
	w.WriteConfig("settings.yaml", "model: {profile: {active: fake}}\napproval: {deny_paths: [private]}\n")

	run := w.Run("run", "Go", "-a", "Code", "--events").OK()

	results := model.Requests()[len(steps)+1].Texts(fake.Tool)
	for i, step := range steps {
		harness.Contains(t, strings.Join(results[i:min(i+2, len(results))], "\n"), step.want)
	}
	harness.Lacks(t, strings.Join(results, "\n")+run.Stdout, "hush-")
	harness.Must(t, filepath.WalkDir(w.Config, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == "snapshots" { // they must hold the files as they are
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && path != dotenv && strings.Contains(w.Read(path), "hush-v") {
			t.Errorf("%s holds a secret", path)
		}
		return err
	}))
}

func TestAMaskIsNeverWrittenBack(t *testing.T) {
	w := harness.New(t)
	const before = "url: pg://me:real-password@db\nport: 1\n"
	w.Write("db.yaml", before)
	masked := "url: pg://me:" + secrets.Mask("credential") + "@db\nport: 2\n"
	model := w.Model(fake.Chat,
		fake.Call("write_file", fake.Args{"path": "db.yaml", "content": masked, "overwrite": true}),
		fake.Call("edit_file", fake.Args{"path": "db.yaml", "old_string": "port: 1", "new_string": masked}),
		fake.Call("bash", fake.Args{"command": "cat > db.yaml <<'E'\n" + masked + "E"}),
		typedPatch("*** Update File: db.yaml\n-port: 1\n+port: "+secrets.Mask("PORT")),
		fake.Say("Done."))

	w.Run("run", "Go", "-a", "Code").OK()

	for _, result := range model.Requests()[4].Texts(fake.Tool) {
		harness.Contains(t, result, "only stands for hidden text")
	}
	harness.Equal(t, "the file", w.Read("db.yaml"), before)
}
