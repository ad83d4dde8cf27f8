package wire

import "icode/ports"

const (
	effortNone = "none"
	// minThinkingBudget is the least that Anthropic accepts.
	minThinkingBudget = 1024
)

// setEffort asks for the nearest effort that the model has, in the words of its service.
func (o Options) setEffort(profile ports.ModelProfile) error {
	effort, quirks := profile.NearestEffort(profile.Tuning.Effort), profile.Quirks
	switch {
	case effort == "":
	case profile.Format == ports.FormatResponses, profile.Format == ports.FormatChat && quirks.NestedEffort:
		return o.nest("reasoning", "effort", effort)
	case effort == effortNone && (profile.Format == ports.FormatMessages || quirks.ThinkingSwitch):
		o.Fields["thinking"] = With(nil, "type", "disabled")
	case profile.Format == ports.FormatChat, profile.Format == ports.FormatGemini: // whose codec moves it
		o.Fields["reasoning_effort"] = Raw(effort)
	case quirks.ThinksByBudget:
		if budget := thinkingBudget(profile); budget >= minThinkingBudget && !o.Has("thinking") {
			o.Fields["thinking"] = Raw(Body{"type": "enabled", "budget_tokens": budget})
		}
	default:
		if !o.Has("thinking") {
			o.Fields["thinking"] = With(nil, "type", "adaptive")
		}
		return o.nest("output_config", "effort", effort)
	}
	return nil
}

// thinkingBudget stays below the cap on the reply, which falls to a quarter of the window as that fills.
func thinkingBudget(profile ports.ModelProfile) int {
	budget := 16384
	switch profile.Tuning.Effort {
	case "minimal":
		budget = minThinkingBudget
	case "low":
		budget = 4096
	case "medium":
		budget = 8192
	case "xhigh", "max":
		budget = 32768
	}
	return min(budget, min(profile.MaxOutputTokens, profile.MaxContextTokens/4)*3/4)
}
