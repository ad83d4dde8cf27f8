package subagent

import (
	"cmp"
	"fmt"
	"strings"

	"icode/domain/profile"
	"icode/ports"
)

// Saved is a sub-agent as it was stored.
type Saved struct {
	Record  ports.SessionRecord
	Binding ports.Binding
}

// bind decides the profile and the model of a sub-agent: a new one, or with
// saved one that is resumed. Its session stores the binding, and writes the
// system prompt. It changes nothing, and the model reads its error.
func bind(caller Caller, config ports.Config, call Call, saved *Saved) (bound profile.Bound, err error) {
	var agent ports.AgentProfile
	route, err := chooseRoute(config, call)
	switch {
	case err != nil:
	case saved != nil:
		agent, err = saved.Binding.Agent, checkResume(caller, saved.Binding.Agent)
	default:
		call.Profile = cmp.Or(route.Profile, call.Profile)
		agent, err = chooseProfile(caller, config, call)
	}
	if err != nil {
		return bound, err
	}
	dispatch := terms(caller, config, agent.Name)
	if agent.ACP != nil {
		return profile.Bound{Binding: ports.Binding{Agent: agent}}, checkExternal(agent, call, dispatch)
	}
	dispatch.Model, dispatch.Effort = strings.TrimSpace(call.ModelAlias), call.Effort
	dispatch.AllowModelChange = call.AllowModelChange
	if dispatch.CallerModel, err = caller.Config.Model(caller.Model.ID); err != nil { // its file has gone since
		dispatch.CallerModel = caller.Model
	}
	if call.ProfileFile != "" {
		dispatch.Leases = nil
	}
	if saved != nil {
		bound, err = dispatch.Resume(saved.Binding, saved.Record.Model)
	} else {
		bound, err = dispatch.New(agent, route)
	}
	bound.Binding.Agent.Tools = profile.NarrowTools(bound.Binding.Agent.Tools, call.Tools, call.DisallowedTools)
	return bound, err
}

// checkExternal refuses the limits that another program would not keep to.
func checkExternal(agent ports.AgentProfile, call Call, dispatch profile.Dispatch) error {
	const why = "%s is another program, with models and tools of its own"
	if agent.Isolated {
		return fmt.Errorf(why+", and cannot be kept in a worktree. Take isolation out of its profile", agent.Name)
	}
	if dispatch.Restricts() {
		return ports.Errorf(ports.CodeConstraint,
			"%s: "+why+", so your profile's limits on them cannot be kept. Choose another",
			ports.CodeConstraint, agent.Name)
	}
	if len(call.ModelAlias+call.Effort+call.Route)+len(call.Tools)+len(call.DisallowedTools) > 0 {
		return fmt.Errorf(why+". Leave out model_alias, effort, route, tools and disallowed_tools", agent.Name)
	}
	return nil
}

// terms is what the caller and the settings lay down for the named sub-agent.
func terms(caller Caller, config ports.Config, name string) profile.Dispatch {
	settings := config.Settings()
	return profile.Dispatch{
		Models:       config,
		DefaultModel: settings.Text(ports.SubAgentModel),
		Denied:       settings.List(ports.SubAgentDenyModels),
		Spawn:        caller.Profile.Spawn,
		Leases:       profile.LeasesOf(caller.Profile.Delegation.Leases, name),
		CallerEffort: caller.Model.Tuning.Effort,
	}
}

// chooseRoute gives a zero route if the call names none.
func chooseRoute(config ports.Config, call Call) (ports.Route, error) {
	id := strings.TrimSpace(call.Route)
	if id == "" {
		return ports.Route{}, nil
	}
	for _, route := range config.Routes() {
		switch {
		case !strings.EqualFold(route.ID, id):
		case route.Err != nil:
			return route, fmt.Errorf("the route %s cannot be used: %w", route.ID, route.Err)
		case call.Profile != "" && profile.Key(call.Profile) != profile.Key(route.Profile):
			return route, fmt.Errorf("the route %s belongs to the profile %s. Leave out profile",
				route.ID, route.Profile)
		default:
			return route, nil
		}
	}
	if !config.Settings().Bool(ports.AgentRoutes) {
		return ports.Route{}, fmt.Errorf("routes are off (%s). Leave out route", ports.AgentRoutes)
	}
	return ports.Route{}, fmt.Errorf(
		"there is no route %.80q. Choose one of those that you were told of, or leave it out", id)
}
