package profile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"icode/ports"
)

const defaultAgent = "Code"

// Key is the same for all the ways to refer to an agent. Kiki calls the default
// one "agent", and Claude Code calls General "general-purpose".
func Key(name string) string {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "agent":
		return strings.ToLower(defaultAgent)
	case "general-purpose":
		return "general"
	}
	return name
}

// slot is the same for the agents that replace each other. That is their Key, except
// that a file which only spells Code or QA in other letter case has a slot of its own.
func slot(name string) string {
	name = strings.TrimSpace(name)
	for _, builtin := range []string{defaultAgent, "QA"} {
		if strings.EqualFold(name, builtin) && name != builtin {
			return Key(name) + " "
		}
	}
	return Key(name)
}

// NewSet lays each layer of files, weakest first, over the built-ins and the
// layers before it. It warns of the files that cannot be used.
func NewSet(builtins []ports.AgentProfile, layers ...[]Entry) (Set, []ports.Warning) {
	s := stack{builtins: map[string]ports.AgentProfile{}, entries: map[string]*Entry{}}
	for _, builtin := range builtins {
		s.builtins[Key(builtin.Name)], s.entries[Key(builtin.Name)] = builtin, &Entry{Profile: builtin}
	}
	for _, files := range layers {
		s.lay(files)
	}
	parent := s.prompt(Key(defaultAgent))
	set := make(Set, 0, len(s.entries))
	for _, key := range slices.Sorted(maps.Keys(s.entries)) {
		entry := s.entries[key]
		if key != Key(defaultAgent) && entry.Err == nil {
			entry.joinPrompt(parent, s.builtinPrompt(key))
			s.skip(entry.Err)
		}
		set = append(set, *entry)
	}
	return set, s.warnings
}

// stack is a Set in the making, by slot.
type stack struct {
	builtins map[string]ports.AgentProfile
	entries  map[string]*Entry
	warnings []ports.Warning
}

func (s *stack) lay(files []Entry) {
	taken := map[string]string{}
	var clashes []error
	// Of two files with one name, the one that is called by it comes first and wins.
	for _, called := range []bool{true, false} {
		for i := range files {
			if agent := &files[i].Profile; (Key(stem(agent.Path)) == Key(agent.Name)) != called {
				continue
			}
			file, key := s.place(files[i])
			agent := &file.Profile
			if holder, clash := taken[key]; clash {
				clashes = append(clashes, ports.Node{File: agent.Path}.Errorf("%s is also named %s; rename one of them", holder, agent.Name))
				continue
			}
			taken[key] = agent.Path
			s.skip(s.add(key, file))
		}
	}
	if len(clashes) > 1 { // published collections repeat many, which would hide other faults
		s.skip(fmt.Errorf("%w. `icode agents check` shows %d more of the kind", clashes[0], len(clashes)-1))
	} else if len(clashes) == 1 {
		s.skip(clashes[0])
	}
	// What a broken file says of its name may be the broken part, so the file's own name counts too.
	for i := range files {
		file := &files[i]
		if file.Err == nil || file.Profile.Source == ports.SourcePlugin {
			continue
		}
		key := Key(stem(file.Profile.Path))
		if file.markdown != nil { // these are published by the hundred, for other programs
			key = slot(stem(file.Profile.Path))
		}
		if holder := s.entries[key]; holder != nil && holder.Profile.Source == ports.SourceBuiltin {
			holder.Err = file.Err
		}
	}
}

// place finds a file's slot. A plugin's agent never takes that of a built-in, and is
// called PLUGIN:NAME instead. A copy of a built-in, or a file that inherits, means it in any letter case.
func (s *stack) place(file Entry) (Entry, string) {
	agent := &file.Profile
	key := slot(agent.Name)
	builtin, namesake := s.builtins[Key(agent.Name)]
	switch {
	case !namesake:
	case agent.Source == ports.SourcePlugin && file.markdown != nil:
		agent.Name = file.markdown.Plugin + ":" + agent.Name
		key = slot(agent.Name)
	case file.Err != nil && file.markdown == nil: // its name may be the broken part
		key = Key(agent.Name)
	case agent.Source == ports.SourceCopy, agent.PromptMode == ports.PromptInherit && s.entries[key] == nil:
		key = Key(agent.Name)
	case key != Key(agent.Name):
		note := ports.Node{File: agent.Path}.Warnf("invalid_value",
			"%s is an agent of its own; to replace the built-in one, write name: %s", agent.Name, builtin.Name)
		if builtin.Name == defaultAgent { // its author may believe that every session runs under its limits
			s.warnings = append(s.warnings, note)
		}
		file.Warnings = append(slices.Clip(file.Warnings), note)
	}
	return file, key
}

// add returns why the file cannot be used, if it cannot.
func (s *stack) add(key string, file Entry) error {
	builtin, isBuiltin := s.builtins[key]
	if file.Err == nil && (file.overlay || file.Profile.PromptMode == ports.PromptInherit) {
		file = s.inherit(key, file)
	} else if file.markdown != nil && isBuiltin && !respell(&ports.Decoder{}, file.markdown.Fields, []string{"main"}).Has("main") {
		file.Profile.Main = file.Profile.Main || builtin.Candidate()
	}
	agent := &file.Profile
	if isBuiltin && (file.markdown != nil || file.Err != nil || !strings.EqualFold(agent.Name, builtin.Name)) {
		agent.Name, agent.ID, agent.DisplayName = builtin.Name, builtin.ID, cmp.Or(agent.DisplayName, builtin.DisplayName)
	}
	if agent.ID = cmp.Or(agent.ID, builtin.ID); agent.ID == "" {
		sum := sha256.Sum256([]byte(agent.Name))
		agent.ID = hex.EncodeToString(sum[:6])
	}
	if key == Key(defaultAgent) { // its parent is the one below it, so that no prompt includes itself
		parent := s.prompt(key)
		if file.overlay {
			parent = builtin.Instructions
		}
		file.joinPrompt(parent, builtin.Instructions)
		file.markdown = nil
	}
	s.entries[key] = &file
	return file.Err
}

// inherit applies a file to the profile below it.
func (s *stack) inherit(key string, file Entry) Entry {
	lower, at := s.entries[key], file.markdown.Fields
	switch {
	case lower == nil:
		file.Err = at.Errorf("there is no other profile named %s to inherit from; add one in a weaker place, or remove system_prompt_mode", file.Profile.Name)
		return file
	case lower.Err != nil:
		file.Err = at.Errorf("the profile that it builds on cannot be used: %v", lower.Err)
		return file
	}
	base := lower.Profile
	base.Main = base.Candidate()
	merged := file.markdown.onto(file.tools, base)
	merged.markdown, merged.overlay = file.markdown, file.overlay
	merged.Warnings = slices.Concat(lower.Warnings, file.Warnings)
	if !file.hasBody() {
		merged.markdown, merged.Profile.PromptMode = lower.markdown, base.PromptMode
	}
	return merged
}

func (s *stack) prompt(key string) string {
	if entry := s.entries[key]; entry != nil && entry.Err == nil {
		return entry.Profile.Instructions
	}
	return s.builtinPrompt(key)
}

func (s *stack) builtinPrompt(key string) string {
	return cmp.Or(s.builtins[key].Instructions, s.builtins[Key(defaultAgent)].Instructions)
}

func (s *stack) skip(err error) {
	if err != nil {
		s.warnings = append(s.warnings, Skipped(err))
	}
}

// Skipped is the warning for a file that cannot be used.
func Skipped(err error) ports.Warning {
	return ports.Warnf("invalid_file", "An agent profile is skipped: %v", err)
}
