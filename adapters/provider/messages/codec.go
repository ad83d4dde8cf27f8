// Package messages speaks Anthropic's Messages format.
package messages

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"icode/adapters/provider/wire"
	"icode/ports"
)

const apiVersion = "2023-06-01"

// Codec implements wire.Codec.
type Codec struct {
	profile ports.ModelProfile
	options wire.Options
	betas   []string
	prefix  wire.Prefix[struct{}]
}

// New makes the codec of a profile.
func New(profile ports.ModelProfile, options wire.Options) (*Codec, error) {
	codec := &Codec{profile: profile, options: options}
	for _, key := range []string{"betas", "additional_beta_flags"} {
		var flags flagList
		if err := options.Take(key, "a list of strings", &flags); err != nil {
			return nil, err
		}
		codec.betas = append(codec.betas, flags...)
	}
	needed, err := configureThinking(profile, options)
	if err != nil {
		return nil, err
	}
	codec.betas = append(codec.betas, needed...)
	return codec, nil
}

// flagList is a list of strings, or one string.
type flagList []string

func (l *flagList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*l = make(flagList, 1)
		return json.Unmarshal(data, &(*l)[0])
	}
	return json.Unmarshal(data, (*[]string)(l))
}

// Path implements wire.Codec. It forgives a base URL written as for OpenAI.
func (c *Codec) Path() string {
	if c.onVertex() {
		return c.vertexPath()
	}
	if strings.HasSuffix(c.profile.BaseURL, "/v1") {
		return "messages"
	}
	return "v1/messages"
}

// Sign implements wire.Codec.
func (c *Codec) Sign(header http.Header) {
	// What a command prints may be a key or a gateway's token, so it goes both ways.
	if c.profile.Bearer || c.profile.KeyCommand != "" {
		wire.SignBearer(header, c.profile.APIKey)
	}
	if !c.profile.Bearer && c.profile.APIKey != "" && header.Get("X-Api-Key") == "" {
		header.Set("X-Api-Key", c.profile.APIKey)
	}
	if header.Get("Anthropic-Version") == "" {
		header.Set("Anthropic-Version", apiVersion)
	}
	var flags []string
	for flag := range strings.SplitSeq(header.Get("Anthropic-Beta")+","+strings.Join(c.betas, ","), ",") {
		if flag = strings.TrimSpace(flag); flag != "" && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	if len(flags) > 0 {
		header.Set("Anthropic-Beta", strings.Join(flags, ","))
	}
}

// NewDecoder implements wire.Codec.
func (c *Codec) NewDecoder(onDelta func(ports.Delta)) wire.Decoder {
	return &decoder{onDelta: onDelta, byIndex: map[wire.Count]*incoming{}}
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema"`
	Eager       bool            `json:"eager_input_streaming,omitempty"`
}

// Encode implements wire.Codec.
func (c *Codec) Encode(request ports.Request) (wire.Payload, error) {
	eager := c.profile.Quirks.EagerToolInput && c.options.Stream && !c.profile.Quirks.Omits("eager_input_streaming")
	tools := make([]any, len(request.Tools))
	for i, spec := range request.Tools {
		tools[i] = tool{spec.Name, spec.Description, wire.Schema(spec), eager}
	}
	maxTokens := cmp.Or(request.MaxOutputTokens, c.profile.MaxOutputTokens)
	defaults := wire.Body{"model": c.profile.ModelID, "stream": c.options.Stream, "max_tokens": maxTokens}
	body := c.options.Body(defaults, tools)
	if !budgetFits(body["thinking"], request) {
		delete(body, "thinking")
	}
	c.adaptToVertex(body)
	system := &block{Type: typeText, Text: request.System}
	if request.System != "" {
		body["system"] = []*block{system}
	}
	settled, _, open, err := c.prefix.Settle(request.Messages, func(_ *struct{}, steps []ports.Message) []any {
		return wire.Elements(encodeMessages(steps))
	})
	if err != nil {
		return nil, err
	}
	turns := encodeMessages(open)
	if c.options.LeavesCaching() {
		markForCache(system, turns)
	}
	body["messages"] = wire.List{Settled: settled, After: wire.Elements(turns)}
	return body.Encode()
}
