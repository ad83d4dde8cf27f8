package acp

import (
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestWhereAnAgentRunsPicksItsBranchesAndNothingElse(t *testing.T) {
	f := e2e.NewMenuFamily(t)
	for _, position := range []string{"common", "main", "independent"} {
		f.WriteConfig(position+".md", "Overlay "+position+".")
	}
	f.Profile("deep", f.Child.URL, fake.Chat, "cognition: {overlay: common.md, main: {overlay: main.md}, independent: {overlay: independent.md}}")
	f.Agent("both", "main: true", "model_alias: deep", "tools: Read",
		"prompt_overrides: {fields: {system.shared: Field common.}, main: {fields: {system.shared: Field main.}}, independent: off}",
		"model_profiles: [{alias: deep, prompt_mode: append, prompt: Entry common., main: off, independent: {prompt_mode: append, prompt: Entry independent.}}]")
	overACP := func() {
		editor := f.ACP(nil, "-a", "both")
		editor.Prompt(editor.NewSession(), "Go")
	}

	f.Results(nil, e2e.Delegate("both"))
	overACP()
	f.Setenv(ports.DepthVariable, "1")
	overACP()
	f.Run("run", "Go", "-a", "both").OK()

	const main = "You are both.\n\nOverlay main.\n\nField main.\n\n#"
	for i, want := range []string{"You are both.\n\nEntry common.\n\nOverlay common.\n\nField common.\n\n#", main, "You are both.\n\nEntry independent.\n\nOverlay independent.\n\n#", main} {
		request := f.Child.Requests()[i]
		harness.Contains(t, request.Model+request.System, "deep-model"+want)
		harness.List(t, "tools", request.Tools, "read_file")
	}
	harness.Contains(t, f.Child.Requests()[2].System, "Another program's agent")
}
