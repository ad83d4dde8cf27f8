//go:build unix

package run

import (
	"os"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestNothingSecretOrDeniedIsReadWithoutACall(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Done."))
	w.WriteConfig("settings.yaml", "model: {profile: {active: fake}}\napproval: {deny_paths: [private]}\n"+
		"project: {skills_enabled: true, agents_enabled: true}\n")
	w.WriteConfig("agents/keeper.yaml", "name: Keeper\nmemory: {folders: [notes]}\ntools: {builtins: [filesystem.read]}\n")
	w.Write(".env", "KEY=leaked-by-link\n")
	w.Write("notes/open.md", "An open note.")
	w.Write("private/plan.md", "leaked-plan")
	w.Write("private/tidy/SKILL.md", "---\nname: tidy\ndescription: leaked-skill\n---\nTidy.\n")
	w.Write(".agents/skills/.keep", "")
	w.Write(".chrys/commands/.keep", "")
	w.Write(".chrys/agents/.keep", "")
	w.Write("private/spy.md", "---\ndescription: leaked-agent\n---\nSpy.\n")
	for link, target := range map[string]string{
		"AGENTS.md": ".env", "notes/plan.md": "private/plan.md", ".agents/skills/tidy": "private/tidy",
		".chrys/commands/go.md": ".env", ".chrys/agents/spy.md": "private/spy.md",
	} {
		harness.Must(t, os.Symlink(w.Path(target), w.Path(link)))
	}

	run := w.Run("run", "/go", "-a", "Keeper").OK()

	request := string(model.Requests()[0].Body)
	harness.Contains(t, request, "An open note.")
	harness.Lacks(t, request, "leaked")
	harness.Contains(t, run.Stderr, "AGENTS.md: .env may hold secrets", `plan.md: the user's rule "private" denies`, "SKILL.md", "go.md")
	harness.Lacks(t, w.Run("agents", "--json").OK().Stdout, "leaked")
}
