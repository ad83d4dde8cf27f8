package hooks

import (
	"encoding/json"
	"path/filepath"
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
		return matched && h.Foreign.rule.holds(o, subjects)
	case o.Tool == nil || !h.Guards():
		return h.Match.Holds(scope.Profile, o.Tool)
	}
	// Neither the user's choice of shell nor the spelling of a path gets a call past a guard.
	tool, bourne := *o.Tool, []string{"bash", "zsh", "sh", "git_bash"}
	if tool.Kind == ports.KindShell && slices.Contains(bourne, tool.Name) && slices.Contains(bourne, h.Match.ToolName) {
		tool.Name = h.Match.ToolName
	}
	if h.Match.Holds(scope.Profile, &tool) {
		return true
	}
	if tool.Kind == ports.KindMCP || len(h.Match.Args) == 0 {
		return false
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
