package profile

import (
	"strings"

	"icode/ports"
)

// Set is the agents in force, sorted by name. A broken file keeps its place in
// it, so that its name never selects some other agent.
type Set []Entry

// Named finds the entry of a name, even a broken one.
func (s Set) Named(name string) (Entry, bool) {
	for _, key := range []func(string) string{slot, Key} {
		for i := range s {
			if key(s[i].Profile.Name) == key(name) {
				return s[i], true
			}
		}
	}
	return Entry{}, false
}

// Find selects by name, then id, then display name, in any letter case. A
// plugin's agent may be called PLUGIN:NAME too.
func (s Set) Find(selector string) (Entry, error) {
	selector = strings.TrimSpace(selector)
	for _, matches := range []func(*Entry) bool{
		func(e *Entry) bool { return slot(e.Profile.Name) == slot(selector) },
		func(e *Entry) bool { return Key(e.Profile.Name) == Key(selector) },
		func(e *Entry) bool {
			return e.markdown != nil && Key(e.markdown.Plugin+":"+e.Profile.Name) == Key(selector)
		},
		func(e *Entry) bool { return strings.EqualFold(e.Profile.ID, selector) },
		func(e *Entry) bool { return strings.EqualFold(e.Profile.DisplayName, selector) },
		func(e *Entry) bool { return e.Err != nil && strings.EqualFold(stem(e.Profile.Path), selector) },
	} {
		var found Set
		for i := range s {
			if selector != "" && matches(&s[i]) {
				found = append(found, s[i])
			}
		}
		switch {
		case len(found) > 1:
			return Entry{}, ports.Errorf(ports.CodeAgentNotFound,
				"More than one agent profile matches %q. Use one of their names: %s.", selector, strings.Join(found.names(), ", "))
		case len(found) == 1 && found[0].Err != nil:
			return Entry{}, ports.Errorf(ports.CodeAgentNotFound, "Agent profile %s cannot be used: %w", selector, found[0].Err)
		case len(found) == 1:
			return found[0], nil
		}
	}
	hint := ports.DidYouMean(selector, s.names())
	if hint == "" {
		hint = "."
	}
	return Entry{}, ports.Errorf(ports.CodeAgentNotFound,
		"Agent profile not found: %s%s Run `icode agents` to list the agents.", selector, hint)
}

func (s Set) names() []string {
	names := make([]string, len(s))
	for i, entry := range s {
		names[i] = entry.Profile.Name
	}
	return names
}
