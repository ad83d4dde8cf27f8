// Package memory keeps what agents remember between sessions, as Markdown files in
// the icode home: a folder to a scope, a file to an entry, and a journal for undo.
package memory

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/app/frontmatter"
	"icode/app/textfile"
	"icode/app/userfile"
	rules "icode/domain/memory"
	"icode/domain/secrets"
	"icode/ports"
)

// The names in a scope's folder.
const (
	entriesFolder = "entries"
	inboxFolder   = "inbox"
	journalName   = "journal.jsonl"
	indexName     = "MEMORY.md"
	summaryName   = ".summary.json"
)

// Store is all the memory of one home. It holds no state, and is safe for concurrent use.
type Store struct {
	Files ports.Files
	YAML  ports.YAML
	Locks ports.FileLocks
	Clock ports.Clock
	// Root is the folder that holds the scopes.
	Root string
	// Mask hides the user's own secrets in a text.
	Mask func(string) string
}

// Exists reports whether anything has ever been saved.
func (s Store) Exists() bool {
	_, err := s.Files.Stat(s.Root)
	return err == nil
}

// folder is a scope as it was read.
type folder struct {
	rules.Place
	path    string
	shelf   rules.Shelf
	texts   map[string]string // of the entries' files, by path
	skipped []ports.SkippedFile
}

func (s Store) pathOf(place rules.Place, names ...string) string {
	return filepath.Join(s.Root, place.Folder(), filepath.Join(names...))
}

// fileOf is where an entry belongs, from its scope's folder.
func fileOf(e rules.Entry) string {
	if e.Status == ports.MemoryPending {
		return inboxFolder + "/" + e.ID + ".md"
	}
	return entriesFolder + "/" + e.ID + ".md"
}

// markdownFiles passes over what editors leave beside a file.
func (s Store) markdownFiles(dir string) ([]fs.DirEntry, error) {
	files, err := s.Files.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, userfile.ReadError(dir, err)
	}
	return slices.DeleteFunc(files, func(file fs.DirEntry) bool {
		return !strings.HasSuffix(file.Name(), ".md") || strings.HasPrefix(file.Name(), ".")
	}), nil
}

func (s Store) read(place rules.Place) *folder {
	f := &folder{Place: place, path: s.pathOf(place), texts: map[string]string{}}
	for _, name := range []string{entriesFolder, inboxFolder} {
		dir := filepath.Join(f.path, name)
		files, err := s.markdownFiles(dir)
		if err != nil {
			f.skipped = append(f.skipped, userfile.Skipped(dir, err))
		}
		for _, file := range files {
			path := filepath.Join(dir, file.Name())
			if err := s.readEntry(f, path); err != nil {
				f.skipped = append(f.skipped, userfile.Skipped(path, err))
			}
		}
	}
	return f
}

func (s Store) readEntry(f *folder, path string) error {
	text, err := s.text(path, rules.MaxFileBytes)
	if err != nil {
		return err
	}
	e, err := s.decode(f.Place, path, text)
	if _, twice := f.shelf.Find(e.ID); twice && err == nil {
		err = ports.Node{File: path}.Errorf("an entry has the same id; delete or rename one of the two")
	}
	if err == nil {
		f.shelf, f.texts[path] = append(f.shelf, e), text
	}
	return err
}

// text is "" for a file that is not there.
func (s Store) text(path string, limit int) (string, error) {
	text, err := textfile.ReadProse(context.Background(), s.Files, path, limit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", userfile.TextError(path, err)
	}
	return text, nil
}

// decode lets the folder say what is a proposal, so that nothing in its text can put one in force.
func (s Store) decode(place rules.Place, path, text string) (rules.Entry, error) {
	document, err := frontmatter.Parse(s.YAML, path, []byte(text))
	if err != nil {
		return rules.Entry{}, err
	}
	e, err := rules.Decode(document.Fields, document.Body(), strings.TrimSuffix(filepath.Base(path), ".md"), s.redact)
	e.Scope, e.Persona, e.Path, e.Revision = place.Scope(), place.Persona, path, rules.Revision(text)
	if filepath.Base(filepath.Dir(path)) == inboxFolder {
		e.Status = ports.MemoryPending
	} else if err == nil && e.Status == ports.MemoryPending {
		err = document.Fields.Errorf("the status is pending; move it to the inbox, or make it active")
	}
	return e, err
}

// encode keeps the comments and the unknown keys of the file that an entry had, where it can.
func (s Store) encode(e rules.Entry, path, old string) (string, error) {
	document, _ := frontmatter.Parse(s.YAML, path, []byte(old)) // it has been read before
	content, err := frontmatter.Rewrite(s.YAML, path, []byte(old), rules.Encode(e, document.Fields), e.Body)
	if err != nil && old != "" {
		return s.encode(e, path, "")
	}
	return string(content), err
}

// save writes a file for its owner alone, or with no text deletes it.
func (s Store) save(path, text string) (err error) {
	if text != "" {
		err = s.Files.Write(context.Background(), path, []byte(text), 0o600)
	} else if err = s.Files.Remove(path); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err != nil {
		return ports.Errorf(ports.CodeStorage, "Cannot save %s: %w. Check that its folder can be written.", path, err)
	}
	return nil
}

// locked lets work change a scope that no other process is changing.
func (s Store) locked(ctx context.Context, place rules.Place, work func(*folder) error) error {
	path := userfile.Reader{Files: s.Files}.Real(s.pathOf(place, journalName))
	unlock, err := s.Locks.Lock(ctx, path)
	if err != nil {
		return ports.Errorf(ports.CodeStorage, "The memory in %s cannot be changed: %w.", s.pathOf(place), err)
	}
	defer unlock()
	return work(s.read(place))
}

func (s Store) redact(text string) string { return secrets.Redact(s.Mask(text)) }

func (s Store) now() time.Time { return s.Clock.Now().UTC().Truncate(time.Millisecond) }

// newID makes an id such as m_20270331_9f2c41d07a.
func (s Store) newID(prefix string) string {
	var random [5]byte
	_, _ = rand.Read(random[:]) // it never fails
	return prefix + s.now().Format("_20060102_") + hex.EncodeToString(random[:])
}

// subfolders lists the names of the folders in one, if it is there.
func (s Store) subfolders(dir string) (names []string) {
	files, _ := s.Files.ReadDir(dir)
	for _, file := range files {
		if !file.Type().IsRegular() {
			names = append(names, file.Name())
		}
	}
	return names
}

// withPersonas lists a workspace's place, or for "" the global one, and those of the personas in it.
func (s Store) withPersonas(workspace string) []rules.Place {
	places := []rules.Place{{Workspace: workspace}}
	for _, persona := range s.subfolders(s.pathOf(places[0], rules.PersonasFolder)) {
		places = append(places, rules.Place{Workspace: workspace, Persona: persona})
	}
	return places
}

func (s Store) everyPlace() []rules.Place {
	places := s.withPersonas("")
	for _, workspace := range s.subfolders(filepath.Join(s.Root, rules.WorkspacesFolder)) {
		places = append(places, s.withPersonas(workspace)...)
	}
	return places
}

// DeletePersona deletes all that a persona remembers, in every project.
func (s Store) DeletePersona(ctx context.Context, id string) error {
	for _, place := range s.everyPlace() {
		if place.Persona != id {
			continue
		}
		err := s.locked(ctx, place, func(f *folder) error { return userfile.RemoveAll(s.Files, f.path) })
		if err != nil {
			return err
		}
	}
	return nil
}
