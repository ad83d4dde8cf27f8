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

// Key is the same for all the ways to write an agent's name. Kiki calls the default one "agent".
func Key(name string) string {
	if name = strings.ToLower(strings.TrimSpace(name)); name != "agent" {
		return name
	}
	return strings.ToLower(defaultAgent)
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

// stack is a Set in the making, by Key.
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
			agent := &files[i].Profile
			key := Key(agent.Name)
			if (Key(stem(agent.Path)) == key) != called {
				continue
			}
			if holder, clash := taken[key]; clash {
				clashes = append(clashes, ports.Node{File: agent.Path}.Errorf("%s is also named %s; rename one of them", holder, agent.Name))
				continue
			}
			taken[key] = agent.Path
			s.skip(s.add(key, files[i]))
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
		if holder := s.entries[Key(stem(file.Profile.Path))]; file.Err != nil && holder != nil &&
			holder.Profile.Source == ports.SourceBuiltin && file.Profile.Source != ports.SourcePlugin {
			holder.Err = file.Err
		}
	}
}

// add returns why the file cannot be used, if it cannot.
func (s *stack) add(key string, file Entry) error {
	builtin, isBuiltin := s.builtins[key]
	if isBuiltin && file.Profile.Source == ports.SourcePlugin {
		return ports.Node{File: file.Profile.Path}.Errorf("a plugin cannot replace the built-in agent %s; rename the profile", builtin.Name)
	}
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
