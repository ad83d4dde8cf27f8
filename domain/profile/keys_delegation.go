package profile

import (
	"slices"
	"strings"

	"icode/ports"
)

// delegationKeys say which sub-agents an agent may start.
func delegationKeys() keyGroup {
	return keyGroup{
		keys: []string{"can_spawn_subagents", "allowed_subagents", "deny_subagents", "preferred_subagents", "isolation"},
		read: func(d *ports.Decoder, top ports.Node, agent *ports.AgentProfile) {
			agent.Isolated = isolation(d, top.Get("isolation"), agent.Isolated)
			rules := &agent.Delegation
			rules.Off = !d.Bool(top.Get("can_spawn_subagents"), true) || rules.Off
			rules.Denied = slices.Concat(rules.Denied, commaList(d, top.Get("deny_subagents")))
			if preferred := top.Get("preferred_subagents"); preferred.Kind != ports.NodeNull {
				rules.Preferred = commaList(d, preferred)
			}
			if allowed := top.Get("allowed_subagents"); allowed.Kind != ports.NodeNull {
				rules.Allowed = narrow(rules.Allowed, subAgentNames(d, allowed))
				rules.Leases = slices.Concat(rules.Leases, leases(d, allowed))
			}
		},
	}
}

// isolation refuses a word that it does not know, or a typo would let the agent loose on the checkout.
func isolation(d *ports.Decoder, node ports.Node, inherited bool) bool {
	switch word := strings.ToLower(d.Text(node)); word {
	case "":
		return inherited
	case "worktree", "none":
		return word == "worktree"
	}
	d.Fail(node, "isolation is %s; write worktree or none", node.Describe())
	return inherited
}

// subAgentNames takes only the name from an item that is a mapping.
func subAgentNames(d *ports.Decoder, node ports.Node) []string {
	names := []string{}
	for _, item := range d.List(node) {
		if item.Kind == ports.NodeMap {
			item = item.Get("name")
		}
		names = append(names, commaList(d, item)...)
	}
	return names
}

// narrow intersects two lists of agents, in which "*" is all, as is nil for the first.
func narrow(old, names []string) []string {
	switch {
	case old == nil || slices.Contains(old, "*"):
		return append([]string{}, names...)
	case slices.Contains(names, "*"):
		return old
	}
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool {
		return !slices.ContainsFunc(old, func(other string) bool { return Key(other) == Key(name) })
	})
}
