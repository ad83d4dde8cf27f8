package main

import (
	"context"
	"os/exec"
	"slices"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/adapters/yamldoc"
	"icode/app/config"
	"icode/app/skills"
	"icode/app/tools"
	rules "icode/domain/skills"
	"icode/ports"
)

type skillsCmd struct {
	configFlags
	Agent string        `short:"a" placeholder:"AGENT" help:"List the skills of this agent, not the default one's."`
	List  skillsListCmd `cmd:"" default:"1" help:"List the skills, and those that were skipped."`
}

type skillsListCmd struct{}

func (skillsListCmd) Perform(ctx context.Context, w *wiring, parent *skillsCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		profile, err := cfg.Agent(parent.Agent)
		if err != nil {
			return err
		}
		library := skillLibrary(w, cfg, profile)
		catalog, warnings := library.Scan(ctx)
		var loaded []ports.SkillListing
		for _, skill := range catalog.Skills {
			loaded = append(loaded, skill.SkillListing)
		}
		headless.PrintSkills(w.printer, loaded, catalog.Skipped)
		for _, root := range library.Roots {
			if root.Source == rules.SourceProject {
				_, notices := cfg.Trust.Allows(cfg.Project, ports.PartSkills, root.Dir, cfg.Settings())
				warnings = append(warnings, notices...)
			}
		}
		warnings = slices.Concat(cfg.AddOns.Warnings(), profile.Warnings, warnings)
		w.printer.Warn(slices.DeleteFunc(warnings, func(warning ports.Warning) bool {
			return warning.Code == skills.CodeSkipped
		})...)
		return ctx.Err()
	})
}

func skillLibrary(w *wiring, cfg *config.Config, profile ports.AgentProfile) *skills.Library {
	return &skills.Library{
		Files: osfs.Files{}, YAML: yamldoc.YAML{}, Trusts: cfg.Trusts, Profile: profile,
		Check: w.approval().Unasked(cfg.Settings(), cfg.Dir()).Check,
		Roots: skills.Roots(profile.Skills, w.home, tools.Workspace{Dir: cfg.Dir(), Home: w.userHome}, cfg),
	}
}

// installed reports whether a program is on the PATH.
func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
