package hooks

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"icode/ports"
)

// Applies reports whether a hook's conditions hold on an occasion.
func (h Hook) Applies(scope Scope, o Occasion) bool {
	switch {
	case h.Foreign != nil:
		subjects := h.Foreign.subjects(o)
		matched := h.Foreign.matches == nil || slices.ContainsFunc(subjects, h.Foreign.matches)
		return matched && h.Foreign.rule.holds(scope, o, subjects)
	case o.Event == SubAgentStart || o.Event == SubAgentEnd: // these concern the sub-agent as much as its caller
		subAgent, _ := o.Fields["sub_agent"].(Fields)
		name, _ := subAgent["name"].(string)
		return h.Match.Holds(scope.Profile, nil) || h.Match.Holds(name, nil)
	case o.Tool == nil || !h.Guards() && !ports.OnWindows:
		return h.Match.Holds(scope.Profile, o.Tool)
	}
	// Neither the user's choice of shell nor the spelling of a path or a program gets a call past
	// a guard. Windows has so many spellings that every hook is matched in this way there.
	tool := *o.Tool
	for _, alike := range [][]string{{"bash", "zsh", "sh", ports.GitBash}, {"pwsh", "powershell"}} {
		if tool.Kind == ports.KindShell && slices.Contains(alike, tool.Name) && slices.Contains(alike, h.Match.ToolName) {
			tool.Name = h.Match.ToolName
		}
	}
	if h.Match.Holds(scope.Profile, &tool) {
		return true
	}
	if tool.Kind == ports.KindMCP || len(h.Match.Args) == 0 {
		return false
	}
	if tool.Kind == ports.KindShell {
		tool.Args = scope.withPlainPrograms(tool.Args)
		return h.Match.Holds(scope.Profile, &tool)
	}
	asSpelled := func(path string) string { return path }
	return slices.ContainsFunc([]func(string) string{asSpelled, scope.real}, func(follow func(string) string) bool {
		tool.Args = withPlainPath(o.Tool.Args, scope, follow)
		return h.Match.Holds(scope.Profile, &tool)
	})
}

// real follows the links in a path, if it can.
func (s Scope) real(path string) string {
	if s.Resolve != nil {
		if resolved, err := s.Resolve(path); err == nil {
			return resolved
		}
	}
	return path
}

// withPlainPath spells a call's path in its shortest form, with forward slashes:
// from the hook's base folder if it lies there, and otherwise in full.
func withPlainPath(args json.RawMessage, scope Scope, follow func(string) string) json.RawMessage {
	var call struct{ Path string }
	if json.Unmarshal(args, &call) != nil || call.Path == "" {
		return args
	}
	path := follow(ports.AbsPath(scope.Dir, scope.UserHome, strings.TrimSpace(call.Path)))
	fromDir, err := filepath.Rel(follow(scope.Dir), path)
	if err == nil && filepath.IsLocal(filepath.Join(scope.Below, fromDir)) {
		path = filepath.Join(scope.Below, fromDir)
	} else if inside, err := filepath.Rel(scope.Base(), path); err == nil && filepath.IsLocal(inside) {
		path = inside // the working directory was reached through a link
	}
	plain, _ := json.Marshal(filepath.ToSlash(path)) // a string always can be
	return Result{Action: ActionModify, Override: map[string]json.RawMessage{"path": plain}}.Apply(args)
}

func (s Scope) withPlainPrograms(args json.RawMessage) json.RawMessage {
	var call struct{ Command string }
	if json.Unmarshal(args, &call) != nil || call.Command == "" {
		return args
	}
	plain, _ := json.Marshal(s.plainPrograms(call.Command)) // a string always can be
	return Result{Action: ActionModify, Override: map[string]json.RawMessage{"command": plain}}.Apply(args)
}

// plainPrograms spells the first word of each command in a line by its program's name: C:\bin\NPM.cmd as npm.
func (s Scope) plainPrograms(line string) string {
	if !s.IgnoresCase {
		return line
	}
	first := regexp.MustCompile(`((?:^|[;&|(\n])\s*)("[^"]+"|'[^']+'|[^\s;&|()]+)`)
	return first.ReplaceAllStringFunc(line, func(found string) string {
		parts := first.FindStringSubmatch(found)
		return parts[1] + ports.ProgramName(strings.Trim(parts[2], `"'`))
	})
}
