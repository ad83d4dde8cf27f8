package intel

import (
	"context"
	"regexp"
	"slices"

	"icode/domain/lsp"
	"icode/ports"
)

const (
	// maxImporters bounds the other files that are checked, for a server that checks only open ones.
	maxImporters   = 30
	maxImportLines = 2000
)

// findings is what a server makes of an edit.
type findings struct {
	errors   []ports.Diagnostic
	withheld int  // how many more are in files that the model may not read
	partial  bool // there were too many other files to check
	checked  []string
}

// check compares the errors with the files as they were and as they are. It
// shows the server the old texts first, so it needs no head start on the edit.
func (r *Running) check(ctx context.Context, revisions []ports.Revision) (f findings, err error) {
	old, now := map[string]*string{}, map[string]*string{}
	fresh := r.stamps == nil
	earlier, caused := r.scan(ctx), map[string]ports.DiskEvent{}
	for _, revision := range revisions {
		path := revision.Path
		old[path], now[path], caused[path] = &revision.Before, &revision.After, ports.DiskChanged
		switch {
		case revision.Deleted:
			now[path], caused[path] = nil, ports.DiskDeleted
		case revision.Created && !fresh: // a fresh server finds the file on disk, so there it is shown empty
			old[path], caused[path] = nil, ports.DiskCreated
		case revision.Created:
			caused[path] = ports.DiskCreated
		}
		delete(earlier, path)
		f.checked = append(f.checked, path)
	}
	if !r.spec.ChecksAll {
		f.checked, f.partial = r.withImporters(ctx, f.checked)
	}
	before, err := r.errors(ctx, f.checked, old, earlier)
	if err != nil {
		return f, err
	}
	for path, text := range r.shown { // what has changed on disk meanwhile is not this edit's doing
		if _, revised := now[path]; !revised {
			now[path] = &text
		}
	}
	after, err := r.errors(ctx, f.checked, now, caused)
	f.errors = lsp.Introduced(before, after, revisions)
	return f, err
}

// recheck drops the errors that have been mended since they were found.
func (r *Running) recheck(ctx context.Context, f findings) (findings, error) {
	current, err := r.errors(ctx, f.checked, nil, r.scan(ctx))
	f.errors = lsp.Remaining(f.errors, current)
	return f, err
}

func (r *Running) errors(
	ctx context.Context, paths []string, texts map[string]*string, disk map[string]ports.DiskEvent,
) ([]ports.Diagnostic, error) {
	r.use(paths...)
	if err := r.sync(ctx, texts, disk); err != nil {
		return nil, err
	}
	return r.server.Errors(ctx, slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, isOpen := r.shown[path]
		return !isOpen
	}))
}

// withImporters adds the files that seem to import some of the given ones, also through facades.
func (r *Running) withImporters(ctx context.Context, edited []string) (paths []string, partial bool) {
	paths = slices.Clone(edited)
	for i := 0; i < len(paths); i++ {
		name, facade := lsp.ModuleName(paths[i])
		if i >= len(edited) && !facade {
			continue
		}
		word := regexp.QuoteMeta(name)
		pattern := `\b(import|from|require|include|use)\b.*\b` + word + `\b|["'/]` + word + `(\.\w+)?["']`
		if facade {
			pattern += `|from\s+["']?\.[./]*["'\s]`
		}
		found, err := r.grep(ctx, pattern, maxImportLines, nil)
		partial = partial || found.More || err != nil
		for _, file := range found.Files {
			switch {
			case slices.Contains(paths, file.Path):
			case len(paths) >= len(edited)+maxImporters:
				return paths, true
			default:
				paths = append(paths, file.Path)
			}
		}
	}
	return paths, partial
}

// screen leaves only what the model may be told.
func (r *Running) screen(ctx context.Context, f findings, withheld Withheld) findings {
	if len(f.errors) == 0 {
		return f
	}
	sources := r.withheldSources(ctx, withheld)
	shown := slices.DeleteFunc(slices.Clone(f.errors), func(d ports.Diagnostic) bool { return withheld(d.Path) })
	for i := range shown[:min(len(shown), maxListed)] {
		shown[i].Message = lsp.Redact(shown[i].Message, sources)
	}
	f.errors, f.withheld = shown, len(f.errors)-len(shown)
	return f
}
