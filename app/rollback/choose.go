package rollback

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	rules "icode/domain/rollback"
	"icode/ports"
)

// choice is what a rollback is to take back.
type choice struct {
	// footprints are the file history's, with the doubts that hold for this rollback.
	footprints    []ports.Footprint
	sure, doubted rules.ByPath
}

func (s *subject) choose(command ports.Rollback, keep int) (c choice, err error) {
	c.footprints = s.history.Footprints
	changed := rules.After(c.footprints, keep).Paths()
	var only, except, also places
	for _, list := range []struct {
		given []string
		into  *places
	}{{command.Paths, &only}, {command.Except, &except}, {command.Also, &also}} {
		if *list.into, err = s.locate(list.given, changed); err != nil {
			return c, err
		}
	}
	if s.UserHome != "" && ports.Within(s.dir, s.resolve(s.UserHome)) {
		c.footprints = rules.AtHome(c.footprints, keep)
	}
	c.footprints = rules.BesideLosses(c.footprints, keep)
	vouched := func(path string) bool { return also.hold(path) || also.above[path] }
	c.footprints = rules.Vouched(c.footprints, keep, vouched)
	c.sure, c.doubted = rules.Between(c.footprints, keep+1, math.MaxInt), rules.Doubted(c.footprints, keep)
	for _, mutations := range []rules.ByPath{c.sure, c.doubted} {
		maps.DeleteFunc(mutations, func(path string, _ []ports.Mutation) bool {
			before, _ := mutations.Net(path)
			needed := except.above[path] && before.Kind != ports.FileFolder // by a file that stays
			return len(command.Paths) > 0 && !only.hold(path) || except.hold(path) || needed
		})
	}
	return c, nil
}

// places are files and folders that the user has named, and the folders above them.
type places struct{ named, above map[string]bool }

func (p places) hold(path string) bool {
	for ; len(p.named) > 0; path = filepath.Dir(path) {
		if p.named[path] || path == filepath.Dir(path) {
			break
		}
	}
	return p.named[path]
}

// locate refuses a path with none of the changed ones, which are in order, at or below it.
func (s *subject) locate(given, changed []string) (places, error) {
	found := places{named: map[string]bool{}, above: map[string]bool{}}
	for _, name := range given {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.dir, path)
		}
		if _, exact := slices.BinarySearch(changed, path); !exact {
			path = filepath.Join(s.resolve(filepath.Dir(path)), filepath.Base(path))
			if !slices.ContainsFunc(changed, func(other string) bool { return other == path || below(path, other) }) {
				return found, invalid(
					"The agent did not change %.200q in those turns. Choose from the files that the diff lists.",
					name,
				)
			}
		}
		for found.named[path] = true; path != filepath.Dir(path); {
			path = filepath.Dir(path)
			found.above[path] = true
		}
	}
	return found, nil
}

func below(dir, path string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }

// reportDoubts names the files in which a doubted change stays.
func (s *subject) reportDoubts(intent *ports.Intent, doubted rules.ByPath) {
	planned := map[string]ports.FileState{}
	for _, write := range intent.Writes {
		planned[write.Path] = write.After
	}
	unsure, limit := map[string]ports.RestoredFile{}, s.maxFileBytes()
	for path, mutations := range doubted {
		state, written := planned[path]
		if !written {
			state, _ = s.Disk.Read(path, limit)
		}
		if before, after := doubted.Net(path); shown(before, after) && !rules.Same(state, before) {
			unsure[path] = ports.RestoredFile{
				Path: path, Name: s.name(path), Outcome: ports.FileLeft, Reason: mutations[0].Doubt,
				Inferred: true, Unsure: true,
			}
		}
	}
	superseded := func(file ports.RestoredFile) bool { return unsure[file.Path].Unsure }
	intent.Report.Files = slices.AppendSeq(slices.DeleteFunc(intent.Report.Files, superseded), maps.Values(unsure))
	slices.SortFunc(intent.Report.Files, byPath)
}

func byPath(a, b ports.RestoredFile) int { return strings.Compare(a.Path, b.Path) }
