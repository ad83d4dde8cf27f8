package profile

import (
	"cmp"
	"slices"
	"strings"

	"icode/ports"
)

// Dispatch is a caller's request to start or resume a sub-agent, as far as models go.
type Dispatch struct {
	Models ports.Models
	// DefaultModel and Denied are the settings for all sub-agents.
	DefaultModel string
	Denied       []string

	// Spawn is the caller's rules for all below it, and Leases its terms for this one.
	Spawn  ports.SpawnRules
	Leases []ports.Lease
	// CallerModel is the caller's model without the caller's tuning.
	CallerModel  ports.ModelProfile
	CallerEffort string

	// The rest is what the call asks for.
	Model, Effort    string
	AllowModelChange bool
}

// Bound is what a sub-agent runs with.
type Bound struct {
	Binding  ports.Binding
	Model    ports.ModelProfile
	Warnings []ports.Warning
}

// New binds a profile, through a route unless that is a zero one. It selects a
// model first and checks it after, and never puts another in its place.
func (d Dispatch) New(agent ports.AgentProfile, route ports.Route) (Bound, error) {
	terms := ports.Terms{Route: route.ID, Limits: freeze(slices.Concat(ownLimits(agent), leaseLimits(d.Leases), d.Spawn.Models), d.Models)}
	agent.Spawn.Models = freeze(agent.Spawn.Models, d.Models)
	pins := []ports.ModelPin{{Alias: pinned(agent), Inherit: agent.Pin.Inherit}}
	amend(&agent, route.Amendment)
	for _, lease := range d.Leases { // after the route, which must not undo a caller's limits
		agent, pins = UnderLease(agent, lease), append(pins, lease.Pin)
	}
	pin := ports.ModelPin{Alias: d.DefaultModel}
	for _, stronger := range append(pins, route.Pin, ports.ModelPin{Alias: d.Model}) {
		if stronger.Alias != "" || stronger.Inherit {
			pin = stronger
		}
		terms.PinnedEffort = cmp.Or(effortName(stronger.Effort), terms.PinnedEffort)
	}
	return d.bind(ports.Binding{Agent: agent, Terms: terms}, pin.Alias, nil, false)
}

// Resume binds a stored sub-agent again, under its own terms and those in force now.
func (d Dispatch) Resume(saved ports.Binding, savedModel string) (Bound, error) {
	model := idOf(cmp.Or(d.Model, savedModel), d.Models)
	bound, err := d.bind(saved, model, slices.Concat(leaseLimits(d.Leases), d.Spawn.Models), model == savedModel)
	if err == nil && bound.Model.ID != savedModel && !d.AllowModelChange {
		before, _ := d.Models.Identify(savedModel)
		return Bound{}, ports.Errorf(ports.CodeInvalidInput,
			"The sub-agent runs on %s. To move it to %s, set allow_model_change.", cmp.Or(before.Name, savedModel), bound.Model.Name)
	}
	return bound, err
}

// bind takes the caller's model for an empty alias. Current is the rules that are not stored.
func (d Dispatch) bind(binding ports.Binding, alias string, current []ports.ModelRules, keepsEffort bool) (Bound, error) {
	if strings.EqualFold(d.Model, "inherit") {
		return Bound{}, ports.Errorf(ports.CodeInvalidInput, "model_alias cannot be inherit. Name a model, or leave it out.")
	}
	agent, terms := &binding.Agent, &binding.Terms
	current = append(current, ports.ModelRules{Origin: "the setting " + string(ports.SubAgentDenyModels), Denied: d.Denied})
	j := judge{slices.Concat(terms.Limits, freeze(current, d.Models)), d.Models}
	inherits := alias == "" || strings.EqualFold(alias, "inherit")
	model, err := d.model(j, agent.Name, alias, inherits)
	if err != nil {
		return Bound{}, err
	}
	if !keepsEffort {
		byDefault := model.Tuning.Effort
		if inherits {
			byDefault = d.CallerEffort
		}
		terms.Effort = cmp.Or(terms.PinnedEffort, ownEffort(*agent, model, d.Models), byDefault)
	}
	terms.Effort = cmp.Or(effortName(d.Effort), terms.Effort)
	if why := j.refusesEffort(model, terms.Effort); why != "" {
		return Bound{}, violation(agent.Name, why, "Set effort to one that is permitted.")
	}
	if !supports(model, terms.Effort) {
		return Bound{}, ports.Errorf(ports.CodeInvalidInput, "%s does not support the effort %.40s. It supports %s.", model.Name, terms.Effort, wordList(model.Efforts))
	}
	agent.Tools.Deny = union(agent.Tools.Deny, d.Spawn.DenyTools)
	agent.Spawn = bothSpawnRules(agent.Spawn, ports.SpawnRules{Models: freeze(d.Spawn.Models, d.Models), DenyTools: d.Spawn.DenyTools})
	return Bound{binding, tune(model, *agent, terms.Effort, d.Models), j.advice(agent.Name, model, terms.Effort)}, nil
}

// model asks the rules before it resolves, so that nobody is told to set up a model that is forbidden.
func (d Dispatch) model(j judge, agent, alias string, inherits bool) (ports.ModelProfile, error) {
	model, known := d.CallerModel, d.CallerModel.ID != ""
	if !inherits {
		model, known = d.Models.Identify(alias)
	}
	if why := j.refusesModel(model); known && why != "" {
		return ports.ModelProfile{}, violation(agent, why, j.wayOut())
	}
	switch {
	case known && model.ID == d.CallerModel.ID:
		return d.CallerModel, nil
	case inherits:
		return model, ports.Errorf(ports.CodeModelNotConfigured, "%s has no model. Give it a model_alias, or set %s.", agent, ports.SubAgentModel)
	}
	return d.Models.Model(alias)
}

func violation(agent, why, wayOut string) error {
	return ports.Errorf(ports.CodeConstraint, "%s: %s cannot run, since %s. %s", ports.CodeConstraint, agent, why, wayOut)
}

// Restricts reports whether the caller's profile has a hard rule on the sub-agent's models or tools.
func (d Dispatch) Restricts() bool {
	hard := func(rules ports.ModelRules) bool {
		return rules.Allowed != nil || rules.AllowedEfforts != nil || len(rules.Denied) > 0
	}
	onTools := func(lease ports.Lease) bool { return lease.Tools.Allow != nil || len(lease.Tools.Deny) > 0 }
	return len(d.Spawn.DenyTools) > 0 || slices.ContainsFunc(d.Leases, onTools) || slices.ContainsFunc(append(leaseLimits(d.Leases), d.Spawn.Models...), hard)
}

// Choices tells a caller what it can ask for as model_alias, or is empty if the profile says nothing of it.
func (d Dispatch) Choices(agent ports.AgentProfile) string {
	limits := slices.Concat(ownLimits(agent), leaseLimits(d.Leases), d.Spawn.Models, []ports.ModelRules{{Denied: d.Denied}})
	for _, lease := range d.Leases {
		agent = UnderLease(agent, lease)
	}
	j := judge{freeze(limits, d.Models), d.Models}
	names, open := j.permitted()
	var hints, preferred []string
	for _, entry := range agent.Menu.Entries {
		if model, known := d.Models.Identify(entry.Alias); known && j.refusesModel(model) == "" {
			hints = append(hints, strings.TrimSuffix(model.Name+" ("+entry.When+")", " ()"))
			names = slices.DeleteFunc(names, func(name string) bool { return name == model.Name })
		}
	}
	for _, rules := range limits {
		if rules.For == "" {
			preferred = union(preferred, rules.Preferred)
		}
	}
	var text string
	if !open {
		text = "Only on: " + wordList(append(names, hints...)) + ". "
	} else if len(hints) > 0 {
		text = "Tuned for: " + wordList(hints) + ". "
	}
	if len(preferred) > 0 {
		text += "Prefers: " + wordList(preferred) + "."
	}
	return strings.TrimSpace(text)
}
