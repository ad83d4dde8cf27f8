package models

import "icode/ports"

// service is somewhere that models are served. domain/modelprofile has its address and variables.
type service struct {
	provider ports.Provider
	// domains hold its own hosts. A profile that points at one is for this service, whatever provider it names.
	domains []string
	// list is whose rows of the catalogue apply, if not its own.
	list ports.Provider
	// usual is its model for coding, which first-run setup suggests.
	usual string
	// quirks hold wherever the provider is named, also through a gateway.
	quirks ports.Quirks
	// ownQuirks hold only on its own hosts.
	ownQuirks ports.Quirks
}

func services() []service {
	openAI := ports.Quirks{CapField: "max_completion_tokens"}
	openAIHost := ports.Quirks{PrefersResponses: true, Cache: ports.CacheByKey}
	glm := ports.Quirks{ThinkingSwitch: true, ClearsThinking: true, ToolStream: true}
	return []service{
		{
			provider: ports.ProviderAnthropic, domains: []string{"api.anthropic.com"}, usual: "claude-sonnet-5-6",
			ownQuirks: ports.Quirks{AnthropicBetas: true},
		},
		{
			provider: ports.ProviderOpenAI, domains: []string{"api.openai.com"}, usual: "gpt-6.2-sol",
			quirks: openAI, ownQuirks: openAIHost,
		},
		// Flash, since Pro has no quota on a free key.
		{
			provider: ports.ProviderGemini, domains: []string{"generativelanguage.googleapis.com"}, usual: "gemini-3.8-flash",
			quirks: ports.Quirks{SignedCalls: true},
		},
		{
			provider: ports.ProviderDeepSeek, domains: []string{"api.deepseek.com"}, usual: "deepseek-flash",
			quirks: ports.Quirks{ReasoningAlways: true, ThinkingSwitch: true, NeverStores: true},
		},
		{
			provider: ports.ProviderZAI, domains: []string{"api.z.ai"}, usual: "glm-5.4",
			quirks: glm,
		},
		{
			provider: ports.ProviderGLM, domains: []string{"open.bigmodel.cn"}, list: ports.ProviderZAI, usual: "glm-5.4",
			quirks: glm,
		},
		{
			provider: ports.ProviderOpenRouter, domains: []string{"openrouter.ai"}, usual: "anthropic/claude-sonnet-5.6",
			quirks: ports.Quirks{NestedEffort: true},
		},
		{
			provider: ports.ProviderXAI, domains: []string{"api.x.ai"}, usual: "grok-4.7",
			ownQuirks: ports.Quirks{PrefersResponses: true},
		},
		{provider: ports.ProviderGroq, domains: []string{"api.groq.com"}, usual: "openai/gpt-oss-120b"},
		{
			provider: ports.ProviderMistral, domains: []string{"mistral.ai"}, usual: "mistral-large-latest",
			quirks: ports.Quirks{AlternatingRoles: true, ShortCallIDs: true, Cache: ports.CacheByKey},
		},
		{
			provider: ports.ProviderMoonshot, domains: []string{"api.moonshot.ai", "api.moonshot.cn"}, usual: "kimi-k3.1-pro",
			quirks: ports.Quirks{ReasoningAlways: true, ThinkingSwitch: true},
		},
		{
			provider: ports.ProviderAzure, list: ports.ProviderOpenAI, usual: "gpt-6.2-sol",
			domains: []string{"openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"},
			quirks:  openAI.With(openAIHost),
		},
		{
			provider: ports.ProviderBedrock, usual: "global.anthropic.claude-sonnet-5-5",
			domains: []string{"bedrock-runtime.*.amazonaws.com", "bedrock-mantle.*.api.aws"},
		},
		{
			provider: ports.ProviderVertex, list: ports.ProviderGemini, usual: "gemini-3.8-flash",
			domains: []string{"*aiplatform.googleapis.com"},
			quirks:  ports.Quirks{SignedCalls: true},
		},
		{provider: ports.ProviderOllama},
		{provider: ports.ProviderLMStudio},
		{provider: ports.ProviderLlamaCpp},
		{provider: ports.ProviderVLLM},
	}
}
