package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/importer"
	"icode/app/plugins"
	"icode/ports"
)

const noHarm = "Nothing needs doing, unless you rely on it."

// addOns names the skills, commands, agents and parts of plugins that were found and are not used.
func (d Doctor) addOns(ctx context.Context) (r report) {
	unused := func(fix, path, why string) {
		r = append(r, found(ports.HealthWarning, fix, "%s is not used: %s.", path, strings.TrimSuffix(why, "."))...)
	}
	const mend = "Correct, rename or remove it."
	catalog, _ := d.Skills.Scan(ctx) // Skipped has the faults
	withheld, _ := d.Config.Trust.Withheld(d.Config.Project, d.Config.Settings())
	for _, file := range slices.Concat(catalog.Skipped, d.Config.AddOns.BeatenCommands()) {
		if !slices.Contains(withheld, file.Path) { // trust has its own check
			unused(mend, file.Path, file.Reason)
		}
	}
	checks, _ := d.Config.Profiles.Check()
	for _, check := range checks {
		if check.BeatenBy != "" && filepath.Base(check.BeatenBy) != "SYSTEM.md" { // that one builds on it
			unused(mend, check.Path, "the agent "+check.Name+" in "+check.BeatenBy+" has priority")
		}
	}
	commands, warnings := d.Config.Commands()
	r = append(r, warned(warnings, editFile)...)
	for _, command := range commands {
		if len(command.Unused) > 0 && !ports.Within(plugins.Folder(d.Home), command.Path) {
			unused(noHarm, "Part of "+command.Path, "icode ignores "+strings.Join(command.Unused, ", "))
		}
	}
	for _, plugin := range d.Config.Plugins() {
		for _, part := range plugin.Unused {
			unused(noHarm, "Part of the plugin "+plugin.Name, part)
		}
	}
	return r.or("%s, %s and %s.", ports.Counted(len(catalog.Skills), "skill"),
		ports.Counted(len(commands), "command"), ports.Counted(len(d.Config.Plugins()), "plugin"))
}

// otherAgents names what other agents have on this machine, and icode does not use.
func (d Doctor) otherAgents(ctx context.Context) (r report) {
	r = slices.Concat(
		d.turnedOff(ports.ReadClaude, d.Config.ClaudeHome(), ".claude"),
		d.turnedOff(ports.ReadKiki, d.Config.KikiHome(), ".kiki"), d.kikiFiles())
	for _, agent := range importer.Agents() {
		plan, err := d.Importer.Plan(ctx, agent)
		if err != nil {
			r = append(r, found(ports.HealthWarning, editFile, "%v", err)...)
		}
		var pending []string
		for _, step := range plan.Steps {
			if !slices.Contains(pending, step.What) {
				pending = append(pending, step.What)
			}
		}
		if len(pending) > 0 {
			r = append(r, found(ports.HealthWarning, "Run `icode import "+agent+"`, which shows them and asks.",
				"%s has these, which icode does not use: %s.", plan.Agent, strings.Join(pending, "; "))...)
		}
		for _, line := range plan.Left {
			line = strings.TrimSuffix(line, ".")
			r = append(r, found(ports.HealthWarning, noHarm, "Not used from %s: %s.", plan.Agent, line)...)
		}
	}
	return r.or("Nothing of Claude Code, Codex, opencode or Kiki is left unused.")
}

func (d Doctor) turnedOff(setting ports.BoolKey, home, place string) (r report) {
	if d.Config.Settings().Bool(setting) {
		return nil
	}
	for _, path := range slices.Compact(append([]string{home}, d.Config.Places(place)...)) {
		if d.exists(path) {
			r = append(r, found(ports.HealthWarning, "To read it, run `icode config set "+string(setting)+" true`.",
				"%s is not read, since %s is off.", path, setting)...)
		}
	}
	return r
}

func (d Doctor) kikiFiles() (r report) {
	home := d.Config.OtherHomes().Kiki
	for _, file := range [][2]string{
		{"config.toml", "Set what you need of it with `icode config set`, and add its models on the Models screen."},
		{"mcp.json", "Copy its servers to " + filepath.Join(d.Home, "mcp.json") + "."},
		{"plugins", "Install each with `icode plugins add`."},
	} {
		if path := filepath.Join(home, file[0]); home != "" && d.exists(path) {
			r = append(r, found(ports.HealthWarning, file[1], "Kiki's %s is not used.", path)...)
		}
	}
	return r
}

func (d Doctor) exists(path string) bool {
	_, err := d.Files.Stat(path)
	return err == nil
}
