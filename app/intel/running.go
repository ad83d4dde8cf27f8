package intel

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"icode/domain/lsp"
	"icode/ports"
)

const (
	maxFileBytes = 2 << 20
	maxWatched   = 20_000
	// keptOpen is how many files stay open from one job to the next.
	keptOpen = 40
)

// Running is a live server in the hands of one job.
type Running struct {
	ports.CodeQueries
	server  ports.LanguageServer
	spec    ports.LanguageServerSpec
	root    string
	machine Machine
	stamps  map[string]stamp  // the files on disk as the server knows them; nil before the first scan
	open    []string          // the last used comes last
	shown   map[string]string // the text that the server has of each open file that exists
}

type stamp struct{ size, modified int64 }

// Read returns a file's text as the file tools see it: decoded, with its own line ends.
func (r *Running) Read(ctx context.Context, path string) (string, error) {
	file, err := r.machine.Files.Open(ctx, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if len(text) > maxFileBytes {
		return "", fmt.Errorf("it is over %d MiB", maxFileBytes>>20)
	}
	return string(text), err
}

// Open has the server open files, as it must before it is asked about them.
func (r *Running) Open(ctx context.Context, paths ...string) error {
	r.use(paths...)
	return r.sync(ctx, nil, nil)
}

func (r *Running) use(paths ...string) {
	for _, path := range paths {
		r.open = append(slices.DeleteFunc(r.open, func(open string) bool { return open == path }), path)
	}
}

// sync gives the server each open file as it is on disk, unless texts has another
// text for it, or nil to say that it does not exist.
func (r *Running) sync(ctx context.Context, texts map[string]*string, disk map[string]ports.DiskEvent) error {
	r.shown = map[string]string{}
	for _, path := range r.open {
		switch text, given := texts[path]; {
		case text != nil:
			r.shown[path] = *text
		case !given:
			if onDisk, err := r.Read(context.WithoutCancel(ctx), path); err == nil {
				r.shown[path] = onDisk
			}
		}
	}
	return r.server.Sync(ctx, r.shown, disk)
}

// scan begins a job. It finds what commands, rollbacks and people have done to the files since the last one.
func (r *Running) scan(ctx context.Context) map[string]ports.DiskEvent {
	r.open = r.open[max(len(r.open)-keptOpen, 0):]
	found, err := r.machine.Searcher.Files(ctx, r.query(lsp.Glob(r.spec, r.spec.Manifests...), maxWatched))
	if err != nil {
		return nil
	}
	events, stamps := map[string]ports.DiskEvent{}, map[string]stamp{}
	for _, file := range found.Files {
		info, err := r.machine.Files.Stat(file.Path)
		if err != nil {
			continue
		}
		stamps[file.Path] = stamp{info.Size(), info.ModTime().UnixNano()}
		if old, known := r.stamps[file.Path]; known && old != stamps[file.Path] {
			events[file.Path] = ports.DiskChanged
		} else if !known && r.stamps != nil {
			events[file.Path] = ports.DiskCreated
		}
	}
	for path := range r.stamps {
		if _, exists := stamps[path]; !exists {
			events[path] = ports.DiskDeleted
		}
	}
	r.stamps = stamps
	return events
}

func (r *Running) query(glob string, limit int) ports.FileQuery {
	return ports.FileQuery{Root: r.root, Glob: glob, RespectGitignore: true, Limit: limit}
}

// Mentions finds the lines of the server's source files that hold a word.
func (r *Running) Mentions(ctx context.Context, word string, limit int, withheld Withheld) (ports.Found, error) {
	const edge = `[^\pL\pN_]`
	return r.grep(ctx, `(^|`+edge+`)`+regexp.QuoteMeta(word)+`($|`+edge+`)`, limit, withheld)
}

func (r *Running) grep(ctx context.Context, pattern string, limit int, withheld Withheld) (ports.Found, error) {
	query := ports.GrepQuery{FileQuery: r.query(lsp.Glob(r.spec), limit), Pattern: pattern}
	query.Withhold = withheld
	return r.machine.Searcher.Grep(ctx, query)
}

// Withheld picks out the files that the model may not read.
type Withheld func(path string) bool

// Redact takes the values in withheld source files out of a server's words.
func (r *Running) Redact(ctx context.Context, text string, withheld Withheld) string {
	return lsp.Redact(text, r.withheldSources(ctx, withheld))
}

// withheldSources looks beside the known sources too, since such files are often ignored by git.
func (r *Running) withheldSources(ctx context.Context, withheld Withheld) (texts []string) {
	folders := map[string]bool{r.root: true}
	for path := range r.stamps {
		for dir := filepath.Dir(path); !folders[dir] && ports.Within(r.root, dir); dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	var look func(dir string)
	look = func(dir string) {
		entries, _ := r.machine.Files.ReadDir(dir) // the server cannot read it either
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if entry.IsDir() && !folders[path] && !strings.HasPrefix(entry.Name(), ".") && withheld(path) {
				look(path)
			} else if lsp.Serves(r.spec, path) && withheld(path) {
				text, _ := r.Read(ctx, path) // likewise
				texts = append(texts, text)
			}
		}
	}
	for dir := range folders {
		look(dir)
	}
	return texts
}

// Err says why the server has ended, or is nil while it runs.
func (r *Running) Err() error { return r.server.Err() }

// Holds reports whether any of a server's source files may hold a text, in any case. It starts nothing.
func (s *Server) Holds(ctx context.Context, text string) bool {
	sources := Running{spec: s.Spec, root: s.Root, machine: s.pool.machine}
	found, err := sources.grep(ctx, "(?i)"+regexp.QuoteMeta(text), 1, nil)
	return err != nil || len(found.Files) > 0
}

// OpenHolders opens some files that hold a text, since some servers know only the projects of open files.
func (r *Running) OpenHolders(ctx context.Context, text string) error {
	found, err := r.grep(ctx, "(?i)"+regexp.QuoteMeta(text), maxImportLines, nil)
	if err != nil {
		return err
	}
	limit := keptOpen
	if r.spec.ChecksAll {
		limit = 1
	}
	for _, file := range found.Files[:min(len(found.Files), limit)] {
		r.use(file.Path)
	}
	return r.sync(ctx, nil, nil)
}
