package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/adapters/shellparse"
	"icode/app/trajectory"
	"icode/ports"
)

func trajectories(w *wiring) trajectory.Service {
	return trajectory.Service{
		Store:    w.store(),
		Changes:  w.changes(),
		Parser:   shellparse.Parser{},
		Settings: func(dir string) ports.Settings { return w.config(dir).Settings() },
		Files:    osfs.Files{},
		StoreDir: filepath.Join(w.userConfig().Settings().Text(ports.SessionRoot), "sessions"),
	}
}

type trajectoryCmd struct {
	Verb             string            `arg:"" optional:"" name:"export" enum:"export" default:"export" help:"This word may be left out."`
	Session          string            `short:"s" placeholder:"ID" help:"A session id, or a unique start of one. Required."`
	Out              string            `short:"o" placeholder:"FILE" help:"The file to write, or - for standard output. Required."`
	Format           trajectory.Format `short:"f" enum:"perfetto,json,csv,findings-csv" default:"perfetto" placeholder:"FORMAT" help:"perfetto (the default), json, csv or findings-csv."`
	Force            bool              `help:"Replace the file if it exists."`
	IncludeSensitive bool              `help:"Write paths and commands, not digests of them."`
	Events           *string           `hidden:""`
}

func (c trajectoryCmd) validate() error {
	switch {
	case c.Events != nil:
		return errors.New("--events is for iCode's logs, and icode keeps none: name a stored session with --session")
	case c.Session == "":
		return errors.New("name a session with --session; 'icode sessions' lists them")
	case c.Out == "":
		return errors.New("name the file to write with --out")
	}
	return nil
}

func (c trajectoryCmd) Perform(ctx context.Context, w *wiring) error {
	service := trajectories(w)
	w.printer.Warn(w.userConfig().Values.Warnings()...)
	analysis, err := service.Analyze(ctx, c.Session)
	if err != nil {
		return err
	}
	content, err := trajectory.Encode(analysis, c.Format, c.IncludeSensitive)
	if err != nil {
		return err
	}
	if c.Out == "-" {
		_, err = os.Stdout.Write(content)
		return err
	}
	path, err := filepath.Abs(c.Out)
	if err != nil {
		return err
	}
	if err := service.Save(ctx, path, content, c.Force); err != nil {
		return err
	}
	headless.PrintTrajectorySaved(w.printer, string(c.Format), c.Out, analysis.Timeline)
	return nil
}
