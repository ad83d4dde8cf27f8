package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"icode/adapters/headless"
	"icode/adapters/koanf"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/shellparse"
	"icode/app/approval"
	"icode/app/config"
	"icode/ports"
)

func (m *machine) approval() approval.Deps {
	files := osfs.Files{}
	return approval.Deps{
		Parser:      shellparse.Parser{},
		Saved:       approval.Store{Home: m.home, Files: files, Writer: osfs.ConfigWriter{}},
		UserHome:    m.userHome,
		Secrets:     m.secrets,
		ParseDotenv: koanf.Store{}.ParseDotenv,
		Processes:   m.processes,
		Path:        filepath.SplitList(m.getenv("PATH")),
	}
}

type approvalCmd struct {
	configFlags
	List    approvalListCmd    `cmd:"" default:"1" help:"List the saved rules of every project."`
	Revoke  approvalRevokeCmd  `cmd:"" help:"Remove a saved rule of this project."`
	Explain approvalExplainCmd `cmd:"" help:"Say whether a shell command would run, ask or be denied, and why."`
}

type approvalListCmd struct{}

func (approvalListCmd) Perform(ctx context.Context, w *wiring, parent *approvalCmd) error {
	w.printer.JSON = parent.JSON
	rules, err := w.approval().Saved.List(ctx)
	if err == nil {
		headless.PrintSavedRules(w.printer, rules)
	}
	return err
}

type approvalRevokeCmd struct {
	Rule []string `arg:"" optional:"" help:"The rule as listed, such as 'go test *'."`
	All  bool     `help:"Remove every rule of this project."`
}

// validate gives usage errors.
func (c approvalRevokeCmd) validate() error {
	if c.All == (strings.Join(c.Rule, "") != "") {
		return errors.New("give either a rule or --all")
	}
	return nil
}

func (c approvalRevokeCmd) Perform(ctx context.Context, w *wiring, parent *approvalCmd) error {
	w.printer.JSON = parent.JSON
	dir, err := workDir(parent.Workdir)
	if err != nil {
		return err
	}
	revoked, err := w.approval().Revoke(ctx, dir, strings.Join(c.Rule, " "))
	if err == nil {
		headless.PrintRulesRevoked(w.printer, revoked)
	}
	return err
}

type approvalExplainCmd struct {
	Agent   string             `short:"a" placeholder:"AGENT" help:"The agent whose levels and shell filter apply."`
	Mode    ports.ApprovalMode `name:"approval" enum:"manual,auto,plan,bypass" default:"manual" placeholder:"MODE" help:"The approval mode: manual, auto, plan or bypass (default: manual)."`
	Command []string           `arg:"" help:"After --, the command: one quoted line, or its words."`
}

func (c approvalExplainCmd) Perform(ctx context.Context, w *wiring, parent *approvalCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		dir, err := workDir(parent.Workdir)
		if err != nil {
			return err
		}
		decision, err := w.approval().Explain(ctx, cfg, approval.Trial{
			Agent: c.Agent, Mode: c.Mode, Dir: dir, Shell: proc.DetectShell(w.getenv).Name, Words: c.Command,
		})
		if err == nil {
			headless.PrintDecision(w.printer, decision)
		}
		return err
	})
}
