package run

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"icode/domain/secrets"
	"icode/ports"
	"icode/test/e2e"
	"icode/test/fakemcp"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestMCPToolsPromptsAndInstructionsReachTheModel(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		config := e2e.Offering("db.query", "fail", "structured", "picture", "long")
		config.Instructions, config.Prompts = "Query gently.", []fakemcp.Object{{"name": "review", "arguments": []fakemcp.Object{{"name": "lines"}}}}
		w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": e2e.StdioServer(config)}))
		model := w.Model(format, fake.Reply(fake.Call("db-query", fake.Args{"id": 9007199254740993}), fake.Call("review", fake.Args{"lines": 3}),
			e2e.CallsOf("fail", "structured", "picture", "long")), fake.Say("Done."))
		w.Profile("fake", model.URL, format, "vision: true")

		run := w.Run(e2e.Task("Go", "--events")...).OK()

		results := e2e.ToolResults(t, model, 6)
		harness.List(t, "results", results[:4], `db.query {"id":9007199254740993}`, `prompt review {"lines":"3"}`, "Error: no such row", "One row.\n{\"rows\":1}")
		harness.Contains(t, results[4], "An image is left out")
		harness.Contains(t, results[5], "start x", "x end", "left out; all of it is in")
		harness.Contains(t, string(e2e.LastRequest(model).Body), "image/png", "Query gently.")
		harness.Lacks(t, run.Stdout+run.Stderr, "mcp_failed")
		offered := []string{"db-query", "fail", "structured", "picture", "long", "review"}
		harness.List(t, "tools", e2e.Offered(e2e.LastRequest(model), offered...), offered...)
	})
}

func TestMCPNamesAndSchemasAreMadeAcceptable(t *testing.T) {
	w := harness.New(t)
	long := strings.Repeat("very_long_", 8)
	config := e2e.Offering("read_file", "shared", long+"a", long+"b")
	config.Tools = append(config.Tools,
		fakemcp.Object{"name": "either", "inputSchema": json.RawMessage(`{"anyOf":[{"properties":{"$.x":{"type":"string"}}},{"properties":{"y":{"type":"array"}}}]}`)},
		fakemcp.Object{"name": "bare"}, fakemcp.Object{"name": "odd", "inputSchema": fakemcp.Object{"type": "string"}})
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"a": e2e.StdioServer(config), "b": e2e.StdioServer(e2e.Offering("shared"))}))
	w.Write("f.txt", "built in")
	var aliases []string
	model := w.Model(fake.Messages, fake.From(func(request fake.Request) fake.Step {
		aliases = slices.DeleteFunc(slices.Clone(request.Tools), func(name string) bool { return !strings.HasPrefix(name, "very") })
		return fake.Reply(e2e.ReadFile("f.txt"), fake.Call("either", fake.Args{"_.x": "1"}), e2e.CallsOf("a_read_file", "b_shared", "bare"), e2e.CallsOf(aliases...))
	}), fake.Say("Done."), fake.Say("Again."))

	harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, `The MCP server a has tools that are left out: "odd"`)

	results := e2e.ToolResults(t, model, 7)
	harness.Contains(t, results[0], "built in")
	harness.List(t, "results", results[1:], `either {"$.x":"1"}`, "read_file {}", "shared {}", "bare {}", long+"a {}", long+"b {}")
	w.Run(e2e.Task("Go")...).OK()
	harness.List(t, "the next run's tools", e2e.LastRequest(model).Tools, model.Requests()[0].Tools...)
}

func TestMCPServersOfAProfileFollowItsKeysAndKeepTheirSecrets(t *testing.T) {
	w := harness.New(t)
	config := e2e.Offering("status", "_hidden", "other")
	config.Instructions, config.Prompts = "Unwanted.", []fakemcp.Object{{"name": "review"}}
	servers, _ := json.Marshal([]harness.Object{
		e2e.StdioServer(config, harness.Object{
			"name": "one", "transport": "stdio", "cwd": "sub", "env": harness.Object{"KEY": "{{TOKEN}}", "LITERAL": "hunter2"}, "tool_name_prefix": "p",
			"allowed_tools": []string{"status", "_hidden", "review"}, "load_prompts": false, "expose_instructions": false,
		}),
		e2e.StdioServer(e2e.Offering("off"), harness.Object{"name": "two", "enabled": false}),
		e2e.StdioServer(e2e.Offering("unset"), harness.Object{"name": "three", "env": harness.Object{"KEY": "{{MISSING}}"}}),
	})
	w.WriteConfig("agents/Own.yaml", "name: Own\ninstructions: Go.\napproval: {overrides: {mcp: skip, mcp.p_hidden: require}}\ntools:\n  mcp: "+string(servers)+"\n")
	w.WriteConfig(".env", "TOKEN=from-dotenv\n")
	w.Write("sub/keep", "")
	model := w.Model(fake.Chat, e2e.CallsOf("p_status", "p_hidden"), fake.Say("Done."), fake.Say("Again."))

	run := w.Run("run", "Go", "-a", "Own", "--events", "--approval", "manual").OK()

	harness.Contains(t, run.Stdout+run.Stderr, "The MCP server three failed: it uses the variable MISSING")
	results := e2e.ToolResults(t, model, 2)
	harness.Contains(t, results[0], "key="+secrets.Mask("TOKEN"), "dir="+w.Path("sub"))
	harness.Contains(t, results[1], "approval")
	harness.Lacks(t, string(e2e.LastRequest(model).Body), "Unwanted")
	w.Run("run", "More", "-a", "Own", "-s", run.Session().ID).OK()
	harness.List(t, "tools after a resume", e2e.Offered(e2e.LastRequest(model), "p_status", "p_hidden", "p_other", "p_review", "off", "unset"), "p_status", "p_hidden")
	entries, err := os.ReadDir(w.Config + "/sessions")
	harness.Must(t, err)
	for _, entry := range entries {
		content, _ := os.ReadFile(w.Config + "/sessions/" + entry.Name())
		harness.Equal(t, "a secret is in "+entry.Name(), strings.Contains(string(content), "hunter2"), false)
	}
}

func TestMCPToolsAreSelectedByQualifiedNameAndPlanModeTakesOnlyReaders(t *testing.T) {
	w := harness.New(t)
	config := e2e.Offering("look", "change", "drop")
	config.Tools[0]["annotations"] = fakemcp.Object{"readOnlyHint": true}
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"db": e2e.StdioServer(config)}))
	w.WriteConfig("agents/careful.md", "---\nname: careful\ndescription: Careful.\ndisallowedTools: [mcp__db__drop]\n---\nBe careful.\n")
	model := w.Model(fake.Chat, e2e.CallsOf("look", "change", "drop"), fake.Say("Done."))

	w.Run("run", "Go", "-a", "careful", "--approval", "plan").OK()

	results := e2e.ToolResults(t, model, 3)
	harness.Equal(t, "the reader", results[0], "look {}")
	harness.Contains(t, results[1], "plan mode")
	harness.Contains(t, results[2], "unknown tool")
}

func TestMCPToolsLoadOnDemand(t *testing.T) {
	w := harness.New(t)
	var many []string
	for i := range 150 {
		many = append(many, fmt.Sprint("tool", i))
	}
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{
		"a.b":  e2e.StdioServer(e2e.Offering("first", "second"), harness.Object{"use_progressive_disclosure": true, "always_load": []string{"first"}}),
		"many": e2e.StdioServer(e2e.Offering(many...)),
	}))
	second := fake.Args{"tool": "second"}
	model := w.Model(fake.Chat, fake.Reply(e2e.CallsOf("mcp_a-2e-b_list_mcp_tools"), fake.Call("mcp_a-2e-b_load_tool", second)),
		fake.Reply(e2e.CallsOf("second"), fake.Call("mcp_a-2e-b_unload_tool", second)), fake.Say("Done."))

	harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, "The MCP server many would take the model past 100")

	for i, want := range [][]string{{"first", "mcp_many_load_tool"}, {"first", "second", "mcp_many_load_tool"}, {"first", "mcp_many_load_tool"}} {
		harness.List(t, "tools", e2e.Offered(model.Requests()[i], "first", "second", "tool0", "mcp_many_load_tool"), want...)
	}
	harness.List(t, "results", e2e.ToolResults(t, model, 4), "first (loaded): About first\nsecond: About second", "second is loaded.", "second {}", "second is unloaded.")
}

func TestMCPServerThatMisbehavesCostsOnlyItsOwnCall(t *testing.T) {
	for tool, want := range map[string]string{"crash": "exited with status 3", "flood": "a flood of", "giant": "over 16 MiB"} {
		t.Run(tool, func(t *testing.T) {
			w := harness.New(t)
			w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{
				"bad": e2e.StdioServer(e2e.Offering(tool, "again")), "good": e2e.StdioServer(e2e.Offering("fine")), "absent": harness.Object{"command": "no-such-server"},
				"broken": harness.Object{"type": "sse", "url": "http://localhost/sse"},
			}))
			model := w.Model(fake.Chat, e2e.CallsOf(tool, "fine", "again"), fake.Say("Done."))

			run := w.Run(e2e.Task("Go")...).OK()

			harness.Contains(t, run.Stderr, "The MCP server bad failed", want, "The MCP server absent failed", "not on the PATH", "broken failed", "mcp.json:", "SSE")
			harness.Lacks(t, run.Stderr, "\x1b[31m")
			results := e2e.ToolResults(t, model, 3)
			harness.Contains(t, results[0], want)
			harness.List(t, "later calls", results[1:], "fine {}", "again {}")
		})
	}
}

func TestMCPServerThatHangsAtItsStartIsNamedAndLeftBehind(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{
		"mute": e2e.StdioServer(fakemcp.Config{HangIn: "initialize"}, harness.Object{"timeout": 600}),
		"slow": e2e.StdioServer(fakemcp.Config{HangIn: "tools/list"}, harness.Object{"timeout": 600}),
		"late": e2e.StdioServer(fakemcp.Config{HangIn: "initialize"}, harness.Object{"timeout": 0.2}),
	}))
	w.Model(fake.Chat, fake.Say("Done."))

	harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, "mute is still starting", "slow is still starting", "late failed: it did not answer within 200ms")
}

func TestMCPServersOfAProjectStartOnlyAsTrusted(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Done."))
	marker := harness.Object{"command": "git", "args": []string{"init", "${UNSET:-started}"}}
	w.Write(".mcp.json", e2e.MCPFile(harness.Object{"marker": marker, "db": e2e.StdioServer(e2e.Offering("project"))}))
	w.WriteConfig("mcp.json", e2e.MCPFile(harness.Object{"DB": e2e.StdioServer(e2e.Offering("user"))}))
	check := func(notice, tool string) {
		t.Helper()
		harness.Contains(t, w.Run(e2e.Task("Go")...).OK().Stderr, notice)
		w.Run("mcp", "test")
		harness.List(t, "tools", e2e.Offered(e2e.LastRequest(model), "user", "project"), tool)
		harness.Equal(t, "the project's command ran", w.Exists("started"), tool == "project")
		harness.Must(t, os.RemoveAll(w.Path("started")))
	}

	check("icode trust", "user")
	w.Run("trust").OK()
	check("", "project")
	w.Write(".mcp.json", e2e.MCPFile(harness.Object{"marker": marker}))
	check("changed since you trusted it", "user")
}

func TestMCPCommandsEditOnlyTheirOwnEntry(t *testing.T) {
	w := harness.New(t)
	harness.Contains(t, w.Run("mcp").OK().Stdout, "No MCP server")
	original := "{\n\t\"other\": 1.50,\n\t\"mcpServers\": {\"old\": {\"command\": \"x\", \"disabled\": true}}\n}\n"
	path := w.WriteConfig("mcp.json", original)
	self, _ := os.Executable()

	w.Run(append([]string{"mcp", "add", "db", "-e", "KEY=a,b=secret", "--", self}, e2e.Offering("query").Args()...)...).OK()

	harness.Contains(t, w.Read(path), `"KEY": "a,b=secret"`)
	harness.Equal(t, "test", w.Run("mcp", "test").OK().Stdout, "db works, with query\n")
	listing := w.Run("mcp", "list", "--json").OK().Stdout
	harness.Contains(t, listing, `"name":"old","source":"user","enabled":false`, `"name":"db"`)
	harness.Lacks(t, listing, "secret")
	harness.Contains(t, w.Run("mcp", "test", "old").Exits(1).Stdout, "old failed")
	for _, args := range [][]string{{"add", "DB", "x"}, {"add", "n", "ftp://localhost"}, {"add", "n", "x", "-e", "KEY"}, {"add", "", "x"}, {"remove", "none"}, {"test", "none"}} {
		w.Run(append([]string{"mcp", "--json"}, args...)...).Fails(ports.CodeInvalidInput)
	}
	w.Run("mcp", "remove", "db").OK()
	harness.Equal(t, "the file", w.Read(path), original)

	harness.Contains(t, w.Run("mcp", "add", "--project", "p", "--", "tool", "-y").OK().Stdout, "icode trust")
	harness.Equal(t, "new files", w.Git("status", "--porcelain"), "?? .mcp.json\n")
	w.Write(path, "{\n\"mcpServers\": {,}}")
	harness.Contains(t, w.Run("mcp", "add", "n", "x").Exits(1).Stderr, "mcp.json:2: not valid JSON")
	harness.Equal(t, "the damaged file", w.Read(path), "{\n\"mcpServers\": {,}}")
}

func TestMCPServersAddedToAProjectAtOnceAreAllKept(t *testing.T) {
	w := harness.New(t)
	var adding []*harness.Process
	for i := range 8 {
		adding = append(adding, w.Start("mcp", "add", "--project", fmt.Sprint("s", i), "--", "server"))
	}
	for _, process := range adding {
		process.Wait().OK()
	}
	harness.Equal(t, "servers", strings.Count(w.Read(".mcp.json"), `"command"`), len(adding))
	harness.Equal(t, "a lock in the project", w.Exists(".mcp.json.lock"), false)
}

func TestMCPConnectionsAreSharedWithSubAgents(t *testing.T) {
	w := harness.New(t)
	remote := e2e.Offering("query").Serve(t)
	w.Run("mcp", "add", "web", remote.URL).OK()
	model := w.Model(fake.Chat, fake.Call("agent_run", fake.Args{"profile": "General", "description": "Query", "prompt": "Query it"}),
		e2e.CallsOf("query"), fake.Say("Queried."), e2e.CallsOf("query"), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.Equal(t, "the caller's result", e2e.ToolResults(t, model, 2)[1], "query {}")
	harness.List(t, "handshakes and calls", []int{remote.With().Handshakes, remote.With().Calls}, 1, 2)
}
