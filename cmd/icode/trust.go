package main

import (
	"cmp"
	"context"
	"path/filepath"

	"icode/adapters/headless"
	"icode/app/config"
)

type trustCmd struct {
	configFlags
	Grant  trustGrantCmd  `cmd:"" default:"withargs" help:"Trust a directory's project as it is now. This is the default."`
	List   trustListCmd   `cmd:"" help:"List the trusted directories."`
	Revoke trustRevokeCmd `cmd:"" help:"End the trust in a directory."`
}

type trustGrantCmd struct {
	Dir string `arg:"" optional:"" help:"By default, the current directory."`
}

func (c trustGrantCmd) Perform(ctx context.Context, w *wiring, parent *trustCmd) error {
	flags := configFlags{JSON: parent.JSON, Workdir: cmp.Or(c.Dir, parent.Workdir)}
	return flags.use(w, func(cfg *config.Config) error {
		trusted, err := cfg.Trust.Grant(ctx, cfg.Project)
		if err == nil {
			headless.PrintTrusted(w.printer, trusted)
		}
		return err
	})
}

type trustListCmd struct{}

func (trustListCmd) Perform(w *wiring, parent *trustCmd) error {
	w.printer.JSON = parent.JSON
	dirs, err := w.userConfig().Trust.List()
	if err == nil {
		headless.PrintTrustedDirs(w.printer, dirs)
	}
	return err
}

type trustRevokeCmd struct {
	Dir string `arg:"" optional:"" help:"By default, the current directory."`
}

func (c trustRevokeCmd) Perform(ctx context.Context, w *wiring, parent *trustCmd) error {
	w.printer.JSON = parent.JSON
	dir, err := filepath.Abs(cmp.Or(c.Dir, parent.Workdir))
	if err != nil {
		return err
	}
	revoked, err := w.userConfig().Trust.Revoke(ctx, dir)
	if err == nil {
		headless.PrintRevoked(w.printer, cmp.Or(revoked, dir), revoked != "")
	}
	return err
}
