// Package doctor checks a user's set-up and says how to mend each fault. It
// writes nothing, and contacts only servers that a session could use.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"icode/app/approval"
	"icode/app/config"
	"icode/app/hooks"
	"icode/app/importer"
	"icode/app/intel"
	"icode/app/mcp"
	"icode/app/skills"
	"icode/ports"
)

// Doctor examines the set-up that applies in one working directory.
type Doctor struct {
	Config  *config.Config // one that has read nothing yet
	Home    string
	Offline bool // contact no server, and start none

	Files     ports.Files
	Rules     approval.Store
	Hooks     hooks.Deps
	Skills    *skills.Library
	Importer  importer.Importer
	Lister    ports.ModelLister
	MCP       mcp.Manager
	Intel     intel.Machine
	Store     ports.StoreExaminer
	Processes ports.Processes
	Shell     ports.Shell
	Sandbox   ports.Sandbox
	Terminal  ports.TerminalFacts
}

// Examine runs every check, and reports in a fixed order.
func (d Doctor) Examine(ctx context.Context) []ports.Finding {
	// Files are read first, in turn, so that each of Config's warnings lands under its own check.
	settings, trust := d.settings(ctx), d.trust()
	models, profiles := d.modelProfiles()
	agents, hooked := d.agents(), d.hooks()
	addOns, others := d.addOns(ctx), d.otherAgents(ctx)
	servers, serverFiles := d.serverFiles(ctx)

	var reached, tried, languages, shell, sandbox, store report
	var slow sync.WaitGroup
	slow.Go(func() { reached = d.reach(ctx, models) })
	slow.Go(func() { tried = d.tryServers(ctx, servers) })
	slow.Go(func() { shell, sandbox = d.shell(ctx), d.sandbox(ctx) })
	slow.Go(func() { store = d.store(ctx) })
	slow.Go(func() { languages = d.languageServers(ctx) })
	slow.Wait()

	return slices.Concat(
		settings.as("settings"), trust.as("trust"), agents.as("agents"), addOns.as("add-ons"), others.as("others"),
		hooked.as("hooks"), profiles.as("profiles"),
		d.keys(models).as("keys"), reached.as("models"), append(serverFiles, tried...).as("mcp"), languages.as("lsp"),
		shell.as("shell"), sandbox.as("sandbox"), d.terminal().as("terminal"), store.as("store"))
}

// report is the findings of one check.
type report []ports.Finding

func ok(format string, args ...any) report { return found(ports.HealthOK, "", format, args...) }

func found(status ports.Health, fix, format string, args ...any) report {
	return report{{Status: status, Message: fmt.Sprintf(format, args...), Fix: fix}}
}

// warned passes on what a session would warn of, with a fix for all of it.
func warned(warnings []ports.Warning, fix string) (r report) {
	for _, warning := range warnings {
		status := ports.HealthWarning
		if warning.Code == "invalid_file" {
			status = ports.HealthError
		}
		r = append(r, found(status, fix, "%s", warning.Message)...)
	}
	return r
}

// or is the report, or with nothing in it the good news.
func (r report) or(format string, args ...any) report {
	if len(r) > 0 {
		return r
	}
	return ok(format, args...)
}

func (r report) as(check string) report {
	for i := range r {
		r[i].Check = check
	}
	return r
}
