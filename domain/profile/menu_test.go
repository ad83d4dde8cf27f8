package profile_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"icode/adapters/yamldoc"
	"icode/app/tools/catalog"
	"icode/domain/modelprofile"
	"icode/domain/profile"
	"icode/ports"
)

// shelf is the user's model profiles, found by the real rules.
type shelf modelprofile.Set

func (s shelf) Identify(selector string) (ports.ModelProfile, bool) {
	entry, err := modelprofile.Set(s).Find(selector)
	return entry.Profile, err == nil
}

func (s shelf) Model(selector string) (ports.ModelProfile, error) {
	entry, err := modelprofile.Set(s).Find(selector)
	return entry.Profile, err
}

// models has fast, deep, huge and own, with ids such as id-fast. More keys go to deep.
func models(more ...string) (s shelf) {
	for name := range strings.FieldsSeq("fast deep huge own") {
		text := "id: id-" + name + "\nname: " + name + "\nmodel_id: " + name + "-1\n"
		if name == "deep" {
			text += strings.Join(more, "\n")
		}
		document, _ := yamldoc.YAML{}.Parse(name+".yaml", []byte(text))
		entry := modelprofile.FromYAML(document)
		profile.ReadModelKeys(&ports.Decoder{Tools: catalog.Tools()}, document, &entry.Profile)
		s = append(s, entry)
	}
	return s
}

func (s shelf) named(name string) ports.ModelProfile {
	model, _ := s.Identify(name)
	return model
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func agentOf(t fataler, name string, fields ...string) ports.AgentProfile {
	t.Helper()
	file, err := parsed(name+".md", strings.Join(fields, "\n"), "You are "+name+".")
	entry := profile.FromMarkdown(catalog.Tools(), file)
	if err != nil || entry.Err != nil {
		t.Fatalf("%q: %v %v", fields, err, entry.Err)
	}
	return entry.Profile
}

func routeOf(t fataler, fields, body string) ports.Route {
	t.Helper()
	file, err := parsed("child/quick.md", "id: child.quick\nprofile: child\ndescription: Quick\n"+fields, body)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return profile.RouteFrom(catalog.Tools(), file)
}

// dispatchBy is a call from a caller that runs on the model own.
func dispatchBy(caller ports.AgentProfile, s shelf) profile.Dispatch {
	return profile.Dispatch{Models: s, CallerModel: s.named("own"), Spawn: caller.Spawn, Leases: profile.LeasesOf(caller.Delegation.Leases, "child")}
}

const (
	menu    = "model_alias: fast\nrestrict_models_to_menu: true\nmodel_profiles: [{alias: deep}]\n"
	refused = string(ports.CodeConstraint)
)

// binding is one dispatch: the keys of each file, the call, and the model and effort or the error's code.
type binding struct {
	child, caller, lease, route string
	byDefault, denied           string
	model, effort               string
	want                        string
}

func (b binding) dispatch(t *testing.T, s shelf) profile.Dispatch {
	t.Helper()
	if b.lease != "" {
		b.caller += "\nallowed_subagents: [{name: child, " + b.lease + "}]"
	}
	d := dispatchBy(agentOf(t, "lead", b.caller), s)
	d.DefaultModel, d.Denied, d.Model, d.Effort = b.byDefault, strings.Fields(b.denied), b.model, b.effort
	return d
}

func (b binding) bind(t *testing.T, s shelf) (profile.Bound, error) {
	t.Helper()
	var route ports.Route
	if b.route != "" {
		if route = routeOf(t, "prompt_mode: inherit\n"+b.route, ""); route.Err != nil {
			t.Fatal(route.Err)
		}
	}
	return b.dispatch(t, s).New(agentOf(t, "child", b.child), route)
}

func (b binding) bound(t *testing.T, s shelf) profile.Bound {
	t.Helper()
	bound, err := b.bind(t, s)
	if err != nil {
		t.Fatal(err)
	}
	return bound
}

func outcome(bound profile.Bound, err error) string {
	if err != nil {
		return string(ports.AsError(err).Code)
	}
	return strings.TrimSpace(bound.Model.Name + " " + bound.Model.Tuning.Effort)
}

func wantBindings(t *testing.T, s shelf, cases ...binding) {
	t.Helper()
	for _, c := range cases {
		if bound, err := c.bind(t, s); outcome(bound, err) != c.want {
			t.Errorf("%+v:\ngot %s (%v)", c, outcome(bound, err), err)
		}
	}
}

func wantFaults(t *testing.T, cases map[string]string) {
	t.Helper()
	for fields, want := range cases {
		if err := markdown(t, "a.md", fields, "Body").Err; err == nil || !strings.HasPrefix(err.Error(), "a.md:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\ngot %v, want line 2 and %q", fields, err, want)
		}
	}
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\ngot  %v\nwant %v", what, got, want)
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func codes(warnings []ports.Warning) (text string) {
	for _, warning := range warnings {
		text += " " + warning.Code
	}
	return strings.TrimSpace(text)
}

func TestAMenuTunesItsModelsAndLeavesOthersAllowed(t *testing.T) {
	const child = "model_profiles: [{alias: deep, thinking_effort: high}]"
	wantBindings(t, models(), binding{child: child, model: "deep", want: "deep high"}, binding{child: child, model: "huge", want: "huge"})
}

func TestTheMenuSwitchTakesOnlyABooleanAndOnlyInAProfile(t *testing.T) {
	wantFaults(t, map[string]string{
		`restrict_models_to_menu: "true"`:                               "without quotes",
		"restrict_models_to_menu: 1":                                    "true or false",
		"restrict_models_to_menu:":                                      "true or false",
		"spawn_constraints: {restrict_models_to_menu: true}":            "not a key that may stand here",
		"allowed_subagents: [{name: x, restrict_models_to_menu: true}]": "not a key that may stand here",
	})
	same(t, "fails in a route", routeOf(t, "prompt_mode: inherit\nrestrict_models_to_menu: true", "").Err != nil, true)
	wantBindings(t, models(), binding{child: "model_profiles: [{alias: deep, restrict_models_to_menu: true}]", model: "huge", want: "huge"})
}

func TestAChildDoesNotInheritItsCallersMenu(t *testing.T) {
	wantBindings(t, models(), binding{caller: menu + "allowed_models: [fast]", model: "huge", want: "huge"})
}

func TestABindingMenuIsTheDefaultAndItsEntries(t *testing.T) {
	changed := strings.Replace(menu, "fast", "huge", 1)
	wantBindings(t, models(),
		binding{child: menu, model: "fast", want: "fast"}, binding{child: menu, model: "deep", want: "deep"}, binding{child: menu, model: "huge", want: refused},
		binding{child: changed, model: "huge", want: "huge"}, binding{child: changed, model: "fast", want: refused})
}

func TestModelsAreComparedByIdentityAndNeverBySuffix(t *testing.T) {
	wantBindings(t, models(),
		binding{child: menu, model: "id-deep", want: "deep"}, binding{child: menu, model: "DEEP", want: "deep"},
		binding{child: menu, model: "ollama/deep", want: refused}, binding{child: menu, model: "openai/deep-1", want: refused},
		binding{child: "allowed_models: [ollama/deep]", model: "deep", want: refused})
}

func TestAnotherNameForAModelDoesNotGetRoundItsDenial(t *testing.T) {
	wantBindings(t, models(),
		binding{child: "deny_models: huge", model: "openai/huge-1", want: refused}, binding{child: "deny_models: openai/huge-1", model: "huge", want: refused},
		binding{child: "deny_models: huge-1", model: "huge", want: refused}, binding{child: "deny_models: huge", model: "ollama/huge-1", want: "ollama/huge-1"})
}

func TestADenialThatNamesNoModelWarns(t *testing.T) {
	same(t, "warnings", codes(binding{denied: "hueg", model: "huge"}.bound(t, models()).Warnings), "model_missing")
}

func TestListingAModelDoesNotMakeItRunnable(t *testing.T) {
	const child = "restrict_models_to_menu: true\nmodel_profiles: [{alias: ghost}]"
	wantBindings(t, models(), binding{child: child, model: "ghost", want: string(ports.CodeModelNotFound)})
}

func TestTheSwitchNeverPicksTheFirstEntry(t *testing.T) {
	const child = "restrict_models_to_menu: true\nmodel_profiles: [{alias: deep}, {alias: own}, {alias: fast}]"
	wantBindings(t, models(), binding{child: child, want: "own"}, binding{child: child, byDefault: "fast", want: "fast"})
}

func TestNoPinOrLeaseMenuWidensTheFrozenMenu(t *testing.T) {
	wantBindings(t, models(),
		binding{child: menu, route: "model_alias: huge", want: refused}, binding{child: menu, lease: "model_alias: huge", want: refused},
		binding{child: menu, lease: "model_alias: inherit", want: refused}, binding{child: menu, lease: "model_profiles: [{alias: huge}]", model: "huge", want: refused},
		binding{child: menu, lease: "model_alias: deep", model: "fast", want: "fast"})
}

func TestALeaseMenuNeitherNarrowsNorErasesTheFrozenOne(t *testing.T) {
	const guarded = "model_profiles: [{alias: deep, allowed_efforts: [low]}]"
	wantBindings(t, models(),
		binding{child: menu, lease: "model_profiles: [{alias: fast}]", model: "deep", want: "deep"},
		binding{child: menu, lease: "model_profiles: []", model: "deep", want: "deep"}, binding{child: menu, lease: "model_profiles: []", model: "huge", want: refused},
		binding{child: menu, lease: "allowed_models: [fast]", model: "deep", want: refused},
		binding{child: guarded, lease: "model_profiles: []", model: "deep", effort: "high", want: refused})
}

func TestAModelOffTheMenuIsRefusedWithTheChoicesThatRemain(t *testing.T) {
	_, err := binding{child: menu, denied: "fast", model: "huge"}.bind(t, models())
	same(t, "error", err.Error(), "profile.constraint_violation: child cannot run, since huge is not on the menu of child. Set model_alias to one of: deep.")
}

func TestAnOmittedModelIsSelectedAndThenCheckedAndNeverReplaced(t *testing.T) {
	const child = "restrict_models_to_menu: true\nmodel_profiles: [{alias: deep}]"
	wantBindings(t, models(), binding{child: child, byDefault: "huge", want: refused}, binding{child: child, want: refused}, binding{child: child, byDefault: "deep", want: "deep"})
}

func TestSelectingNoModelAtAllIsAnError(t *testing.T) {
	same(t, "outcome", outcome(profile.Dispatch{Models: models()}.New(agentOf(t, "child", ""), ports.Route{})), string(ports.CodeModelNotConfigured))
}

func TestTheCallBeatsTheRouteTheLeaseTheProfileAndTheSetting(t *testing.T) {
	const child, lease, route = "model_alias: fast", "model_alias: deep", "model_alias: huge"
	wantBindings(t, models(),
		binding{child: child, lease: lease, route: route, model: "own", want: "own"}, binding{child: child, lease: lease, route: route, want: "huge"},
		binding{child: child, lease: lease, want: "deep"}, binding{child: child, byDefault: "huge", want: "fast"}, binding{byDefault: "huge", want: "huge"},
		binding{child: "model_alias: inherit", byDefault: "huge", want: "own"}, binding{model: "inherit", want: string(ports.CodeInvalidInput)},
		binding{child: "model_alias: ghost", want: string(ports.CodeModelNotFound)})
}

func TestTheMenuIntersectsEveryAllowListAndADenialAlwaysWins(t *testing.T) {
	wantBindings(t, models(),
		binding{child: menu + "allowed_models: [deep, huge]", want: refused}, binding{child: menu + "allowed_models: [deep, huge]", model: "huge", want: refused},
		binding{child: menu + "allowed_models: [deep, huge]", model: "deep", want: "deep"}, binding{child: menu + "allowed_models: fast, deep", want: "fast"},
		binding{child: menu + `allowed_models: ["*"]`, model: "huge", want: refused}, binding{child: menu + "deny_models: [fast]", want: refused},
		binding{child: menu, caller: "spawn_constraints: {allowed_models: [deep]}", want: refused})
}

func TestOtherHardRulesHoldWithTheSwitchOnOrOff(t *testing.T) {
	for _, restrict := range []string{"true", "false"} {
		child := "restrict_models_to_menu: " + restrict + "\nmodel_profiles: [{alias: fast, deny_models: [fast]}, {alias: deep}, {alias: huge}]"
		wantBindings(t, models("support_efforts: [low]"),
			binding{child: child, model: "fast", want: refused}, binding{child: child, model: "huge", denied: "huge", want: refused},
			binding{child: child, model: "deep", effort: "high", want: string(ports.CodeInvalidInput)}, binding{child: child, model: "deep", effort: "low", want: "deep low"})
	}
}

func TestWhenIsOnlyToldToTheCallerAndOrderIsNoFallback(t *testing.T) {
	const child = "model_alias: fast\nrestrict_models_to_menu: true\nmodel_profiles: [{alias: deep, when: never}, {alias: huge}]"
	wantBindings(t, models(), binding{child: child, model: "deep", want: "deep"}, binding{child: child, model: "deep", denied: "deep", want: refused})
	same(t, "choices", binding{denied: "huge"}.dispatch(t, models()).Choices(agentOf(t, "child", child)), "Only on: fast, deep (never).")
}

func TestPreferencesAdviseAndNeverSelect(t *testing.T) {
	const child = menu + "preferred_models: [deep]\ndiscouraged_models: [fast]\npreferred_efforts: [low]"
	bound := binding{child: child, effort: "high"}.bound(t, models())
	same(t, "outcome", outcome(bound, nil), "fast high")
	same(t, "advice", codes(bound.Warnings), "model_not_preferred model_discouraged effort_not_preferred")
	same(t, "advice", codes(binding{child: child, model: "deep", effort: "low"}.bound(t, models()).Warnings), "")
}

func TestAnEmptySetPermitsNothing(t *testing.T) {
	const on = "restrict_models_to_menu: true\n"
	wantBindings(t, models(),
		binding{child: on + "model_alias: fast", want: "fast"}, binding{child: on + "model_alias: fast", model: "deep", want: refused},
		binding{child: on, want: refused}, binding{child: on + "model_alias: inherit", want: refused}, binding{child: on + "model_profiles: [ghost]", want: refused},
		binding{child: menu + "allowed_models: [huge]", want: refused}, binding{child: "allowed_models: []", want: refused}, binding{child: "allowed_models:", want: refused})
}

// stored passes a binding through JSON, as the store does.
func stored(t fataler, binding ports.Binding) (saved ports.Binding) {
	if err := json.Unmarshal([]byte(asJSON(binding)), &saved); err != nil {
		t.Fatalf("%v", err)
	}
	return saved
}

func TestResumingChecksTheSavedRulesAndThoseInForceNow(t *testing.T) {
	saved := stored(t, binding{child: menu, lease: "deny_models: [deep]"}.bound(t, models()).Binding)
	before := asJSON(saved)
	for _, now := range []binding{
		{want: "fast"}, {model: "huge", want: refused}, {model: "deep", want: refused}, {denied: "fast", want: refused},
		{lease: "allowed_models: [deep]", want: refused}, {caller: "spawn_constraints: {deny_models: [fast]}", want: refused},
	} {
		d := now.dispatch(t, models())
		d.AllowModelChange = true
		same(t, asJSON([]string{now.model, now.denied, now.lease, now.caller}), outcome(d.Resume(saved, "id-fast")), now.want)
	}
	same(t, "the saved binding", asJSON(saved), before)
}

func TestANewModelOnResumeNeedsConsentAndGetsItsOwnEffort(t *testing.T) {
	const child = "model_alias: fast\nmodel_profiles: [{alias: deep, thinking_effort: high}]"
	saved := stored(t, binding{child: child, effort: "low"}.bound(t, models()).Binding)
	d := binding{model: "FAST"}.dispatch(t, models())
	same(t, "the same model", outcome(d.Resume(saved, "id-fast")), "fast low")
	d.Model = "deep"
	same(t, "without consent", outcome(d.Resume(saved, "id-fast")), string(ports.CodeInvalidInput))
	d.AllowModelChange = true
	same(t, "with consent", outcome(d.Resume(saved, "id-fast")), "deep high")
}

func TestRenamingAModelDoesNotPutItOnAFrozenMenu(t *testing.T) {
	saved, renamed := stored(t, binding{child: menu}.bound(t, models()).Binding), models()
	renamed[1].Profile.Name, renamed[2].Profile.Name = "huge", "deep"
	d := binding{model: "deep"}.dispatch(t, renamed)
	d.AllowModelChange = true
	same(t, "outcome", outcome(d.Resume(saved, "id-fast")), refused)
}

func TestTheEffortComesFromTheCallTheRouteTheLeaseTheEntryTheProfileOrTheModel(t *testing.T) {
	const pin, entry = "model_alias: deep\nthinking_effort: low\n", "model_profiles: [{alias: deep, thinking_effort: medium}]"
	const lease, route = "thinking_effort: high", "thinking_effort: xhigh"
	wantBindings(t, models("default_effort: minimal"),
		binding{child: pin + entry, lease: lease, route: route, effort: "MAX", want: "deep max"}, binding{child: pin + entry, lease: lease, route: route, want: "deep xhigh"},
		binding{child: pin + entry, lease: lease, want: "deep high"}, binding{child: pin + entry, want: "deep medium"}, binding{child: pin, want: "deep low"},
		binding{child: pin, model: "fast", want: "fast"}, binding{model: "deep", want: "deep minimal"}, binding{effort: "off", want: "own none"},
		binding{child: "allowed_efforts: [low]", want: refused})

	d := binding{}.dispatch(t, models())
	d.CallerEffort = "high"
	same(t, "inherited", outcome(d.New(agentOf(t, "child", "model_alias: inherit"), ports.Route{})), "own high")
	same(t, "pinned", outcome(d.New(agentOf(t, "child", "model_alias: inherit\nthinking_effort: low"), ports.Route{})), "own low")
}

func TestParametersMergeByKeyAndCapsOnlyFall(t *testing.T) {
	const child = `request_params: {top_p: .5, seed: 2}
service_tier: flex
context_budget: 50000
max_completion_tokens: 99000
auto_compact: 9000
model_profiles:
  - {alias: deep, request_params: {seed: 3, user: "7"}, context_budget: 60000, auto_compact: 20000, service_tier: auto}
  - {alias: id-deep, request_params: {seed: 4}, allowed_efforts: [low]}`
	s := models("request_params: {temperature: 1, top_p: 1, seed: 1}", "service_tier: priority")
	model := binding{child: child, model: "deep", effort: "low"}.bound(t, s).Model
	same(t, "parameters", asJSON(model.Tuning.Params), `{"seed":3,"temperature":1,"top_p":0.5,"user":"7"}`)
	same(t, "caps", [3]int{model.MaxContextTokens, model.MaxOutputTokens, model.Tuning.AutoCompact}, [3]int{50000, 32000, 20000})
	same(t, "the model's tier", model.Tuning.Tier, "priority")
	same(t, "the profile's tier", binding{child: child}.bound(t, s).Model.Tuning.Tier, "flex")
	wantBindings(t, s, binding{child: child, model: "deep", effort: "high", want: refused})
}

func TestTheUsersModelAlwaysRunsTheMainAgent(t *testing.T) {
	s, agent := models("support_efforts: [low]", "default_effort: low"), agentOf(t, "lead", menu, "preferred_models: [fast]", "discouraged_models: [deep]")
	for name, want := range map[string]string{"fast": "", "deep": "", "huge": refused} {
		model, warnings := profile.BindMain(agent, s.named(name), "", s)
		same(t, "model", model.Name, name)
		same(t, "warnings on "+name, codes(warnings), want)
	}
	model, warnings := profile.BindMain(agentOf(t, "lead", "thinking_effort: max"), s.named("deep"), "", s)
	same(t, "an effort that it lacks", model.Tuning.Effort+" "+codes(warnings), "low effort_unsupported")
}

func TestSpawnConstraintsBindEveryDescendant(t *testing.T) {
	s := models()
	middle := binding{
		caller: "spawn_constraints: {allowed_models: [own, fast, deep], deny_models: [deep], disallowed_tools: [Bash]}",
		child:  "spawn_constraints: {allowed_models: [fast, deep, huge], disallowed_tools: Write}",
	}.bound(t, s).Binding
	same(t, "the child's tools", toolsOf(middle.Agent, sub()), strings.Replace(toolsOf(agentOf(t, "child", ""), sub()), " bash", "", 1))
	for model, want := range map[string]string{"fast": "fast", "own": refused, "deep": refused, "huge": refused} {
		d := dispatchBy(stored(t, middle).Agent, s)
		d.Model = model
		bound, err := d.New(agentOf(t, "leaf", "tools: Read, Write, Bash"), ports.Route{})
		if same(t, model, outcome(bound, err), want); err == nil {
			same(t, "the grandchild's tools", toolsOf(bound.Binding.Agent, sub()), "read_file")
		}
	}
}

func TestAMistypedModelRestrictionStillHolds(t *testing.T) {
	wantBindings(t, models(),
		binding{child: "allowed_model: [fast]", want: refused}, binding{child: "disallowed_models: [own]", want: refused},
		binding{child: "denyModels: own", want: refused}, binding{child: "restrict_model_to_menu: true", want: refused})
}

func TestAFaultInAMenuNamesItsLineAndTheFix(t *testing.T) {
	wantFaults(t, map[string]string{
		`allowed_models: ["*", fast]`:                  "only by itself",
		`deny_models: ["*"]`:                           "name each model",
		"allowed_models: {fast: true}":                 "write a list",
		"model_profiles: [{when: hard}]":               "give it an alias",
		"model_profiles: {alias: fast}":                "write a list",
		"service_tier: gold":                           "one of auto, default, flex, priority",
		"context_budget: 128":                          "at least 1000",
		"request_params: {model: huge}":                "may not set model",
		"request_params: {stop: [a]}":                  "write a number, text",
		"request_params: hot":                          "key: value",
		"spawn_constraints: {preferred_model: [fast]}": "did you mean preferred_models?",
	})
}

func TestAProfileThatInheritsKeepsTheRulesBelowIt(t *testing.T) {
	set, _ := profile.NewSet(builtins(),
		[]profile.Entry{markdown(t, "user/child.md", menu+"deny_models: [deep]\nprompt_overrides: {fields: {system.shared: low, system.language: Dutch}}", "Kept.")},
		[]profile.Entry{markdown(t, "project/child.md", "system_prompt_mode: inherit\nprompt_overrides: {fields: {system.shared: high}}", "")})
	child := set[slices.IndexFunc(set, func(e profile.Entry) bool { return e.Profile.Name == "child" })].Profile
	same(t, "prompts", prompts(child, "fast", ports.PositionSub), `Kept. {"system.language":"Dutch","system.shared":"high"}`)
	for _, model := range []string{"deep", "huge"} {
		same(t, model, outcome(binding{model: model}.dispatch(t, models()).New(child, ports.Route{})), refused)
	}
}
