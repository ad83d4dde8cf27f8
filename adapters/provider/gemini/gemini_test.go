package gemini_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"icode/adapters/provider/gemini"
	"icode/adapters/provider/wire"
	"icode/ports"
)

func newCodec(t *testing.T, profile ports.ModelProfile, options string) *gemini.Codec {
	t.Helper()
	profile.Format = ports.FormatGemini
	err := json.Unmarshal([]byte(options), &profile.Options)
	parsed, parseErr := wire.ParseOptions(profile)
	codec, newErr := gemini.New(profile, parsed)
	if err := errors.Join(err, parseErr, newErr); err != nil {
		t.Fatal(err)
	}
	return codec
}

// sent is one top-level field of a request's body.
func sent(t *testing.T, codec *gemini.Codec, request ports.Request, field string) string {
	t.Helper()
	payload, err := codec.Encode(request)
	var body map[string]json.RawMessage
	if err := errors.Join(err, json.Unmarshal([]byte(payload.String()), &body)); err != nil {
		t.Fatal(err)
	}
	return string(body[field])
}

func decode(t *testing.T, chunks ...string) (ports.Reply, error) {
	t.Helper()
	decoder := newCodec(t, ports.ModelProfile{}, "{}").NewDecoder(nil)
	for _, chunk := range chunks {
		if err := decoder.Decode(wire.Event{Data: []byte(chunk)}); err != nil {
			return ports.Reply{}, err
		}
	}
	return decoder.Reply()
}

func parts(list string) string { return `{"candidates":[{"content":{"parts":[` + list + `]}}]}` }

func finished(reason string) string { return `{"candidates":[{"finishReason":"` + reason + `"}]}` }

func TestAReplyGoesBackWithItsSignaturesInPlace(t *testing.T) {
	reply, err := decode(t,
		parts(`{"text":"H","thought":true},{"text":"m","thought":true},{"text":"O"}`),
		`{"usageMetadata":{"promptTokenCount":120,"thoughtsTokenCount":7}}`,
		parts(`{"text":"K"},{"text":"","thoughtSignature":"a"},{"executableCode":{"code":"1"}}`),
		parts(`{"functionCall":{"id":"g","name":"_1up","args":{"n":1}},"thoughtSignature":"b"},{"functionCall":{"name":"f"}}`),
		finished("STOP"),
		`{"usageMetadata":{"promptTokenCount":100,"cachedContentTokenCount":60,"candidatesTokenCount":5}}`)
	if want := (ports.Usage{Input: 100, CacheRead: 60, Output: 12, Reasoning: 7}); err != nil || reply.Usage != want {
		t.Fatalf("got %+v, %v", reply.Usage, err)
	}
	if calls := reply.Calls(); reply.Text() != "OK" || calls[0].Name != "1up" {
		t.Fatalf("got %q and %v", reply.Text(), calls)
	}
	*reply.Parts[4].Call = ports.ToolCall{ID: "ours", Name: "f", Arguments: "{}"} // as the history mends it
	text := ports.Part{Kind: ports.PartText, Text: "t"}
	image := ports.Part{Kind: ports.PartImage, Image: &ports.Image{MediaType: "image/png", Data: []byte("png")}}

	got := sent(t, newCodec(t, ports.ModelProfile{}, "{}"), ports.Request{Messages: []ports.Message{
		{Role: ports.RoleAssistant, Parts: reply.Parts},
		{Role: ports.RoleTool, CallID: "g", Parts: []ports.Part{text, image}},
		{Role: ports.RoleTool, CallID: "ours", Parts: []ports.Part{text}, Failed: true},
		{Role: ports.RoleAssistant, Parts: reply.Parts[4:]},
	}}, "contents")

	want := `[{"role":"model","parts":[{"text":"Hm","thought":true},{"text":"OK","thoughtSignature":"a"},` +
		`{"executableCode":{"code":"1"}},{"functionCall":{"id":"g","name":"_1up","args":{"n":1}},"thoughtSignature":"b"},` +
		`{"functionCall":{"name":"f","args":{}}}]},` +
		`{"role":"user","parts":[{"functionResponse":{"id":"g","name":"_1up","response":{"output":"t"}}},` +
		`{"functionResponse":{"name":"f","response":{"error":"t"}}}]},` +
		`{"role":"user","parts":[{"text":"An image from _1up:"},{"inlineData":{"mimeType":"image/png","data":"cG5n"}}]},` +
		`{"role":"model","parts":[{"functionCall":{"name":"f","args":{}},"thoughtSignature":"skip_thought_signature_validator"}]}]`
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestHowAReplyEnds(t *testing.T) {
	for chunk, want := range map[string]ports.Failure{
		finished("RECITATION"):                                   ports.FailureFiltered,
		finished("MALFORMED_FUNCTION_CALL"):                      ports.FailureMalformed,
		finished("MISSING_THOUGHT_SIGNATURE"):                    ports.FailureReasoning,
		finished("OTHER"):                                        ports.FailureTransient,
		`{"promptFeedback":{"blockReason":"SAFETY"}}`:            ports.FailureFiltered,
		`{"error":{"code":503,"message":"Model is overloaded"}}`: ports.FailureTransient,
	} {
		_, err := decode(t, `{"usageMetadata":{"promptTokenCount":9}}`, chunk)
		if fault, ok := errors.AsType[*wire.Fault](err); !ok || fault.Failure() != want || fault.Usage.Input != 9 {
			t.Errorf("%s: got %v, want %s", chunk, err, want)
		}
	}
	if _, err := decode(t, parts(`{"text":"Half"}`)); !errors.Is(err, wire.ErrCutOff) {
		t.Errorf("without a finish reason, got %v", err)
	}
	if reply, err := decode(t, finished("MAX_TOKENS")); err != nil || reply.Stop != ports.StopLength {
		t.Errorf("at the limit, got %+v, %v", reply, err)
	}
}

func TestEffortAndOptionsGoIntoGenerationConfig(t *testing.T) {
	const shown = `{"thinkingConfig":{"includeThoughts":true`
	for _, c := range []struct{ model, effort, options, want string }{
		{"gemini-4", "", `{}`, shown + `}}`},
		{"gemini-4", "high", `{}`, shown + `,"thinkingLevel":"HIGH"}}`},
		{"gemini-4", "none", `{}`, shown + `,"thinkingLevel":"LOW"}}`},
		{"gemini-4", "", `{"reasoning_effort":"max"}`, shown + `,"thinkingLevel":"HIGH"}}`},
		{"gemini-4", "low", `{"generation_config":{"thinking_config":{"thinking_budget":9}}}`, shown + `,"thinkingLevel":"LOW"}}`},
		{"gemini-4", "", `{"generationConfig":{"thinkingConfig":null}}`, `{}`},
		{"gemini-2.5-flash", "low", `{}`, shown + `,"thinkingBudget":2048}}`},
		{"gemini-2.5-flash", "none", `{}`, `{"thinkingConfig":{"thinkingBudget":0}}`},
		{"gemini-2.5-pro", "none", `{}`, shown + `,"thinkingBudget":128}}`},
		{"gemma", "", `{"top_p":0.5,"stop":"END"}`, `{"stopSequences":["END"],"topP":0.5}`},
	} {
		profile := ports.ModelProfile{ModelID: c.model, Tuning: ports.Tuning{Effort: c.effort}}
		if c.model == "gemini-4" {
			profile.Efforts = []string{"low", "medium", "high"}
		}
		profile.Quirks.ThinksByBudget = strings.Contains(c.model, "2.5")
		if got := sent(t, newCodec(t, profile, c.options), ports.Request{}, "generationConfig"); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestSchemasAreReducedToWhatGeminiTakes(t *testing.T) {
	const plain = `{"type":"object","properties":{"z":{"type":"string"},"const":{"maximum":1e3}},"required":["z"]}`
	for _, c := range [][2]string{
		{plain, plain},
		{`{"$schema":"x","format":"uri","exclusiveMinimum":0,"const":"a"}`, `{"enum":["a"]}`},
		{`{"oneOf":[{"type":"array"},true],"required":["gone"]}`, `{"anyOf":[{"items":{},"type":"array"},{}],"required":[]}`},
		{
			`{"definitions":{"A":{"not":{}}},"properties":{"a":{"$ref":"#/definitions/A","description":"d"}}}`,
			`{"$defs":{"A":{}},"properties":{"a":{"$ref":"#/$defs/A"}}}`,
		},
		{
			`{"allOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}},"required":["b"]}]}`,
			`{"properties":{"a":{},"b":{}},"required":["a","b"]}`,
		},
		{`{"patternProperties":{"^x":{}},"additionalProperties":false}`, `{}`},
	} {
		request := ports.Request{Tools: []ports.ToolSpec{{Name: "f", Schema: json.RawMessage(c[0])}}}
		got := sent(t, newCodec(t, ports.ModelProfile{}, "{}"), request, "tools")
		if want := `[{"functionDeclarations":[{"name":"f","parametersJsonSchema":` + c[1] + `}]}]`; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestEachServiceHasItsPathAndKeyHeader(t *testing.T) {
	for want, profile := range map[string]ports.ModelProfile{
		"models/m:streamGenerateContent?alt=sse map[X-Goog-Api-Key:[k]]": {ModelID: "models/m", Stream: true},
		"publishers/google/models/m:generateContent map[Authorization:[Bearer k]]": {
			ModelID: "google/m", Provider: ports.ProviderVertex,
		},
	} {
		profile.APIKey = "k"
		codec, header := newCodec(t, profile, "{}"), http.Header{}
		codec.Sign(header)
		if got := fmt.Sprint(codec.Path(), " ", header); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
