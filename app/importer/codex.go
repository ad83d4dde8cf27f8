package importer

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"icode/app/mcp"
	"icode/ports"
)

// maxAlternatives bounds the commands that one rule's pattern may spell, and its words.
const maxAlternatives = 100

type codexServer struct {
	Command, URL, Cwd string
	Args              []string
	Env               variables
	Enabled           *bool
	Headers           variables         `json:"http_headers"`
	HeaderVariables   map[string]string `json:"env_http_headers"`
	TokenVariable     string            `json:"bearer_token_env_var"`
	Seconds           float64           `json:"tool_timeout_sec"`
	StartSeconds      float64           `json:"startup_timeout_sec"`
	EnabledTools      *[]string         `json:"enabled_tools"`
	DisabledTools     []string          `json:"disabled_tools"`
}

func (r *reader) codex() {
	home := r.config.OtherFolder("CODEX_HOME", ".codex")
	r.codexFolder(r.newScope(""), home)
	r.copyFile(filepath.Join(home, "AGENTS.md"), "AGENTS.md")
	r.copyEach(filepath.Join(home, "prompts"), "shortcuts")
	r.copyEach(filepath.Join(home, "skills"), "skills")
	for _, project := range r.projectScopes(".codex") {
		dir := filepath.Join(project.folder, ".codex")
		r.codexFolder(project, dir)
		r.leavePlaces(dir, "move it to .agents/skills, which both programs read", "skills")
	}
}

func (r *reader) codexFolder(s *scope, dir string) {
	path := filepath.Join(dir, "config.toml")
	var keys map[string]json.RawMessage
	var settings struct {
		Servers map[string]codexServer `json:"mcp_servers"`
		Hooks   hookTable
	}
	r.toml(path, &settings, &keys)
	r.leaveKeys(path, keys, "mcp_servers", "hooks", "projects", "notice")
	for _, name := range sortedKeys(settings.Servers) {
		r.codexServer(s, name, settings.Servers[name])
	}
	delete(settings.Hooks, "state") // which of them the user has reviewed
	r.addHooks(s, path, settings.Hooks)

	var file struct{ Hooks hookTable }
	r.json(filepath.Join(dir, "hooks.json"), &file)
	r.addHooks(s, filepath.Join(dir, "hooks.json"), file.Hooks)
	r.leavePlaces(dir, "write them as Markdown agents", "agents")

	entries, _ := r.config.Deps.Files.ReadDir(filepath.Join(dir, "rules")) // most have none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".rules" {
			r.codexRules(filepath.Join(dir, "rules", entry.Name()))
		}
	}
}

func (r *reader) codexServer(s *scope, name string, server codexServer) {
	entry := mcp.Entry{
		Command: server.Command, Args: server.Args, Env: server.Env.texts(), Dir: server.Cwd,
		URL: server.URL, Headers: server.Headers.texts(),
		Disabled: server.Enabled != nil && !*server.Enabled, Seconds: server.Seconds,
	}
	if server.StartSeconds > usualSeconds { // icode has one limit for both
		entry.Seconds = max(entry.Seconds, server.StartSeconds)
	}
	for header, variable := range server.HeaderVariables {
		entry.Headers[header] = "${" + variable + "}"
	}
	if server.TokenVariable != "" {
		entry.Headers["Authorization"] = "Bearer ${" + server.TokenVariable + "}"
	}
	if server.EnabledTools != nil {
		isOff := func(tool string) bool { return slices.Contains(server.DisabledTools, tool) }
		entry.AllowedTools = new(slices.DeleteFunc(*server.EnabledTools, isOff))
	} else if len(server.DisabledTools) > 0 {
		r.leave("the MCP server %s: icode has no disabled_tools; add it yourself, with allowed_tools", name)
		return
	}
	s.servers[name] = entry
}

// codexRules reads the calls of prefix_rule in a Starlark file. Their arguments, where they
// are plain values, are a YAML mapping but for the equals signs.
func (r *reader) codexRules(path string) {
	const quoted = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
	token := regexp.MustCompile(quoted + `|#.*|=`)
	text := token.ReplaceAllStringFunc(r.read(path, maxFileBytes), func(match string) string {
		switch match[0] {
		case '#':
			return ""
		case '=':
			return ": "
		}
		return match
	})
	call := regexp.MustCompile(`(?m)^prefix_rule\(((?:` + quoted + `|[^"'()])*)\)`)
	if strings.TrimSpace(call.ReplaceAllString(text, "")) != "" {
		r.leave("%s: it has more than plain calls of prefix_rule, so only its limits are taken", path)
		r.rules.holdBack("")
	}
	verdicts := map[string]verdict{"": allowed, "allow": allowed, "prompt": asked, "forbidden": denied}
	for _, match := range call.FindAllStringSubmatch(text, -1) {
		rule, err := r.config.Files.YAML.ParsePlain(path, []byte("{"+match[1]+"}"))
		commands := alternatives(rule.Get("pattern"))
		v, known := verdicts[rule.Get("decision").Text]
		if err != nil || !known || len(commands) == 0 {
			r.leave("%s: a rule cannot be read, so only its limits are taken", path)
			r.rules.holdBack("")
		}
		for _, command := range commands {
			r.rules.command(v, command+" *", command)
		}
	}
}

// alternatives spells each command of a pattern, whose words may be lists to choose from.
func alternatives(pattern ports.Node) []string {
	if len(pattern.Items) == 0 || len(pattern.Items) > maxAlternatives {
		return nil
	}
	commands := []string{""}
	for _, item := range pattern.Items {
		words := item.Items
		if item.IsScalar() {
			words = []ports.Node{item}
		}
		if len(commands)*len(words) > maxAlternatives {
			return nil
		}
		var longer []string
		for _, command := range commands {
			for _, word := range words {
				if strings.ContainsAny(word.Text, " \t*?") || word.Text == "" { // so that it stays one plain word
					word.Text = "'" + word.Text + "'"
				}
				longer = append(longer, strings.TrimSpace(command+" "+word.Text))
			}
		}
		commands = longer
	}
	return commands
}
