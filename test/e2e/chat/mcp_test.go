//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMCPServersShowTheirStateAndToolsInTheChat(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.CallsOf("query"), fake.Say("Queried at last."))
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": e2e.StdioServer(e2e.Offering("query", "vacuum")), "gone": harness.Object{"command": "no-such-server"}}))
	chat := w.Chat()
	chat.See("Ask anything")
	chat.Type("Go", harness.Enter)
	chat.See("Approval Required", "any call of query")
	decide(chat, "For session")
	chat.See("Queried at last.")
	chat.Type("/runtime", harness.Enter)
	chat.See("Runtime Details")
	chat.Type(harness.Right, harness.Right)
	chat.See("vacuum", "gone")
}

func TestMCPResourcesPromptsAndQuestionsInTheChat(t *testing.T) {
	w := harness.New(t)
	config := e2e.Offering("elicit")
	config.Tools[0]["annotations"] = harness.Object{"readOnlyHint": true}
	config.Resources = map[string]string{"db://tables/users": "id, email"}
	config.Prompts = []harness.Object{{"name": "review", "description": "Review a table"}}
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": e2e.StdioServer(config)}))
	rows := harness.Object{"rows": harness.Object{
		"type": "string", "description": "How many rows?", "enum": []string{"70"}, "enumNames": []string{"Seventy"},
	}}
	model := w.Model(fake.Chat, fake.Say("Ready now."), fake.Call("elicit", fake.Args{
		"message":         "Sampling users.",
		"requestedSchema": harness.Object{"properties": rows, "required": []string{"rows"}},
	}), fake.Say("Sampled."))
	chat := w.Chat()
	chat.See("Ask anything")
	chat.Type("Hello", harness.Enter)
	chat.See("Ready now.")

	chat.Type("/db:")
	chat.See("/db:review", "Review a table")
	chat.Type("review @db:")
	chat.See("db:db://tables/users", "The users")
	chat.Type(harness.Enter)
	chat.SeeNo("The users")
	chat.Type(harness.Enter)
	chat.See("The MCP server db asks: Sampling users.", "How many rows?")
	chat.See("Enter choose")
	chat.Click("Seventy")
	chat.See("● 1. Seventy")
	chat.Click("Submit")
	chat.See("Sampled.")

	harness.Contains(t, string(model.Requests()[1].Body), "prompt review", "id, email")
	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], `"action":"accept"`, `"rows":"70"`)
}
