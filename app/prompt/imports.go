package prompt

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"icode/ports"
)

const (
	maxImportDepth = 5
	maxImports     = 100
	maxImportBytes = 64 << 10
	// maxMentions bounds the words of one file that are looked for on disk.
	maxMentions = 1000
)

// loadWithImports adds an instruction file, and after it those that it names as @path.
func (l *memoryLoader) loadWithImports(ctx context.Context, path, boundary string) {
	if text, ok := l.load(ctx, path, boundary); ok {
		l.importAll(ctx, MemoryFile{Path: path, Text: text}, boundary, 1)
	}
}

func (l *memoryLoader) importAll(ctx context.Context, from MemoryFile, boundary string, depth int) {
	names := mentions(from.Text)
	if len(names) > maxMentions {
		l.skip("the later imports of "+from.Path, fmt.Sprintf("a file may name %d; remove some", maxMentions))
		names = names[:maxMentions]
	}
	for _, name := range names {
		path, err := l.findImport(from.Path, name)
		var text string
		if err == nil && path != "" {
			text, err = l.readImport(ctx, path, boundary, depth)
		}
		if err != nil {
			l.skip("@"+name+" in "+from.Path, err.Error())
		} else if text != "" {
			l.importAll(ctx, l.add(path, text), boundary, depth+1)
		}
	}
}

// findImport gives no path for a word such as @alice or @types/node, which names no file.
func (l *memoryLoader) findImport(from, name string) (path string, err error) {
	// The file may be a link, whose imports were written for the place that it leads to.
	for _, origin := range []string{from, l.resolved(from)} {
		path = ports.AbsPath(filepath.Dir(origin), l.workspace.Home, filepath.FromSlash(name))
		if info, err := l.files.Stat(path); err == nil && info.IsDir() {
			return "", nil
		} else if err == nil {
			return path, nil
		}
	}
	if isMemory(name) || strings.IndexAny(name, ".~") == 0 {
		return "", fmt.Errorf("there is no file %s; correct the path", path)
	}
	return "", nil
}

// readImport gives no text for a file that is loaded already.
func (l *memoryLoader) readImport(ctx context.Context, path, boundary string, depth int) (string, error) {
	target := l.resolved(path)
	switch {
	case l.seen[target] || l.budget < 0:
		return "", nil
	case boundary != "" && !l.inside(target, boundary):
		return "", outsideError(boundary)
	case depth > maxImportDepth:
		return "", fmt.Errorf("imports may be %d deep; import it from a file higher up", maxImportDepth)
	case l.imports == maxImports:
		return "", fmt.Errorf("at most %d files are imported; join some", maxImports)
	}
	l.seen[target] = true
	l.imports++
	text, err := l.read(ctx, path, maxImportBytes)
	if len(text) > l.budget {
		return "", fmt.Errorf("%s; shorten them", l.limit)
	}
	return text, err
}

// mentions lists the words that start with @, outside code blocks and code spans.
// A space within one is written with a backslash before it.
func mentions(text string) (names []string) {
	fence := ""
	for line := range strings.Lines(text) {
		start := strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(start, fence) && strings.Trim(start, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(start, "~~~"),
			strings.HasPrefix(start, "```") && !strings.Contains(strings.TrimLeft(start, "`"), "`"):
			fence = start[:len(start)-len(strings.TrimLeft(start, start[:1]))]
		default:
			names = append(names, lineMentions(line)...)
		}
	}
	return names
}

func lineMentions(line string) (names []string) {
	const heldSpace = "\x00" // which no text file has
	for i, part := range strings.Split(strings.ReplaceAll(line, "``", "`"), "`") {
		if isCode := i%2 == 1; isCode {
			continue
		}
		for word := range strings.FieldsSeq(strings.ReplaceAll(part, `\ `, heldSpace)) {
			name, marked := strings.CutPrefix(strings.TrimLeft(word, `(*"'`), "@")
			name, _, _ = strings.Cut(name, "#")
			if name = strings.TrimRight(name, `.,;:!?)*"'。，`); marked && name != "" {
				names = append(names, strings.ReplaceAll(name, heldSpace, " "))
			}
		}
	}
	return names
}
