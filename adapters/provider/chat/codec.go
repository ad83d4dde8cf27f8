// Package chat speaks OpenAI's Chat Completions format, and its many dialects.
package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// Codec implements wire.Codec.
type Codec struct {
	profile ports.ModelProfile
	options wire.Options
	prefix  wire.Prefix[bool] // whether a message had reasoning_content
}

// New makes the codec of a profile.
func New(profile ports.ModelProfile, options wire.Options) (*Codec, error) {
	choices := 1.0
	if err := options.Take("n", "1", &choices); err != nil || choices != 1 {
		return nil, errors.New("n in chat_options must be 1 or absent")
	}
	return &Codec{profile: profile, options: options}, nil
}

// Path implements wire.Codec.
func (c *Codec) Path() string { return "chat/completions" }

// Sign implements wire.Codec.
func (c *Codec) Sign(header http.Header) { wire.SignBearer(header, c.profile.APIKey) }

// NewDecoder implements wire.Codec.
func (c *Codec) NewDecoder(onDelta func(ports.Delta)) wire.Decoder {
	return &decoder{onDelta: onDelta, requireFinish: c.profile.RequireFinishReason}
}

type tool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Encode implements wire.Codec.
func (c *Codec) Encode(request ports.Request) (wire.Payload, error) {
	tools := make([]any, len(request.Tools))
	for i, spec := range request.Tools {
		tools[i] = tool{"function", function{spec.Name, spec.Description, wire.Schema(spec)}}
	}
	body := c.options.Body(c.defaults(request), tools)
	settled, reasoned, open, err := c.prefix.Settle(request.Messages, func(reasoned *bool, steps []ports.Message) []any {
		return wire.Elements(encodeMessages(steps, c.profile.Quirks, reasoned))
	})
	if err != nil {
		return nil, err
	}
	var system []message
	if request.System != "" {
		system = []message{{Role: "system", Content: request.System}}
	}
	latest := encodeMessages(open, c.profile.Quirks, &reasoned)
	if c.profile.Quirks.Cache == ports.CacheByMarks && c.options.LeavesCaching() {
		markForCache(system)
		markForCache(latest)
	}
	body["messages"] = wire.List{Before: wire.Elements(system), Settled: settled, After: wire.Elements(latest)}
	return body.Encode()
}

// defaults are the fields that are sent unless the user's options say otherwise.
func (c *Codec) defaults(request ports.Request) wire.Body {
	quirks := c.profile.Quirks
	body := wire.Body{"model": c.profile.ModelID, "stream": c.options.Stream}
	if c.options.Stream {
		body["stream_options"] = json.RawMessage(`{"include_usage":true}`)
	}
	// OpenAI refuses a request with both caps, so one that the user names stands alone.
	if c.profile.MaxOutputTokens > 0 && !c.options.Has("max_tokens") && !c.options.Has("max_completion_tokens") {
		body[cmp.Or(quirks.CapField, "max_tokens")] = cmp.Or(request.MaxOutputTokens, c.profile.MaxOutputTokens)
	}
	if quirks.ClearsThinking {
		body["thinking"] = json.RawMessage(`{"type":"enabled","clear_thinking":false}`)
	}
	if quirks.ToolStream && c.options.Stream && len(request.Tools) > 0 {
		body["tool_stream"] = true
	}
	if quirks.Cache == ports.CacheByField {
		body["cache_control"] = json.RawMessage(wire.Ephemeral)
	}
	if quirks.Cache == ports.CacheByKey && request.SessionID != "" {
		body["prompt_cache_key"] = request.SessionID
	}
	return body
}
