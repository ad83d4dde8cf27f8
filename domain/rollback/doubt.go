package rollback

import (
	"math"
	"slices"

	"icode/ports"
)

// After gathers all mutations after a turn, in doubt or not.
func After(footprints []ports.Footprint, keep int) ByPath {
	return gather(footprints, func(turn int, _ ports.Mutation) bool { return turn > keep })
}

// Doubted gathers the mutations after a turn that may well be someone else's.
func Doubted(footprints []ports.Footprint, keep int) ByPath {
	return gather(footprints, func(turn int, m ports.Mutation) bool { return turn > keep && m.Doubt != "" })
}

// Suspected gathers the mutations since a turn began that the agent may have made in a turn, in doubt or not.
func Suspected(footprints []ports.Footprint, first int) ByPath {
	return gather(footprints, func(turn int, m ports.Mutation) bool { return turn >= first && m.Doubt != BetweenTurns })
}

// Vouched lifts the doubt from the mutations after a turn, at the paths that the user has named.
func Vouched(footprints []ports.Footprint, keep int, named func(path string) bool) []ports.Footprint {
	return redoubt(footprints, keep, "", named)
}

// AtHome casts doubt on what a rollback would remove only on inference.
func AtHome(footprints []ports.Footprint, keep int) []ports.Footprint {
	mutations := Between(footprints, keep+1, math.MaxInt)
	return redoubt(footprints, keep, inHome, func(path string) bool { return appeared(mutations[path]) })
}

// BesideLosses casts doubt on the files that commands made, if they also deleted
// one of which there is no copy: an archive may be all that is left of it.
func BesideLosses(footprints []ports.Footprint, keep int) []ports.Footprint {
	mutations := Between(footprints, keep+1, math.MaxInt)
	earlier, later := map[string]bool{}, map[string]bool{}
	for path := range mutations {
		before, after := mutations.Net(path)
		earlier[before.Content], later[after.Content] = true, true
	}
	for path := range mutations {
		before, after := mutations.Net(path)
		if before.Kind == ports.FileRegular && before.Unkept != "" && after.Kind == ports.FileAbsent &&
			!later[before.Content] {
			return redoubt(footprints, keep, besideALoss, func(path string) bool {
				list := mutations[path]
				return appeared(list) && !earlier[list[len(list)-1].After.Content]
			})
		}
	}
	return footprints
}

// appeared reports whether to take a path's mutations back could remove it on inference.
func appeared(mutations []ports.Mutation) bool {
	for i, m := range mutations {
		recreated := i > 0 && mutations[i-1].After.Kind == ports.FileAbsent &&
			mutations[0].Before.Kind != ports.FileAbsent
		if m.Before.Kind == ports.FileAbsent && !m.Declared && !recreated {
			return mutations[len(mutations)-1].After.Kind != ports.FileAbsent
		}
	}
	return false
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
