// Package modelprofile holds the rules for model profiles: what a file means,
// which profile a name selects, and how the environment completes it.
package modelprofile

import (
	"strings"
	"time"

	"icode/ports"
)

// service is what a provider's name stands for.
type service struct {
	provider ports.Provider
	short    string // its name in provider/model-id
	label    string
	env      string // the start of its _API_KEY and _BASE_URL variables
	url      string
	// hosted services refuse requests without a key.
	hosted bool
}

// services is in the order in which a first model is suggested.
func services() []service {
	return []service{
		{provider: ports.ProviderAnthropic, short: "anthropic", label: "Anthropic", env: "ANTHROPIC", url: "https://api.anthropic.com", hosted: true},
		{provider: ports.ProviderOpenAI, short: "openai", label: "OpenAI", env: "OPENAI", url: "https://api.openai.com/v1", hosted: true},
		{provider: ports.ProviderGemini, short: "gemini", label: "Google Gemini", env: "GEMINI", url: "https://generativelanguage.googleapis.com/v1beta/openai", hosted: true},
		{provider: ports.ProviderDeepSeek, short: "deepseek", label: "DeepSeek", env: "DEEPSEEK", url: "https://api.deepseek.com", hosted: true},
		{provider: ports.ProviderGLM, short: "glm", label: "GLM", env: "ZAI", url: "https://open.bigmodel.cn/api/paas/v4", hosted: true},
		{provider: ports.ProviderOpenRouter, short: "openrouter", label: "OpenRouter", env: "OPENROUTER", url: "https://openrouter.ai/api/v1", hosted: true},
		{provider: ports.ProviderOllama, short: "ollama", label: "Ollama", env: "OLLAMA", url: "http://localhost:11434/v1"},
		{provider: ports.ProviderLMStudio, short: "lmstudio", label: "LM Studio", env: "LMSTUDIO", url: "http://localhost:1234/v1"},
		{provider: ports.ProviderLlamaCpp, short: "llamacpp", label: "llama.cpp", env: "LLAMACPP", url: "http://localhost:8080/v1"},
		{provider: ports.ProviderMock, short: "mock"},
	}
}

func serviceNamed(name string) (service, bool) {
	for _, s := range services() {
		if strings.EqualFold(name, s.short) || strings.EqualFold(name, string(s.provider)) {
			return s, true
		}
	}
	return service{}, false
}

func serviceNames() string {
	var names []string
	for _, s := range services() {
		names = append(names, s.short)
	}
	return strings.Join(names, ", ")
}

func (s service) keyVariable() string { return s.env + "_API_KEY" }
func (s service) urlVariable() string { return s.env + "_BASE_URL" }

// defaults is the profile of a file that names only its provider.
func (s service) defaults() ports.ModelProfile {
	format := ports.FormatChat
	if s.provider == ports.ProviderAnthropic {
		format = ports.FormatMessages
	}
	return ports.ModelProfile{
		Provider:            s.provider,
		Format:              format,
		MaxContextTokens:    200_000,
		MaxOutputTokens:     32_000,
		Assumed:             ports.Assumed{Window: true, Output: true, Price: true},
		ConnectTimeout:      10 * time.Second,
		ReadTimeout:         300 * time.Second,
		HTTPRetries:         2,
		VerifySSL:           true,
		Stream:              true,
		ThinkingBinding:     ports.ThinkingAuto,
		InterleavedThinking: true,
	}
}
