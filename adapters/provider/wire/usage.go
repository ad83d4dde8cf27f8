package wire

import "icode/ports"

// Usage is the token counts of the two OpenAI formats, in every known spelling.
type Usage struct {
	Prompt            Count        `json:"prompt_tokens"`
	Input             Count        `json:"input_tokens"`
	Completion        Count        `json:"completion_tokens"`
	Output            Count        `json:"output_tokens"`
	Total             Count        `json:"total_tokens"`
	PromptDetails     usageDetails `json:"prompt_tokens_details"`
	InputDetails      usageDetails `json:"input_tokens_details"`
	CompletionDetails usageDetails `json:"completion_tokens_details"`
	OutputDetails     usageDetails `json:"output_tokens_details"`
	CacheHit          Count        `json:"prompt_cache_hit_tokens"`     // DeepSeek
	Cached            Count        `json:"cached_tokens"`               // Moonshot
	CacheRead         Count        `json:"cache_read_input_tokens"`     // gateways to Anthropic
	CacheCreation     Count        `json:"cache_creation_input_tokens"` // likewise
	Charge
}

// Charge is what OpenRouter says that a reply cost.
type Charge struct {
	Cost    float64 `json:"cost"`
	OwnKey  bool    `json:"is_byok"`
	Details struct {
		Upstream float64 `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

// Dollars is the whole cost. With the user's own key for the provider behind it, Cost is only the fee.
func (c Charge) Dollars() float64 {
	if c.OwnKey {
		return c.Cost + c.Details.Upstream
	}
	return c.Cost
}

type usageDetails struct {
	Cached     Count `json:"cached_tokens"`
	CacheWrite Count `json:"cache_write_tokens"`
	Reasoning  Count `json:"reasoning_tokens"`
}

// AddTo raises the counts so far to these. Reports are cumulative, and a later
// one may leave out or zero what an earlier one said. The receiver may be nil.
func (u *Usage) AddTo(usage *ports.Usage) {
	if u == nil {
		return
	}
	raise := func(count *int, to Count) { *count = max(*count, int(to)) }
	input := max(u.Prompt, u.Input)
	raise(&usage.Input, input)
	raise(&usage.Output, max(u.Completion, u.Output))
	if input > 0 {
		raise(&usage.Output, u.Total-input) // Gemini counts thoughts in the total alone
	}
	raise(&usage.CacheRead, max(u.PromptDetails.Cached, u.InputDetails.Cached, u.CacheHit, u.Cached, u.CacheRead))
	raise(&usage.CacheWrite, max(u.PromptDetails.CacheWrite, u.InputDetails.CacheWrite, u.CacheCreation))
	raise(&usage.Reasoning, max(u.CompletionDetails.Reasoning, u.OutputDetails.Reasoning))
	usage.Cost = max(usage.Cost, u.Dollars())
}
