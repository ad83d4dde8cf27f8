package skills

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

// The sources of skills, strongest first.
const (
	SourceCustom  = "custom"
	SourceUser    = "user"
	SourceShared  = "shared"
	SourceProject = "project"
	SourcePlugin  = "plugin"
	SourceInline  = "inline"
)

// Catalog is the skills that are loaded, and those that were found and are not.
type Catalog struct {
	Skills  []Skill // by name
	Skipped []ports.SkippedFile
	// beaten is the skills that lost to another of their name. A plugin's still has its full name.
	beaten []Skill
}

// Choose keeps the first skill of each name, from a list with the strongest first.
func Choose(found []Skill) Catalog {
	order := make([]*Skill, len(found))
	for i := range found {
		order[i] = &found[i]
	}
	slices.SortStableFunc(order, func(a, b *Skill) int { return cmp.Compare(a.Name, b.Name) })
	catalog := Catalog{Skills: make([]Skill, 0, len(found))}
	for _, skill := range order {
		if last := len(catalog.Skills) - 1; last >= 0 && catalog.Skills[last].Name == skill.Name {
			reason := fmt.Sprintf("the skill %s in %s has priority", skill.Name, catalog.Skills[last].Path)
			catalog.Skipped = append(catalog.Skipped, ports.SkippedFile{Path: skill.Path, Reason: reason})
			catalog.beaten = append(catalog.beaten, *skill)
			continue
		}
		catalog.Skills = append(catalog.Skills, *skill)
	}
	return catalog
}

// Find looks a skill up by name, in any letter case. A plugin's may be called PLUGIN:NAME too.
func (c Catalog) Find(name string) (Skill, bool) {
	if strings.Contains(name, ":") {
		for _, skill := range slices.Concat(c.Skills, c.beaten) {
			if strings.EqualFold(skill.FullName(), name) {
				return skill, true
			}
		}
	}
	i, found := slices.BinarySearchFunc(c.Skills, strings.ToLower(name), func(s Skill, name string) int { return cmp.Compare(s.Name, name) })
	if !found {
		return Skill{}, false
	}
	return c.Skills[i], true
}

// Invoked returns the skill that a message names as its first word, after a slash.
func (c Catalog) Invoked(message string) (Skill, bool) {
	name, found := strings.CutPrefix(strings.TrimSpace(message), "/")
	if !found {
		return Skill{}, false
	}
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name = name[:end]
	}
	return c.Find(name)
}

// Offered lists the skills that the model may choose by itself.
func (c Catalog) Offered() []Skill {
	if !slices.ContainsFunc(c.Skills, userOnly) {
		return c.Skills
	}
	return slices.DeleteFunc(slices.Clone(c.Skills), userOnly)
}

func userOnly(skill Skill) bool { return skill.UserOnly }

// Names lists the names of the offered skills.
func (c Catalog) Names() (names []string) {
	for _, skill := range c.Offered() {
		names = append(names, skill.Name)
	}
	return names
}
