package memory

import (
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	rules "icode/domain/memory"
	"icode/ports"
)

const (
	// maxOperations is how many of a scope's latest can be undone.
	maxOperations   = 100
	maxJournalBytes = 64 << 20
)

// operation is a line of the journal.
type operation struct {
	ID     string             `json:"operation_id"`
	Action ports.MemoryAction `json:"action"`
	Entry  string             `json:"id"`
	At     time.Time          `json:"at"`
	Writer string             `json:"writer"`
	Files  []fileChange       `json:"files"`
}

// fileChange is what an operation did to one file. Empty text stands for no file.
type fileChange struct {
	Name          string `json:"name"` // from the scope's folder
	Before        string `json:"before,omitempty"`
	AfterRevision string `json:"after_revision,omitempty"`

	after string
}

// commit carries an edit out.
func (s Store) commit(
	f *folder, action ports.MemoryAction, writer string, edit rules.Edit,
) (ports.MemoryResult, error) {
	result := ports.MemoryResult{Action: action, Outcome: edit.Outcome, Entry: edit.Entry}
	var changes []fileChange
	for _, e := range edit.Put {
		file := filepath.Join(f.path, fileOf(e))
		text, err := s.encode(e, file, f.texts[file])
		if err != nil {
			return result, err
		}
		changes = append(changes, fileChange{Name: fileOf(e), after: text})
		if e.ID == edit.Entry.ID {
			if result.Entry, err = s.decode(f.Place, file, text); err != nil {
				return result, err
			}
		}
	}
	for _, e := range edit.Remove {
		changes = append(changes, fileChange{Name: fileOf(e)})
	}
	var err error
	op := operation{Action: action, Entry: result.Entry.ID, Writer: writer, Files: changes}
	result.Operation, err = s.record(f, op)
	return result, err
}

// record changes files, and returns the operation's id. The journal comes first, so that
// what a killed process leaves half done can be undone.
func (s Store) record(f *folder, op operation) (id string, err error) {
	if len(op.Files) == 0 {
		return "", nil
	}
	op.ID, op.At = s.newID("op"), s.now()
	for i, change := range op.Files {
		file := filepath.Join(f.path, change.Name)
		if _, missing := s.Files.Lstat(file); missing == nil && f.texts[file] == "" {
			return "", ports.Node{File: file}.Errorf("it is in the way, and is no sound entry; mend or delete it")
		}
		op.Files[i].Before, op.Files[i].AfterRevision = f.texts[file], rules.Revision(change.after)
	}
	if err := s.saveJournal(f.Place, append(s.journal(f.Place), op)); err != nil {
		return "", err
	}
	defer s.refresh(f.Place)
	for _, change := range op.Files {
		if err := s.save(filepath.Join(f.path, change.Name), change.after); err != nil {
			return "", err
		}
	}
	return op.ID, nil
}

// journal leaves out the lines that cannot be used: a damaged one costs only its own undo.
func (s Store) journal(place rules.Place) (operations []operation) {
	text, _ := s.text(s.pathOf(place, journalName), maxJournalBytes)
	elsewhere := func(change fileChange) bool {
		dir, name := path.Split(change.Name)
		return dir != entriesFolder+"/" && dir != inboxFolder+"/" || !rules.ValidID(strings.TrimSuffix(name, ".md"))
	}
	for line := range strings.Lines(text) {
		var op operation
		if json.Unmarshal([]byte(line), &op) == nil && len(op.Files) > 0 && !slices.ContainsFunc(op.Files, elsewhere) {
			operations = append(operations, op)
		}
	}
	return operations
}

func (s Store) saveJournal(place rules.Place, operations []operation) error {
	var text strings.Builder
	for _, op := range operations[max(0, len(operations)-maxOperations):] {
		_ = json.NewEncoder(&text).Encode(op) // it is plain data
	}
	return s.save(s.pathOf(place, journalName), text.String())
}

// Undo takes back an operation, or the latest one on an entry, or with no id the latest of all.
func (v View) Undo(ctx context.Context, id string) (result ports.MemoryResult, err error) {
	var latest operation
	var place rules.Place
	for _, candidate := range v.places {
		for _, op := range v.store.journal(candidate) {
			if (id == "" || id == op.ID || id == op.Entry) && (place == candidate || !op.At.Before(latest.At)) {
				latest, place = op, candidate
			}
		}
	}
	if latest.ID == "" {
		return result, ports.Errorf(rules.CodeNotFound, "There is no such change to undo.")
	}
	err = v.store.locked(ctx, place, func(f *folder) error {
		result, err = v.store.undo(f, latest)
		return err
	})
	return result, err
}

func (s Store) undo(f *folder, op operation) (ports.MemoryResult, error) {
	result := ports.MemoryResult{Action: ports.MemoryUndo, Outcome: ports.MemoryApplied, Operation: op.ID}
	for _, change := range op.Files {
		file := filepath.Join(f.path, change.Name)
		text, err := s.text(file, rules.MaxFileBytes)
		if err != nil || text != change.Before && rules.Revision(text) != change.AfterRevision {
			return result, ports.Errorf(rules.CodeRevisionConflict,
				"%s has changed since, so nothing was undone. Edit it yourself, or name another entry to undo.", file)
		}
	}
	defer s.refresh(f.Place)
	for _, change := range slices.Backward(op.Files) {
		if err := s.save(filepath.Join(f.path, change.Name), change.Before); err != nil {
			return result, err
		}
	}
	// The entry is as it is again, or else as it last was.
	result.Entry, _ = append(s.read(f.Place).shelf, f.shelf...).Find(op.Entry)
	result.Entry.ID, result.Entry.Scope = op.Entry, f.Scope()
	others := slices.DeleteFunc(s.journal(f.Place), func(other operation) bool { return other.ID == op.ID })
	return result, s.saveJournal(f.Place, others)
}
