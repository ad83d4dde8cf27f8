package provider_test

import (
	"net/http"
	"strings"
	"testing"

	"icode/ports"
)

func chatStream(deltas ...string) string {
	var events []string
	for _, delta := range deltas {
		events = append(events, `{"error":null,"choices":[{"delta":`+delta+`,"finish_reason":null}]}`)
	}
	return stream(append(events, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`)...)
}

func TestChatRequest(t *testing.T) {
	got := send(t, ports.FormatChat, conversation(), nil)
	const image = `{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}}`
	wantJSON(t, got.body, `{"model":"m","stream":true,"stream_options":{"include_usage":true},"max_tokens":100,
		"tools":[{"type":"function","function":{"name":"f","description":"does","parameters":{"type":"object"}}}],
		"messages":[{"role":"system","content":"rules"},
		{"role":"user","content":[{"type":"text","text":"look"},`+image+`]},
		{"role":"assistant","content":null,"tool_calls":[
			{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}},
			{"id":"b","type":"function","function":{"name":"f","arguments":"{\"x\":1}"}}]},
		{"role":"tool","tool_call_id":"a","content":"seen"},
		{"role":"tool","tool_call_id":"b","content":"no"},
		{"role":"user","content":[{"type":"text","text":"Image from tool call a:"},`+image+`]},
		{"role":"user","content":"go on"}]}`)
	wantJSON(t, []string{got.path, got.header.Get("Authorization")}, `["/chat/completions","Bearer `+testKey+`"]`)
}

func TestChatOptionsShapeTheBody(t *testing.T) {
	got := send(t, ports.FormatChat, hello(), withOptions(t, `{"temperature":1,"top_k":1,"n":1,"stream":false,"tool_choice":"auto",
		"max_tokens":null,"extra_body":{"top_k":40},"extra_headers":{"X-Lab":"7"}}`))
	wantJSON(t, got.body, `{"model":"m","stream":false,"temperature":1,"top_k":40,"messages":[{"role":"user","content":"hi"}]}`)
	wantJSON(t, got.header.Get("X-Lab"), `"7"`)
}

func TestChatSortsFragmentsIntoCalls(t *testing.T) {
	// A fragment is written index|id|name|arguments.
	for name, test := range map[string]struct {
		fragments []string
		want      []ports.Part
	}{
		"interleaved":      {[]string{`0|a|f|{`, `1|b|g|{`, `0|||}`, `1||| }`}, []ports.Part{call("a", "f", "{}"), call("b", "g", "{ }")}},
		"shared index":     {[]string{`0|a|f|{`, `0|||}`, `0|b|f|`, `0|||{ }`}, []ports.Part{call("a", "f", "{}"), call("b", "f", "{ }")}},
		"no index":         {[]string{`|a|f|{`, `|b|g|{`, `|a||}`, `|b|| }`}, []ports.Part{call("a", "f", "{}"), call("b", "g", "{ }")}},
		"no index or id":   {[]string{`||f|{}`, `||f|{`, `|||}`, `||g|`}, []ports.Part{call("", "f", "{}"), call("", "f", "{}"), call("", "g", "")}},
		"shared id":        {[]string{`0|a|f|{}`, `1|a|f|{}`}, []ports.Part{call("a", "f", "{}"), call("a", "f", "{}")}},
		"repeated name":    {[]string{`0|a|f|{"x":`, `0|a|f|{"y":"}`, `0|a|f|{"}}`, `0|a|f|`}, []ports.Part{call("a", "f", `{"x":{"y":"}{"}}`)}},
		"name in pieces":   {[]string{`0|a|read_|`, `0||file|`, `0|||{}`}, []ports.Part{call("a", "read_file", "{}")}},
		"changing id":      {[]string{`0|a|f|{"x"`, `0|b|f|:1`, `0|c||}`}, []ports.Part{call("a", "f", `{"x":1}`)}},
		"moving index":     {[]string{`0|a|f|{`, `1|||}`}, []ports.Part{call("a", "f", "{}")}},
		"placeholder":      {[]string{`0|a|f|{}`, `0|||{"x":`, `0|||1}`}, []ports.Part{call("a", "f", `{"x":1}`)}},
		"closing summary":  {[]string{`0|a|f|{"x":`, `0|||1}`, `0|a|f|{"x":1}`}, []ports.Part{call("a", "f", `{"x":1}`)}},
		"broken arguments": {[]string{`0|a|f|{"path":"a`, `0|b|f|{}`}, []ports.Part{call("a", "f", `{"path":"a`), call("b", "f", "{}")}},
	} {
		t.Run(name, func(t *testing.T) {
			var deltas []string
			for _, fragment := range test.fragments {
				field := strings.Split(strings.ReplaceAll(fragment, `"`, `\"`), "|")
				if field[0] != "" {
					field[0] = `"index":` + field[0] + ","
				}
				deltas = append(deltas, `{"tool_calls":[{`+field[0]+`"id":"`+field[1]+`","function":{"name":"`+field[2]+`","arguments":"`+field[3]+`"}}]}`)
			}
			wantParts(t, decode(t, ports.FormatChat, chatStream(deltas...)), test.want...)
		})
	}
}

func TestChatReadsAWholeReplyInOddShapes(t *testing.T) {
	reply := decode(t, ports.FormatChat, `{"error":{},"choices":[{"finish_reason":"length","message":{"content":[{"type":"text","text":"a"},"b"],
		"tool_calls":[{"id":7,"function":{"name":"f","arguments":{"x":1}}},{"function":{"name":"f"}}]}}]}`)
	wantParts(t, reply, text("ab"), call("7", "f", `{"x":1}`), call("", "f", ""))
	wantJSON(t, reply.Stop, `"length"`)
}

func TestChatFindsUsage(t *testing.T) {
	for _, event := range []string{
		`{"choices":null,"usage":{"prompt_tokens":10.0,"completion_tokens":"5","prompt_tokens_details":{"cached_tokens":4},"cost":0.5}}`,
		`{"choices":[{"usage":{"prompt_tokens":10,"completion_tokens":5,"prompt_cache_hit_tokens":4,"cost":0.5}}]}`,
		`{"x_groq":{"usage":{"input_tokens":10,"output_tokens":2,"total_tokens":15,"cached_tokens":4,"cost":0.5}}}`,
	} {
		reply := decode(t, ports.FormatChat, chatStream(`{"content":"a"}`)+stream(event))
		wantJSON(t, reply.Usage, `{"input_tokens":10,"output_tokens":5,"cache_read_tokens":4,"cost_usd":0.5}`)
	}
}

func TestChatEchoesReasoningAsItCame(t *testing.T) {
	for want, deltas := range map[string][]string{
		`"reasoning_content":"ab"`: {`{"reasoning_content":"a","reasoning":"a"}`, `{"reasoning_content":"b"}`},
		`"reasoning":"ab"`:         {`{"reasoning":"a"}`, `{"reasoning":"b"}`},
		`"reasoning_details":[{"type":"reasoning.text","text":"ab","signature":"s"},{"type":"reasoning.encrypted","data":"x"}]`: {
			`{"reasoning":"a","reasoning_details":[{"type":"reasoning.text","text":"a"}]}`,
			`{"reasoning_details":[{"type":"reasoning.text","text":"b"},{"type":"reasoning.text","signature":"s"},{"type":"reasoning.encrypted","data":"x"}]}`,
		},
		`"reasoning":"ab","extra_content":{"google":{"thought_signature":"s"}}`: {
			`{"reasoning":"ab"}`, `{"extra_content":{"google":{"thought_signature":"s"}}}`,
		},
		`"reasoning":"ab","tool_calls":[{"id":"c","type":"function","function":{"name":"f","arguments":"{}"},"extra_content":{"google":{"thought_signature":"s"}}}]`: {
			`{"reasoning":"ab"}`,
			`{"tool_calls":[{"id":"c","function":{"name":"f","arguments":"{}"},"extra_content":{"google":{"thought_signature":"s"}}}]}`,
		},
	} {
		reply := decode(t, ports.FormatChat, chatStream(append(deltas, `{"content":"ok"}`)...))
		wantJSON(t, reply.Parts[0].Text, `"ab"`)
		wantJSON(t, replay(t, reply, "messages"), `[{"role":"assistant","content":"ok",`+want+`}]`)
	}
}

func TestChatCanRequireAFinishReason(t *testing.T) {
	profile := serve(t, ports.FormatChat, answer(http.StatusOK, stream(saying(ports.FormatChat, "a")...)))
	wantParts(t, generate(t, profile), text("a"))
	profile.RequireFinishReason = true
	_ = wantFailure(t, profile, ports.FailureTransient, "no finish reason")
}

func TestChatEchoesReasoningThatCameInTheContent(t *testing.T) {
	for delta, want := range map[string]string{
		`[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]`: `[
			{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"ok"}]`,
		`"<think>hm</think>"`: `"<think>\nhm\n</think>\n\nok"`,
	} {
		reply := decode(t, ports.FormatChat, chatStream(`{"content":`+delta+`}`, `{"content":"ok"}`))
		wantJSON(t, replay(t, reply, "messages"), `[{"role":"assistant","content":`+want+`}]`)
	}
}

func TestOpenRoutersCostIncludesWhatTheUsersOwnKeyPaid(t *testing.T) {
	for ownKey, want := range map[string]string{"true": "1.25", "false": "0.25"} {
		usage := `"usage":{"cost":0.25,"is_byok":` + ownKey + `,"cost_details":{"upstream_inference_cost":1}}`
		for format, body := range map[ports.WireFormat]string{
			ports.FormatChat:      `{"choices":[{"message":{"content":"a"}}],` + usage + `}`,
			ports.FormatResponses: `{"output":[],` + usage + `}`,
			ports.FormatMessages:  `{"content":[],` + usage + `}`,
		} {
			wantJSON(t, decode(t, format, body).Usage.Cost, want)
		}
	}
}
