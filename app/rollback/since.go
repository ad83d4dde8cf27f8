package rollback

import (
	"math"
	"path/filepath"

	rules "icode/domain/rollback"
	"icode/ports"
)

// ChangedSince lists the agent's net changes from the start of a turn until now,
// by slash paths that start at the working directory.
func (t *Tracker) ChangedSince(turn int) (changes []ports.Difference) {
	t.catchUp()
	history, _, _ := t.store.Load() // Begin has told of an error
	mutations := rules.Between(history.Footprints, turn, math.MaxInt)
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
