package sessionimport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"icode/app/textfile"
	"icode/domain/foreign"
	"icode/ports"
)

const (
	maxFileBytes = 256 << 20
	// maxDepth is how many folders down a search goes: enough for projects/<project> in a copy of ~/.claude.
	maxDepth = 3

	icodeFile     = "session.json"
	icodeBackup   = "session.json.bak"
	icodeRecovery = "session.recovery.json"
)

// Source is a file, or one of iCode's folders, that should hold a session.
type Source struct {
	Path   string
	folder bool
	err    error // why a folder could not be searched
}

// Usual finds the sessions in iCode's and Claude Code's own folders, either of which may be missing.
func (v Service) Usual(folders ...string) (sources []Source) {
	for _, folder := range folders {
		if _, err := v.Files.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
			sources = append(sources, v.search(folder, 1)...)
		}
	}
	return sources
}

// At finds the sessions at absolute paths, each of which must lead to some.
func (v Service) At(paths ...string) (sources []Source, err error) {
	for _, path := range paths {
		info, err := v.Files.Stat(path)
		if err != nil {
			return nil, ports.Errorf(ports.CodeInvalidInput, "Nothing was imported: %v. Check the path.", err)
		}
		found := []Source{{Path: path}}
		if info.IsDir() {
			found = v.search(path, maxDepth)
		}
		if len(found) == 0 {
			return nil, ports.Errorf(ports.CodeInvalidInput, "Nothing was imported: there is no session in %s. "+
				"Name a folder with iCode's session.json or Claude Code's .jsonl files at most %d folders down.",
				path, maxDepth)
		}
		sources = append(sources, found...)
	}
	return sources, nil
}

func (v Service) search(folder string, depth int) (sources []Source) {
	entries, err := v.Files.ReadDir(folder)
	if err != nil {
		return []Source{{Path: folder, err: err}}
	}
	if slices.ContainsFunc(entries, isICodeFile) {
		return []Source{{Path: folder, folder: true}}
	}
	if uuid.Validate(filepath.Base(folder)) == nil && depth < maxDepth {
		return nil // the logs and sub-agents of one session, icode's or Claude Code's
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") && !slices.Contains([]string{".claude", ".chrys"}, entry.Name()):
		case isTranscript(path), isFlatICodeFile(entry.Name()):
			sources = append(sources, Source{Path: path})
		case depth > 0 && v.isFolder(path):
			sources = append(sources, v.search(path, depth-1)...)
		}
	}
	return sources
}

func (v Service) isFolder(path string) bool {
	info, err := v.Files.Stat(path)
	return err == nil && info.IsDir()
}

func isTranscript(path string) bool { return strings.EqualFold(filepath.Ext(path), ".jsonl") }

func isICodeFile(entry fs.DirEntry) bool {
	return slices.Contains([]string{icodeFile, icodeBackup, icodeRecovery}, entry.Name())
}

// isFlatICodeFile knows the form that iCode used before folders: a short id, and .json.
func isFlatICodeFile(name string) bool {
	id, isJSON := strings.CutSuffix(name, ".json")
	return isJSON && len(id) == 12 && strings.Trim(id, "0123456789abcdef") == ""
}

func (v Service) read(ctx context.Context, source Source) (foreign.Session, error) {
	switch {
	case source.err != nil:
		return foreign.Session{}, source.err
	case source.folder:
		return v.readFolder(ctx, source.Path)
	}
	return v.readFile(ctx, source.Path)
}

func (v Service) readFile(ctx context.Context, path string) (foreign.Session, error) {
	info, err := v.Files.Stat(path)
	if err != nil {
		return foreign.Session{}, err
	}
	if info.Size() > maxFileBytes {
		return foreign.Session{}, &textfile.TooLargeError{Limit: maxFileBytes}
	}
	text, err := textfile.Read(ctx, v.Files, path, maxFileBytes)
	if err != nil {
		return foreign.Session{}, err
	}
	if isTranscript(path) {
		return foreign.ReadClaude(text, info.ModTime())
	}
	return foreign.ReadICode(text, info.ModTime())
}

// readFolder takes the file that iCode itself would open: the checkpoint of an unfinished
// turn if that is later, and a spare copy if session.json is damaged.
func (v Service) readFolder(ctx context.Context, folder string) (foreign.Session, error) {
	session, err := v.readFile(ctx, filepath.Join(folder, icodeFile))
	if _, unwanted := errors.AsType[foreign.Unwanted](err); err != nil && !unwanted {
		for _, name := range v.spareCopies(folder) {
			if spare, failure := v.readFile(ctx, filepath.Join(folder, name)); failure == nil {
				note := fmt.Sprintf("Read from %s, since %s failed: %v.", name, icodeFile, err)
				spare.Losses = append(spare.Losses, note)
				session, err = spare, nil
				break
			}
		}
	}
	checkpoint, failure := v.readFile(ctx, filepath.Join(folder, icodeRecovery))
	if failure == nil && (err != nil || checkpoint.Updated().After(session.Updated())) {
		session, err = checkpoint, nil
	}
	return session, err
}

// spareCopies names the backup and then the copies of each turn, the latest first.
func (v Service) spareCopies(folder string) (names []string) {
	turn := func(name string) int {
		number, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(name), "turn_"), ".json"))
		return number
	}
	entries, _ := v.Files.ReadDir(filepath.Join(folder, "snapshots")) // there may be none
	for _, entry := range entries {
		if turn(entry.Name()) > 0 {
			names = append(names, filepath.Join("snapshots", entry.Name()))
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(turn(b), turn(a)) })
	return slices.Insert(names, 0, icodeBackup)
}
