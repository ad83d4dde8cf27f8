package main

import (
	"context"
	"errors"
	"slices"

	"icode/adapters/headless"
	"icode/ports"
)

type sessionsCmd struct {
	JSON     bool                `help:"Write JSON."`
	List     sessionsListCmd     `cmd:"" default:"withargs" help:"List sessions, the most recently active first."`
	Show     sessionsShowCmd     `cmd:"" help:"Print a session's conversation."`
	Diff     sessionsDiffCmd     `cmd:"" help:"Print what a session's agent changed in files."`
	Rollback sessionsRollbackCmd `cmd:"" help:"Drop a session's last turns, and restore the files that they changed."`
	Apply    sessionsApplyCmd    `cmd:"" help:"Merge the changes in a session's worktree into the original checkout."`
	Search   sessionsSearchCmd   `cmd:"" help:"Find the sessions in which something was said."`
	Fork     sessionsForkCmd     `cmd:"" help:"Copy a session, to go on in another way."`
	Export   sessionsExportCmd   `cmd:"" help:"Write a session as Markdown, JSON or a trajectory for Harbor."`
	Import   sessionsImportCmd   `cmd:"" help:"Copy in the sessions of iCode and Claude Code."`
	Prune    sessionsPruneCmd    `cmd:"" help:"Delete old sessions."`
	Migrate  sessionsMigrateCmd  `cmd:"" help:"Copy all sessions to another storage root."`
	Delete   sessionsDeleteCmd   `cmd:"" help:"Delete sessions. Files that they changed stay as they are."`
}

// store sets the form of the output first, since opening the store may warn.
func (c *sessionsCmd) store(w *wiring) ports.SessionStore {
	w.printer.JSON = c.JSON
	store := w.store()
	w.printer.Warn(w.userConfig().Values.Warnings()...)
	return store
}

type sessionsListCmd struct {
	Limit   *int   `placeholder:"N" help:"List at most N sessions (default: 100, or all with --json; 0 for all)."`
	Workdir string `short:"C" placeholder:"DIR" help:"List only the sessions of this directory."`
}

func (c sessionsListCmd) validate() error {
	if c.Limit != nil && *c.Limit < 0 {
		return errors.New("--limit cannot be negative")
	}
	return nil
}

func (c sessionsListCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) (err error) {
	store := parent.store(w)
	const page = 100
	var query ports.SessionQuery
	paged := c.Limit == nil && !parent.JSON
	if paged {
		query.Limit = page + 1
	} else if c.Limit != nil {
		query.Limit = *c.Limit
	}
	if query.Dir, err = absolute(c.Workdir); err != nil { // not workDir: sessions outlive their directories
		return err
	}
	records, err := store.List(ctx, query)
	if err != nil {
		return err
	}
	if paged && len(records) > page {
		records = records[:page]
		defer w.printer.Warn(ports.Warnf("list_cut",
			"These are the latest %d sessions. --limit 0 lists them all.", page))
	}
	headless.PrintSessions(w.printer, records)
	return nil
}

type sessionsShowCmd struct {
	ID string `arg:"" help:"A session id, or a unique start of one."`
}

func (c sessionsShowCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	store := parent.store(w)
	record, err := store.Find(ctx, c.ID)
	if err != nil {
		return err
	}
	items, err := store.Items(ctx, record.ID)
	if err == nil {
		headless.PrintTranscript(w.printer, record, items)
	}
	return err
}

type sessionsDeleteCmd struct {
	IDs []string `arg:"" name:"id" help:"Session ids, or unique starts of them."`
}

// Perform finds every session before it deletes any, so that a typo deletes nothing.
func (c sessionsDeleteCmd) Perform(ctx context.Context, w *wiring, parent *sessionsCmd) error {
	store := parent.store(w)
	var records []ports.SessionRecord
	for _, selector := range c.IDs {
		record, err := store.Find(ctx, selector)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(records, func(r ports.SessionRecord) bool { return r.ID == record.ID }) {
			records = append(records, record)
		}
	}
	for _, record := range records {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := store.Delete(ctx, record.ID); err != nil {
			return err
		}
		headless.PrintSessionDeleted(w.printer, record)
	}
	return nil
}
