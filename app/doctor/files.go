package doctor

import (
	"context"
	"slices"

	"icode/app/hooks"
	"icode/app/themes"
	hookrules "icode/domain/hooks"
	"icode/ports"
)

const editFile = "Correct the file at the place named."

func (d Doctor) settings(ctx context.Context) report {
	changed := slices.DeleteFunc(d.Config.Values.List(), func(s ports.Setting) bool { return s.Source == ports.FromDefault })
	_, theme := themes.Library{Config: d.Config}.Applied()
	warnings := slices.DeleteFunc(slices.Concat(d.Config.Values.Warnings(), theme), aboutTrust)
	r := warned(warnings, "Correct it at the place named. `icode config` lists every setting, with its value and source.")
	if _, err := d.Rules.List(ctx); err != nil {
		r = append(r, found(ports.HealthError, editFile, "%v", err)...)
	}
	return r.or("The home is %s, with %s changed.", d.Home, ports.Counted(len(changed), "setting"))
}

func aboutTrust(w ports.Warning) bool { return w.Code == "project_untrusted" }

func (d Doctor) trust() (r report) {
	withheld, _ := d.Config.Trust.Withheld(d.Config.Project, d.Config.Settings())
	for _, path := range withheld {
		r = append(r, found(ports.HealthWarning, "Review it, then run `icode trust`.",
			"%s is neither loaded nor checked, since you have not trusted it as it is now.", path)...)
	}
	if _, err := d.Config.Trust.List(); err != nil {
		r = append(r, found(ports.HealthWarning, editFile, "No directory is trusted: %v", err)...)
	}
	return r.or("Nothing in %s is waiting for your trust.", d.Config.Dir())
}

func (d Doctor) agents() (r report) {
	usual, err := d.Config.Agent("")
	if err != nil {
		r = found(ports.HealthError, "Choose one that `icode agents` lists, with `icode config set "+string(ports.DefaultAgent)+" NAME`.", "%v", err)
	}
	noted := 0
	checks, _ := d.Config.Profiles.Check() // the warnings below have the folders that are not read
	for _, check := range checks {
		for _, problem := range check.Problems {
			r = append(r, found(ports.HealthError, "Correct "+check.Path+", or move it away.", "%s", problem)...)
		}
		noted += min(1, len(check.Notes))
	}
	if noted > 0 {
		r = append(r, found(ports.HealthWarning, "Run `icode agents check` to see which.", "Some parts of %s are not used as written.", ports.Counted(noted, "agent file"))...)
	}
	if len(r) == 0 { // otherwise they repeat the files' faults
		warnings := slices.Concat(d.Config.AddOns.Warnings(), d.Config.Profiles.Warnings(), d.Config.Prompts.Warnings())
		r = warned(slices.DeleteFunc(warnings, aboutTrust), editFile)
	}
	return r.or("%s; the default is %s.", ports.Counted(len(d.Config.Agents()), "agent"), usual.Name)
}

// hooks loads them, and runs none.
func (d Doctor) hooks() report {
	scope := hookrules.Scope{Dir: d.Config.Dir(), Home: d.Home}
	runner, warnings, err := hooks.New(d.Hooks, hooks.Spec{
		Scope: scope, Sources: hooks.Sources(d.Files, d.Config, scope), Plugins: d.Config.Plugins(),
	})
	if err != nil {
		return found(ports.HealthError, editFile, "%v", err)
	}
	var loaded ports.Runtime
	runner.Describe(&loaded)
	return warned(warnings, editFile).or("%s.", ports.Counted(len(loaded.Hooks), "hook"))
}
