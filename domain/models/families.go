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
	// on holds the quirks that it has only on some services.
	on map[ports.Provider]ports.Quirks
}

// families is searched from the top, and the first row that fits is the only one
// used. An id with no version, such as claude-opus-latest, counts as the newest.
func families() []family {
	claude := ports.Quirks{EagerToolInput: true, Cache: ports.CacheByMarks}
	claudeOn := map[ports.Provider]ports.Quirks{ports.ProviderOpenRouter: {Cache: ports.CacheByField}}
	mistral := ports.Quirks{AlternatingRoles: true, ShortCallIDs: true} // its tokenizer checks these, wherever it runs
	return []family{
		{
			name: "claude", since: version{5, 1}, maker: ports.ProviderAnthropic, effort: "high",
			quirks: claude.With(ports.Quirks{HidesThinking: true, BindsThinking: true}), on: claudeOn,
		},
		{
			name: "claude", since: version{4, 6}, maker: ports.ProviderAnthropic, effort: "high",
			quirks: claude.With(ports.Quirks{HidesThinking: true}), on: claudeOn,
		},
		{
			name: "claude", maker: ports.ProviderAnthropic, effort: "medium",
			quirks: claude.With(ports.Quirks{ThinksByBudget: true}), on: claudeOn,
		},
		{name: "gpt oss", open: true},
		{
			name: "gpt", since: version{5, 0}, maker: ports.ProviderOpenAI, effort: "medium",
			quirks: ports.Quirks{HidesThinking: true, Patches: true},
		},
		{name: "gpt", maker: ports.ProviderOpenAI, quirks: ports.Quirks{NoEncryptedReasoning: true}},
		{name: "o", maker: ports.ProviderOpenAI, effort: "medium", quirks: ports.Quirks{HidesThinking: true}},
		{name: "gemini", since: version{3, 0}, maker: ports.ProviderGemini},
		{name: "gemini", maker: ports.ProviderGemini, quirks: ports.Quirks{ThinksByBudget: true}},
		{name: "grok", maker: ports.ProviderXAI},
		{name: "deepseek", maker: ports.ProviderDeepSeek, open: true},
		{name: "glm", maker: ports.ProviderZAI, open: true},
		{name: "kimi", maker: ports.ProviderMoonshot, open: true},
		{name: "mistral", maker: ports.ProviderMistral, open: true, effort: "high", quirks: mistral},
		{name: "magistral", maker: ports.ProviderMistral, open: true, effort: "high", quirks: mistral},
		{name: "ministral", maker: ports.ProviderMistral, open: true, quirks: mistral},
		{name: "codestral", maker: ports.ProviderMistral, open: true, quirks: mistral},
		{name: "devstral", open: true, quirks: mistral},
		{name: "qwen", open: true, on: map[ports.Provider]ports.Quirks{ports.ProviderOpenRouter: {Cache: ports.CacheByMarks}}},
	}
}
