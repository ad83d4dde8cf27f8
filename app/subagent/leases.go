package subagent

import (
	"slices"

	"icode/domain/clip"
	"icode/domain/profile"
	"icode/ports"
)

// choicesChars is longer than a description, since it lists what may be asked for.
const choicesChars = 600

// find looks among the profiles that only this caller has, and then among all.
func find(rules ports.Delegation, config ports.Config, selector string) (ports.AgentProfile, error) {
	for _, lease := range profile.LeasesOf(rules.Leases, selector) {
		if lease.Source != "" {
			return config.Leased(lease)
		}
	}
	return config.Agent(selector)
}

// known lists the profiles as the caller's leases have them.
func known(rules ports.Delegation, config ports.Config) (agents []*ports.AgentProfile) {
	listings := config.Agents()
	for i := range listings {
		agents = append(agents, &listings[i].AgentProfile)
	}
	for _, lease := range rules.Leases {
		named := func(agent *ports.AgentProfile) bool { return profile.Key(agent.Name) == profile.Key(lease.Name) }
		if lease.Source != "" {
			agents = slices.DeleteFunc(agents, named)
			if own, err := config.Leased(lease); err == nil { // a call to it reports the fault
				agents = append(agents, &own)
			}
		}
		if i := slices.IndexFunc(agents, named); i >= 0 {
			lent := profile.UnderLease(*agents[i], lease)
			agents[i].Description, agents[i].WhenToUse = lent.Description, lent.WhenToUse
		}
	}
	return agents
}

// options is the lines on a profile's models and routes, if it has any.
func (d *Dispatcher) options(config ports.Config, agent ports.AgentProfile) (text string) {
	if agent.ACP != nil {
		return ""
	}
	if choices := terms(d.Caller, config, agent.Name).Choices(agent); choices != "" {
		text = "  " + clip.Line(choices, choicesChars) + "\n"
	}
	for _, route := range config.Routes() {
		if route.Err == nil && profile.Key(route.Profile) == profile.Key(agent.Name) {
			text += "  route " + route.ID + ": " + clip.Line(route.Description+" "+route.WhenToUse, aboutChars) + "\n"
		}
	}
	return text
}
