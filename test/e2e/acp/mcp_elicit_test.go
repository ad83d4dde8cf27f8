package acp

import (
	"fmt"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMCPQuestionReachesTheEditorAndIsAskedAgainIfTheAnswerDoesNotFit(t *testing.T) {
	for _, modern := range []bool{false, true} {
		t.Run(fmt.Sprint("modern ", modern), func(t *testing.T) {
			w := harness.New(t)
			config := e2e.Offering("elicit")
			config.Modern = modern
			w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": e2e.StdioServer(config)}))
			const key = "a-key-that-must-stay-here"
			w.WriteConfig(".env", "DB_TOKEN="+key+"\n")
			message := "Sampling with " + key + strings.Repeat(" and so on", 1000)
			ask := fake.Call("elicit", fake.Args{"message": message, "requestedSchema": harness.Object{
				"type": "object", "required": []string{"rows"}, "properties": harness.Object{
					"rows": harness.Object{"type": "integer"},
					"fast": harness.Object{"type": "boolean", "default": true},
				},
			}})
			model := w.Model(fake.Chat, ask, ask, fake.Say("Done."))
			e := w.ACP(harness.Object{"elicitation": harness.Object{"form": harness.Object{}}}, "--approval", "bypass")
			answers := make(chan harness.Object, 3)
			answers <- harness.Object{"action": "accept", "content": harness.Object{"question_1": "many"}}
			answers <- harness.Object{"action": "accept", "content": harness.Object{"question_1": "7"}}
			answers <- harness.Object{"action": "decline"}
			e.On("elicitation/create", func(harness.Value) any { return <-answers })

			harness.Equal(t, "stop", e.Prompt(e.NewSession(), "Go"), "end_turn")

			again := e.Sent("elicitation/create")[1].Text("message")
			harness.Contains(t, again, "The MCP server db asks", "write a number")
			harness.Lacks(t, again, key, strings.Repeat(" and so on", 250))
			results := e2e.ToolResults(t, model, 2)
			harness.Contains(t, results[0], `{"action":"accept","content":{"fast":true,"rows":7}}`)
			harness.Contains(t, results[1], `{"action":"decline"}`, "the user declined")
		})
	}
}
