package config

import (
	"path/filepath"
	"slices"

	"icode/domain/profile"
	"icode/ports"
)

// findings gathers what a check finds in one file, each thing once.
type findings struct {
	Prompts
	check *ports.AgentCheck
}

func (f findings) problem(err error) {
	if err != nil && !slices.Contains(f.check.Problems, err.Error()) {
		f.check.Problems = append(f.check.Problems, err.Error())
	}
}

// overrides tries every branch, and every file by itself, so that one fault hides no other.
func (f findings) overrides(branches ports.Branched[ports.PromptOverrides]) {
	_, variables, _ := f.promptSettings() // the settings have a check of their own
	for _, declared := range branches.All() {
		for _, file := range declared.Files {
			_, err := f.layFields(nil, ports.PromptOverrides{Origin: declared.Origin, Files: []string{file}}, variables)
			f.problem(err)
		}
		declared.Files = nil
		_, err := f.layFields(nil, declared, variables)
		f.problem(err)
	}
}

func (f findings) models(aliases []string) {
	for _, alias := range aliases {
		note := ports.Node{File: f.check.Path}.Warnf("",
			"%.80q names no model; run `icode models` to list them", alias).Message
		if _, known := f.config.Identify(alias); !known && !slices.Contains(f.check.Notes, note) {
			f.check.Notes = append(f.check.Notes, note)
		}
	}
}

// agent checks all that a profile refers to, whichever model and position would need it.
func (f findings) agent(agent ports.AgentProfile) {
	for _, overrides := range agent.Overrides {
		f.overrides(overrides)
	}
	entries := agent.Menu.Entries
	for _, lease := range agent.Delegation.Leases {
		entries = slices.Concat(entries, lease.Entries)
		if lease.Source != "" {
			_, err := f.config.Leased(lease)
			f.problem(err)
		}
	}
	for _, entry := range entries {
		f.overrides(entry.Overrides)
	}
	f.models(profile.ModelsNamed(agent))
}

// checkSources reports on the settings, models and routes that shape prompts.
func (p Prompts) checkSources() (checks []ports.AgentCheck) {
	add := func(path, name string, look func(findings)) {
		check := ports.AgentCheck{
			Path: path, Name: name, Source: ports.SourceUser, Problems: []string{}, Notes: []string{},
		}
		look(findings{p, &check})
		checks = append(checks, check)
	}
	if global, variables, err := p.promptSettings(); err != nil || len(variables) > 0 || global.Common.Origin != "" {
		add(p.config.Values.UserFile(), filepath.Base(p.config.Values.UserFile()), func(f findings) {
			if f.problem(err); err == nil {
				f.overrides(global)
			}
		})
	}
	for _, entry := range p.config.Catalog.Set() {
		model := entry.Profile
		if model.Overrides.Common.Origin == "" && model.Cognition.Common.OverlayMode == "" {
			continue
		}
		add(model.Path, model.Name, func(f findings) {
			if f.problem(entry.Err); entry.Err == nil {
				f.model(model)
			}
		})
	}
	for _, route := range p.config.Profiles.routes() {
		add(route.Path, route.ID, func(f findings) { f.route(route) })
	}
	return checks
}

func (f findings) model(model ports.ModelProfile) {
	f.overrides(model.Overrides)
	for _, cognition := range model.Cognition.All() {
		for _, name := range slices.Concat(cognition.Overlay, cognition.Steering, cognition.Anchor) {
			_, err := f.homeText(model.Path, name)
			f.problem(err)
		}
	}
}

func (f findings) route(route ports.Route) {
	_, err := f.config.Profiles.Set().Find(route.Profile)
	f.problem(route.Err)
	f.problem(err)
	if route.Pin.Alias != "" {
		f.models([]string{route.Pin.Alias})
	}
	if !f.config.Settings().Bool(ports.AgentRoutes) {
		f.check.Notes = append(f.check.Notes,
			"routes are off; run `icode config set "+string(ports.AgentRoutes)+" true`")
	}
}
