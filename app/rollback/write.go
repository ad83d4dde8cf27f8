package rollback

import (
	"context"
	"errors"
	"slices"

	rules "icode/domain/rollback"
	"icode/ports"
)

// Writes is what a rollback, or the apply of a worktree, has decided to do to files.
type Writes struct {
	// Owner is the id of whoever writes, and Dir a folder of the workspace.
	Owner, Dir string
	// Mutations has each folder ahead of what it holds.
	Mutations []ports.Mutation
	// MaxFileBytes is the limit that their states were read with.
	MaxFileBytes int64
	Content      func(digest string) ([]byte, error)
}

// exempt keeps the writes from passing for the work of another session's command.
func (v *Service) exempt(ctx context.Context, writes Writes) (release func()) {
	var claim ports.Claim
	for _, write := range writes.Mutations {
		claim.Exempt = append(claim.Exempt, write.Path)
	}
	watcher := v.Disk.Watch(writes.Owner, watchOptions([]string{writes.Dir}, v.Settings(writes.Dir)))
	if !claim.Empty() {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, _ = watcher.Claim(ctx, claim) // no reason to keep the user's files from them
	}
	return watcher.Close
}

// Write makes those of the writes that are not made yet, and spares a path that has been changed
// since. It clears the way from the bottom up, and then builds from the top down.
func (v *Service) Write(ctx context.Context, writes Writes) (failures map[string]error) {
	defer v.exempt(ctx, writes)()
	failures = map[string]error{}
	var due []ports.Mutation
	for _, write := range writes.Mutations {
		switch now, _ := v.Disk.Read(write.Path, writes.MaxFileBytes); {
		case rules.Same(now, write.After):
		case rules.Resumable(write, now):
			write.Before = now
			due = append(due, write)
		default:
			failures[write.Path] = errors.New("it has been changed since")
		}
	}
	put := func(write ports.Mutation, state ports.FileState) {
		if ctx.Err() == nil && failures[write.Path] == nil {
			if err := v.put(ctx, writes, write, state); err != nil {
				failures[write.Path] = err
			}
		}
	}
	for _, write := range slices.Backward(due) {
		if write.Before.Kind != ports.FileAbsent && write.Before.Kind != write.After.Kind {
			put(write, ports.FileState{})
		}
	}
	for _, write := range due {
		if write.After.Kind == ports.FileFolder {
			put(write, ports.FileState{Kind: ports.FileFolder, Mode: write.After.Mode | 0o700})
		} else if write.After.Kind != ports.FileAbsent {
			put(write, write.After)
		}
	}
	for _, write := range slices.Backward(due) {
		if write.After.Kind == ports.FileFolder {
			put(write, write.After)
		}
	}
	return failures
}

func (v *Service) put(ctx context.Context, writes Writes, write ports.Mutation, state ports.FileState) (err error) {
	var content []byte
	if state.Kind == ports.FileRegular && (write.Before.Kind != state.Kind || write.Before.Content != state.Content) {
		if content, err = writes.Content(state.Content); err != nil {
			return err
		}
	}
	return v.Disk.Put(ctx, write.Path, state, content)
}
