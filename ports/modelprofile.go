package ports

import (
	"encoding/json"
	"net/url"
	"strings"
	"time"
)

// Provider names a model service, as the provider key of a model profile does.
type Provider string

// The providers.
const (
	ProviderOpenAI     Provider = "openai"
	ProviderAnthropic  Provider = "anthropic"
	ProviderDeepSeek   Provider = "deepseek-openai"
	ProviderGLM        Provider = "glm-openai"
	ProviderGemini     Provider = "gemini"
	ProviderOpenRouter Provider = "openrouter"
	ProviderXAI        Provider = "xai"
	ProviderGroq       Provider = "groq"
	ProviderMistral    Provider = "mistral"
	ProviderMoonshot   Provider = "moonshot"
	ProviderZAI        Provider = "zai"
	ProviderAzure      Provider = "azure"
	ProviderBedrock    Provider = "bedrock"
	ProviderVertex     Provider = "vertex"
	ProviderOllama     Provider = "ollama"
	ProviderLMStudio   Provider = "lmstudio"
	ProviderLlamaCpp   Provider = "llamacpp"
	ProviderVLLM       Provider = "vllm"
	ProviderMock       Provider = "mock" // answers offline by repeating the prompt
)

// IsLocal reports whether the provider is a server that people run themselves, with a window of their choosing.
func (p Provider) IsLocal() bool {
	return p == ProviderOllama || p == ProviderLMStudio || p == ProviderLlamaCpp || p == ProviderVLLM
}

// WireFormat names a model API.
type WireFormat string

// The wire formats.
const (
	FormatChat      WireFormat = "chat_completions"
	FormatResponses WireFormat = "responses"
	FormatMessages  WireFormat = "messages"
	FormatGemini    WireFormat = "gemini"
)

// ThinkingBinding says what Anthropic should do with replayed thinking that no
// longer fits the history.
type ThinkingBinding string

// The thinking bindings.
const (
	ThinkingAuto      ThinkingBinding = "auto"
	ThinkingDropBlock ThinkingBinding = "drop_block"
	ThinkingError     ThinkingBinding = "error"
	ThinkingOff       ThinkingBinding = "off"
)

// ModelProfile says which model to use, where, and how. In a resolved profile,
// defaults, {{VARIABLES}} and the provider's environment are filled in.
type ModelProfile struct {
	ID   string // "provider/model-id" for a model named without a file
	Name string
	Path string // its file, if it has one
	// Warnings is what is odd in that file.
	Warnings []Warning

	Provider Provider
	Format   WireFormat
	ModelID  string
	BaseURL  string // without a trailing slash
	APIKey   string
	// KeyHint says where the key is set, for messages: a variable or a file.
	KeyHint string
	// KeyCommand is a shell command that prints the key, in place of APIKey.
	KeyCommand string
	// Bearer sends the key as a bearer token in a format that has a header of its own for it.
	Bearer bool

	MaxContextTokens int
	MaxOutputTokens  int
	Vision           bool
	Price            Price
	Quirks           Quirks
	// Assumed marks the limits that neither the file nor the catalogue vouches for.
	Assumed Assumed

	ConnectTimeout time.Duration
	ReadTimeout    time.Duration // the longest silence
	HTTPRetries    int
	VerifySSL      bool
	BypassProxy    bool
	Headers        map[string]string

	Stream              bool
	RequireFinishReason bool
	ThinkingBinding     ThinkingBinding
	InterleavedThinking bool
	// Options is chat_options, less the keys that a profile may not set.
	Options map[string]json.RawMessage

	// Tuning is the model's own until it is bound to an agent, and then that of both.
	Tuning Tuning
	// Efforts is nil unless the file or the catalogue says which the model supports.
	Efforts   []string
	Overrides Branched[PromptOverrides]
	Cognition Branched[Cognition]
}

// Assumed marks the limits of a profile that its server may correct.
type Assumed struct {
	Window, Output bool
}

// Origin is what this profile's replies are marked with.
func (p ModelProfile) Origin() Origin {
	return Origin{Format: p.Format, BaseURL: p.BaseURL, ModelID: p.ModelID}
}

// Host is the name of the profile's server, in lower case and without a port.
func (p ModelProfile) Host() string {
	address, err := url.Parse(p.BaseURL)
	if err != nil {
		return ""
	}
	return strings.ToLower(address.Hostname())
}

// ModelListing is a model profile as a list shows it: as written, not resolved.
type ModelListing struct {
	ModelProfile
	Active bool
}
