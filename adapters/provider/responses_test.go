package provider_test

import (
	"strings"
	"testing"

	"icode/adapters/provider/responses"
	"icode/adapters/provider/wire"
	"icode/ports"
)

func TestResponsesRequest(t *testing.T) {
	got := send(t, ports.FormatResponses, conversation(), withOptions(t, `{"verbosity":"low","text":{"format":{"type":"text"}},"include":["x"],"tools":[{"type":"web_search"}]}`))
	const image = `{"type":"input_image","image_url":"data:image/png;base64,cG5n","detail":"auto"}`
	wantJSON(t, got.body, `{"model":"m","stream":true,"store":false,"max_output_tokens":100,"instructions":"rules",
		"include":["x","reasoning.encrypted_content"],"text":{"verbosity":"low","format":{"type":"text"}},
		"tools":[{"type":"function","name":"f","description":"does","parameters":{"type":"object"},"strict":false},{"type":"web_search"}],
		"input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"look"},`+image+`]},
		{"type":"function_call","call_id":"a","name":"f","arguments":"{}"},
		{"type":"function_call","call_id":"b","name":"f","arguments":"{\"x\":1}"},
		{"type":"function_call_output","call_id":"a","output":[{"type":"input_text","text":"seen"},`+image+`]},
		{"type":"function_call_output","call_id":"b","output":"no"},
		{"type":"message","role":"user","content":[{"type":"input_text","text":"go on"}]}]}`)
}

func TestResponsesOptionsDependOnTheService(t *testing.T) {
	for _, test := range []struct {
		provider      ports.Provider
		options, text string
		want          bool
	}{
		{ports.ProviderOpenAI, `{}`, `"prompt_cache_key":"s1"`, true},
		{ports.ProviderOpenAI, `{"prompt_cache_key":null}`, `prompt_cache_key`, false},
		{ports.ProviderOpenAI, `{"include":null}`, `include`, false},
		{ports.ProviderOpenAI, `{"store":true}`, `"store":true`, true},
		{ports.ProviderDeepSeek, `{"store":true}`, `"store":false`, true},
	} {
		profile := profileAt("https://api.openai.com/v1", ports.FormatResponses) // only encoded for
		as(test.provider, "", "m")(&profile)
		withOptions(t, test.options)(&profile)
		options, _ := wire.ParseOptions(profile)
		codec, err := responses.New(profile, options)
		if err != nil {
			t.Fatal(err)
		}
		if body, _ := codec.Encode(ports.Request{SessionID: "s1"}); strings.Contains(body.String(), test.text) != test.want {
			t.Errorf("%s gave %s", test.options, body)
		}
	}
}

func TestResponsesNeedsOnlyOneStatementOfEachItem(t *testing.T) {
	const (
		message  = `{"type":"message","id":"m1","content":[{"type":"output_text","text":"ab"}]}`
		function = `{"type":"function_call","id":"f1","call_id":"c","name":"f","arguments":"{}"}`
		usage    = `"usage":{"input_tokens":9,"output_tokens":3,"input_tokens_details":{"cached_tokens":4}}`
		whole    = `{"status":"completed","error":null,"output":[` + message + `,` + function + `],` + usage + `}`
		full     = `{"type":"response.completed","response":` + whole + `}`
		empty    = `{"type":"response.completed","response":{"output":[],` + usage + `}}`
	)
	deltas := stream(
		`{"type":"response.output_text.delta","item_id":"x","output_index":0,"delta":"a"}`,
		`{"type":"response.output_text.delta","item_id":"y","output_index":0,"delta":"b"}`,
		`{"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","id":"f1","call_id":"c","name":"f","arguments":""}}`,
		`{"type":"response.function_call_arguments.delta","item_id":"f1","delta":"{}"}`)
	done := stream(`{"type":"response.output_item.done","output_index":0,"item":`+message+`}`, `{"type":"response.output_item.done","output_index":1,"item":`+function+`}`)
	for name, body := range map[string]string{
		"not streamed": whole, "completed": stream(full), "done": done + stream(empty), "deltas": deltas + stream(empty), "all": deltas + done + stream(full),
	} {
		t.Run(name, func(t *testing.T) {
			reply := decode(t, ports.FormatResponses, body)
			wantParts(t, reply, text("ab"), call("c", "f", "{}"))
			wantJSON(t, reply.Usage, `{"input_tokens":9,"output_tokens":3,"cache_read_tokens":4}`)
		})
	}
}

func TestResponsesReplaysNoBareItemID(t *testing.T) {
	reply := decode(t, ports.FormatResponses, `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[
		{"type":"reasoning","id":"rs_0","summary":[{"type":"summary_text","text":"lost"}]},
		{"type":"reasoning","id":"rs_1","encrypted_content":"one"},
		{"type":"web_search_call","id":"ws_1","status":"completed"},
		{"type":"reasoning","id":"rs_2","content":[{"type":"reasoning_text","text":"plain"}]},
		{"type":"reasoning","id":"rs_3","summary":[{"type":"summary_text","text":"why"}],"encrypted_content":"two"},
		{"type":"message","id":"msg_1","phase":"commentary","content":[{"type":"output_text","text":"ok"}]},
		{"type":"reasoning","id":"rs_4","encrypted_content":"cut"}]}`)
	wantJSON(t, []any{reply.Stop, reply.Parts[0].Text}, `["length","lost"]`)
	wantJSON(t, replay(t, reply, "input"), `[
		{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"one"},
		{"type":"web_search_call","id":"ws_1","status":"completed"},
		{"type":"reasoning","id":"rs_2","summary":[],"content":[{"type":"reasoning_text","text":"plain"}]},
		{"type":"reasoning","summary":[{"type":"summary_text","text":"why"}],"encrypted_content":"two"},
		{"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"ok"}]}]`)
}
