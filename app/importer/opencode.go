package importer

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"icode/app/mcp"
)

type opencodeServer struct {
	Command              []string
	URL, Cwd             string
	Environment, Headers variables
	Enabled              *bool
	OAuth                json.RawMessage // false, or a client
	Timeout              float64         // milliseconds
}

func (r *reader) opencode() {
	home := filepath.Join(r.config.OtherFolder("XDG_CONFIG_HOME", ".config"), "opencode")
	r.opencodeFolder(r.newScope(""), home)
	r.copyFile(filepath.Join(home, "AGENTS.md"), "AGENTS.md")
	for _, plural := range []string{"s", ""} {
		r.copyEach(filepath.Join(home, "agent"+plural), "agents")
		r.copyEach(filepath.Join(home, "command"+plural), "shortcuts")
		r.copyEach(filepath.Join(home, "skill"+plural), "skills")
	}
	const scripts = "icode runs no JavaScript"
	r.leavePlaces(home, scripts, "plugin", "plugins", "tool", "tools")
	for _, project := range r.projectScopes("opencode.json", "opencode.jsonc", ".opencode") {
		dir := filepath.Join(project.folder, ".opencode")
		r.opencodeFolder(project, project.folder)
		r.opencodeFolder(project, dir)
		r.leavePlaces(dir, scripts, "plugin", "plugins", "tool", "tools")
		r.leavePlaces(dir, "copy it to .chrys/agents", "agent", "agents")
		r.leavePlaces(dir, "copy it to .chrys/shortcuts", "command", "commands")
		r.leavePlaces(dir, "move it to .agents/skills, which both programs read", "skill", "skills")
	}
}

func (r *reader) opencodeFolder(s *scope, dir string) {
	for _, name := range []string{"opencode.json", "opencode.jsonc"} {
		path := filepath.Join(dir, name)
		var keys map[string]json.RawMessage
		var settings struct {
			MCP        map[string]opencodeServer
			Permission json.RawMessage
		}
		r.json(path, &settings, &keys)
		r.leaveKeys(path, keys, "mcp", "permission")
		for _, name := range sortedKeys(settings.MCP) {
			r.opencodeServer(s, name, settings.MCP[name])
		}
		for _, tool := range patterns(settings.Permission) {
			for _, rule := range patterns(tool.value) {
				r.opencodeRule(tool.pattern, rule)
			}
		}
	}
}

type patternValue struct {
	pattern string
	value   json.RawMessage
}

// patterns reads a mapping, or one value that holds for "*".
func patterns(value json.RawMessage) (all []patternValue) {
	var mapping map[string]json.RawMessage
	if len(value) > 0 && json.Unmarshal(value, &mapping) != nil {
		return []patternValue{{"*", value}}
	}
	for _, pattern := range sortedKeys(mapping) {
		all = append(all, patternValue{pattern, mapping[pattern]})
	}
	return all
}

func (r *reader) opencodeRule(tool string, rule patternValue) {
	v := map[string]verdict{`"allow"`: allowed, `"deny"`: denied}[string(rule.value)]
	written := tool + ": " + rule.pattern
	switch {
	case rule.pattern == "*" && (tool == "bash" || tool == "*") && v != allowed:
		// This is the fallback, which the other patterns beat. icode's own is to ask.
		if v == denied {
			r.rules.other(v, written)
		}
	case tool == "bash":
		r.rules.command(v, rule.pattern, written)
	case tool == "read" && v == denied && rule.pattern != "*":
		r.rules.denyPath(rule.pattern, written)
	default:
		r.rules.other(v, written)
	}
}

func (r *reader) opencodeServer(s *scope, name string, server opencodeServer) {
	entry := mcp.Entry{
		Env: server.Environment.texts(), Dir: server.Cwd, URL: server.URL, Headers: server.Headers.texts(),
		Disabled: server.Enabled != nil && !*server.Enabled,
	}
	if len(server.Command) > 0 {
		entry.Command, entry.Args = server.Command[0], server.Command[1:]
	}
	if seconds := server.Timeout / 1000; seconds > usualSeconds { // a short one is meant only for listing the tools
		entry.Seconds = seconds
	}
	if strings.HasSuffix(server.URL, "/sse") {
		entry.Type = "sse"
	}
	_ = json.Unmarshal(server.OAuth, &entry.OAuth) // false leaves none
	spelled, _ := json.Marshal(entry)              // all of it was JSON a moment ago
	if strings.Contains(string(spelled), "{file:") {
		r.leave("the MCP server %s: icode fills in no {file:…}; add it yourself, with ${VARIABLE}", name)
		return
	}
	var respelled mcp.Entry
	_ = json.Unmarshal(regexp.MustCompile(`\{env:(\w+)\}`).ReplaceAll(spelled, []byte("$${$1}")), &respelled)
	s.servers[name] = respelled
}
