package worktree

import (
	"context"
	"fmt"
	"path/filepath"

	"icode/app/rollback"
	digests "icode/domain/rollback"
	rules "icode/domain/worktree"
	"icode/ports"
)

// sides is a worktree with its origin, which it implements rules.Target for.
type sides struct {
	*Service
	ctx    context.Context
	tree   ports.Worktree
	store  ports.WorktreeStore
	record ports.WorktreeRecord
	// looked holds the origin's states as the plan saw them, and merged the texts that it made, by digest.
	looked map[string]ports.FileState
	merged map[string][]byte
}

func (v *Service) open(ctx context.Context, tree ports.Worktree) (s *sides, err error) {
	if !tree.Ready {
		return nil, ports.Errorf(ports.CodeWorktreeNotFound,
			"Worktree %s is only half made or half removed. `icode worktrees prune` clears it away.", tree.ID)
	}
	s = &sides{
		Service: v, ctx: ctx, tree: tree, store: v.Disk.Store(tree),
		looked: map[string]ports.FileState{}, merged: map[string][]byte{},
	}
	s.record, err = s.store.Load()
	return s, err
}

// read gives no content for a file past a limit, and says so in its state.
func (v *Service) read(top, name string, limit int64) (ports.FileState, []byte) {
	path := filepath.Join(top, name)
	state, content := v.Rollback.Disk.Read(path, limit)
	if info, err := v.Files.Lstat(path); err == nil && state.Unkept != "" && info.Size() > limit {
		state.Unkept = fmt.Sprintf("larger than %d MiB", limit>>20)
	}
	return state, content
}

// changes gives what is new in the worktree, and names the ignored files that are, and that the origin lacks.
func (s *sides) changes() (changes []rules.Change, ignored []string, err error) {
	now, err := s.Disk.Checkout(s.tree).Scan(s.ctx, s.record.Base)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range rules.NewlyIgnored(s.record.Ignored, now.Ignored) {
		state := s.inWorktree(name)
		if state.Kind == ports.FileFolder || state.Unkept != "" || state != s.Look(name) {
			ignored = append(ignored, name)
		}
	}
	changes = rules.Changes(s.record.Base, now.Files)
	for i, change := range changes {
		info, err := s.Files.Lstat(filepath.Join(s.tree.Dir, change.Name))
		if err == nil && info.Size() > rules.MaxFileBytes {
			changes[i].To.Unkept = s.inWorktree(change.Name).Unkept
		}
	}
	return changes, ignored, nil
}

func (s *sides) inWorktree(name string) ports.FileState {
	state, _ := s.read(s.tree.Dir, name, rules.MaxFileBytes)
	return state
}

func (s *sides) Look(name string) ports.FileState {
	state, seen := s.looked[name]
	if !seen {
		state, _ = s.read(s.tree.Origin, name, rules.MaxFileBytes)
		s.looked[name] = state
	}
	return state
}

func (s *sides) Entries(folder string) (names []string) {
	entries, _ := s.Files.ReadDir(filepath.Join(s.tree.Origin, folder)) // if it is not empty, its removal fails
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (s *sides) Merge(change rules.Change, now ports.FileState) (digest string, ok bool) {
	text := func(state ports.FileState) []byte { return s.text(change.Name, state.Content) }
	merged, ok := rollback.MergeTexts(text(change.From), text(now), text(change.To))
	if !ok {
		return "", false
	}
	digest = digests.Digest(merged)
	s.merged[digest] = merged
	return digest, true
}

// text is content, for a file that is small enough to go through by lines.
func (s *sides) text(name, digest string) []byte {
	if content := s.content(name, digest); len(content) <= rules.MaxTextBytes {
		return content
	}
	return nil
}

// content finds a version of a file wherever it is, and is nil if it is nowhere.
func (s *sides) content(name, digest string) []byte {
	if content, made := s.merged[digest]; made {
		return content
	}
	for _, top := range []string{s.tree.Dir, s.tree.Origin} {
		if state, content := s.read(top, name, rules.MaxFileBytes); state.Content == digest && content != nil {
			return content
		}
	}
	kept := s.record.Base[name]
	if kept.Content != digest {
		kept = ports.BaseFile{FileState: ports.FileState{Content: digest}}
	}
	content, _ := s.store.Content(s.ctx, kept)
	return content
}

// Diff implements ports.Worktrees.
func (v *Service) Diff(ctx context.Context, id string) ([]ports.ChangedFile, error) {
	tree, err := v.byID(id)
	if err != nil {
		return nil, err
	}
	s, err := v.open(ctx, tree)
	if err != nil {
		return nil, err
	}
	changes, _, err := s.changes()
	files := []ports.ChangedFile{}
	for _, change := range changes {
		text := func(digest string) []byte { return s.text(change.Name, digest) }
		path := filepath.Join(tree.Dir, change.Name)
		files = append(files, rollback.Describe(path, change.Name, change.From, change.To, text))
	}
	return files, err
}
