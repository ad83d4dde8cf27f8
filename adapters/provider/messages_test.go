package provider_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"icode/adapters/provider/messages"
	"icode/adapters/provider/wire"
	"icode/ports"
)

func TestMessagesRequest(t *testing.T) {
	got := send(t, ports.FormatMessages, conversation(), nil)
	const (
		image = `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"cG5n"}`
		cache = `,"cache_control":{"type":"ephemeral"}}`
	)
	wantJSON(t, got.body, `{"model":"m","stream":true,"max_tokens":100,"system":[{"type":"text","text":"rules"`+cache+`],
		"tools":[{"name":"f","description":"does","input_schema":{"type":"object"}}],
		"messages":[{"role":"user","content":[{"type":"text","text":"look"},`+image+cache+`]},
		{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{}},{"type":"tool_use","id":"b","name":"f","input":{"x":1}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":[{"type":"text","text":"seen"},`+image+`}]},
			{"type":"tool_result","tool_use_id":"b","content":"no","is_error":true},{"type":"text","text":"go on"`+cache+`]}]}`)
	wantJSON(t, []string{got.path, got.header.Get("X-Api-Key"), got.header.Get("Anthropic-Version")}, `["/v1/messages","`+testKey+`","2023-06-01"]`)
}

func TestMessagesTakesTheUsersCachingAndBetas(t *testing.T) {
	got := send(t, ports.FormatMessages, conversation(), withOptions(t, `{"extra_body":{"cache_control":{"type":"ephemeral","ttl":"1h"}},
		"betas":["b","a"],"additional_beta_flags":"c","extra_headers":{"anthropic-beta":"a"}}`))
	if body := string(wire.Raw(got.body)); strings.Count(body, "cache_control") != 1 || strings.Contains(body, "beta") {
		t.Errorf("sent %s", body)
	}
	wantJSON(t, got.header.Get("Anthropic-Beta"), `"a,b,c"`)
}

func TestMessagesThinkingKeys(t *testing.T) {
	const (
		anthropic, other   = "https://api.anthropic.com", "https://lab.example" // only encoded for
		adaptive, budgeted = `{"type":"adaptive"}`, `{"type":"enabled","budget_tokens":1024}`
		bound              = `{"type":"adaptive","block_binding":{"prefix_mismatch_behavior":"drop_block"}}`
		bindingBeta        = "thinking-binding-controls-2026-08-01"
	)
	for _, test := range []struct {
		url                   string
		binding               ports.ThinkingBinding
		thinking, want, betas string
	}{
		{anthropic, ports.ThinkingAuto, adaptive, bound, bindingBeta},
		{anthropic, ports.ThinkingAuto, "null", "null", ""},
		{anthropic, ports.ThinkingAuto, budgeted, budgeted, "interleaved-thinking-2025-05-14"},
		{anthropic, ports.ThinkingOff, adaptive, adaptive, ""},
		{other, ports.ThinkingAuto, adaptive, adaptive, ""},
		{other, ports.ThinkingAuto, budgeted, budgeted, ""},
		{other, ports.ThinkingDropBlock, "null", bound, bindingBeta},
		{other, ports.ThinkingError, bound, bound, bindingBeta},
		{other, ports.ThinkingError, `{"type":"disabled"}`, `{"type":"disabled"}`, ""},
	} {
		profile := profileAt(test.url, ports.FormatMessages)
		profile.Quirks.AnthropicBetas = test.url == anthropic
		profile.ThinkingBinding, profile.InterleavedThinking = test.binding, true
		withOptions(t, `{"thinking":`+test.thinking+`}`)(&profile)
		options, _ := wire.ParseOptions(profile)
		codec, err := messages.New(profile, options)
		if err != nil {
			t.Fatal(err)
		}
		header := http.Header{}
		codec.Sign(header)
		data, _ := codec.Encode(hello())
		var body map[string]json.RawMessage
		_ = json.Unmarshal([]byte(data.String()), &body)
		wantJSON(t, []any{body["thinking"], header.Get("Anthropic-Beta")}, `[`+test.want+`,"`+test.betas+`"]`)
	}
}

func TestMessagesReplaysEveryBlockUnchanged(t *testing.T) {
	const blocks = `[{"type":"thinking","thinking":"hm","signature":"sig"},{"type":"redacted_thinking","data":"x"},
		{"type":"server_tool_use","id":"s","name":"web_search","input":{"q":1}},
		{"type":"text","text":"ok","citations":[{"url":"u"}]},{"type":"tool_use","id":"c","name":"f","input":{"x":1}}]`
	const usage = `"usage":{"input_tokens":1,"cache_read_input_tokens":20,"cache_creation_input_tokens":300,"output_tokens":`
	streamed := stream(
		`{"type":"message_start","message":{"content":[],`+usage+`1}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"hm"}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"x"}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"server_tool_use","id":"s","name":"web_search","input":{}}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"q\":1}"}}`,
		`{"type":"content_block_start","index":3,"content_block":{"type":"text","text":"o"}}`,
		`{"type":"content_block_delta","index":3,"delta":{"type":"citations_delta","citation":{"url":"u"}}}`,
		`{"type":"content_block_delta","index":3,"delta":{"type":"text_delta","text":"k"}}`,
		`{"type":"content_block_start","index":4,"content_block":{"type":"tool_use","id":"c","name":"f","input":{}}}`,
		`{"type":"content_block_delta","index":4,"delta":{"type":"input_json_delta","partial_json":"{\"x\":1}"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"pause_turn"},"usage":{"output_tokens":7}}`)
	for _, body := range []string{streamed, `{"type":"message","content":` + blocks + `,"stop_reason":"pause_turn",` + usage + `7}}`} {
		reply := decode(t, ports.FormatMessages, body)
		wantJSON(t, []any{reply.Stop, reply.Usage}, `["paused",{"input_tokens":321,"output_tokens":7,"cache_read_tokens":20,"cache_write_tokens":300}]`)
		wantJSON(t, replay(t, reply, "messages"), `[{"role":"assistant","content":`+blocks+`}]`)
	}
}
