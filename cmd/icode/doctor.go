package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"icode/adapters/headless"
	"icode/adapters/hookdir"
	"icode/adapters/lsp"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/sandbox"
	"icode/adapters/search"
	"icode/adapters/tui"
	"icode/adapters/yamldoc"
	"icode/app/doctor"
	"icode/app/hooks"
	"icode/app/intel"
	"icode/ports"
)

type doctorCmd struct {
	configFlags
	Offline bool `help:"Contact no model or MCP server, and start none."`
}

func (c *doctorCmd) Perform(ctx context.Context, w *wiring) error {
	w.printer.JSON = c.JSON
	dir, err := workDir(c.Workdir)
	if err != nil {
		return err
	}
	findings := newDoctor(w, dir, c.Offline).Examine(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	faults := slices.DeleteFunc(slices.Clone(findings), func(f ports.Finding) bool {
		return f.Status != ports.HealthError
	})
	headless.PrintCheckup(w.printer, headless.Checkup{
		Version: w.version, Platform: runtime.GOOS + "/" + runtime.GOARCH, OK: len(faults) == 0, Findings: findings,
	})
	if len(faults) > 0 {
		return ports.Errorf(ports.CodeOther, "Faults to mend: %d.", len(faults))
	}
	return nil
}

func newDoctor(w *wiring, dir string, offline bool) doctor.Doctor {
	cfg, files, processes := w.config(dir), osfs.Files{}, w.processes
	connector := w.mcpConnector(processes)
	connector.Tokens.Update = func(context.Context, string, func() ([]byte, error)) error { return doctor.ErrRenewal }
	servers := mcpManager(w, cfg)
	servers.Connector = connector
	usual, _ := cfg.Agent("") // the check of the agents has the fault
	return doctor.Doctor{
		Config: cfg, Home: w.home, Offline: offline,
		Files: files,
		Rules: w.approval().Saved,
		Hooks: hooks.Deps{
			Files: files, YAML: yamldoc.YAML{}, Installed: installed, UserHome: w.userHome,
			Machine: &hookdir.Dir{Path: filepath.Join(w.home, "hooks"), Getenv: w.getenv, Inherit: w.inherited},
		},
		Lister:    w.modelServers(nil),
		MCP:       servers,
		Skills:    skillLibrary(w, cfg, usual),
		Importer:  newImporter(w, cfg),
		Intel:     intel.Machine{Servers: lsp.Servers{}, Files: files, Searcher: search.New(w.userHome, w.getenv)},
		Store:     w.store(),
		Processes: processes,
		Shell:     proc.DetectShell(w.getenv),
		Sandbox:   sandbox.Sandbox{Processes: processes, Files: files, UserHome: w.userHome, Getenv: w.getenv},
		Terminal:  tui.Facts(w.getenv, isTerminal(os.Stdin) || isTerminal(os.Stdout)),
	}
}
