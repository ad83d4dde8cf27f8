// Package skills holds the rules for skills: what makes one valid, which of two
// wins, which files belong to one, and what the model is told of them.
package skills

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"icode/ports"
)

// FileName is the file that makes a folder a skill.
const FileName = "SKILL.md"

// The longest fields, in characters.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
)

// Skill is a valid skill. Its Path is its file, or the profile that holds it.
type Skill struct {
	ports.SkillListing
	Inline *ports.InlineSkill
	// Plugin is the plugin that it came with, if any.
	Plugin *ports.Plugin
	// UserOnly keeps it from the model until the user invokes it.
	UserOnly bool
}

// FromFrontmatter checks the fields of a skill's file. Folders are the names of
// its folder, of which there are two if that was reached through a link.
func FromFrontmatter(fields ports.Node, folders ...string) (Skill, error) {
	name, description, compatibility := fields.Get("name"), fields.Get("description"), fields.Get("compatibility")
	for _, required := range []ports.Node{name, description} {
		if required.Kind == ports.NodeList || required.Kind == ports.NodeMap {
			return Skill{}, required.Errorf("%s is %s; write text, in quotes if it holds a colon or brackets", required.Key, required.Describe())
		}
	}
	skill := Skill{SkillListing: ports.SkillListing{
		SkillInfo:     ports.SkillInfo{Name: text(name), Description: text(description), Path: fields.File},
		Compatibility: text(compatibility),
		License:       text(fields.Get("license")),
		AllowedTools:  text(fields.Get("allowed-tools")),
		Metadata:      metadata(fields.Get("metadata")),
	}}
	if userOnly := fields.Get("disable-model-invocation"); userOnly.Kind != ports.NodeNull {
		value, understood := userOnly.Bool()
		skill.UserOnly = value || !understood
	}
	if err := checkName(skill.Name); err != nil {
		return Skill{}, name.Errorf("%v%s", err, miscased(fields, "name"))
	}
	if !slices.Contains(folders, skill.Name) {
		return Skill{}, name.Errorf("name %q is not the folder's name, %q; make them the same", skill.Name, folders[0])
	}
	if err := checkDescription(skill.Description); err != nil {
		return Skill{}, description.Errorf("%v%s", err, miscased(fields, "description"))
	}
	if err := checkLength("compatibility", skill.Compatibility, maxCompatibility); err != nil {
		return Skill{}, compatibility.Errorf("%v", err)
	}
	return skill, nil
}

// FromLooseFile checks a skill that was written for another program. The stem of its path
// stands in for a name that is missing or is a title, and its first line for the description.
func FromLooseFile(fields ports.Node, stem, firstLine string) (Skill, error) {
	file, name, description := fields.File, fields.Get("name"), fields.Get("description")
	if checkName(text(name)) != nil {
		name.Kind, name.Text = ports.NodeText, strings.ToLower(stem)
	}
	if description.Kind == ports.NodeNull {
		description.Kind, description.Text = ports.NodeText, firstLine
	}
	description.Text = fmt.Sprintf("%.*s", maxDescription, text(description))
	fields = fields.With("name", name).With("description", description)
	fields.File = file
	return FromFrontmatter(fields, text(name))
}

// FullName tells a plugin's skill from any other of its name.
func (s Skill) FullName() string {
	if s.Plugin == nil {
		return s.Name
	}
	return s.Plugin.Name + ":" + s.Name
}

// Flat reports whether a skill is one file, with no folder of its own.
func (s Skill) Flat() bool { return s.Inline == nil && filepath.Base(s.Path) != FileName }

// FromInline checks a skill that is written in the profile at path.
func FromInline(inline ports.InlineSkill, path string) (Skill, error) {
	for _, err := range []error{checkName(inline.Name), checkDescription(inline.Description)} {
		if err != nil {
			return Skill{}, ports.Node{File: path}.Errorf("inline skill %.64q: %v", inline.Name, err)
		}
	}
	info := ports.SkillInfo{Name: inline.Name, Description: inline.Description, Source: SourceInline, Path: path}
	return Skill{SkillListing: ports.SkillListing{SkillInfo: info}, Inline: &inline}, nil
}

func checkName(name string) error {
	switch {
	case name == "":
		return errors.New(`name is missing; add a "name:" line`)
	case strings.ContainsFunc(name, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }):
		return fmt.Errorf("name %.64q is not allowed; use only lowercase letters, digits and hyphens", name)
	case strings.Contains("-"+name+"-", "--"):
		return fmt.Errorf("name %.64q is not allowed; a hyphen cannot come first, last or after another", name)
	}
	return checkLength("name", name, maxName)
}

func checkDescription(description string) error {
	if description == "" {
		return errors.New(`description is missing; add a "description:" line that says what the skill does and when to use it`)
	}
	return checkLength("description", description, maxDescription)
}

func checkLength(key, value string, limit int) error {
	if length := utf8.RuneCountInString(value); length > limit {
		return fmt.Errorf("%s has %d characters; shorten it to %d", key, length, limit)
	}
	return nil
}

// miscased ends a message about a key that is there only in other letter case.
func miscased(fields ports.Node, key string) string {
	for _, field := range fields.Fields {
		if strings.EqualFold(field.Name, key) && !fields.Has(key) {
			return fmt.Sprintf(" (%q must be in lowercase)", field.Name)
		}
	}
	return ""
}

// text is empty for a list or a mapping.
func text(node ports.Node) string { return strings.TrimSpace(node.Text) }

// metadata is dropped whole unless every value is a scalar.
func metadata(node ports.Node) map[string]string {
	if len(node.Fields) == 0 {
		return nil
	}
	values := map[string]string{}
	for _, field := range node.Fields {
		if !field.Value.IsScalar() {
			return nil
		}
		values[field.Name] = field.Value.Text
	}
	return values
}
