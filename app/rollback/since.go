package rollback

import (
	"path/filepath"
	"slices"

	rules "icode/domain/rollback"
	"icode/ports"
)

// ChangedSince lists the agent's net changes from the start of a turn until now,
// by slash paths that start at the working directory. It errs on the side of too many:
// those in doubt count, and the directory itself stands for any that could not be recorded.
func (t *Tracker) ChangedSince(turn int) (changes []ports.Difference) {
	t.catchUp()
	history, _, err := t.store.Load() // Begin has told of an error
	unseen := func(footprint ports.Footprint) bool { return footprint.Turn >= turn && footprint.Gap != "" }
	if err != nil || slices.ContainsFunc(history.Footprints, unseen) {
		changes = append(changes, ports.Difference{Path: ".", Operation: ports.OpModify})
	}
	mutations := rules.Suspected(history.Footprints, turn)
	dir := t.service.resolve(t.scope.Roots[0])
	for _, path := range mutations.Paths() {
		before, after := mutations.Net(path)
		if name, err := filepath.Rel(dir, path); err == nil && shown(before, after) {
			changes = append(changes, ports.Difference{
				Path: filepath.ToSlash(name), Operation: rules.Operation(before, after),
			})
		}
	}
	return changes
}
