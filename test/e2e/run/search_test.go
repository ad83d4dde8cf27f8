package run

import (
	"testing"

	"icode/domain/secrets"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestASearchNamesTrackedHiddenFilesButNoDeniedOne(t *testing.T) {
	w := harness.New(t)
	for _, name := range []string{"Makefile", ".github/ci.yml", "web/.eslintrc", ".private/plan"} {
		w.Write(name, "oldname\n")
	}
	w.Git("add", ".")
	w.Write(".cache/copy", "oldname\n")
	model := w.Model(fake.Chat,
		fake.Call("grep", fake.Args{"pattern": "oldname"}),
		fake.Call("grep", fake.Args{"pattern": "oldname", "hidden": true, "output_mode": "files_with_matches"}),
		fake.Call("glob", fake.Args{"pattern": "pla*"}),
		fake.Say("Done."))
	w.WriteConfig("settings.yaml", "model: {profile: {active: fake}}\napproval: {deny_paths: [.private]}\n")

	w.Run("run", "Go", "-a", "Code").OK()

	results := e2e.LastRequest(model).Texts(fake.Tool)
	harness.Contains(t, results[0], "also match: .github/ci.yml, web/.eslintrc. ", "Paths skipped: 2 hidden.")
	harness.Contains(t, results[1], "4 files\n.cache/copy\n.github/ci.yml\nMakefile\nweb/.eslintrc\n", "1 file withheld")
	harness.Contains(t, results[2], "1 file withheld")
	for _, result := range results {
		harness.Lacks(t, result, "plan")
	}
}

func TestAKeyInAnOrdinaryFileIsMaskedByEveryFileTool(t *testing.T) {
	const key = "sk-hush-0123456789-hush"
	w := harness.New(t)
	w.Setenv("OPENAI_API_KEY", key)
	w.Write("config.py", "key = '"+key+"'\nretries = 1\n")
	edit := func(old string) fake.Step {
		return fake.Call("edit_file", fake.Args{"path": "config.py", "old_string": old, "new_string": "retries = 2"})
	}
	model := w.Model(fake.Chat,
		fake.Call("read_file", fake.Args{"path": "config.py"}),
		fake.Call("grep", fake.Args{"pattern": "key"}),
		edit("key = ''\nretries = 1"), edit("retries = 1"),
		fake.Say("Done."))

	w.Run("run", "Go", "-a", "Code").OK()

	for _, result := range e2e.LastRequest(model).Texts(fake.Tool) {
		harness.Contains(t, result, secrets.Mask("OPENAI_API_KEY"))
		harness.Lacks(t, result, "hush")
	}
	harness.Equal(t, "the file", w.Read("config.py"), "key = '"+key+"'\nretries = 2\n")
}
