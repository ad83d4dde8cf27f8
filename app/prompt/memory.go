package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"icode/app/textfile"
	"icode/app/tools"
	"icode/domain/approval"
	"icode/ports"
)

const (
	memoryTokens     = 35_000
	folderDepth      = 2
	filesPerFolder   = 100
	foldersPerListed = 1000
)

// memoryLoader gathers instruction files, each once, until the budget is spent.
type memoryLoader struct {
	files     approval.Unasked
	workspace tools.Workspace
	budget    int    // bytes; negative once a file has overflowed
	limit     string // says what the budget is
	imports   int
	seen      map[string]bool
	loaded    []MemoryFile
	warnings  []ports.Warning
}

func newMemoryLoader(files approval.Unasked, userHome, dir string) *memoryLoader {
	return &memoryLoader{
		files:     files,
		workspace: tools.Workspace{Dir: dir, Home: userHome},
		budget:    memoryTokens * ports.BytesPerToken,
		limit:     "instruction files may total 35,000 tokens",
		seen:      map[string]bool{},
	}
}

// guide loads a folder's AGENTS.md, or its CLAUDE.md if it has none, and then its CLAUDE.local.md.
func (l *memoryLoader) guide(ctx context.Context, folder, boundary string) {
	entries, _ := l.files.ReadDir(folder) // an unreadable folder has no guide
	find := func(wanted string) string {
		// Entries are sorted, so the usual upper-case spelling is met first.
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), wanted) && !entry.IsDir() {
				return entry.Name()
			}
		}
		return ""
	}
	for _, name := range []string{cmp.Or(find("AGENTS.md"), find("CLAUDE.md")), find("CLAUDE.local.md")} {
		if name != "" {
			l.loadWithImports(ctx, filepath.Join(folder, name), boundary)
		}
	}
}

func (l *memoryLoader) listedFile(ctx context.Context, listed string) {
	path, boundary := l.locate(listed)
	if !isMemory(path) {
		l.skip(path, "only .md and .txt files can be memory")
		return
	}
	l.load(ctx, path, boundary)
}

// listedFolder loads a folder level by level.
func (l *memoryLoader) listedFolder(ctx context.Context, listed string) {
	root, boundary := l.locate(listed)
	level, count := []string{root}, 0
	for depth := 0; depth <= folderDepth; depth++ {
		var next []string
		for _, folder := range level[:min(len(level), foldersPerListed)] {
			files, folders := l.list(folder)
			next = append(next, folders...)
			for _, path := range files {
				if count++; count > filesPerFolder {
					l.skip(path, "a memory folder gives at most 100 files")
					return
				}
				l.load(ctx, path, boundary)
			}
		}
		level = next
	}
}

func (l *memoryLoader) list(folder string) (files, folders []string) {
	entries, err := l.files.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.skip(folder, err.Error())
	}
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			folders = append(folders, path)
		case isMemory(path):
			files = append(files, path)
		}
	}
	return files, folders
}

// locate makes a listed path absolute. A relative one may not leave the working directory.
func (l *memoryLoader) locate(listed string) (path, boundary string) {
	path = l.workspace.Abs(listed)
	if filepath.IsAbs(listed) || strings.HasPrefix(listed, "~") {
		return path, ""
	}
	return path, l.workspace.Dir
}

// load adds one file. With a boundary it must lie inside that folder after
// following links, so that a cloned repository cannot have a private file sent
// to the model.
func (l *memoryLoader) load(ctx context.Context, path, boundary string) (text string, added bool) {
	target, err := l.files.Resolve(path)
	if err != nil {
		l.skip(path, err.Error())
		return "", false
	}
	if l.seen[target] || l.budget < 0 {
		return "", false
	}
	if boundary != "" && !l.inside(target, boundary) {
		l.skip(path, outsideError(boundary).Error())
		return "", false
	}
	l.seen[target] = true

	text, err = l.read(ctx, path, l.budget)
	switch _, tooLarge := errors.AsType[*textfile.TooLargeError](err); {
	case errors.Is(err, fs.ErrNotExist): // profiles are shared between projects, and not each has every file
	case tooLarge:
		l.budget = -1
		l.skip(path, l.limit+", so it and all after it are left out; shorten them")
	case err != nil:
		l.skip(path, err.Error())
	case text != "":
		l.add(path, text)
	}
	return text, text != ""
}

func (l *memoryLoader) read(ctx context.Context, path string, limit int) (string, error) {
	text, err := textfile.ReadProse(ctx, l.files, path, limit)
	return strings.TrimSpace(strings.ReplaceAll(text, "\r", "\n")), err
}

func (l *memoryLoader) add(path, text string) MemoryFile {
	file := MemoryFile{Path: path, Text: text}
	l.loaded, l.budget = append(l.loaded, file), l.budget-len(text)
	return file
}

func outsideError(boundary string) error {
	return fmt.Errorf("it leads outside %s; "+
		"list it by its absolute path under the agent's memory.files to use it", boundary)
}

// resolved follows links. Where that fails, so does reading the file.
func (l *memoryLoader) resolved(path string) string {
	if target, err := l.files.Resolve(path); err == nil {
		return target
	}
	return path
}

func (l *memoryLoader) inside(target, boundary string) bool {
	boundary, err := l.files.Resolve(boundary)
	return err == nil && ports.Within(boundary, target)
}

func (l *memoryLoader) skip(path, reason string) {
	l.warnings = append(l.warnings, ports.Warnf("memory_skipped", "Skipped %s: %s.", path, reason))
}

func isMemory(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".md" || extension == ".txt"
}
