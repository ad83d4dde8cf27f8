package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/app/export"
	"icode/ports"
)

func (w *wiring) exporter() ports.SessionExporter {
	return export.Service{Store: w.store(), Files: osfs.Files{}, UserHome: w.userHome, Version: version()}
}

// absolute resolves the value of a flag, which need not exist. An empty one stays empty.
func absolute(flag string) (string, error) {
	if flag == "" {
		return "", nil
	}
	return filepath.Abs(flag)
}

type sessionsSearchCmd struct {
	Text    []string `arg:"" help:"Words that must all be in one message."`
	Limit   uint16   `default:"20" placeholder:"N" help:"List at most N sessions (default: 20; 0 for all)."`
	Workdir string   `short:"C" placeholder:"DIR" help:"Search only the sessions of this directory."`
}

func (c sessionsSearchCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	parent.store(w)
	dir, err := absolute(c.Workdir)
	if err != nil {
		return err
	}
	hits, err := w.store().Search(ctx, ports.SessionSearch{
		Text: strings.Join(c.Text, " "), Dir: dir, Limit: int(c.Limit), Excerpts: true,
	})
	if err != nil {
		return err
	}
	if headless.PrintHits(w.printer, hits); c.Limit > 0 && len(hits) == int(c.Limit) {
		w.printer.Advise("There may be more: see them all with --limit 0.")
	}
	return nil
}

type sessionsForkCmd struct {
	ID string `arg:"" help:"A session id, or a unique start of one."`
}

func (c sessionsForkCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	record, err := parent.store(w).Find(ctx, c.ID)
	if err != nil {
		return err
	}
	if record, err = w.store().Fork(ctx, record.ID); err == nil {
		headless.PrintForked(w.printer, record)
	}
	return err
}

type sessionsExportCmd struct {
	ID     string              `arg:"" help:"A session id, or a unique start of one."`
	Format *ports.ExportFormat `short:"f" enum:"markdown,json,atif" placeholder:"FORMAT" help:"markdown, json or atif, which is Harbor's (default: json with --json or for a .json file, else markdown)."`
	Output string              `short:"o" placeholder:"FILE" help:"Write a new file, not standard output."`
}

func (c sessionsExportCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	parent.store(w)
	format := deref(c.Format)
	if format == "" && parent.JSON {
		format = ports.ExportJSON
	}
	if c.Output == "" || c.Output == "-" {
		content, err := w.exporter().Export(ctx, c.ID, format)
		if err == nil {
			_, err = os.Stdout.Write(content)
		}
		return err
	}
	path, err := absolute(c.Output)
	if err != nil {
		return err
	}
	if path, err = w.exporter().Save(ctx, c.ID, format, "", path); err == nil {
		headless.PrintExported(w.printer, path)
	}
	return err
}

// pruneFlags selects sessions, or runs of workflows.
type pruneFlags struct {
	OlderThan *age    `placeholder:"AGE" help:"Delete only those that have been idle this long, such as 30d, 8w or 12h."`
	Keep      *uint32 `placeholder:"N" help:"Keep the N most recently active."`
	Workdir   string  `short:"C" placeholder:"DIR" help:"Consider only those of this directory."`
	DryRun    bool    `short:"n" help:"List what would be deleted, and delete nothing."`
}

func (c pruneFlags) validate() error {
	if c.OlderThan == nil && c.Keep == nil {
		return errors.New("say which to delete, with --older-than, --keep or both")
	}
	return nil
}

func (c pruneFlags) pruning() (pruning ports.Pruning, err error) {
	pruning = ports.Pruning{Keep: int(deref(c.Keep)), DryRun: c.DryRun}
	if c.OlderThan != nil {
		pruning.Before = time.Now().Add(-time.Duration(*c.OlderThan))
	}
	pruning.Dir, err = absolute(c.Workdir)
	return pruning, err
}

type sessionsPruneCmd struct{ pruneFlags }

func (c sessionsPruneCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	parent.store(w)
	pruning, err := c.pruning()
	if err != nil {
		return err
	}
	tally := headless.Tally{Printer: w.printer}
	if err := w.store().Prune(ctx, pruning, tally.Add); err != nil {
		return err
	}
	return tally.Sum()
}

// age is a flag such as 30d. It takes no m, which some would mean as months.
type age time.Duration

// Decode is called by kong.
func (a *age) Decode(ctx *kong.DecodeContext) error {
	text := strings.ToLower(ctx.Scan.Pop().String())
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		digits, found := strings.CutSuffix(text, suffix)
		if count, err := strconv.ParseUint(digits, 10, 32); found && err == nil {
			const century = 100 * 365 * 24 * time.Hour
			*a = age(min(time.Duration(count), century/unit) * unit)
			return nil
		}
	}
	return errors.New("give a whole number of hours, days or weeks, such as 12h, 30d or 8w")
}

type sessionsMigrateCmd struct {
	To   string `arg:"" optional:"" name:"root" help:"The storage root to copy to (default: the one in use)."`
	From string `placeholder:"ROOT" help:"The storage root to copy from (default: the one in use)."`
}

func (c sessionsMigrateCmd) validate() error {
	if c.To == "" && c.From == "" {
		return errors.New("give the new root, or the old one with --from")
	}
	return nil
}

func (c sessionsMigrateCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) (err error) {
	parent.store(w)
	var migration ports.Migration
	if migration.From, err = absolute(c.From); err != nil {
		return err
	}
	if migration.To, err = absolute(c.To); err != nil {
		return err
	}
	tally := headless.Tally{Printer: w.printer}
	if err := archiveOf(w).Migrate(ctx, migration, tally.Add); err != nil {
		return err
	}
	err = tally.Sum()
	if err == nil && c.From == "" {
		w.printer.Advise("The originals are kept. To use the new root, run: icode config set " +
			string(ports.SessionRoot) + ` "` + migration.To + `"`)
	}
	return err
}
