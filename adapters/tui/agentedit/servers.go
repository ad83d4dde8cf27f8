package agentedit

import (
	"cmp"
	"errors"

	"icode/domain/profile"
	"icode/ports"
)

func (s *screen) servers(f form) {
	env := s.env
	f.Note(env.T("Servers for this agent alone, beside your own and the project's."))
	f.Gap()
	describe := func(item ports.Node) (string, string) {
		server := profile.MCPServer(&ports.Decoder{}, item)
		switch {
		case server.Problem != "":
			return item.Get("name").Text, env.T("has a fault")
		case server.Disabled:
			return server.Name, env.T("off")
		}
		return server.Name, cmp.Or(server.Command, server.URL)
	}
	f.list(entries{key: "tools.mcp", title: env.T("MCP Server"), fill: s.server, describe: describe})
}

func (s *screen) server(f form) (check func() error) {
	env := s.env
	f.field("name", env.T("Name"), words(), "")
	if f.document.Has("disabled") {
		f.toggle("disabled", env.T("Disabled"), false)
	} else {
		f.toggle("enabled", env.T("Enabled"), true)
	}
	f.Heading(env.T("A program to start"))
	f.field("command", env.T("Command"), words(), "")
	f.area("args", env.T("Arguments"), lines(), env.T("one on each line"))
	f.area("env", env.T("Environment"), pairs(), env.T("NAME=value on each line"))
	f.Heading(env.T("Or an address"))
	f.field("url", "URL", words(), "")
	f.area("headers", env.T("Headers"), pairs(), env.T("NAME=value on each line"))
	f.Heading(env.T("Its tools"))
	f.field("allowed_tools", env.T("Only"), commas(), env.T("all"))
	f.field("tool_name_prefix", env.T("Prefix"), words(), "")
	f.field("timeout", env.T("Timeout (s)"), number(), "")
	f.toggle("use_progressive_disclosure", env.T("Load them on demand"), false)
	return func() error {
		if (f.get("command").Text == "") != (f.start.Get("command").Text == "") { // it would contradict the fields
			*f.document = f.document.Without("transport").Without("type")
		}
		if problem := profile.MCPServer(&ports.Decoder{}, named(*f.document, "")).Problem; problem != "" {
			return errors.New(problem)
		}
		return nil
	}
}

// named has messages call each value by its key, and leave out a file that may not hold it yet.
func named(node ports.Node, key string) ports.Node {
	node.File, node.Key = "", key
	for _, field := range node.Fields {
		node = node.With(field.Name, named(field.Value, field.Name))
	}
	return node
}
