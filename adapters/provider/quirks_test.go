package provider_test

import (
	"encoding/json"
	"strings"
	"testing"

	"icode/domain/models"
	"icode/ports"
)

// as gives a profile what the catalogue knows of a model, on a host that is never contacted.
func as(provider ports.Provider, host, modelID string) func(*ports.ModelProfile) {
	return func(p *ports.ModelProfile) {
		facts := models.Catalog{}.Describe(provider, host, modelID)
		p.Provider, p.ModelID, p.Quirks, p.Efforts = provider, modelID, facts.Quirks, facts.Efforts
		p.MaxContextTokens, p.MaxOutputTokens, p.Tuning.Effort = 200_000, 32_000, facts.DefaultEffort
	}
}

func TestEachModelIsSentWhatItNeeds(t *testing.T) {
	const chat, responses, messages = ports.FormatChat, ports.FormatResponses, ports.FormatMessages
	for _, c := range []struct {
		format              ports.WireFormat
		model, host, effort string
		want, never         string // words of the body
	}{
		{messages, "anthropic/claude-sonnet-4-6", "", "", `"type":"adaptive" "eager_input_streaming":true`, "block_binding"},
		{messages, "anthropic/claude-opus-4-7", "api.anthropic.com", "", `"display":"summarized" drop_block`, ""},
		{messages, "anthropic/claude-opus-5-5", "", "none", `"effort":"low" "display":"summarized" drop_block`, "disabled"},
		{messages, "anthropic/claude-opus-5", "", "minimal", `"effort":"low"`, ""},
		{messages, "anthropic/claude-opus-5", "", "none", `"thinking":{"type":"disabled"}`, "effort"},
		{messages, "anthropic/claude-haiku-4-5", "", "", `"budget_tokens":8192`, "display effort"},
		{messages, "anthropic/look-alike", "", "", "", "thinking eager"},
		{responses, "openai/gpt-5.4", "", "", `"reasoning":{"effort":"medium","summary":"auto"} "prompt_cache_key":"s1"`, ""},
		{responses, "openai/gpt-5.4", "", "none", `"reasoning":{"effort":"none"}`, ""},
		{responses, "openai/gpt-4.1", "", "", "", "reasoning"},
		{chat, "openai/gpt-4.1", "api.openai.com", "high", `max_completion_tokens prompt_cache_key`, "reasoning"},
		{chat, "openai/m", "", "", `max_completion_tokens`, "cache"},
		{chat, "openai/m", "api.mistral.ai", "", `"max_tokens" prompt_cache_key {"role":"assistant","content":"OK"}`, `"id":"a"`},
		{chat, "openai/claude-opus-5", "", "", `"text":"rules","cache_control" on","cache_control" "reasoning_effort":"high"`, ""},
		{chat, "openrouter/~anthropic/claude-sonnet-latest", "", "", `{"cache_control": "reasoning":{"effort":"high"}`, `,"cache_control"`},
		{chat, "openrouter/qwen/qwen3.7-max", "", "", `"text":"rules","cache_control"`, ""},
		{chat, "ollama/qwen3:8b", "", "", `"max_tokens"`, "cache"},
		{chat, "glm-openai/glm-5.3", "", "none", `"tool_stream":true "clear_thinking":false "reasoning_effort":"low"`, "disabled"},
		{chat, "deepseek-openai/deepseek-v4-pro", "", "none", `"reasoning_content":"" "thinking":{"type":"disabled"}`, ""},
		{chat, "gemini/gemini-3.8-flash", "", "", `skip_thought_signature_validator "max_tokens"`, ""},
	} {
		request := conversation()
		request.SessionID = "s1"
		provider, modelID, _ := strings.Cut(c.model, "/")
		body, _ := json.Marshal(send(t, c.format, request, func(p *ports.ModelProfile) {
			as(ports.Provider(provider), c.host, modelID)(p)
			if c.effort != "" {
				p.Tuning.Effort = c.effort
			}
		}).body)
		for word := range strings.FieldsSeq(c.want) {
			if !strings.Contains(string(body), word) {
				t.Errorf("%s at %q was sent no %s: %s", c.model, c.host, word, body)
			}
		}
		for word := range strings.FieldsSeq(c.never) {
			if strings.Contains(string(body), word) {
				t.Errorf("%s at %q was sent %s: %s", c.model, c.host, word, body)
			}
		}
	}
}

func TestAThinkingBudgetIsLeftOutWhereItWouldBeRefused(t *testing.T) {
	short, midTurn := hello(), conversation()
	short.MaxOutputTokens, midTurn.Messages = 2000, midTurn.Messages[:4]
	for _, request := range []ports.Request{short, midTurn} {
		if body := send(
			t,
			ports.FormatMessages,
			request,
			as(ports.ProviderAnthropic, "", "claude-haiku-4-5"),
		).body; body["thinking"] != nil {
			t.Errorf("sent %s", body)
		}
	}
}

func TestAFailedResultWithAnImageSaysSoInWords(t *testing.T) {
	request := conversation()
	request.Messages = request.Messages[:3]
	request.Messages[2].Failed = true
	sent := string(send(t, ports.FormatMessages, request, nil).body["messages"])
	if strings.Contains(sent, "is_error") || !strings.Contains(sent, "The call failed.") ||
		strings.Count(sent, `"image"`) != 2 {
		t.Errorf("sent %s", sent)
	}
}
