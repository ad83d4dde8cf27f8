package wire_test

import (
	"encoding/json"
	"testing"

	"icode/adapters/provider/wire"
	"icode/domain/models"
	"icode/ports"
)

func TestTuningFitsTheServiceAndTheModelsOwnOptions(t *testing.T) {
	for _, c := range []struct {
		provider      ports.Provider
		format        ports.WireFormat
		tuning        ports.Tuning
		options, want string
	}{
		{ports.ProviderOpenRouter, ports.FormatChat, ports.Tuning{Effort: "low"}, `{}`, `{"reasoning":{"effort":"low"}}`},
		{ports.ProviderOpenAI, ports.FormatChat, ports.Tuning{Effort: "low"}, `{"extra_body":{"reasoning_effort":"high"}}`, `{"reasoning_effort":"low"}`},
		{ports.ProviderDeepSeek, ports.FormatChat, ports.Tuning{Effort: "none"}, `{}`, `{"thinking":{"type":"disabled"}}`},
		{ports.ProviderGLM, ports.FormatChat, ports.Tuning{Effort: "none"}, `{}`, `{"thinking":{"type":"disabled"}}`},
		{ports.ProviderDeepSeek, ports.FormatChat, ports.Tuning{Effort: "max"}, `{}`, `{"reasoning_effort":"max"}`},
		{ports.ProviderDeepSeek, ports.FormatResponses, ports.Tuning{Effort: "none"}, `{}`, `{"reasoning":{"effort":"none"}}`},
		{ports.ProviderOpenAI, ports.FormatChat, ports.Tuning{Effort: "none"}, `{}`, `{"reasoning_effort":"none"}`},
		{ports.ProviderOpenAI, ports.FormatChat, ports.Tuning{MaxOutput: 100}, `{"max_completion_tokens":900}`, `{"max_completion_tokens":100}`},
		{ports.ProviderAnthropic, ports.FormatMessages, ports.Tuning{Effort: "none", Tier: "priority"}, `{}`, `{"service_tier":"auto","thinking":{"type":"disabled"}}`},
		{ports.ProviderAnthropic, ports.FormatMessages, ports.Tuning{Effort: "low"}, `{"thinking":null}`, `{"output_config":{"effort":"low"},"thinking":null}`},
	} {
		profile := ports.ModelProfile{Provider: c.provider, Format: c.format, Tuning: c.tuning}
		profile.Quirks = models.Catalog{}.Describe(c.provider, "", "m").Quirks
		if err := json.Unmarshal([]byte(c.options), &profile.Options); err != nil {
			t.Fatal(err)
		}
		options, err := wire.ParseOptions(profile)
		if got := string(wire.Raw(options.Fields)); got != c.want || err != nil {
			t.Errorf("%+v:\ngot %s (%v)", c, got, err)
		}
	}
}

func TestAnEffortIsATokenBudgetForClaudeBeforeAdaptiveThinking(t *testing.T) {
	const adaptive = `{"output_config":{"effort":"high"},"thinking":{"type":"adaptive"}}`
	for _, c := range []struct {
		model, effort  string
		window, output int
		want           string
	}{
		{"claude-sonnet-4-5", "high", 200000, 64000, `{"thinking":{"budget_tokens":16384,"type":"enabled"}}`},
		{"claude-opus-4-20250514", "low", 200000, 32000, `{"thinking":{"budget_tokens":4096,"type":"enabled"}}`},
		{"anthropic/claude-haiku-4.5", "max", 200000, 8000, `{"thinking":{"budget_tokens":6000,"type":"enabled"}}`},
		{"claude-3-7-sonnet-latest", "high", 32000, 64000, `{"thinking":{"budget_tokens":6000,"type":"enabled"}}`},
		{"claude-opus-4-1", "high", 200000, 1000, `{}`},
		{"claude-opus-4-5", "none", 200000, 32000, `{"thinking":{"type":"disabled"}}`},
		{"claude-sonnet-4-6", "high", 200000, 64000, adaptive},
		{"claude-opus-4-10", "high", 200000, 64000, adaptive},
		{"claude-sonnet-5-5", "high", 200000, 64000, adaptive},
		{"deepseek-v4-pro", "high", 200000, 64000, adaptive},
	} {
		options, err := wire.ParseOptions(ports.ModelProfile{Format: ports.FormatMessages, ModelID: c.model,
			Quirks:           models.Catalog{}.Describe(ports.ProviderAnthropic, "", c.model).Quirks,
			MaxContextTokens: c.window, MaxOutputTokens: c.output, Tuning: ports.Tuning{Effort: c.effort}})
		if got := string(wire.Raw(options.Fields)); got != c.want || err != nil {
			t.Errorf("%+v:\ngot %s (%v)", c, got, err)
		}
	}
}
