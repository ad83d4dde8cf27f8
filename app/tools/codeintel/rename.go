package codeintel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"icode/app/textdiff"
	"icode/domain/edit"
	"icode/domain/lsp"
	"icode/ports"
)

// rename hands the server's edits to apply_patch, so that they are approved, hooked,
// checked and recorded for rollback as any edit is.
func (r *request) rename(ctx context.Context) (*ports.Handover, error) {
	targets, notes, err := r.resolve(ctx)
	if err != nil {
		return nil, err
	}
	t, err := r.only(ctx, targets)
	if err != nil {
		return nil, err
	}
	var patch string
	var gaps []string
	if err := r.ask(ctx, t.server, func(ctx context.Context, a asking) (err error) {
		patch, gaps, err = a.renamePatch(ctx, t)
		return err
	}); err != nil {
		return nil, err
	}
	arguments, err := json.Marshal(map[string]string{"input": patch})
	renamed := fmt.Sprintf("Renamed %s to %s.", r.Name, r.NewName)
	note := strings.Join(slices.Concat([]string{renamed}, gaps, notes), "\n")
	return &ports.Handover{Tool: ports.PatchTool, Arguments: string(arguments), Note: note}, err
}

// renamePatch also returns notes on what the patch leaves undone.
func (a asking) renamePatch(ctx context.Context, t target) (patch string, gaps []string, err error) {
	if slices.ContainsFunc(t.defined, func(place ports.CodePlace) bool { return !a.owns(place.Path) }) {
		return "", nil, fmt.Errorf("%s is defined outside the project, so it cannot be renamed", a.Name)
	}
	edits, err := a.renameEdits(ctx, t)
	if err != nil {
		return "", nil, err
	}
	renamed, skipped := map[string][]string{}, 0
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		if a.withheld(path) || !a.owns(path) {
			skipped++
			continue
		}
		part, after, err := a.filePatch(ctx, path, edits[path])
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w; nothing was renamed", a.client.Name(path), err)
		}
		patch, renamed[path] = patch+part, lsp.Lines(after)
	}
	if patch == "" {
		return "", nil, errors.New("the server offers no change that may be made; nothing was renamed")
	}
	if skipped > 0 {
		gaps = append(gaps, fmt.Sprintf("[The rename is partial: the old name stays in %s that you may not read, "+
			"or outside the project. Tell the user.]", ports.Counted(skipped, "file")))
	}
	gaps = append(gaps, a.otherMentions(ctx, func(path string, line int) bool {
		return renamed[path] != nil && len(lsp.FindWord(lsp.Line(renamed[path], line-1), a.word(), 0)) == 0
	})...)
	return wrapPatch(patch), gaps, nil
}

// owns reports whether a file is the project's own, and no installed dependency.
func (a asking) owns(path string) bool {
	folders := strings.Split(filepath.ToSlash(ports.RelPath(a.server.Root, path)), "/")
	return ports.Within(a.server.Root, path) &&
		!slices.Contains(folders, "node_modules") && !slices.Contains(folders, "site-packages")
}

// renameEdits asks again if a first line is to change, with that file open: servers
// disagree on whether a byte order mark on disk takes a column.
func (a asking) renameEdits(ctx context.Context, t target) (map[string][]ports.TextEdit, error) {
	if err := a.Open(ctx, t.at.Path); err != nil {
		return nil, err
	}
	edits, err := a.Rename(ctx, t.at, a.NewName)
	var doubtful []string
	for path, list := range edits {
		if slices.ContainsFunc(list, func(e ports.TextEdit) bool { return e.Start.Line == 0 }) {
			doubtful = append(doubtful, path)
		}
	}
	if len(doubtful) == 0 {
		return edits, err
	}
	if err := a.Open(ctx, doubtful...); err != nil {
		return nil, err
	}
	return a.Rename(ctx, t.at, a.NewName)
}

func (a asking) filePatch(ctx context.Context, path string, edits []ports.TextEdit) (patch, after string, err error) {
	before, err := a.Read(ctx, path)
	if err != nil {
		return "", "", err
	}
	if after, err = lsp.Apply(before, edits); err != nil || after == before {
		return "", after, err
	}
	if !lsp.Fits(before, edits, a.word()) {
		return "", "", errors.New("the server's edits are not for the file as it is now; try again")
	}
	patch, err = exactPatch(a.client.Name(path), before, after)
	return patch, after, err
}

func wrapPatch(parts string) string { return "*** Begin Patch\n" + parts + "*** End Patch\n" }

// exactPatch tries more and less context until the patch, which names no line numbers, gives exactly after.
func exactPatch(name, before, after string) (string, error) {
	for _, contextLines := range []int{3, 0, 20, math.MaxInt16} {
		unified, err := udiff.ToUnified("a", "b", before, textdiff.Edits(before, after), contextLines)
		if err != nil {
			return "", err
		}
		var patch strings.Builder
		patch.WriteString("*** Update File: " + name + "\n")
		for _, line := range slices.Collect(strings.Lines(unified))[2:] { // after the two names
			if line[0] == '@' {
				patch.WriteString("@@\n")
			} else if line[0] != '\\' {
				patch.WriteString(strings.ToValidUTF8(strings.TrimRight(line, "\r\n"), "\uFFFD") + "\n")
			}
		}
		if parts, err := edit.ParsePatch(wrapPatch(patch.String())); err == nil && len(parts) == 1 {
			if result, err := edit.ApplyHunks(before, parts[0].Hunks); err == nil && result.Text == after {
				return patch.String(), nil
			}
		}
	}
	return "", errors.New("its lines cannot be patched exactly; if it is not UTF-8, convert it first")
}
