package rollback

import (
	"slices"

	"icode/ports"
)

// Doubted gathers the mutations after a turn that may well be someone else's.
func Doubted(footprints []ports.Footprint, keep int) ByPath {
	return gather(footprints, func(turn int, m ports.Mutation) bool { return turn > keep && m.Doubt != "" })
}

// Vouched lifts the doubt from the mutations after a turn, at the paths that the user has named.
func Vouched(footprints []ports.Footprint, keep int, named func(path string) bool) []ports.Footprint {
	return redoubt(footprints, keep, "", named)
}

// AtHome casts doubt on what a rollback would remove only on inference.
func AtHome(footprints []ports.Footprint, keep int) []ports.Footprint {
	mutations := gather(footprints, func(turn int, m ports.Mutation) bool { return turn > keep && m.Doubt == "" })
	appeared := map[string]bool{}
	for path, list := range mutations {
		_, last := mutations.Net(path)
		for i, m := range list {
			recreated := i > 0 && list[i-1].After.Kind == ports.FileAbsent && list[0].Before.Kind != ports.FileAbsent
			if m.Before.Kind == ports.FileAbsent && !m.Declared && !recreated && last.Kind != ports.FileAbsent {
				appeared[path] = true
			}
		}
	}
	return redoubt(footprints, keep, inHome, func(path string) bool { return appeared[path] })
}

func redoubt(footprints []ports.Footprint, keep int, doubt string, at func(path string) bool) []ports.Footprint {
	footprints = slices.Clone(footprints)
	for i, footprint := range footprints {
		if footprint.Turn <= keep {
			continue
		}
		footprints[i].Mutations = slices.Clone(footprint.Mutations)
		for j, m := range footprint.Mutations {
			if at(m.Path) {
				footprints[i].Mutations[j].Doubt = doubt
			}
		}
	}
	return footprints
}
