package models_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/domain/models"
	"icode/ports"
)

const gateway = "gateway.example"

func describe(selector, host string) ports.ModelFacts {
	provider, id, _ := strings.Cut(selector, "/")
	return models.Catalog{}.Describe(ports.Provider(provider), host, id)
}

func listedProviders() []ports.Provider {
	return []ports.Provider{
		ports.ProviderAnthropic, ports.ProviderOpenAI, ports.ProviderGemini, ports.ProviderDeepSeek, ports.ProviderGLM,
		ports.ProviderZAI, ports.ProviderOpenRouter, ports.ProviderXAI, ports.ProviderGroq, ports.ProviderMistral,
		ports.ProviderMoonshot, ports.ProviderAzure, ports.ProviderBedrock, ports.ProviderVertex,
	}
}

func TestEveryRowIsSoundAndEverySuggestionIsListed(t *testing.T) {
	var catalog models.Catalog
	for _, provider := range listedProviders() {
		for _, id := range catalog.IDs(provider) {
			facts := catalog.Describe(provider, gateway, id)
			if !facts.Listed || facts.MaxContextTokens < 1000 || facts.Efforts == nil {
				t.Errorf("%s/%s: %+v", provider, id, facts)
			}
			if step := facts.Price.Step; step > 0 && (facts.MaxContextTokens > step || facts.Price.Long.Input == 0) {
				t.Errorf("%s/%s has a window of %d and a price of %+v",
					provider, id, facts.MaxContextTokens, facts.Price)
			}
		}
		usual := catalog.Suggest(provider)
		if !slices.Contains(catalog.IDs(provider), usual) ||
			catalog.Describe(provider, gateway, usual).Price.Output == 0 {
			t.Errorf("%s suggests %q, which is unlisted or has no price; choose another in services.go",
				provider, usual)
		}
	}
}

func TestAnotherSpellingIsTheSameModel(t *testing.T) {
	for selector, same := range map[string]string{
		"anthropic/claude-opus-5-6-20270101":            "anthropic/claude-opus-5-6",
		"anthropic/claude-opus-5-6[1m]":                 "anthropic/claude-opus-5-6",
		"anthropic/anthropic/claude-opus-5.6":           "anthropic/claude-opus-5-6",
		"anthropic/us.anthropic.claude-opus-5-6-v1:0":   "anthropic/claude-opus-5-6",
		"anthropic/databricks-claude-5.6-opus":          "anthropic/claude-opus-5-6",
		"vertex/claude-haiku-4-5@20251001":              "anthropic/claude-haiku-4-5",
		"vertex/google/gemini-3.8-flash":                "gemini/gemini-3.8-flash",
		"openai/gpt-5.5-2026-04-23":                     "openai/gpt-5.5",
		"azure/Prod_GPT-55":                             "openai/gpt-5.5",
		"openrouter/anthropic/claude-sonnet-5.6:online": "openrouter/anthropic/claude-sonnet-5.6",
	} {
		got, want := describe(selector, gateway), describe(same, gateway)
		got.ModelID, got.Quirks = want.ModelID, want.Quirks
		if !want.Listed || !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", selector, got, want)
		}
	}
}

func TestAnUnknownModelInheritsLimitsButNoPrice(t *testing.T) {
	for selector, relative := range map[string]string{
		"anthropic/claude-opus-9":                 "anthropic/claude-opus-5-6",
		"anthropic/claude-haiku-4-6":              "anthropic/claude-haiku-4-5",
		"bedrock/global.anthropic.claude-opus-9":  "anthropic/claude-opus-5-6",
		"openrouter/anthropic/claude-sonnet-9.1":  "anthropic/claude-sonnet-5-6",
		"openai/gpt-9-sol":                        "openai/gpt-6.2-sol",
		"gemini/gemini-9-flash":                   "gemini/gemini-3.8-flash",
		"zai/glm-9":                               "zai/glm-5.4",
		"deepseek-openai/deepseek-v9-pro-preview": "deepseek-openai/deepseek-v4-pro",
	} {
		got, want := describe(selector, gateway), describe(relative, gateway)
		if got.MaxContextTokens != want.MaxContextTokens || got.MaxOutputTokens != want.MaxOutputTokens ||
			!slices.Equal(got.Efforts, want.Efforts) || got.Vision != want.Vision ||
			got.Listed || got.Price != (ports.Price{}) {
			t.Errorf("%s:\ngot  %+v\nlike %+v", selector, got, want)
		}
	}
}

func TestWhatIsKnownDependsOnTheHost(t *testing.T) {
	for _, c := range []struct{ selector, host, want string }{
		{"openai/my-coder", gateway, "window=false price=false effort="},
		{"openai/gpt-5.5", "api.openai.com", "window=true price=true effort=medium"},
		{"openai/gpt-4.1", "api.openai.com", "window=true price=true effort="},
		{"anthropic/claude-sonnet-4-6", "localhost", "window=true price=false effort=high"},
		{"anthropic/claude-haiku-4-5", gateway, "window=true price=true effort=medium"},
		{"openai/glm-5.4", "api.z.ai", "window=true price=true effort="},
		{"openai/glm-5.4", "api.z.ai.example", "window=true price=false effort="},
		{"openai/glm-5.4", "127.0.0.1", "window=false price=false effort="},
		{"ollama/gpt-oss:120b", "gpu-box", "window=false price=false effort="},
		{"vllm/claude-opus-5-distilled", "gpu-box", "window=false price=false effort="},
	} {
		facts := describe(c.selector, c.host)
		got := fmt.Sprintf("window=%v price=%v effort=%s",
			facts.MaxContextTokens > 0, facts.Price.Input > 0, facts.DefaultEffort)
		if got != c.want {
			t.Errorf("%s at %s: got %s, want %s", c.selector, c.host, got, c.want)
		}
	}
}

func TestQuirksFollowTheFamilysVersion(t *testing.T) {
	for id, want := range map[string]bool{
		"claude-3-7-sonnet-latest": true, "claude-opus-4-20250514": true, "anthropic/claude-haiku-4.5": true,
		"claude-sonnet-4-6": false, "claude-opus-4-10": false, "~anthropic/claude-opus-latest": false, "gpt-4.1": false,
	} {
		if got := describe("anthropic/"+id, gateway).Quirks.ThinksByBudget; got != want {
			t.Errorf("%s thinks by budget: %v", id, got)
		}
	}
}

func TestALongRequestPaysTheHigherPriceOnEveryToken(t *testing.T) {
	facts := describe("openai/gpt-5.5", gateway)
	for input, want := range map[int]float64{272_000: 1.36 + 0.03, 500_000: 5 + 0.045} {
		if got := facts.Price.Cost(ports.Usage{Input: input, Output: 1000}); math.Abs(got-want) > 1e-9 {
			t.Errorf("%d tokens cost $%v, want $%v", input, got, want)
		}
	}
	if facts.MaxContextTokens != 272_000 || !facts.Held {
		t.Errorf("the window is not held at the step: %+v", facts)
	}
}

func TestAnyIDIsDescribedWithoutABorrowedPrice(t *testing.T) {
	pieces := strings.Split("claude gpt o opus - . / : \t \n 5 55 0 b é v1 2025", " ")
	rapid.Check(t, func(t *rapid.T) {
		id := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "id"), "")
		facts := models.Catalog{}.Describe(rapid.SampledFrom(listedProviders()).Draw(t, "provider"), gateway, id)
		if facts.ModelID != id || !facts.Listed && facts.Price != (ports.Price{}) {
			t.Fatalf("%q: %+v", id, facts)
		}
	})
}

func BenchmarkDescribe(b *testing.B) {
	for name, selector := range map[string]string{"listed": "anthropic/claude-opus-5-6", "inherited": "openai/gpt-9-sol"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				describe(selector, gateway)
			}
		})
	}
}
