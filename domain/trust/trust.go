// Package trust decides whether something that came with a repository may be
// loaded, and words the notice when it may not.
package trust

import (
	"path/filepath"
	"strings"

	"icode/ports"
)

// Part describes one kind of project content.
type Part struct {
	Name ports.ProjectPart
	// Setting trusts the part in every directory.
	Setting ports.BoolKey
	Noun    string
	// Places is where a project keeps it, as slash paths.
	Places []string
	// Pinned marks a part that starts programs unasked. Trust in it ends when it changes.
	Pinned bool
}

// Parts lists everything that needs trust.
func Parts() []Part {
	return []Part{
		{ports.PartSettings, ports.ProjectSettings, "settings", []string{".chrys/settings.yaml"}, false},
		{ports.PartHooks, ports.ProjectHooks, "hooks", []string{".chrys/hooks", ".chrys/worktree-setup"}, true},
		{ports.PartSkills, ports.ProjectSkills, "skills",
			[]string{".agents/skills", ".kiki/skills", ".claude/skills"}, false},
		{ports.PartAgents, ports.ProjectAgents, "agents and commands", []string{
			".chrys/agents", ".kiki/agents", ".agents/agents", ".claude/agents",
			".chrys/commands", ".chrys/shortcuts", ".kiki/commands", ".claude/commands", ".claude/CLAUDE.md",
		}, false},
		{ports.PartMCP, ports.ProjectMCP, "MCP servers", []string{".mcp.json"}, true},
		{ports.PartLSP, ports.ProjectLSP, "language servers", nil, false},
	}
}

// Describe finds a part by its name.
func Describe(name ports.ProjectPart) Part {
	for _, part := range Parts() {
		if part.Name == name {
			return part
		}
	}
	return Part{Name: name, Noun: string(name), Pinned: true}
}

// PlaceOf returns the place that holds a relative slash path, or "" if none does.
func (p Part) PlaceOf(relative string) string {
	for _, place := range p.Places {
		if relative == place || strings.HasPrefix(relative, place+"/") {
			return place
		}
	}
	return ""
}

// TurnedOff reports whether a relative slash path lies in the folder of another agent that the user has turned off.
func TurnedOff(relative string, own ports.Settings) bool {
	top, _, _ := strings.Cut(relative, "/")
	return top == ".claude" && !own.Bool(ports.ReadClaude) || top == ".kiki" && !own.Bool(ports.ReadKiki)
}

// Untrusted is the notice for something that was left unread. It is the same for
// all that lies in a .claude folder, which often holds four parts.
func (p Part) Untrusted(path string) ports.Warning {
	if folder := filepath.Dir(path); filepath.Base(folder) == ".claude" {
		return ports.Warnf("project_untrusted",
			"%s is not loaded in full. Run `icode trust` to use its instructions, agents, skills and commands.", folder)
	}
	return ports.Warnf("project_untrusted",
		"%s is not loaded: project %s are off. Run `icode trust` to trust this directory, or `icode config set %s true` for every directory.",
		path, p.Noun, p.Setting)
}

// Changed is the notice for something that is no longer what the user trusted.
func (p Part) Changed(path string) ports.Warning {
	return ports.Warnf("project_changed",
		"%s is not loaded: the project's %s have changed since you trusted it. Review them, then run `icode trust` again.", path, p.Noun)
}

// Grant is the trust in one directory: the digest of each pinned place that it held.
type Grant struct {
	Digests map[string]string `json:"digests,omitempty"`
}

// Covers reports whether a pinned place is as it was when trusted.
func (g Grant) Covers(place, digest string) bool {
	return digest != "" && g.Digests[place] == digest
}
