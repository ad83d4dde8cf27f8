package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"icode/adapters/fswatch"
	"icode/adapters/headless"
	"icode/app/config"
	"icode/ports"
)

// watchAgents keeps the agents up to date from here on. Call it before the configuration is read.
func (w *wiring) watchAgents() {
	w.reloader = &config.Reloader{Clock: w.clock}
	watcher := fswatch.New(w.reloader.Changed)
	w.reloader.Watcher = watcher
	w.onClose(watcher.Close)
}

// agentFile resolves the value of --agent-file, and fails unless it can be a main agent in dir.
func (m *machine) agentFile(flag *string, dir string) (string, error) {
	if flag == nil {
		return "", nil
	}
	path, err := filepath.Abs(*flag)
	if err == nil {
		_, err = m.configWith(dir, path).Agent("")
	}
	return path, err
}

type agentsCmd struct {
	configFlags
	List  agentsListCmd  `cmd:"" default:"1" help:"List the agents."`
	Show  agentsShowCmd  `cmd:"" help:"Show an agent's bound prompt, the changes on disk and the last request."`
	Check agentsCheckCmd `cmd:"" help:"Check every agent file."`
}

type agentsListCmd struct{}

func (agentsListCmd) Perform(w *wiring, parent *agentsCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		headless.PrintAgents(w.printer, cfg.Agents())
		w.printer.Warn(slices.Concat(cfg.AddOns.Warnings(), cfg.Profiles.Warnings(), cfg.Profiles.Notes())...)
		return nil
	})
}

type agentsShowCmd struct {
	Name    string `arg:"" optional:"" help:"The agent (default: the default one)."`
	Session string `short:"s" placeholder:"ID" help:"Show this session, not the agent's latest one in the directory."`
}

func (c agentsShowCmd) Perform(ctx context.Context, w *wiring, parent *agentsCmd) error {
	return parent.use(w, func(cfg *config.Config) (err error) {
		id := c.Session
		if id == "" {
			if id, err = c.latest(ctx, w, cfg); err != nil {
				return err
			}
		}
		preview, err := w.sessions().Preview(ctx, cfg, cfg.Dir(), c.Name, id)
		if busy, ok := errors.AsType[*ports.Error](err); ok && busy.Code == ports.CodeSessionBusy && c.Session == "" {
			w.printer.Warn(ports.Warnf(string(busy.Code),
				"The agent's latest session is open elsewhere. Use /prompt there to see it."))
			preview, err = w.sessions().Preview(ctx, cfg, cfg.Dir(), c.Name, "")
		}
		if err == nil {
			headless.PrintPreview(w.printer, preview)
		}
		return err
	})
}

// latest is the id of the agent's newest session in the directory, or "".
func (c agentsShowCmd) latest(ctx context.Context, w *wiring, cfg *config.Config) (string, error) {
	agent, err := cfg.Agent(c.Name)
	if err != nil {
		return "", err
	}
	records, err := w.store().List(ctx, ports.SessionQuery{Dir: cfg.Dir()})
	if i := slices.IndexFunc(records, func(r ports.SessionRecord) bool { return r.Agent == agent.Name }); i >= 0 {
		return records[i].ID, err
	}
	return "", err
}

type agentsCheckCmd struct{}

func (agentsCheckCmd) Perform(w *wiring, parent *agentsCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		checks, unread := cfg.Profiles.Check()
		w.printer.Warn(slices.Concat(cfg.AddOns.Warnings(), cfg.Prompts.Warnings(), unread)...)
		headless.PrintAgentChecks(w.printer, checks)
		faulty := slices.DeleteFunc(slices.Clone(checks), func(check ports.AgentCheck) bool {
			return len(check.Problems) == 0
		})
		if len(faulty) > 0 {
			return ports.Errorf(ports.CodeInvalidInput, "Agent files with errors: %d of %d.", len(faulty), len(checks))
		}
		return nil
	})
}
