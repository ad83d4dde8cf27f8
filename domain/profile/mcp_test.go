package profile_test

import (
	"strings"
	"testing"

	"icode/adapters/yamldoc"
	"icode/app/tools/catalog"
	"icode/domain/profile"
)

func TestAFaultyServerCostsOnlyItself(t *testing.T) {
	for entry, want := range map[string]string{
		"{command: x}":                                      "needs a name",
		"{name: a}":                                         "either a command or a url",
		"{name: a, transport: stdio}":                       "needs a command",
		"{name: a, transport: ws}":                          "write stdio or http",
		"{name: a, url: localhost/mcp}":                     "starts with https://",
		"{name: a, command: x, env: A=b}":                   "key: value",
		"{name: a, command: x, timeout: 0}":                 "above 0",
		"{name: a, command: x, tool_name_prefix: a_}":       "at each end",
		"{name: a, command: x, max_tool_result_tokens: 99}": "at least 100",
	} {
		document, err := yamldoc.YAML{}.Parse("a.yaml", []byte("name: A\ntools:\n  mcp:\n  - "+entry+"\n  - {name: b, transport: HTTP, url: 'http://localhost', allowed_tools: []}"))
		if err != nil {
			t.Fatal(err)
		}
		got := profile.FromYAML(catalog.Tools(), document)
		bad, good := got.Profile.MCP[0], got.Profile.MCP[1]
		if got.Err != nil || !strings.HasPrefix(bad.Problem, "a.yaml:4: ") || !strings.Contains(bad.Problem, want) || good.Problem != "" || good.Allowed == nil {
			t.Errorf("%s: got %v, %+v", entry, got.Err, got.Profile.MCP)
		}
	}
}
