package config

import (
	"slices"

	"icode/app/userfile"
	"icode/ports"
)

// maxSkipped is how many faults in agent files are spelled out unasked.
const maxSkipped = 5

func (s *agentScan) briefWarnings() []ports.Warning {
	if len(s.warnings) <= maxSkipped {
		return s.warnings
	}
	return append(s.warnings[:maxSkipped:maxSkipped],
		ports.Warnf("invalid_file", "%d more agent files have faults. Run `icode agents check` to see them.",
			len(s.warnings)-maxSkipped))
}

// Notes is what a list of the agents should say of the files, beside
// Warnings. Markdown files come by the hundred, so theirs are only counted.
func (a *Agents) Notes() (warnings []ports.Warning) {
	if _, err := a.defaultAgent(); err != nil {
		warnings = append(warnings, ports.Warnf("invalid_value", "%v", err))
	}
	noted := 0
	for _, entry := range a.Set() {
		if userfile.IsYAML(entry.Profile.Path) {
			warnings = append(warnings, entry.Warnings...)
		} else if entry.Err == nil && len(entry.Warnings) > 0 {
			noted++
		}
	}
	if noted > 0 {
		warnings = append(warnings, ports.Warnf("invalid_value",
			"Parts of %s are not used as written. Run `icode agents check` to see them.",
			ports.Counted(noted, "Markdown profile")))
	}
	return warnings
}

// Check reports on every file, weakest first, also on those that lose to another.
// The warnings are of folders that were not read.
func (a *Agents) Check() ([]ports.AgentCheck, []ports.Warning) {
	scan := a.scan()
	checks := []ports.AgentCheck{}
	for _, file := range slices.Concat(scan.files...) {
		if !file.ignored || file.Err != nil {
			checks = append(checks, a.checkAgent(scan, file))
		}
	}
	return append(checks, a.config.Prompts.checkSources()...), slices.Concat(scan.withheld, scan.unread)
}

func (a *Agents) checkAgent(scan *agentScan, file agentRead) ports.AgentCheck {
	agent, err := file.Profile, file.Err
	check := ports.AgentCheck{
		Path: agent.Path, Name: agent.Name, Source: agent.Source, Problems: []string{}, Notes: []string{},
	}
	if winner, found := scan.set.Named(agent.Name); found && err == nil {
		if winner.Profile.Path == agent.Path {
			err, file.Warnings = winner.Err, distinct(file.Warnings, winner.Warnings)
		} else {
			check.BeatenBy = winner.Profile.Path
		}
	}
	if err != nil {
		check.Problems = append(check.Problems, err.Error())
		return check
	}
	for _, warning := range slices.Concat(file.lenient, file.Warnings, a.settleModel(&agent)) {
		check.Notes = append(check.Notes, warning.Message)
	}
	findings{a.config.Prompts, &check}.agent(agent)
	if alias := agent.Pin.Alias; alias != "" {
		if _, err := a.config.Catalog.Find(alias); err != nil {
			check.Problems = append(check.Problems, ports.Node{File: agent.Path}.Errorf("%v", err).Error())
		}
	}
	return check
}
