package rollback

import (
	"maps"
	"slices"

	"icode/ports"
)

// ByPath sorts mutations by their path, keeping each path's in order.
type ByPath map[string][]ports.Mutation

// Paths lists the paths, each folder before what it holds.
func (b ByPath) Paths() []string { return slices.Sorted(maps.Keys(b)) }

// Net is a path's state before its first mutation and after its last.
func (b ByPath) Net(path string) (before, after ports.FileState) {
	return b[path][0].Before, b[path][len(b[path])-1].After
}

// Between gathers the mutations of the turns from first to last, except those in doubt.
func Between(footprints []ports.Footprint, first, last int) ByPath {
	return gather(footprints, func(turn int, m ports.Mutation) bool {
		return turn >= first && turn <= last && m.Doubt == ""
	})
}

func gather(footprints []ports.Footprint, wanted func(turn int, m ports.Mutation) bool) ByPath {
	mutations := ByPath{}
	for _, footprint := range footprints {
		for _, mutation := range footprint.Mutations {
			if wanted(footprint.Turn, mutation) {
				mutations[mutation.Path] = append(mutations[mutation.Path], mutation)
			}
		}
	}
	return mutations
}

// Gaps says what the turns after keep changed beyond their mutations, naming paths from dir.
func Gaps(footprints []ports.Footprint, keep int, dir string) (gaps []string) {
	var ignored []string
	var made []string // to destroy these loses nothing of before
	for _, footprint := range footprints {
		if footprint.Turn <= keep {
			continue
		}
		if footprint.Gap != "" && !slices.Contains(gaps, footprint.Gap) {
			gaps = append(gaps, footprint.Gap)
		}
		for _, path := range footprint.Ignored {
			if !slices.ContainsFunc(made, func(folder string) bool { return ports.Within(folder, path) }) {
				ignored = append(ignored, path)
			}
		}
		made = append(made, footprint.Made...)
	}
	if len(ignored) > 0 {
		gaps = append(gaps, ignoredGap(dir, ignored))
	}
	return gaps
}

// Without is the footprints after a rollback to a turn. Of the later mutations
// of each path in standing, only that many stay, and those in doubt.
func Without(footprints []ports.Footprint, keep int, standing map[string]int) (rest []ports.Footprint) {
	seen := map[string]int{}
	for _, footprint := range footprints {
		if footprint.Turn > keep {
			footprint.Mutations = slices.DeleteFunc(slices.Clone(footprint.Mutations), func(m ports.Mutation) bool {
				if m.Doubt != "" {
					return false
				}
				seen[m.Path]++
				count, reverted := standing[m.Path]
				return reverted && seen[m.Path] > count
			})
		}
		if !footprint.Empty() {
			rest = append(rest, footprint)
		}
	}
	return rest
}

// Folded gives what later turns have left on disk to the last turn that is
// kept, since their numbers will be used again.
func Folded(history ports.FileHistory, keep int) ports.FileHistory {
	history.Floor, history.Footprints = min(history.Floor, keep), slices.Clone(history.Footprints)
	for i := range history.Footprints {
		history.Footprints[i].Turn = min(history.Footprints[i].Turn, keep)
	}
	return history
}

// Begun is the file history as a turn starts: rollbacks are final, and only the
// snapshots of the last count turns stay.
func Begun(history ports.FileHistory, turn, count int) (next ports.FileHistory, changed bool) {
	next.Floor = history.Floor
	for _, footprint := range history.Footprints {
		if footprint.Turn > turn-count {
			next.Footprints = append(next.Footprints, footprint)
		} else {
			next.Floor = max(next.Floor, footprint.Turn)
		}
	}
	return next, len(history.Undo) > 0 || len(next.Footprints) < len(history.Footprints)
}

// Digests is the set of the contents that a file history may need.
func Digests(history ports.FileHistory) map[string]bool {
	digests := map[string]bool{}
	add := func(mutations []ports.Mutation) {
		for _, mutation := range mutations {
			digests[mutation.Before.Content], digests[mutation.After.Content] = true, true
		}
	}
	footprints := slices.Clone(history.Footprints)
	for _, undoable := range history.Undo {
		footprints = append(footprints, undoable.Footprints...)
		add(undoable.Writes)
	}
	for _, footprint := range footprints {
		add(footprint.Mutations)
	}
	if history.Intent != nil {
		add(history.Intent.Writes)
		maps.Copy(digests, Digests(history.Intent.Then))
	}
	return digests
}
