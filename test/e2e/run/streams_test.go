package run

import (
	"fmt"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// chatCalls streams each piece of a tool call as a Chat Completions chunk.
func chatCalls(finish string, pieces ...string) fake.Step {
	var stream strings.Builder
	for _, piece := range pieces {
		fmt.Fprintf(&stream, "data: {\"choices\":[{\"index\":0,\"delta\":{\"tool_calls\":[%s]}}]}\n\n", piece)
	}
	fmt.Fprintf(&stream, "data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":%q}]}\n\ndata: [DONE]\n\n", finish)
	return fake.Raw(stream.String())
}

func TestSloppilyStreamedCallsRunSeparately(t *testing.T) {
	t.Parallel()
	const (
		one = `"function":{"name":"bash","arguments":"{\"command\":\"echo one\"}"}}`
		two = `"function":{"name":"bash","arguments":"{\"command\":\"echo two\"}"}}`
	)
	for name, reply := range map[string]fake.Step{
		"same index":         chatCalls("tool_calls", `{"index":0,"id":"a",`+one, `{"index":0,"id":"b",`+two),
		"no index":           chatCalls("tool_calls", `{"id":"a",`+one, `{"id":"b",`+two),
		"no id":              chatCalls("tool_calls", `{"index":0,`+one, `{"index":1,`+two),
		"same id":            chatCalls("tool_calls", `{"index":0,"id":"a",`+one, `{"index":1,"id":"a",`+two),
		"illegal ids":        chatCalls("tool_calls", `{"index":0,"id":"functions.bash:0",`+one, `{"index":1,"id":"functions.bash:1",`+two),
		"finish reason stop": chatCalls("stop", `{"index":0,"id":"a",`+one, `{"index":1,"id":"b",`+two),
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, reply, reply, fake.Say("Done."))

			w.Run(e2e.Task("Go")...).OK()

			for i, result := range e2e.ToolResults(t, model, 4) {
				harness.Contains(t, result, []string{"one", "two"}[i%2])
			}
		})
	}
}

func TestEmptyArgumentsAreReplayedAsAnEmptyObject(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, fake.CallText("read_file", ""), fake.Say("Done."))

		w.Run(e2e.Task("Go")...).OK()

		harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "path")
		harness.Equal(t, "arguments", e2e.LastRequest(model).Calls()[0].Arguments, "{}")
	})
}

func TestIncompleteCallsDoNotRun(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format,
			fake.CallText("bash", `{"command":"touch ran`),
			fake.Reply(e2e.Bash("touch ran"), fake.OutOfTokens()),
			fake.Say("Done."))

		w.Run(e2e.Task("Go")...).OK()

		harness.Equal(t, "the call ran", w.Exists("ran"), false)
		harness.Contains(t, e2e.LastRequest(model).Texts(fake.Tool)[0], "JSON")
	})
}

func TestCommentsEmptyDataAndHugeLinesParse(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		text := strings.Repeat("x", 4<<20)
		events := map[fake.Format][]string{
			fake.Chat: {`{"choices":[{"delta":{"content":"TEXT"},"finish_reason":"stop"}]}`, "[DONE]"},
			fake.Responses: {`{"type":"response.completed","response":{"status":"completed","output":` +
				`[{"type":"message","role":"assistant","content":[{"type":"output_text","text":"TEXT"}]}]}}`},
			fake.Gemini: {`{"candidates":[{"content":{"parts":[{"text":"TEXT"}]},"finishReason":"STOP"}]}`},
			fake.Messages: {
				`{"type":"message_start","message":{"role":"assistant","content":[]}}`,
				`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
				`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"TEXT"}}`,
				`{"type":"content_block_stop","index":0}`,
				`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`,
				`{"type":"message_stop"}`,
			},
		}
		var stream strings.Builder
		for _, event := range events[format] {
			stream.WriteString(": ping\r\n\r\ndata:\r\n\r\ndata: " + strings.Replace(event, "TEXT", text, 1) + "\r\n\r\n")
		}
		w.Model(format, fake.Raw(stream.String()))

		harness.Equal(t, "answer", w.Run(e2e.Task("Go")...).OK().Stdout, text+"\n")
	})
}
