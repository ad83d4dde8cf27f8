// Package responses speaks OpenAI's Responses format. Every request carries the
// whole conversation: nothing relies on what the server has stored.
package responses

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"icode/adapters/provider/wire"
	"icode/ports"
)

const encryptedReasoning = "reasoning.encrypted_content"

// Codec implements wire.Codec.
type Codec struct {
	profile ports.ModelProfile
	options wire.Options
	prefix  wire.Prefix[struct{}]
}

// New makes the codec of a profile.
func New(profile ports.ModelProfile, options wire.Options) (*Codec, error) {
	if profile.Quirks.NeverStores {
		delete(options.Fields, "store")
	}
	err := errors.Join(nestVerbosity(options), includeReasoning(options, profile), askForSummary(options, profile))
	if err != nil {
		return nil, err
	}
	return &Codec{profile: profile, options: options}, nil
}

// nestVerbosity moves verbosity to text.verbosity.
func nestVerbosity(options wire.Options) error {
	var verbosity string
	if err := options.Take("verbosity", "a string", &verbosity); err != nil || verbosity == "" {
		return err
	}
	var text map[string]json.RawMessage
	if err := options.Take("text", "an object", &text); err != nil {
		return err
	}
	options.Fields["text"] = wire.With(text, "verbosity", verbosity)
	return nil
}

// includeReasoning asks for reasoning in a form that can be sent back, unless the
// user set include to null or the model is too old to know the request.
func includeReasoning(options wire.Options, profile ports.ModelProfile) error {
	if string(options.Fields["include"]) == "null" || profile.Quirks.NoEncryptedReasoning {
		return nil
	}
	var include []string
	if err := options.Take("include", "a list of strings", &include); err != nil {
		return err
	}
	if !slices.Contains(include, encryptedReasoning) {
		include = append(include, encryptedReasoning)
	}
	options.Fields["include"] = wire.Raw(include)
	return nil
}

// askForSummary makes the model's reasoning visible, unless the user has said how or turned it off.
func askForSummary(options wire.Options, profile ports.ModelProfile) error {
	reasons := profile.Efforts == nil || len(profile.Efforts) > 0
	if !reasons || !profile.Quirks.HidesThinking || string(options.Fields["reasoning"]) == "null" {
		return nil
	}
	reasoning := map[string]json.RawMessage{}
	if err := options.Take("reasoning", "an object", &reasoning); err != nil {
		return err
	}
	if reasoning["summary"] == nil && string(reasoning["effort"]) != `"none"` {
		reasoning["summary"] = wire.Raw("auto")
	}
	options.Fields["reasoning"] = wire.Raw(reasoning)
	return nil
}

// Path implements wire.Codec.
func (c *Codec) Path() string { return "responses" }

// Sign implements wire.Codec.
func (c *Codec) Sign(header http.Header) { wire.SignBearer(header, c.profile.APIKey) }

// NewDecoder implements wire.Codec.
func (c *Codec) NewDecoder(onDelta func(ports.Delta)) wire.Decoder { return newDecoder(onDelta) }

type tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	// Strict is spelled out because the default makes every parameter required.
	Strict bool `json:"strict"`
}

// Encode implements wire.Codec.
func (c *Codec) Encode(request ports.Request) (wire.Payload, error) {
	defaults := wire.Body{"model": c.profile.ModelID, "stream": c.options.Stream, "store": false}
	if c.profile.MaxOutputTokens > 0 {
		defaults["max_output_tokens"] = cmp.Or(request.MaxOutputTokens, c.profile.MaxOutputTokens)
	}
	if request.SessionID != "" {
		defaults["prompt_cache_key"] = request.SessionID
	}
	tools := make([]any, len(request.Tools))
	for i, spec := range request.Tools {
		tools[i] = c.declare(spec)
	}
	body := c.options.Body(defaults, tools)
	if request.System != "" {
		body["instructions"] = request.System
	}
	settled, _, open, err := c.prefix.Settle(request.Messages, func(_ *struct{}, steps []ports.Message) []any { return encodeInput(steps) })
	if err != nil {
		return nil, err
	}
	body["input"] = wire.List{Settled: settled, After: encodeInput(open)}
	return body.Encode()
}
