// Package modelprofile holds the rules for model profiles: what a file means,
// which profile a name selects, and how the environment completes it.
package modelprofile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

// anthropicToken is the variable that Anthropic's SDKs send as a bearer token, for gateways.
const anthropicToken = "ANTHROPIC_AUTH_TOKEN"

// service is what a provider's name stands for.
type service struct {
	provider ports.Provider
	alias    string // its name in provider/model-id, if that is shorter
	label    string
	env      string // the start of its _API_KEY and _BASE_URL variables
	key      string // its key's variable, if that is named otherwise
	url      string
	// ownURL marks a url that is only a pattern, since each account has its own.
	ownURL bool
}

// services is in the order in which a first model is suggested.
func services() []service {
	return []service{
		{provider: ports.ProviderAnthropic, label: "Anthropic", env: "ANTHROPIC", url: "https://api.anthropic.com"},
		{provider: ports.ProviderOpenAI, label: "OpenAI", env: "OPENAI", url: "https://api.openai.com/v1"},
		{
			provider: ports.ProviderGemini, label: "Google Gemini", env: "GEMINI",
			url: "https://generativelanguage.googleapis.com/v1beta",
		},
		{
			provider: ports.ProviderDeepSeek, alias: "deepseek", label: "DeepSeek", env: "DEEPSEEK",
			url: "https://api.deepseek.com",
		},
		{
			provider: ports.ProviderOpenRouter, label: "OpenRouter", env: "OPENROUTER",
			url: "https://openrouter.ai/api/v1",
		},
		{provider: ports.ProviderOllama, label: "Ollama", env: "OLLAMA", url: "http://localhost:11434/v1"},
		{provider: ports.ProviderLMStudio, label: "LM Studio", env: "LMSTUDIO", url: "http://localhost:1234/v1"},
		{provider: ports.ProviderLlamaCpp, label: "llama.cpp", env: "LLAMACPP", url: "http://localhost:8080/v1"},
		{provider: ports.ProviderVLLM, label: "vLLM", env: "VLLM", url: "http://localhost:8000/v1"},
		{provider: ports.ProviderXAI, label: "xAI", env: "XAI", url: "https://api.x.ai/v1"},
		{provider: ports.ProviderGroq, label: "Groq", env: "GROQ", url: "https://api.groq.com/openai/v1"},
		{provider: ports.ProviderMistral, label: "Mistral", env: "MISTRAL", url: "https://api.mistral.ai/v1"},
		{provider: ports.ProviderMoonshot, label: "Moonshot", env: "MOONSHOT", url: "https://api.moonshot.ai/v1"},
		{provider: ports.ProviderZAI, label: "Z.ai", env: "ZAI", url: "https://api.z.ai/api/paas/v4"},
		{
			provider: ports.ProviderGLM, alias: "glm", label: "GLM (bigmodel.cn)", env: "ZAI",
			url: "https://open.bigmodel.cn/api/paas/v4",
		},
		{
			provider: ports.ProviderAzure, label: "Azure OpenAI", env: "AZURE_OPENAI",
			url: "https://RESOURCE.openai.azure.com/openai/v1", ownURL: true,
		},
		{
			provider: ports.ProviderBedrock, label: "Amazon Bedrock", env: "BEDROCK", key: "AWS_BEARER_TOKEN_BEDROCK",
			url: "https://bedrock-runtime.us-east-1.amazonaws.com",
		},
		{
			provider: ports.ProviderVertex, label: "Google Vertex AI", env: "VERTEX", key: "VERTEX_ACCESS_TOKEN",
			url: "https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global", ownURL: true,
		},
		{provider: ports.ProviderMock},
	}
}

// KeyVariables lists every variable that a provider's key is read from.
func KeyVariables() []string {
	names := []string{anthropicToken}
	for _, s := range services() {
		if s.env != "" && !slices.Contains(names, s.keyVariable()) {
			names = append(names, s.keyVariable())
		}
	}
	return names
}

func serviceNamed(name string) (service, bool) {
	for _, s := range services() {
		if strings.EqualFold(name, s.short()) || strings.EqualFold(name, string(s.provider)) {
			return s, true
		}
	}
	return service{}, false
}

func serviceNames() string {
	var names []string
	for _, s := range services() {
		names = append(names, s.short())
	}
	return strings.Join(names, ", ")
}

func (s service) short() string       { return cmp.Or(s.alias, string(s.provider)) }
func (s service) keyVariable() string { return cmp.Or(s.key, s.env+"_API_KEY") }
func (s service) urlVariable() string { return s.env + "_BASE_URL" }

// needsKey is false for Vertex, whose token comes from gcloud.
func (s service) needsKey() bool {
	return !s.provider.IsLocal() && s.provider != ports.ProviderMock && s.provider != ports.ProviderVertex
}

// keyVariableFor is the variable to read for an address. A gateway gets the token
// that was set for it, and Anthropic itself the key.
func (s service) keyVariableFor(address string, getenv func(string) string) string {
	isSet := func(name string) bool { return strings.TrimSpace(getenv(name)) != "" }
	if s.provider == ports.ProviderAnthropic && isSet(anthropicToken) {
		if !strings.HasPrefix(address+"/", s.url+"/") || !isSet(s.keyVariable()) {
			return anthropicToken
		}
	}
	return s.keyVariable()
}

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
		Assumed:             ports.Assumed{Window: true, Output: true},
		ConnectTimeout:      10 * time.Second,
		ReadTimeout:         300 * time.Second,
		HTTPRetries:         2,
		VerifySSL:           true,
		Stream:              true,
		ThinkingBinding:     ports.ThinkingAuto,
		InterleavedThinking: true,
	}
}
