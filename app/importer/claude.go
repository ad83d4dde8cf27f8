package importer

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"icode/app/mcp"
)

type claudeSettings struct {
	Permissions     struct{ Allow, Ask, Deny []string }
	Hooks           hookTable
	DisableAllHooks bool
	EnabledPlugins  map[string]any
}

type claudeServers struct {
	MCPServers map[string]struct {
		Type, Command, URL, HeadersHelper string
		Args                              []string
		Env, Headers                      variables
		OAuth                             map[string]any
		Timeout                           float64 // milliseconds
	}
}

func (r *reader) claude() {
	home := r.config.ClaudeHome()
	user := r.newScope("")
	r.claudePlugins(home, r.claudeSettings(user, filepath.Join(home, "settings.json")).EnabledPlugins)
	r.leavePlaces(home, "icode has no such part", "rules", "output-styles", "keybindings.json")
	trusted := r.projectScopes(".claude/settings.json", ".claude/settings.local.json")
	for _, project := range trusted {
		dir := filepath.Join(project.folder, ".claude")
		r.claudeSettings(project, filepath.Join(dir, "settings.json"))
		r.claudeSettings(project, filepath.Join(dir, "settings.local.json"))
		r.leavePlaces(dir, "icode has no such part", "rules", "output-styles")
	}

	path := filepath.Join(r.config.OtherFolder("CLAUDE_CONFIG_DIR", "."), ".claude.json")
	var own claudeServers
	var state struct{ Projects map[string]json.RawMessage }
	r.decode(path, []byte(r.read(path, maxStateBytes)), &own, &state)
	r.claudeServers(user, own)
	for _, folder := range r.config.Project.Folders {
		var local claudeServers
		r.decode(path, state.Projects[filepath.ToSlash(folder)], &local)
		if project := r.scopeOf(folder); project != nil {
			r.claudeServers(project, local)
		} else if len(local.MCPServers) > 0 {
			r.untrusted("the MCP servers of " + folder)
		}
	}
}

func (r *reader) scopeOf(folder string) *scope {
	for _, s := range r.scopes {
		if s.folder == folder {
			return s
		}
	}
	return nil
}

func (r *reader) claudeSettings(s *scope, path string) (settings claudeSettings) {
	var keys map[string]json.RawMessage
	var nested struct{ Permissions map[string]json.RawMessage }
	r.json(path, &settings, &keys, &nested)
	for key, value := range nested.Permissions {
		keys["permissions."+key] = value
	}
	r.leaveKeys(path, keys, "hooks", "disableAllHooks", "enabledPlugins",
		"permissions", "permissions.allow", "permissions.ask", "permissions.deny")
	if !settings.DisableAllHooks {
		r.addHooks(s, path, settings.Hooks)
	} else if len(settings.Hooks) > 0 {
		r.leave("%s: the hooks, which disableAllHooks turns off", path)
	}
	if s.folder != "" && len(settings.EnabledPlugins) > 0 {
		r.leave("%s: the project's plugins; `icode plugins add` installs one for every project", path)
	}
	for _, rule := range settings.Permissions.Deny {
		r.claudeRule(denied, rule)
	}
	for _, rule := range settings.Permissions.Ask {
		r.claudeRule(asked, rule)
	}
	for _, rule := range settings.Permissions.Allow {
		r.claudeRule(allowed, rule)
	}
	return settings
}

// claudeRule reads a rule such as Bash(git push:*) or Read(./.env).
func (r *reader) claudeRule(v verdict, written string) {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(written), ")"), "(")
	host, isHost := strings.CutPrefix(pattern, "domain:")
	switch {
	case tool == "Bash":
		if prefix, found := strings.CutSuffix(pattern, ":*"); found {
			pattern = prefix + " *"
		}
		r.rules.command(v, pattern, written)
	case tool == "Read" && v == denied && pattern != "":
		// Two slashes start an absolute path, and one a path from the project.
		r.rules.denyPath(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"), written)
	case tool == "WebFetch" && (isHost || pattern == ""):
		r.rules.host(v, host, written)
	default:
		r.rules.other(v, written)
	}
}

func (r *reader) claudeServers(s *scope, found claudeServers) {
	for _, name := range sortedKeys(found.MCPServers) {
		server := found.MCPServers[name]
		if server.HeadersHelper != "" {
			r.leave("the MCP server %s: icode runs no headersHelper", name)
			continue
		}
		s.servers[name] = mcp.Entry{
			Type: server.Type, Command: server.Command, Args: server.Args, Env: server.Env.texts(),
			URL: server.URL, Headers: server.Headers.texts(), OAuth: server.OAuth, Seconds: server.Timeout / 1000,
		}
	}
}

// claudePlugins finds the folders of the plugins that are turned on. Their ids are NAME@MARKETPLACE.
func (r *reader) claudePlugins(home string, enabled map[string]any) {
	type install struct{ InstallPath string }
	var index struct{ Plugins map[string]json.RawMessage }
	r.json(filepath.Join(home, "plugins", "installed_plugins.json"), &index)
	for _, id := range sortedKeys(enabled) {
		if enabled[id] == false {
			continue
		}
		var installs []install
		if json.Unmarshal(index.Plugins[id], &installs) != nil || len(installs) == 0 {
			installs = make([]install, 1)
			_ = json.Unmarshal(index.Plugins[id], &installs[0]) // the first format has one, in no list
		}
		if name, _, _ := strings.Cut(id, "@"); filepath.IsAbs(installs[0].InstallPath) {
			r.plugins = append(r.plugins, installedPlugin{name: name, dir: installs[0].InstallPath})
		} else {
			r.leave("the plugin %s: it is not installed on this machine", id)
		}
	}
}
