package models

import "icode/ports"

// family is a line of models from some version on, whoever serves them.
type family struct {
	// name is the words that its ids start with, after any gateway's prefix.
	name  string
	since version
	// maker's list has the relatives that an unknown id inherits its limits from.
	maker ports.Provider
	// open models have public weights, so each host has its own limits and prices.
	open bool
	// effort is asked for unless the user chooses one. It is empty where the model thinks well unasked.
	effort string
	quirks ports.Quirks
}

// families is searched from the top, and the first row that fits is the only one
// used. An id with no version, such as claude-opus-latest, counts as the newest.
func families() []family {
	return []family{
		{name: "claude", since: version{4, 6}, maker: ports.ProviderAnthropic, effort: "high"},
		{
			name: "claude", maker: ports.ProviderAnthropic, effort: "medium",
			quirks: ports.Quirks{ThinksByBudget: true},
		},
		{name: "gpt oss", open: true},
		{name: "gpt", since: version{5, 0}, maker: ports.ProviderOpenAI, effort: "medium"},
		{name: "gpt", maker: ports.ProviderOpenAI},
		{name: "o", maker: ports.ProviderOpenAI, effort: "medium"},
		{name: "gemini", maker: ports.ProviderGemini},
		{name: "grok", maker: ports.ProviderXAI},
		{name: "deepseek", maker: ports.ProviderDeepSeek, open: true},
		{name: "glm", maker: ports.ProviderZAI, open: true},
		{name: "kimi", maker: ports.ProviderMoonshot, open: true},
		{name: "mistral", maker: ports.ProviderMistral, open: true, effort: "high"},
		{name: "magistral", maker: ports.ProviderMistral, open: true, effort: "high"},
		{name: "ministral", maker: ports.ProviderMistral, open: true},
		{name: "codestral", maker: ports.ProviderMistral, open: true},
		{name: "devstral", open: true},
		{name: "qwen", open: true},
	}
}
