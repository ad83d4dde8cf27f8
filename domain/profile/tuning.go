package profile

import (
	"cmp"
	"slices"

	"icode/ports"
)

// over lays one tuning over another. A cap can only be lowered.
func over(low, high ports.Tuning) ports.Tuning {
	return ports.Tuning{
		Effort: cmp.Or(high.Effort, low.Effort), Tier: cmp.Or(high.Tier, low.Tier), Params: merged(low.Params, high.Params),
		ContextBudget: lower(low.ContextBudget, high.ContextBudget), MaxOutput: lower(low.MaxOutput, high.MaxOutput),
		AutoCompact: cmp.Or(high.AutoCompact, low.AutoCompact),
	}
}

// lower takes 0 for no cap.
func lower(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// entryFor is the first entry for a model, or a zero one.
func entryFor(entries []ports.MenuEntry, model ports.ModelProfile, models ports.Models) ports.MenuEntry {
	for _, entry := range entries {
		if idOf(entry.Alias, models) == model.ID {
			return entry
		}
	}
	return ports.MenuEntry{}
}

// ownEffort is the effort that a profile asks for on a model. That of its pin is only for the pinned model.
func ownEffort(agent ports.AgentProfile, model ports.ModelProfile, models ports.Models) string {
	effort := entryFor(agent.Menu.Entries, model, models).Tuning.Effort
	if pin := pinned(agent); effort == "" && (pin == "" || idOf(pin, models) == model.ID) {
		return effortName(agent.Pin.Effort)
	}
	return effort
}

func supports(model ports.ModelProfile, effort string) bool {
	return effort == "" || model.Efforts == nil || slices.Contains(model.Efforts, effort)
}

// tune gives a model the parameters that an agent runs it with.
func tune(model ports.ModelProfile, agent ports.AgentProfile, effort string, models ports.Models) ports.ModelProfile {
	tuned := over(over(model.Tuning, agent.Menu.Tuning), entryFor(agent.Menu.Entries, model, models).Tuning)
	tuned.Effort, tuned.Tier = effort, cmp.Or(model.Tuning.Tier, tuned.Tier)
	model.Tuning = tuned
	model.MaxContextTokens, model.MaxOutputTokens = lower(model.MaxContextTokens, tuned.ContextBudget), lower(model.MaxOutputTokens, tuned.MaxOutput)
	return model
}

// BindMain tunes the model of a session's main agent. The user's choice of model and
// effort always holds: a hard rule that it breaks gives a warning, and advice gives none.
func BindMain(
	agent ports.AgentProfile, model ports.ModelProfile, chosenEffort string, models ports.Models,
) (tuned ports.ModelProfile, warnings []ports.Warning) {
	effort := cmp.Or(chosenEffort, ownEffort(agent, model, models), model.Tuning.Effort)
	if !supports(model, effort) {
		warnings = append(warnings, ports.Warnf("effort_unsupported",
			"%s asks for the effort %s, and %s supports %s, so the model's default is used.", agent.Name, effort, model.Name, wordList(model.Efforts)))
		effort = model.Tuning.Effort
	}
	j := judge{freeze(ownLimits(agent), models), models}
	if why := cmp.Or(j.refusesModel(model), j.refusesEffort(model, effort)); why != "" {
		warnings = append(warnings, ports.Warnf(string(ports.CodeConstraint), "%s runs on your choice of model, although %s.", agent.Name, why))
	}
	return tune(model, agent, effort, models), warnings
}
