package ports

import (
	"reflect"
	"slices"
)

// Quirks is what a service or a family of models wants done differently from the rest of its
// wire format. The zero value wants nothing special. The values are the rows of domain/models,
// and over those what a server's refusals have shown, which is kept as JSON.
type Quirks struct {
	// Patches marks the models that are trained to change files with apply_patch.
	Patches bool `json:"patches,omitempty"`
	// PrefersResponses marks a host where Chat Completions cannot do all that Responses can.
	PrefersResponses bool `json:"prefers_responses,omitempty"`
	// CapField is the name of the output cap in Chat Completions, if that is not max_tokens.
	CapField string `json:"cap_field,omitempty"`
	// EagerToolInput and ToolStream are Claude's and GLM's ways to ask for a call's arguments
	// as they are written. Unasked, a long call is minutes of silence.
	EagerToolInput bool `json:"eager_tool_input,omitempty"`
	ToolStream     bool `json:"tool_stream,omitempty"`
	// NeverStores marks a service that refuses to store responses.
	NeverStores bool `json:"never_stores,omitempty"`
	// AnthropicBetas marks a host that takes Anthropic's beta features, which look-alikes refuse.
	AnthropicBetas bool `json:"anthropic_betas,omitempty"`

	// ThinksByBudget marks Claude up to 4.5 and Gemini 2.5, which take a count of tokens and no level.
	ThinksByBudget bool `json:"thinks_by_budget,omitempty"`
	// ThinkingSwitch marks Chat Completions that turn thinking off with a field, and not with an effort.
	ThinkingSwitch bool `json:"thinking_switch,omitempty"`
	// NestedEffort marks Chat Completions that spell the effort as Responses does.
	NestedEffort bool `json:"nested_effort,omitempty"`
	// HidesThinking marks models whose thinking is blank unless a summary is asked for.
	HidesThinking bool `json:"hides_thinking,omitempty"`
	// ClearsThinking marks models that forget the thinking of earlier turns unless told to keep it.
	ClearsThinking bool `json:"clears_thinking,omitempty"`
	// BindsThinking marks models that think unasked, and refuse thinking from before the history changed.
	BindsThinking bool `json:"binds_thinking,omitempty"`
	// NoEncryptedReasoning marks models that are too old to be asked for it.
	NoEncryptedReasoning bool `json:"no_encrypted_reasoning,omitempty"`

	// Cache says how Chat Completions is asked to cache a prompt.
	Cache CacheStyle `json:"cache,omitempty"`

	// ReasoningAlways wants reasoning_content on every assistant message.
	ReasoningAlways bool `json:"reasoning_always,omitempty"`
	// ReasoningNever refuses the reasoning that it sent.
	ReasoningNever bool `json:"reasoning_never,omitempty"`
	// SignedCalls wants a thought signature on each message's first call.
	SignedCalls bool `json:"signed_calls,omitempty"`
	// ShortCallIDs wants ids of nine letters and digits.
	ShortCallIDs bool `json:"short_call_ids,omitempty"`
	// AlternatingRoles takes a user message only at the start or after one of the assistant's.
	AlternatingRoles bool `json:"alternating_roles,omitempty"`
	// NoSystemRole takes instructions only as the user's words.
	NoSystemRole bool `json:"no_system_role,omitempty"`

	// The rest is known only from refusals.

	// Format is the API to use in place of the profile's.
	Format WireFormat `json:"format,omitempty"`
	// FunctionsOnly marks a server of the Responses API that has no freeform tools.
	FunctionsOnly bool `json:"functions_only,omitempty"`
	// Omit names fields that are left out of requests.
	Omit []string `json:"omit,omitempty"`
	// Efforts replaces the profile's.
	Efforts         []string `json:"efforts,omitempty"`
	MaxOutputTokens int      `json:"max_output_tokens,omitempty"`
	NoImages        bool     `json:"no_images,omitempty"`
	// MaxImages and MaxRequestBytes are kept to by leaving out the oldest images.
	MaxImages       int `json:"max_images,omitempty"`
	MaxRequestBytes int `json:"max_request_bytes,omitempty"`
}

// CacheStyle is a way to ask for prompt caching.
type CacheStyle string

// The cache styles. With none, the server caches by itself or not at all.
const (
	CacheByKey   CacheStyle = "key"   // prompt_cache_key sends a session's requests to one machine
	CacheByField CacheStyle = "field" // cache_control at the top of the request
	CacheByMarks CacheStyle = "marks" // cache_control on parts of messages
)

// With lays the fields that top sets over these. Omit adds up.
func (q Quirks) With(top Quirks) Quirks {
	top.Omit = slices.Concat(q.Omit, top.Omit)
	merged, fields := reflect.ValueOf(&q).Elem(), reflect.ValueOf(top)
	for i := range fields.NumField() {
		if !fields.Field(i).IsZero() {
			merged.Field(i).Set(fields.Field(i))
		}
	}
	return q
}

// Omits reports whether a field is left out of requests.
func (q Quirks) Omits(field string) bool { return slices.Contains(q.Omit, field) }
