package importer

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"icode/app/pattern"
	"icode/domain/hooks"
	"icode/ports"
)

// hookTable is the groups of hooks at each event, as Claude Code and Codex write them.
type hookTable map[string]json.RawMessage

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	If      string   `json:"if,omitempty"`
	Seconds float64  `json:"timeout,omitempty"`
	Async   bool     `json:"async,omitempty"`
}

func (r *reader) addHooks(s *scope, path string, table hookTable) {
	for _, event := range sortedKeys(table) {
		var groups []hookGroup
		r.decode(path, table[event], &groups)
		for _, group := range groups {
			for _, handler := range group.Hooks {
				r.addHook(s, path, handler.Type, ports.PluginHook{
					Event: event, Matcher: group.Matcher, Command: handler.Command, Args: handler.Args, If: handler.If,
					Timeout: time.Duration(handler.Seconds * float64(time.Second)), Async: handler.Async,
				})
			}
		}
	}
}

func (r *reader) addHook(s *scope, path, kind string, hook ports.PluginHook) {
	_, err := hooks.FromPlugin(r.config.Tools, ports.Plugin{}, hook, pattern.Compile)
	switch {
	case cmp.Or(strings.ToLower(strings.TrimSpace(kind)), "command") != "command":
		r.leave("%s: a %.40s hook of type %.40s: only commands are run", path, hook.Event, kind)
	case err != nil:
		r.leave("%s: a %.40s hook: %v", path, hook.Event, err)
	case !s.hasHook[describeHook(hook)]:
		s.hooks, s.hasHook[describeHook(hook)] = append(s.hooks, hook), true
	}
}

func describeHook(hook ports.PluginHook) string {
	when := strings.Join(strings.Fields(hook.Event+" "+hook.Matcher+" "+hook.If), " ")
	return "at " + when + ": " + strings.Join(append([]string{hook.Command}, hook.Args...), " ")
}

// hooks become a plugin, since a plugin's hooks get the input that these are written for.
func (p *planner) hooks(s *scope) {
	table := map[string][]hookGroup{}
	var lines []string
	for _, hook := range s.hooks {
		table[hook.Event] = append(table[hook.Event], hookGroup{Matcher: hook.Matcher, Hooks: []hookHandler{{
			Type: "command", Command: hook.Command, Args: hook.Args, If: hook.If,
			Seconds: hook.Timeout.Seconds(), Async: hook.Async,
		}}})
		lines = append(lines, describeHook(hook))
	}
	p.asPlugin(s, "hooks", "hooks", table, lines)
}
