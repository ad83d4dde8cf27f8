package runstore

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"icode/ports"
)

// CopyTo copies the runs that another store lacks, oldest first.
func (s Store) CopyTo(ctx context.Context, to Store, report func(ports.SessionOutcome)) error {
	records, err := s.List()
	for _, record := range slices.Backward(records) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		outcome := ports.SessionOutcome{ID: record.ID, Title: "A run of the workflow " + record.Workflow, Fate: ports.FatePresent}
		if there, err := os.Stat(to.journalPath(record.ID)); err != nil {
			outcome = outcome.After(ports.FateCopied, s.copyRun(to, record))
		} else if here, err := os.Stat(s.journalPath(record.ID)); err == nil && there.Size() < here.Size() {
			outcome.Note = "The copy is older. To replace it, delete " + filepath.Join(to.Dir, record.ID) + " and migrate again."
		}
		report(outcome)
	}
	return err
}

func (s Store) copyRun(to Store, record ports.WorkflowRecord) error {
	lock, err := s.own(record.ID)
	if err != nil {
		return err
	}
	defer lock.Close()
	content, err := os.ReadFile(s.journalPath(record.ID))
	if err != nil {
		return failed(err)
	}
	path := to.journalPath(record.ID)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return failed(err)
	}
	part := path + ".part" // so that a copy cut short does not pass for the run
	if err := os.WriteFile(part, content, 0o600); err != nil {
		return failed(err)
	}
	_ = os.Chtimes(part, record.Updated, record.Updated) // at worst a prune takes it for newer
	return failed(os.Rename(part, path))
}
