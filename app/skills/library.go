// Package skills finds the skills that an agent has, and gives it the tools to
// load them, read their resources and run their scripts.
package skills

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"icode/app/tools"
	"icode/domain/skills"
	"icode/ports"
)

// CodeSkipped is the code of the warning for a skill that is at fault.
const CodeSkipped = "skill_skipped"

// Root is a folder that holds skills.
type Root struct {
	Dir    string
	Source string
	Plugin *ports.Plugin
	// Flat says that a Markdown file at its top is a skill too, as it is in Kiki.
	Flat bool
	// Loose says that its skills were written to another program's rules.
	Loose bool
}

// Roots lists where an agent's skills are, strongest first. Home is icode's.
func Roots(options ports.SkillOptions, home string, workspace tools.Workspace, config ports.Config) []Root {
	var roots []Root
	add := func(root Root, path ...string) {
		if root.Dir = filepath.Join(path...); path[0] != "" {
			roots = append(roots, root)
		}
	}
	for _, path := range options.Paths {
		add(Root{Source: skills.SourceCustom}, workspace.Abs(path))
	}
	add(Root{Source: skills.SourceUser}, home, "skills")
	others := config.OtherHomes()
	if !options.NoShared {
		add(Root{Source: skills.SourceShared}, workspace.Home, ".agents", "skills")
		add(Root{Source: skills.SourceShared, Flat: true}, others.Kiki, "skills")
		add(Root{Source: skills.SourceShared, Loose: true}, others.Claude, "skills")
	}
	for _, folder := range slices.Backward(config.Places(".")) {
		if options.NoProject || folder == workspace.Home {
			continue
		}
		add(Root{Source: skills.SourceProject}, folder, ".agents", "skills")
		if others.Kiki != "" {
			add(Root{Source: skills.SourceProject, Flat: true}, folder, ".kiki", "skills")
		}
		if others.Claude != "" {
			add(Root{Source: skills.SourceProject, Loose: true}, folder, ".claude", "skills")
		}
	}
	return append(roots, PluginRoots(config.Plugins()...)...)
}

// PluginRoots lists where plugins keep their skills.
func PluginRoots(plugins ...ports.Plugin) (roots []Root) {
	for _, plugin := range plugins {
		for _, dir := range plugin.Skills {
			roots = append(roots, Root{Dir: dir, Source: skills.SourcePlugin, Plugin: &plugin, Loose: true})
		}
	}
	return roots
}

// Library is the skills of one agent profile. It is safe for concurrent use.
type Library struct {
	Files   ports.Files
	YAML    ports.YAML
	Trusts  func(ports.ProjectPart, string) bool
	Roots   []Root
	Profile ports.AgentProfile
	// Clock, if set, lets a scan pass over the files that have not changed since the last.
	Clock ports.Clock
	// Check, if set, says why a file may not reach the model without a tool call.
	Check func(path string) error

	mu    sync.Mutex
	cache map[folder]*finding // from the last scan
}

// Scan looks at the disk, and reads the skills that changed since the last scan.
// The warnings are all that apply now.
func (l *Library) Scan(ctx context.Context) (skills.Catalog, []ports.Warning) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := scan{Library: l, seen: map[string]bool{}, next: make(map[folder]*finding, len(l.cache))}
	for _, root := range l.Roots {
		s.addRoot(ctx, root)
	}
	for _, inline := range l.Profile.Skills.Inline {
		if skill, err := skills.FromInline(inline, l.Profile.Path); err != nil {
			s.skip(l.Profile.Path, err)
		} else {
			s.found = append(s.found, skill)
		}
	}
	l.cache = s.next
	catalog := skills.Choose(s.found)
	catalog.Skipped = slices.Concat(s.skipped, catalog.Skipped)
	return catalog, s.warnings
}

// skip records a fault, whose text starts with the path.
func (s *scan) skip(path string, fault error) {
	reason := strings.TrimPrefix(fault.Error(), path+":")
	if spaced, found := strings.CutPrefix(reason, " "); found {
		reason = spaced
	} else if path != "" {
		reason = "line " + reason
	}
	s.skipped = append(s.skipped, ports.SkippedFile{Path: path, Reason: reason})
	s.warnings = append(s.warnings, ports.Warnf(CodeSkipped, "A skill is skipped: %v", fault))
}
