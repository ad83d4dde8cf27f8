package messages

import (
	"encoding/json"
	"slices"

	"icode/adapters/provider/wire"
	"icode/ports"
)

const (
	betaInterleaved = "interleaved-thinking-2025-05-14"
	betaBinding     = "thinking-binding-controls-2026-08-01"

	budgeted = `"enabled"`
	adaptive = `"adaptive"`
)

// configureThinking applies the profile's keys on thinking to its options, and
// returns the beta flags that the outcome needs.
func configureThinking(profile ports.ModelProfile, options wire.Options) (betas []string, err error) {
	quirks, unset := profile.Quirks, !options.Has("thinking")
	var thinking map[string]json.RawMessage
	if err := options.Take("thinking", "an object", &thinking); err != nil {
		return nil, err
	}
	binding := profile.ThinkingBinding
	chosen := binding == ports.ThinkingDropBlock || binding == ports.ThinkingError
	if thinking == nil && (chosen || unset && quirks.BindsThinking) {
		thinking = map[string]json.RawMessage{"type": json.RawMessage(adaptive)} // what those models do unasked
	}
	if thinking == nil || quirks.Omits("thinking") {
		return nil, nil
	}
	mode := string(thinking["type"])
	if !chosen && binding != ports.ThinkingOff && mode == adaptive && (quirks.BindsThinking || quirks.AnthropicBetas) {
		binding, chosen = ports.ThinkingDropBlock, true
	}
	if chosen && thinking["block_binding"] == nil && (mode == adaptive || mode == budgeted) {
		thinking["block_binding"] = wire.With(nil, "prefix_mismatch_behavior", binding)
	}
	if quirks.HidesThinking && mode == adaptive && thinking["display"] == nil {
		thinking["display"] = wire.Raw("summarized")
	}
	options.Fields["thinking"] = wire.Raw(thinking)
	if !wire.IsNull(thinking["block_binding"]) && !quirks.Omits("block_binding") {
		betas = append(betas, betaBinding)
	}
	if profile.InterleavedThinking && quirks.AnthropicBetas && mode == budgeted {
		betas = append(betas, betaInterleaved)
	}
	return betas, nil
}

// budgetFits is false where a request would be refused for its thinking budget: the cap on the
// reply has been lowered to it, or the turn in progress was begun without thinking.
func budgetFits(thinking any, request ports.Request) bool {
	var sent struct {
		Budget int `json:"budget_tokens"`
	}
	if json.Unmarshal(wire.Raw(thinking), &sent) != nil || sent.Budget == 0 {
		return true
	}
	belowCap := request.MaxOutputTokens == 0 || sent.Budget < request.MaxOutputTokens
	return belowCap && !begunWithoutThinking(request.Messages)
}

func begunWithoutThinking(messages []ports.Message) bool {
	if len(messages) == 0 || messages[len(messages)-1].Role != ports.RoleTool {
		return false
	}
	for _, message := range slices.Backward(messages) {
		if message.Role == ports.RoleUser {
			break
		}
		if slices.ContainsFunc(message.Parts, func(part ports.Part) bool { return part.Kind == ports.PartReasoning }) {
			return false
		}
	}
	return true
}
