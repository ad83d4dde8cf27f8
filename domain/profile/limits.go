package profile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"icode/ports"
)

// ownLimits is a profile's rules, its menu first if that binds.
func ownLimits(agent ports.AgentProfile) []ports.ModelRules {
	var menu []ports.ModelRules
	if agent.Menu.Restrict {
		allowed := []string{}
		if pin := pinned(agent); pin != "" {
			allowed = append(allowed, pin)
		}
		for _, entry := range agent.Menu.Entries {
			allowed = append(allowed, entry.Alias)
		}
		menu = []ports.ModelRules{{Origin: agent.Name, Menu: true, Allowed: allowed}}
	}
	return slices.Concat(menu, agent.Menu.Rules, entryLimits(agent.Menu.Entries))
}

func leaseLimits(leases []ports.Lease) (limits []ports.ModelRules) {
	for _, lease := range leases {
		limits = slices.Concat(limits, lease.Rules, entryLimits(lease.Entries))
	}
	return limits
}

func entryLimits(entries []ports.MenuEntry) (limits []ports.ModelRules) {
	for _, entry := range entries {
		limits = append(limits, entry.Rules...)
	}
	return limits
}

func pinned(agent ports.AgentProfile) string { return cmp.Or(agent.Model, agent.Pin.Alias) }

// idOf leaves a name that means no model as it is, so that it equals no other.
func idOf(alias string, models ports.Models) string {
	if model, known := models.Identify(alias); known {
		return model.ID
	}
	return alias
}

// freeze names models by id, so that no later renaming changes what the rules permit.
func freeze(limits []ports.ModelRules, models ports.Models) []ports.ModelRules {
	limits = slices.Clone(limits)
	for i := range limits {
		rules := &limits[i]
		if rules.For != "" {
			rules.For = idOf(rules.For, models)
		}
		for _, list := range []*[]string{&rules.Allowed, &rules.Denied, &rules.Preferred, &rules.Discouraged} {
			*list = slices.Clone(*list)
			for j, alias := range *list {
				(*list)[j] = idOf(alias, models)
			}
		}
	}
	return limits
}

func bothSpawnRules(a, b ports.SpawnRules) ports.SpawnRules {
	return ports.SpawnRules{Models: union(a.Models, b.Models), DenyTools: union(a.DenyTools, b.DenyTools)}
}

func union[T any](a, b []T) []T {
	for _, item := range b {
		if !slices.ContainsFunc(a, func(other T) bool { return reflect.DeepEqual(item, other) }) {
			a = append(slices.Clip(a), item)
		}
	}
	return a
}

// judge weighs models and efforts against frozen rules.
type judge struct {
	limits []ports.ModelRules
	models ports.Models
}

func (j judge) rulesFor(model ports.ModelProfile) []ports.ModelRules {
	return slices.DeleteFunc(slices.Clone(j.limits), func(rules ports.ModelRules) bool { return rules.For != "" && rules.For != model.ID })
}

// refusesModel gives the first hard rule that a model breaks, in words, or "".
func (j judge) refusesModel(model ports.ModelProfile) string {
	for _, rules := range j.rulesFor(model) {
		outside := rules.Allowed != nil && !slices.Contains(rules.Allowed, model.ID)
		switch {
		case outside && rules.Menu:
			return fmt.Sprintf("%s is not on the menu of %s", model.Name, rules.Origin)
		case outside:
			return fmt.Sprintf("%s is not in allowed_models (%s)", model.Name, rules.Origin)
		case slices.ContainsFunc(rules.Denied, func(denied string) bool { return j.denies(denied, model) }):
			return fmt.Sprintf("%s is in deny_models (%s)", model.Name, rules.Origin)
		}
	}
	return ""
}

// denies reads a denial widely: naming a model as provider/model-id does not get
// round the denial of its profile, nor the other way about.
func (j judge) denies(denied string, model ports.ModelProfile) bool {
	other, known := j.models.Identify(denied)
	if !known {
		return denied == model.ID || strings.EqualFold(denied, model.Name) || strings.EqualFold(denied, model.ModelID)
	}
	if other.Path != "" && strings.HasPrefix(model.ID, other.ID+"@") { // it would use the denied server and key
		return true
	}
	return other.ID == model.ID || (other.Path == "" || model.Path == "") && other.Provider == model.Provider && strings.EqualFold(other.ModelID, model.ModelID)
}

// refusesEffort also refuses no effort at all, since the server's default may be any.
func (j judge) refusesEffort(model ports.ModelProfile, effort string) string {
	for _, rules := range j.rulesFor(model) {
		if rules.AllowedEfforts != nil && !slices.Contains(rules.AllowedEfforts, effort) {
			return fmt.Sprintf("the effort is %s, and allowed_efforts (%s) permits %s", cmp.Or(effort, "unset"), rules.Origin, wordList(rules.AllowedEfforts))
		}
	}
	return ""
}

// permitted names the models that the rules list and all accept. Open says that they list none.
func (j judge) permitted() (names []string, open bool) {
	i := slices.IndexFunc(j.limits, func(rules ports.ModelRules) bool { return rules.Allowed != nil && rules.For == "" })
	if i < 0 {
		return nil, true
	}
	for _, id := range j.limits[i].Allowed {
		if model, known := j.models.Identify(id); known && j.refusesModel(model) == "" {
			names = union(names, []string{model.Name})
		}
	}
	return names, false
}

func (j judge) wayOut() string {
	switch names, open := j.permitted(); {
	case open:
		return "Choose another model with model_alias."
	case len(names) == 0:
		return "No model is permitted, so the profile has to be changed."
	default:
		return "Set model_alias to one of: " + wordList(names) + "."
	}
}

func (j judge) advice(agent string, model ports.ModelProfile, effort string) (warnings []ports.Warning) {
	for _, rules := range j.rulesFor(model) {
		for _, denied := range rules.Denied {
			if _, known := j.models.Identify(denied); !known {
				warnings = append(warnings, ports.Warnf("model_missing", "%.80q in deny_models (%s) names no model profile; check its spelling.", denied, rules.Origin))
			}
		}
		if len(rules.Preferred) > 0 && !slices.Contains(rules.Preferred, model.ID) {
			warnings = append(warnings, ports.Warnf("model_not_preferred", "%s runs on %s, which is not in preferred_models (%s).", agent, model.Name, rules.Origin))
		}
		if slices.Contains(rules.Discouraged, model.ID) {
			warnings = append(warnings, ports.Warnf("model_discouraged", "%s runs on %s, which is in discouraged_models (%s).", agent, model.Name, rules.Origin))
		}
		if effort != "" && len(rules.PreferredEfforts) > 0 && !slices.Contains(rules.PreferredEfforts, effort) {
			warnings = append(warnings, ports.Warnf("effort_not_preferred", "%s runs at the effort %s, which is not in preferred_efforts (%s).", agent, effort, rules.Origin))
		}
	}
	return warnings
}

func wordList(words []string) string { return cmp.Or(strings.Join(words, ", "), "nothing") }

// ModelsNamed lists the models that a profile's menu, rules and leases name.
func ModelsNamed(agent ports.AgentProfile) (aliases []string) {
	entries := agent.Menu.Entries
	for _, lease := range agent.Delegation.Leases {
		if entries = slices.Concat(entries, lease.Entries); lease.Pin.Alias != "" {
			aliases = append(aliases, lease.Pin.Alias)
		}
	}
	for _, entry := range entries {
		aliases = append(aliases, entry.Alias)
	}
	for _, rules := range slices.Concat(agent.Menu.Rules, agent.Spawn.Models, entryLimits(entries), leaseLimits(agent.Delegation.Leases)) {
		aliases = slices.Concat(aliases, rules.Allowed, rules.Denied, rules.Preferred, rules.Discouraged)
	}
	return aliases
}
