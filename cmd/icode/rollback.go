package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/adapters/search"
	"icode/adapters/snapshot"
	"icode/app/rollback"
	rules "icode/domain/rollback"
	"icode/ports"
)

func (w *wiring) changes() *rollback.Service {
	settings := func(dir string) ports.Settings { return w.config(dir).Settings() }
	return &rollback.Service{
		Clock:    w.clock,
		Sessions: w.store(),
		Files:    osfs.Files{},
		Settings: settings,
		Withheld: func(dir string) func(string) bool { return w.approval().Denied(settings(dir), dir) },
		UserHome: w.userHome,
		Disk:     w.snapshots(),
	}
}

// snapshots is one for the process, so that its sessions share their watch of a workspace.
func (w *wiring) snapshots() *snapshot.Disk {
	if w.disk == nil {
		w.disk = &snapshot.Disk{
			Sessions: filepath.Join(w.userConfig().Settings().Text(ports.SessionRoot), "sessions"),
			Home:     w.home, UserHome: w.userHome, Files: osfs.Files{}, Ignore: search.GitIgnore(w.userHome, w.getenv),
		}
	}
	return w.disk
}

type sessionsRollbackCmd struct {
	ID     string   `arg:"" help:"A session id, or a unique start of one."`
	Where  []string `arg:"" name:"n" help:"How many turns to drop; or 'to N' to keep the first N; or 'undo'."`
	Only   string   `enum:",files,conversation" default:"" placeholder:"WHAT" help:"Roll back only the files, or only the conversation."`
	Path   []string `sep:"none" placeholder:"PATH" help:"Restore only this file or folder, named from the session's directory. It can be repeated."`
	Except []string `sep:"none" placeholder:"PATH" help:"Leave this file or folder as it is. It can be repeated."`
	Also   []string `sep:"none" placeholder:"PATH" help:"Take back changes here that may be someone else's too. It can be repeated."`
	DryRun bool     `help:"Say what would happen, and change nothing."`
}

func (c sessionsRollbackCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	store := parent.store(w)
	command, err := rules.Parse(strings.TrimSpace(strings.Join(c.Where, " ") + " " + c.Only))
	if err != nil {
		return err
	}
	command.Paths, command.Except, command.Also = c.Path, c.Except, c.Also
	if len(c.Path)+len(c.Except)+len(c.Also) > 0 && !command.Files {
		return ports.Errorf(ports.CodeInvalidInput,
			"--path, --except and --also go with neither undo nor --only conversation.")
	}
	record, err := store.Find(ctx, c.ID)
	if err != nil {
		return err
	}
	act := w.changes().RollBack
	if c.DryRun {
		act = w.changes().Preview
	}
	report, err := act(ctx, record.ID, command)
	if err != nil {
		return err
	}
	headless.PrintRolledBack(w.printer, report, c.DryRun)
	if report.Complete() || c.DryRun {
		return nil
	}
	advice := ""
	if slices.ContainsFunc(report.Files, func(file ports.RestoredFile) bool { return file.Unsure }) {
		advice = " Then add --also PATH for a change that you know to be the agent's."
	}
	return ports.Errorf(ports.CodeFilesLeft,
		"The rollback is done, except for what the report names as not restored. "+
			"`icode sessions rollback %s undo` takes it back.%s",
		ports.ShortID(record.ID), advice)
}

type sessionsDiffCmd struct {
	ID   string `arg:"" help:"A session id, or a unique start of one."`
	Turn int    `placeholder:"N" help:"Show only the changes of this turn."`
	Stat bool   `help:"List the files without their lines."`
}

func (c sessionsDiffCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	record, err := parent.store(w).Find(ctx, c.ID)
	if err != nil {
		return err
	}
	files, err := w.changes().Diff(ctx, record.ID, c.Turn)
	if err == nil {
		headless.PrintDiff(w.printer, files, c.Stat)
	}
	return err
}
