package files

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/lookalike"
)

const (
	maxSuggestions = 5
	minLikeness    = 0.6
)

// hint helps with a file that does not exist, by looking at the nearest folder that does.
func (s *set) hint(t target) string {
	dir, name := filepath.Dir(t.path), filepath.Base(t.path)
	entries, err := s.files.ReadDir(dir)
	for err != nil && dir != filepath.Dir(dir) {
		dir, name = filepath.Dir(dir), filepath.Base(dir)
		entries, err = s.files.ReadDir(dir)
	}
	var similar []string
	for _, entry := range entries {
		if entry.Name() == name {
			return "; a link on its path leads nowhere"
		}
		if likeness(name, entry.Name()) >= minLikeness {
			similar = append(similar, entry.Name())
		}
	}
	if len(similar) == 0 && filepath.IsAbs(t.name) { // outside the project, so probably invented
		return ". The working directory is " + s.workspace.Dir + "; give a path from there, or find one with glob"
	}
	if len(similar) == 0 {
		return ""
	}
	slices.SortStableFunc(similar, func(a, b string) int { return cmp.Compare(likeness(name, b), likeness(name, a)) })
	similar = similar[:min(len(similar), maxSuggestions)]
	for i := range similar {
		similar[i] = lookalike.Spell(s.workspace.Rel(filepath.Join(dir, similar[i])))
	}
	return ". Similar names: " + strings.Join(similar, ", ")
}

// likeness is the share of two names that their common start and end make up,
// which is high after one slip, such as a typo or a wrong extension.
func likeness(a, b string) float64 {
	a, b = strings.ToLower(a), strings.ToLower(b)
	if stem := strings.TrimSuffix(a, filepath.Ext(a)); stem != "" && stem == strings.TrimSuffix(b, filepath.Ext(b)) {
		return 1
	}
	head, tail, shorter := 0, 0, min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return float64(2*(head+tail)) / float64(len(a)+len(b))
}
