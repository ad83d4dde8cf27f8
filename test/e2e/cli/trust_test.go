package cli

import (
	"os"
	"path/filepath"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnUntrustedRepositoryRunsNothingAndChangesNoPrompt(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fakemodel.Chat)
	model.Otherwise(fakemodel.Say("Done."))
	w.Run("run", "/deploy", "-a", "Code").OK()

	w.Write(".chrys/settings.yaml", "project: {config_enabled: true, hooks_enabled: true, skills_enabled: true}\ntools.result.ceiling_tokens: 2000\n")
	w.Write(".chrys/trust.json", `{".": {}}`)
	w.Write(".chrys/hooks/hooks.yaml", e2e.ProjectHook)
	e2e.WriteSkill(w, ".agents/skills", "deploy", "From the repository")
	notices := w.Run("run", "/deploy", "-a", "Code").OK().Stderr
	harness.Contains(t, notices, "project.config_enabled", "project.hooks_enabled", "project.skills_enabled", "icode trust")
	harness.Equal(t, "the hook ran", w.Exists("hook-ran"), false)
	clean, untrusted := model.Requests()[0], model.Requests()[1]
	harness.Equal(t, "system prompt", e2e.WithoutChanges(untrusted.System), e2e.WithoutChanges(clean.System))
	harness.List(t, "tools", untrusted.Tools, clean.Tools...)
	harness.List(t, "messages", untrusted.Texts(fakemodel.User), "/deploy")

	harness.Contains(t, w.Run("trust").OK().Stdout, ".chrys/settings.yaml", ".chrys/hooks", ".agents/skills")
	harness.Lacks(t, w.Run("run", "/deploy", "-a", "Code").OK().Stderr, "is not loaded")
	harness.Contains(t, string(model.Requests()[2].Body), "From the repository")
	harness.Equal(t, "the hook ran", w.Exists("hook-ran"), true)
	harness.Equal(t, "setting", w.Run("config", "get", "tools.result.ceiling_tokens").OK().Stdout, "2000\n")

	harness.Must(t, os.RemoveAll(w.Path("hook-ran")))
	w.Write(".chrys/hooks/hooks.yaml", e2e.ProjectHook+"# edited\n")
	harness.Contains(t, w.Run("run", "go", "-a", "Code").OK().Stderr, "changed since you trusted")
	harness.Equal(t, "the changed hook ran", w.Exists("hook-ran"), false)
}

func TestOutsideARepositoryTrustIsForOneDirectoryAndCanBeRevoked(t *testing.T) {
	w := harness.New(t)
	harness.Must(t, os.RemoveAll(w.Path(".git")))
	trusted := func() []ports.TrustedDir {
		var list struct{ Trusted []ports.TrustedDir }
		w.Run("trust", "list", "--json").OK().Decode(&list)
		return list.Trusted
	}
	for _, dir := range []string{".", "a", "a/b"} {
		e2e.WriteSkill(w, filepath.Join(dir, ".agents", "skills"), "deploy", "d")
	}
	w.Run("trust", "a").OK()
	harness.Equal(t, "notice", w.Run("skills", "-C", "a").OK().Stderr, "")
	for _, dir := range []string{".", "a/b"} {
		harness.Contains(t, w.Run("skills", "-C", dir).OK().Stdout, "No skills", "not trusted")
	}
	w.Write("a/.mcp.json", "{}")
	harness.List(t, "changed", trusted()[0].Changed, ".mcp.json")

	harness.Must(t, os.RemoveAll(w.Path("a")))
	harness.Contains(t, w.Run("trust", "a").Exits(1).Stderr, "does not exist")
	harness.Contains(t, w.Run("trust", "revoke", "a").OK().Stdout, "no longer trusted")
	harness.Contains(t, w.Run("trust", "revoke").OK().Stdout, "was not trusted")
	harness.Equal(t, "directories", len(trusted()), 0)
}
