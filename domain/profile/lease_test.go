package profile_test

import (
	"strings"
	"testing"

	"icode/app/tools/catalog"
	"icode/domain/profile"
	"icode/ports"
)

// prompts is an agent's prompt on one line, and its fields.
func prompts(agent ports.AgentProfile, model string, position ports.Position) string {
	layers, overrides := profile.Declarations(agent, models().named(model), position, models())
	text, fields := agent.Instructions, map[string]string{}
	for _, layer := range layers {
		text = profile.Layered(text, layer)
	}
	for _, declared := range overrides {
		fields, _ = profile.LayFields(catalog.Tools(), fields, declared.Fields, nil)
		text += " " + strings.Join(declared.Files, " ")
	}
	return strings.Join(strings.Fields(text+" "+asJSON(fields)), " ")
}

func TestABranchKeepsSkipsOrReplacesOnlyItsOwnDeclaration(t *testing.T) {
	for branch, want := range map[string]string{
		"":             `You are a. Common. {"system.shared":"s"}`,
		", main: same": `You are a. Common. {"system.shared":"s"}`,
		", main: off":  `You are a. {"system.shared":"s"}`,
		", main: {prompt_mode: prepend, prompt: Own.}": `Own. You are a. {"system.shared":"s"}`,
	} {
		agent := agentOf(t, "a", "model_profiles: [{alias: fast, prompt_mode: append, prompt: Common., prompt_overrides: {fields: {system.shared: s}}"+branch+"}]")
		same(t, branch, prompts(agent, "fast", ports.PositionMain), want)
	}
}

func TestABranchOfOverridesReplacesFilesAndFieldsWithoutMerging(t *testing.T) {
	agent := agentOf(t, "a", "model_profiles: [{alias: fast, prompt_mode: append, prompt: Common.}]",
		"prompt_overrides: {files: [team.toml], fields: {system.language: Dutch}, main: {fields: {system.shared: s}}, independent: off}")
	same(t, "common", prompts(agent, "fast", ports.PositionSub), `You are a. Common. team.toml {"system.language":"Dutch"}`)
	same(t, "main", prompts(agent, "fast", ports.PositionMain), `You are a. Common. {"system.shared":"s"}`)
	same(t, "independent", prompts(agent, "fast", ports.PositionIndependent), `You are a. Common. {}`)
}

const (
	roleMenu  = menu + "allowed_efforts: [low, high]\n"
	roleEntry = "{alias: deep, thinking_effort: low, request_params: {seed: 1}, prompt_mode: append, prompt: Role., prompt_overrides: {fields: {system.shared: role, system.language: role}}}"
	leaseMenu = "model_profiles: [{alias: id-deep, thinking_effort: high, prompt_mode: append, prompt: Lease., prompt_overrides: {fields: {system.shared: lease}}}]"
)

func TestALeaseMenuReplacesParametersAndKeepsTheRolesPromptsFirst(t *testing.T) {
	bound := binding{child: strings.Replace(roleMenu, "{alias: deep}", roleEntry, 1), lease: leaseMenu, model: "deep"}.bound(t, models())
	same(t, "tuning", asJSON(bound.Model.Tuning), `{"effort":"high"}`)
	same(t, "prompts", prompts(stored(t, bound.Binding).Agent, "deep", ports.PositionSub), `You are child. Role. Lease. {"system.language":"role","system.shared":"lease"}`)
}

func TestALeaseCanDropTheRolesPromptsButNotItsRules(t *testing.T) {
	b := binding{child: strings.Replace(roleMenu, "{alias: deep}", roleEntry, 1), lease: leaseMenu + ", model_prompts: replace", model: "deep"}
	same(t, "prompts", prompts(b.bound(t, models()).Binding.Agent, "deep", ports.PositionSub), `You are child. Lease. {"system.shared":"lease"}`)
	wantBindings(t, models(),
		binding{child: b.child, lease: b.lease, model: "huge", effort: "low", want: refused}, binding{child: b.child, lease: b.lease, model: "deep", effort: "max", want: refused})
}

func TestALeaseHasNoBranchesAndLeavesItsCallerAlone(t *testing.T) {
	wantFaults(t, map[string]string{
		"allowed_subagents: [{name: x, main: off}]":                                                          "cannot have the branch main",
		"allowed_subagents: [{name: x, model_profiles: [{alias: a, independent: same}]}]":                    "so it cannot have the branch independent",
		"allowed_subagents: [{name: x, model_profiles: [{alias: a, prompt_overrides: {main: {files: f}}}]}]": "cannot have the branch main",
	})
	lead := agentOf(t, "lead", "allowed_subagents: [{name: lead, deny_models: [deep], "+leaseMenu+"}]")
	model, warnings := profile.BindMain(lead, models().named("deep"), "", models())
	same(t, "the caller", model.Tuning.Effort+codes(warnings)+prompts(lead, "deep", ports.PositionMain), "You are lead. {}")
}

func TestALeaseReplacesToolListsAndOnlyNarrowsDelegation(t *testing.T) {
	agent := binding{
		child: "tools: Read\ndisallowedTools: Grep\nallowed_subagents: [a, b]\ndeny_subagents: [c]",
		lease: "tools: [Grep, Glob, Bash], disallowedTools: ['Bash(rm *)'], allowed_subagents: [b, c, d], can_spawn_subagents: true, description: Lent, delegation_notice: off",
	}.bound(t, models()).Binding.Agent
	same(t, "tools", toolsOf(agent, sub()), "grep glob")
	same(t, "delegation", asJSON(agent.Delegation), `{"allowed":["b"],"denied":["c"]}`)
	same(t, "the rest", agent.Description == "Lent" && agent.NoNotice, true)
}

func TestAFaultInALeaseFailsItsProfile(t *testing.T) {
	wantFaults(t, map[string]string{
		"allowed_subagents: [{model_alias: fast}]":                  "needs the name",
		"allowed_subagents: [{name: x}, {name: X}]":                 "second lease",
		"allowed_subagents: [{name: x, colour: red}]":               "not a key that may stand here",
		"allowed_subagents: [{name: x, model_prompts: replace}]":    "needs model_profiles",
		"allowed_subagents: [{name: x, source: ../x.md}]":           "relative path",
		"allowed_subagents: [{name: x, tools: ['Bash(git diff)']}]": "only a profile can limit the shell",
	})
}

func TestOnlyAPromptThatWrapsHoldsItsParentAndExactlyOnce(t *testing.T) {
	agent := binding{lease: "prompt_mode: wrap, prompt: 'Before. ${parent_prompt} After.'"}.bound(t, models()).Binding.Agent
	same(t, "prompt", agent.Instructions, "Before. You are child. After.")
	wantFaults(t, map[string]string{
		"model_profiles: [{alias: a, prompt_mode: wrap, prompt: Text}]":                               "exactly once",
		"model_profiles: [{alias: a, prompt_mode: wrap, prompt: '${parent_prompt}${parent_prompt}'}]": "exactly once",
		"model_profiles: [{alias: a, prompt_mode: append, prompt: '${parent_prompt}'}]":               "only a prompt that wraps",
		"model_profiles: [{alias: a, prompt_mode: replace, prompt: Text}]":                            "one of prepend, append, wrap",
		"model_profiles: [{alias: a, prompt: Text}]":                                                  "no prompt_mode",
		"model_profiles: [{alias: a, prompt_mode: append}]":                                           "there is no prompt",
		"model_profiles: [{alias: a, main: maybe}]":                                                   "write same, off",
	})
}

func TestARouteAmendsItsProfileWithinTheLease(t *testing.T) {
	route := routeOf(t, "prompt_mode: wrap\ntools: Read, Bash\nservice_tier: flex", "Hurry. ${base_prompt}")
	bound, err := binding{lease: "tools: Read"}.dispatch(t, models()).New(agentOf(t, "child", "tools: Grep"), route)
	agent := bound.Binding.Agent
	same(t, "error", err, route.Err)
	same(t, "binding", [5]string{bound.Binding.Terms.Route, agent.Name, agent.Instructions, toolsOf(agent, sub()), bound.Model.Tuning.Tier},
		[5]string{"child.quick", "child", "Hurry. You are child.", "read_file", "flex"})
}

func TestAFaultInARouteNamesItsCause(t *testing.T) {
	const head = "id: child.quick\nprofile: child\ndescription: d\n"
	for fields, want := range map[string]string{
		head:                          "no prompt_mode",
		head + "prompt_mode: replace": "one of prepend, append, wrap, inherit",
		head + "prompt_mode: inherit": "remove the text",
		head + "prompt_mode: append\nallowed_models: [a]":                      "not a key that may stand here",
		"id: child.slow\nprofile: child\ndescription: d\nprompt_mode: append":  "makes it child.quick",
		"id: child.quick\nprofile: other\ndescription: d\nprompt_mode: append": "makes it child;",
	} {
		file, _ := parsed("child/quick.md", fields, "Body")
		if err := profile.RouteFrom(catalog.Tools(), file).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\ngot %v, want %q", fields, err, want)
		}
	}
}

func TestAFaultInPromptOverridesFailsItsProfile(t *testing.T) {
	wantFaults(t, map[string]string{
		"prompt_overrides: {fields: {system.langauge: x}}":            "did you mean system.language?",
		"prompt_overrides: {fields: {tool.hammer.guidance: x}}":       "no prompt field",
		"prompt_overrides: {main: {fields: {system.shared: [a, b]}}}": "write text",
		"prompt_overrides: {files: [../team.toml]}":                   "inside the icode home",
		"prompt_overrides: {files: [/team.toml]}":                     "inside the icode home",
	})
}

func TestVariablesExpandInOnePassAndWithinALimit(t *testing.T) {
	variables := map[string]string{"a": "${b}", "b": strings.Repeat("x", 200<<10)}
	fields, err := profile.LayFields(catalog.Tools(), nil, map[string]string{"system.shared": "${a} ${1} $a"}, variables)
	same(t, "fields", asJSON([]any{fields, err}), `[{"system.shared":"${b} ${1} $a"},null]`)
	for text, want := range map[string]string{"${c}": "not set", "${parent_prompt}": "not set", "${b}${b}": "longer than 256 KiB"} {
		if _, err := profile.LayFields(catalog.Tools(), nil, map[string]string{"system.shared": text}, variables); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAToolFieldMeansOneToolByAnyOfItsNames(t *testing.T) {
	fields, _ := profile.LayFields(catalog.Tools(), map[string]string{"tool.read-file.description": "Low."}, map[string]string{"tool.read.description": "High.", "tool.bash.guidance": "Use just."}, nil)
	describe := func(name string, kind ports.ToolKind) string {
		return profile.DescribeTool(catalog.Tools(), ports.ToolSpec{Name: name, Kind: kind, Description: "Own."}, fields)
	}
	same(t, "read_file", describe("read_file", ports.KindRead), "High.")
	same(t, "zsh", describe("zsh", ports.KindShell), "Own.\n\nGuidance from the user: Use just.")
	same(t, "shell_job", describe("shell_job", ports.KindShell), "Own.")
}
