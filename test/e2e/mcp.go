package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"slices"

	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// StdioServer is an entry of mcp.json, with any further keys.
func StdioServer(config fakemcp.Config, keys ...harness.Object) harness.Object {
	self, _ := os.Executable()
	entry := harness.Object{"command": self, "args": config.Args()}
	for _, more := range keys {
		maps.Copy(entry, more)
	}
	return entry
}

func Offering(tools ...string) fakemcp.Config { return fakemcp.Config{Tools: fakemcp.Tools(tools...)} }

func MCPFile(servers harness.Object) string {
	text, _ := json.MarshalIndent(harness.Object{"mcpServers": servers}, "", "\t")
	return string(text)
}

func CallsOf(names ...string) fake.Step {
	var calls []fake.Step
	for _, name := range names {
		calls = append(calls, fake.Call(name, nil))
	}
	return fake.Reply(calls...)
}

func Offered(request fake.Request, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(request.Tools, name) })
}
