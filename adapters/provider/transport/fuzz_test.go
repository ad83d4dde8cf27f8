package transport

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"icode/adapters/provider/chat"
	"icode/adapters/provider/gemini"
	"icode/adapters/provider/messages"
	"icode/adapters/provider/responses"
	"icode/adapters/provider/wire"
	"icode/ports"
)

// Whatever a server sends, a reply that is accepted does not depend on how the
// bytes were split, can be stored, and can be sent back.
func FuzzDecoders(f *testing.F) {
	f.Add(`data: {"choices":[{"delta":{"content":"a","reasoning_details":[{"type":"reasoning.text","text":"b"}],"tool_calls":[{"index":0,"id":"c","function":{"name":"f","arguments":"{}"}}]}}]}` + "\r\n\r\ndata: [DONE]")
	f.Add(`{"output":[{"type":"reasoning","summary":[{"text":"a"}],"encrypted_content":"x"},{"type":"search"},{"type":"message","content":"a"}]}`)
	f.Add(`data: {"type":"response.output_item.done","item":{"type":"function_call"}}` + "\ndata: " + `{"type":"response.completed"}`)
	f.Add(`data: {"type":"content_block_start","content_block":{"type":"server_tool_use"}}` + "\n\ndata: " +
		`{"type":"content_block_delta","delta":{"partial_json":"{}","thinking":"a"}}` + "\n\nevent: message_stop\ndata: {}")
	f.Add(`data: {"candidates":[{"content":{"parts":[{"text":"a","thought":true},{"thoughtSignature":"s"},{"toolCall":{}}]}}]}` +
		"\n\ndata: " + `{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f"}}]},"finishReason":"STOP"}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		var profile ports.ModelProfile
		options := func() wire.Options { return wire.Options{Fields: map[string]json.RawMessage{}} }
		first, _ := chat.New(profile, options())
		second, _ := responses.New(profile, options())
		third, _ := messages.New(profile, options())
		fourth, _ := gemini.New(profile, options())
		for _, codec := range []wire.Codec{first, second, third, fourth} {
			reply, err := readReply(strings.NewReader(body), codec.NewDecoder(nil), func(bool) {})
			if err != nil {
				continue
			}
			again, err := readReply(iotest.OneByteReader(strings.NewReader(body)), codec.NewDecoder(nil), func(bool) {})
			if err != nil || !reflect.DeepEqual(reply, again) {
				t.Fatalf("%s: byte by byte, got %+v, %v; want %+v", codec.Path(), again, err, reply)
			}
			if _, err := json.Marshal(reply); err != nil {
				t.Fatal(err)
			}
			for _, part := range reply.Parts {
				if part.Call != nil {
					part.Call.Arguments = "{}" // as the history repairs them
				}
			}
			if _, err := codec.Encode(ports.Request{Messages: []ports.Message{{Role: ports.RoleAssistant, Parts: reply.Parts}}}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
