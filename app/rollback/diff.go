package rollback

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"icode/app/textdiff"
	rules "icode/domain/rollback"
	"icode/ports"
)

// maxWholeBytes is the size up to which a file's texts come with its diff.
const maxWholeBytes = 1 << 20

// Diff implements ports.ChangeReader.
func (v *Service) Diff(ctx context.Context, id string, turn int) ([]ports.ChangedFile, error) {
	s, err := v.open(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case turn < 0 || turn > s.record.Turns:
		return nil, invalid("There is no turn %d: the session has %d.", turn, s.record.Turns)
	case turn > 0 && turn <= s.history.Floor:
		return nil, invalid("There is no snapshot of turn %d any more (see %s).", turn, ports.SnapshotsKeep)
	}
	mutations := rules.Between(s.history.Footprints, turn, cmp.Or(turn, math.MaxInt))
	files := []ports.ChangedFile{}
	for _, path := range mutations.Paths() {
		c := newDraft(s.store)
		before, after := mutations.Net(path)
		// Going back from the end leaves out what others did in between.
		if reversal := rules.Revert(mutations[path], after, c); reversal.Standing == 0 {
			before = reversal.State
		}
		if shown(before, after) {
			file := Describe(path, s.name(path), before, after, c.get)
			file.Inferred = inferred(mutations[path])
			file.BeforeHash, file.AfterHash = hashOf(before), hashOf(after)
			files = append(files, file)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func hashOf(state ports.FileState) string {
	if state.Kind != ports.FileRegular || state.Unkept != "" {
		return ""
	}
	return state.Content
}

// Describe shows a change. Get gives a content by its digest, or nil.
func Describe(path, name string, before, after ports.FileState, get func(digest string) []byte) ports.ChangedFile {
	file := ports.ChangedFile{Name: name, Operation: rules.Operation(before, after)}
	var texts [2]string
	var notes []string
	missing := ""
	for i, state := range []ports.FileState{before, after} {
		var content []byte
		if state.Kind == ports.FileRegular {
			content = get(state.Content)
		}
		switch {
		case state.Kind == ports.FileLink:
			notes = append(notes, [...]string{"was", "is"}[i]+" a link to "+state.Content)
		case state.Kind != ports.FileRegular:
		case rules.IsBinary(content) || strings.HasPrefix(state.Unkept, "binary"):
			file.Binary, missing = true, "binary"
		case content == nil:
			missing = cmp.Or(state.Unkept, "missing from the snapshots")
		default:
			texts[i] = string(content)
		}
	}
	if before.Kind == after.Kind && before.Mode != after.Mode {
		notes = append(notes, fmt.Sprintf("mode %03o to %03o", before.Mode.Perm(), after.Mode.Perm()))
	}
	if missing != "" {
		notes = append(notes, missing)
	} else if file.DiffView = textdiff.View(texts[0], texts[1]); len(texts[0])+len(texts[1]) <= 2*maxWholeBytes {
		file.Whole = &ports.FileChange{Before: texts[0], After: texts[1]}
	}
	if file.Unified == "" && file.Added+file.Removed > 0 {
		notes = append(notes, "too large to show")
	}
	file.Path, file.Created, file.Note = path, file.Operation == ports.OpCreate, strings.Join(notes, "; ")
	return file
}
