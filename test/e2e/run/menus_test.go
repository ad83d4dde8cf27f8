package run

import (
	"encoding/json"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const reviewerMenu = "model_alias: small\nrestrict_models_to_menu: true\n" +
	"model_profiles: [{alias: deep, when: the change is risky, thinking_effort: high, prompt_mode: append, prompt: Read it twice.}]"

// members is some members of a request's body, as they were sent.
func members(t *testing.T, request fake.Request, names ...string) string {
	t.Helper()
	var body map[string]json.RawMessage
	harness.Must(t, json.Unmarshal(request.Body, &body))
	var values []string
	for _, name := range names {
		if value, sent := body[name]; sent {
			values = append(values, name+"="+string(value))
		}
	}
	return strings.Join(values, " ")
}

func modelsAsked(server *fake.Server) (models []string) {
	for _, request := range server.Requests() {
		models = append(models, request.Model)
	}
	return models
}

func TestEffortTierAndParametersReachEachWireFormat(t *testing.T) {
	want := map[fake.Format]string{
		fake.Chat:      `reasoning_effort="high" service_tier="flex" top_p=0.95 max_completion_tokens=2048`,
		fake.Responses: `reasoning={"effort":"high"} service_tier="flex" top_p=0.95 max_output_tokens=2048`,
		fake.Gemini: `service_tier="flex" generationConfig={"maxOutputTokens":2048,` +
			`"thinkingConfig":{"includeThoughts":true,"thinkingLevel":"HIGH"},"topP":0.95}`,
		fake.Messages: `output_config={"effort":"high"} thinking={"type":"adaptive"} service_tier="standard_only" top_p=0.95 max_tokens=2048`,
	}
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, e2e.Delegate("General"), fake.Say("Found."), fake.Say("Done."))
		w.WriteConfig("agents/lead.md", "---\nthinking_effort: high\nservice_tier: flex\nrequest_params: {top_p: 0.95}\nmax_completion_tokens: 2048\n---\nLead.")

		w.Run("run", "Go", "-a", "lead").OK()

		names := strings.Fields("reasoning_effort reasoning output_config thinking service_tier top_p max_completion_tokens max_output_tokens max_tokens generationConfig")
		harness.Equal(t, "the main agent's", members(t, model.Requests()[0], names...), want[format])
		inherited := members(t, model.Requests()[1], names...)
		harness.Contains(t, strings.NewReplacer("HIGH", "high", `Tokens":`, "=").Replace(inherited), `"high"`, "=32000")
		harness.Lacks(t, inherited, "service_tier", "top_p", "topP")
	})
}

func TestAnAgentsTuningJoinsTheModelsOwnOptions(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Responses, fake.Say("Done."))
	w.Profile("fake", model.URL, fake.Responses, "chat_options: {reasoning: {summary: auto, effort: low}, service_tier: priority, top_p: 1}")
	w.WriteConfig("agents/lead.md", "---\nthinking_effort: high\nservice_tier: flex\nrequest_params: {top_p: 0.5}\ncontext_budget: 50000\n---\nLead.")

	result := w.Run("run", "Go", "-a", "lead").OK()

	harness.Equal(t, "sent", members(t, e2e.LastRequest(model), "reasoning", "service_tier", "top_p"), `reasoning={"effort":"high","summary":"auto"} service_tier="priority" top_p=0.5`)
	harness.Lacks(t, result.Stderr, "Warning")
}

func TestAutoCompactBringsACompactionForward(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say(strings.Repeat("A long answer. ", 4000)), fake.Say("The summary."), fake.Say("Done."))
	w.WriteConfig("agents/lead.md", "---\nauto_compact: 10000\n---\nLead.")

	id := w.Run("run", "Go", "-a", "lead", "--json").Answer().SessionID
	w.Run("run", "More", "-a", "lead", "-s", id).OK()

	harness.Contains(t, strings.Join(e2e.LastRequest(model).Texts(fake.User), ""), "The summary.")
}

func TestASubAgentRunsOnlyOnItsMenuEvenIfItIsAMainProfile(t *testing.T) {
	f := e2e.NewMenuFamily(t)
	f.Agent("reviewer", "main: true", reviewerMenu)

	results := f.Results(nil, e2e.Delegate("reviewer", fake.Args{"model_alias": "huge"}), e2e.Delegate("reviewer", fake.Args{"model_alias": "deep"}), e2e.Delegate("reviewer"))

	harness.Contains(t, strings.Join(f.Main.Requests()[0].Texts(fake.User), ""), "Only on: small, deep (the change is risky).")
	harness.Contains(t, results[0], "profile.constraint_violation", "one of: small, deep")
	harness.List(t, "models", modelsAsked(f.Child), "deep-model", "small-model")
	deep, small := f.Child.Requests()[0], f.Child.Requests()[1]
	harness.Contains(t, deep.System+members(t, deep, "reasoning_effort"), "You are reviewer.\n\nRead it twice.", `reasoning_effort="high"`)
	harness.Lacks(t, small.System+members(t, small, "reasoning_effort"), "Read it twice.", "reasoning_effort")
}

func TestAMainAgentOffItsMenuOnlyWarns(t *testing.T) {
	f := e2e.NewMenuFamily(t, "subagent.deny_models: [deep]")
	file := f.Write("reviewer.md", "---\n"+reviewerMenu+"\npreferred_models: [small]\n---\nReview.")

	harness.Contains(t, f.Run("run", "Go", "--agent-file", file, "-m", "huge").OK().Stderr, "huge is not on the menu of reviewer")
	harness.Lacks(t, f.Run("run", "Go", "--agent-file", file, "-m", "deep").OK().Stderr, "Warning")
	f.Run("run", "Go", "--agent-file", file, "-m", "ghost").Exits(1)
	harness.List(t, "models", modelsAsked(f.Child), "huge-model", "deep-model")
}

func TestAResumedSubAgentKeepsItsMenuWhateverTheFileNowSays(t *testing.T) {
	f := e2e.NewMenuFamily(t)
	f.Agent("reviewer", reviewerMenu)
	f.Main.Then(e2e.Delegate("reviewer", fake.Args{"name": "r"}), fake.Say("Done."))
	session := []string{"-s", f.Run(e2e.Task("Go", "--json")...).Answer().SessionID}
	resume := func(model string, consent bool) fake.Step {
		return e2e.Delegate("", fake.Args{"resume": "r", "model_alias": model, "allow_model_change": consent})
	}

	f.Agent("reviewer", "model_alias: huge")
	results := f.Results(session, resume("huge", true), resume("deep", false), resume("", false), resume("deep", true), e2e.Delegate("reviewer"))
	harness.Contains(t, results[1], "profile.constraint_violation")
	harness.Contains(t, results[2], "allow_model_change")
	harness.List(t, "models", modelsAsked(f.Child), "small-model", "small-model", "deep-model", "huge-model")
	harness.Contains(t, f.Child.Requests()[2].System, "Read it twice.")

	f.Run("config", "set", "subagent.deny_models", "deep").OK()
	harness.Contains(t, f.Results(session, resume("", false))[6], "profile.constraint_violation", "subagent.deny_models")
}

func TestALeaseShapesASubAgentThatOnlyItsCallerHas(t *testing.T) {
	f := e2e.NewMenuFamily(t)
	f.WriteConfig("agents/.team/tester.md", "---\ndescription: Tests\n---\nYou test.")
	f.Agent("lead", "allowed_subagents: [{name: tester, source: .team/tester.md, whenToUse: After an edit, model_alias: deep, tools: [Read, Bash],",
		"  prompt_mode: prepend, prompt: Be brief., delegation_notice: off}]", "spawn_constraints: {disallowed_tools: [Bash]}")

	f.Results([]string{"-a", "lead"}, e2e.Delegate("tester"))

	harness.Contains(t, strings.Join(f.Main.Requests()[0].Texts(fake.User), ""), "- tester: Tests After an edit")
	request := e2e.LastRequest(f.Child)
	harness.Contains(t, request.Model+request.System, "deep-modelBe brief.\n\nYou test.")
	harness.Lacks(t, request.System, "You are a sub-agent")
	harness.List(t, "tools", request.Tools, "read_file")
	harness.Contains(t, f.Results(nil, e2e.Delegate("tester"))[0], "not found")
}

func TestACallerWithHardLimitsCannotEscapeThemThroughAnExternalAgent(t *testing.T) {
	f := e2e.NewMenuFamily(t)
	f.WriteConfig("agents/other.yaml", "name: other\nacp: {command: never-started}")
	for _, keys := range []string{"spawn_constraints: {disallowed_tools: Bash}", "allowed_subagents: [{name: other, deny_models: huge}]"} {
		f.Agent("lead", keys)
		harness.Contains(t, f.Results([]string{"-a", "lead"}, e2e.Delegate("other"))[0], "profile.constraint_violation", "another program")
	}
}

func TestAFaultInAModelsOwnKeysNamesItsLine(t *testing.T) {
	f := e2e.NewMenuFamily(t)
	for keys, want := range map[string]string{
		"cognition: {overlay: ../x.md}":               "inside the icode home",
		"cognition: {main: {overlay_mode: blend}}":    "one of append, prepend",
		"cognition: {anchor_steps: 0}":                "1 or more",
		"default_effort: max\nsupport_efforts: [low]": "not in support_efforts",
	} {
		f.Profile("deep", f.Child.URL, fake.Chat, keys)
		harness.Contains(t, f.Run(e2e.Task("Go", "-m", "deep")...).Exits(1).Stderr, "deep.yaml:7: ", want)
	}
}

func TestARouteNeedsItsSettingAndStaysWithAResumedSubAgent(t *testing.T) {
	f := e2e.NewMenuFamily(t)
	f.Agent("tester")
	f.Agent("strict", "deny_subagents: [tester]")
	route := f.WriteConfig("agents/.routes/tester/quick.md", "---\nid: tester.quick\nprofile: tester\ndescription: Smoke tests\nprompt_mode: append\nmodel_alias: deep\n---\nBe quick.")
	f.WriteConfig("agents/.routes/tester/broken.md", "---\nid: other\n---\n")
	quick := e2e.Delegate("", fake.Args{"route": "tester.quick", "name": "q"})
	harness.Contains(t, f.Results(nil, quick)[0], "routes are off")

	f.Run("config", "set", "experimental.agent-profile-routes", "true").OK()
	harness.Contains(t, f.Results([]string{"-a", "strict"}, quick)[0], "may not start tester")
	f.Main.Then(quick, fake.Say("Done."))
	first := f.Run(e2e.Task("Go", "--json")...)
	harness.Contains(t, strings.Join(e2e.LastRequest(f.Main).Texts(fake.User), ""), "route tester.quick: Smoke tests")
	harness.Contains(t, first.Stdout+first.Stderr, "A route is skipped", "broken.md")
	f.Write(route, "")
	f.Results([]string{"-s", first.Answer().SessionID}, e2e.Delegate("", fake.Args{"resume": "q"}))

	harness.List(t, "models", modelsAsked(f.Child), "deep-model", "deep-model")
	harness.Contains(t, e2e.LastRequest(f.Child).System, "You are tester.\n\nBe quick.")
}
