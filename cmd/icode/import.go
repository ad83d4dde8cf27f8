package main

import (
	"context"
	"fmt"
	"os"

	"icode/adapters/headless"
	"icode/app/config"
	"icode/app/importer"
	"icode/app/preferences"
	"icode/ports"
)

type importCmd struct {
	Agent   string `arg:"" enum:"claude,codex,opencode" help:"The agent to import from: claude, codex or opencode."`
	Yes     bool   `short:"y" xor:"answer" help:"Import all that is shown without asking."`
	DryRun  bool   `xor:"answer" help:"Only show what would be imported."`
	Workdir string `short:"C" placeholder:"DIR" help:"Act as if started in this directory."`
}

func (c importCmd) Perform(ctx context.Context, w *wiring) error {
	return configFlags{Workdir: c.Workdir}.use(w, func(cfg *config.Config) error {
		plan, err := newImporter(w, cfg).Plan(ctx, c.Agent)
		if err != nil {
			return err
		}
		headless.PrintImportPlan(w.printer, plan.ImportPlan)
		switch {
		case c.DryRun || len(plan.Steps) == 0:
			return nil
		case !c.Yes && !isTerminal(os.Stdin):
			return ports.Errorf(ports.CodeInvalidInput, "Nothing was imported. Answer in a terminal, or pass --yes.")
		}
		fmt.Println()
		for i, step := range plan.Steps {
			if !c.Yes && !agrees(ctx, fmt.Sprintf("Import %d, the %s?", i+1, step.What)) {
				continue
			}
			if err := plan.Apply(ctx, i); err != nil {
				return fmt.Errorf("the %s could not be imported: %w", step.What, err)
			}
			fmt.Printf("Imported the %s.\n", step.What)
		}
		return ctx.Err()
	})
}

func newImporter(w *wiring, cfg *config.Config) importer.Importer {
	approval := w.approval()
	return importer.Importer{
		Config: cfg, Settings: preferences.Editor{Config: cfg}, Servers: mcpManager(w, cfg),
		Approval: approval, Plugins: pluginInstaller(w), Masker: approval.Secrets().Masker(),
	}
}
