// Package gemini speaks Google's generateContent format, as the Gemini API and Vertex AI serve it.
package gemini

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"strings"

	"icode/adapters/provider/wire"
	"icode/ports"
)

// Codec implements wire.Codec.
type Codec struct {
	profile    ports.ModelProfile
	options    wire.Options
	generation wire.Options // the fields of generationConfig
	prefix     wire.Prefix[struct{}]
}

// New makes the codec of a profile.
func New(profile ports.ModelProfile, options wire.Options) (*Codec, error) {
	generation, err := takeGeneration(profile, options)
	if err != nil {
		return nil, err
	}
	if tier := string(options.Fields["service_tier"]); tier == `"auto"` || tier == `"default"` {
		delete(options.Fields, "service_tier") // Google has no word for these but silence
	}
	return &Codec{profile: profile, options: options, generation: wire.Options{Fields: generation}}, nil
}

// Path implements wire.Codec.
func (c *Codec) Path() string {
	model := c.profile.ModelID
	switch name := strings.TrimPrefix(strings.TrimPrefix(model, "google/"), "models/"); {
	case strings.Contains(name, "/"): // a tuned model, named by its whole path
	case c.profile.Provider == ports.ProviderVertex:
		model = "publishers/google/models/" + name
	default:
		model = "models/" + name
	}
	if c.options.Stream {
		return model + ":streamGenerateContent?alt=sse"
	}
	return model + ":generateContent"
}

// Sign implements wire.Codec. Vertex takes an access token, and the Gemini API a key.
func (c *Codec) Sign(header http.Header) {
	switch {
	case c.profile.Provider == ports.ProviderVertex:
		wire.SignBearer(header, c.profile.APIKey)
	case c.profile.APIKey != "" && header.Get("X-Goog-Api-Key") == "":
		header.Set("X-Goog-Api-Key", c.profile.APIKey)
	}
}

// NewDecoder implements wire.Codec.
func (c *Codec) NewDecoder(onDelta func(ports.Delta)) wire.Decoder { return &decoder{onDelta: onDelta} }

type declaration struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parametersJsonSchema"`
}

// Encode implements wire.Codec.
func (c *Codec) Encode(request ports.Request) (wire.Payload, error) {
	generation := wire.Body{}
	if c.profile.MaxOutputTokens > 0 {
		generation["maxOutputTokens"] = cmp.Or(request.MaxOutputTokens, c.profile.MaxOutputTokens)
	}
	body := c.options.Body(wire.Body{"generationConfig": c.generation.Body(generation, nil)}, tools(request.Tools))
	if body["tools"] == nil {
		maps.DeleteFunc(body, func(key string, _ any) bool { return camelCase(key) == "toolConfig" })
	}
	if request.System != "" {
		body["systemInstruction"] = content{Parts: []any{textPart{Text: request.System}}}
	}
	settled, _, open, err := c.prefix.Settle(request.Messages, func(_ *struct{}, steps []ports.Message) []any {
		return encodeContents(steps)
	})
	if err != nil {
		return nil, err
	}
	body["contents"] = wire.List{Settled: settled, After: encodeContents(open)}
	return body.Encode()
}

func tools(specs []ports.ToolSpec) []any {
	if len(specs) == 0 {
		return nil
	}
	declarations := make([]declaration, len(specs))
	for i, spec := range specs {
		declarations[i] = declaration{wireName(spec.Name), spec.Description, reduceSchema(wire.Schema(spec))}
	}
	return []any{wire.Body{"functionDeclarations": declarations}}
}

// badStarts is what an MCP tool's name may start with, and a function's may not.
const badStarts = "-0123456789"

func wireName(name string) string {
	if strings.IndexAny(name, badStarts) == 0 {
		return "_" + name
	}
	return name
}

func toolName(name string) string {
	if rest, found := strings.CutPrefix(name, "_"); found && strings.IndexAny(rest, badStarts) == 0 {
		return rest
	}
	return name
}
