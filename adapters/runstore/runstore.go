// Package runstore keeps each run of a workflow as a folder with a journal of JSON Lines.
package runstore

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"icode/ports"
)

const (
	// claimPatience outlasts another process's look at whether a run is active.
	claimPatience = 200 * time.Millisecond
	// tailBytes holds the line that ends a run.
	tailBytes = 64 << 10
)

// Store implements ports.RunStore.
type Store struct{ Dir string }

func (s Store) journalPath(id string) string { return filepath.Join(s.Dir, id, "journal.jsonl") }

func (s Store) lock(id string) *flock.Flock { return flock.New(filepath.Join(s.Dir, id, "lock")) }

func failed(err error) error {
	if err == nil {
		return nil
	}
	return ports.Errorf(ports.CodeStorage,
		"The journal of a workflow's run cannot be used: %w. Check that folder's free space and permissions.", err)
}

// Claim implements ports.RunStore.
func (s Store) Claim(id string) (ports.RunJournal, error) {
	if err := os.MkdirAll(filepath.Join(s.Dir, id), 0o700); err != nil {
		return nil, failed(err)
	}
	lock, err := s.own(id)
	if err != nil {
		return nil, err
	}
	file, err := openWhole(s.journalPath(id))
	if err != nil {
		return nil, errors.Join(failed(err), lock.Close())
	}
	return journal{file, lock}, nil
}

// Delete implements ports.RunStore.
func (s Store) Delete(id string) error {
	lock, err := s.own(id)
	if err != nil {
		return err
	}
	err = os.Remove(s.journalPath(id))
	_ = lock.Close() // Windows removes no open file
	if err != nil {
		return failed(err)
	}
	return failed(os.RemoveAll(filepath.Join(s.Dir, id)))
}

func (s Store) own(id string) (*flock.Flock, error) {
	waiting, cancel := context.WithTimeout(context.Background(), claimPatience)
	defer cancel()
	lock := s.lock(id)
	if _, err := lock.TryLockContext(waiting, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ports.Errorf(ports.CodeSessionBusy, "Run %s is still going on. Wait for it, or stop it.",
			ports.ShortID(id))
	} else if err != nil {
		return nil, failed(err)
	}
	return lock, nil
}

// openWhole opens a journal for appending, less a last line that a kill has cut short.
func openWhole(path string) (*os.File, error) {
	content, err := os.ReadFile(path)
	if whole := wholeLines(content); len(whole) < len(content) {
		err = os.Truncate(path, int64(len(whole)))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

func wholeLines(content []byte) []byte { return content[:bytes.LastIndexByte(content, '\n')+1] }

type journal struct {
	file *os.File
	lock *flock.Flock
}

func (j journal) Append(entry ports.JournalEntry) error {
	encoder := json.NewEncoder(j.file)
	encoder.SetEscapeHTML(false)
	return failed(encoder.Encode(entry))
}

func (j journal) Close() error { return failed(errors.Join(j.file.Close(), j.lock.Close())) }

// Read implements ports.RunStore.
func (s Store) Read(id string) (entries []ports.JournalEntry, err error) {
	content, err := os.ReadFile(s.journalPath(id))
	for line := range bytes.Lines(wholeLines(content)) {
		var entry ports.JournalEntry
		if json.Unmarshal(line, &entry) != nil {
			return nil, ports.Errorf(ports.CodeStorage, "Line %d of %s is damaged. Start a new run.",
				len(entries)+1, s.journalPath(id))
		}
		entries = append(entries, entry)
	}
	return entries, failed(err)
}

// List implements ports.RunStore. It leaves out what does not begin as a journal.
func (s Store) List() (records []ports.WorkflowRecord, err error) {
	folders, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, folder := range folders {
		if record, found := s.record(folder.Name()); found {
			records = append(records, record)
		}
	}
	slices.SortFunc(records, func(a, b ports.WorkflowRecord) int { return b.Started.Compare(a.Started) })
	return records, failed(err)
}

// record reads only the first line of a journal, and the last.
func (s Store) record(id string) (record ports.WorkflowRecord, found bool) {
	file, err := os.Open(s.journalPath(id))
	if err != nil {
		return record, false
	}
	defer file.Close()
	var first struct {
		Started ports.WorkflowRecord `json:"started"`
	}
	line, _ := bufio.NewReader(file).ReadBytes('\n')
	info, err := file.Stat()
	if err != nil || json.Unmarshal(line, &first) != nil || first.Started.ID != id {
		return record, false
	}
	record = first.Started
	record.Status, record.Updated = s.outcome(id, file, info.Size()), info.ModTime().UTC()
	return record, true
}

func (s Store) outcome(id string, file *os.File, size int64) ports.RunOutcome {
	lock := s.lock(id)
	defer lock.Close()
	if free, err := lock.TryRLock(); err == nil && !free {
		return ports.RunActive
	}
	var last ports.JournalEntry
	tail := make([]byte, min(size, tailBytes))
	_, _ = file.ReadAt(tail, size-int64(len(tail)))
	tail = bytes.TrimSpace(tail)
	_ = json.Unmarshal(tail[len(wholeLines(tail)):], &last) // a line that is cut short is no ending
	if last.Ended == nil {
		return ports.RunOrphaned
	}
	return last.Ended.Outcome
}
