// Package catalog declares every family of tools, once. Profiles, approval, hooks, the
// built-in agents, the agent editor and translation all go by what it says.
package catalog

import "icode/ports"

// A family is a declaration, and how its tools are made.
type family struct {
	ports.ToolFamily
	// Make is nil if the family before makes these tools too, or if they come and go
	// while an agent lives: app/agent adds those, as extensions.
	Make func(Deps) []ports.Tool
}

// Tools is the catalogue as the rules take it.
func Tools() ports.ToolCatalog {
	all := families()
	declared := make([]ports.ToolFamily, len(all))
	for i := range all {
		declared[i] = all[i].ToolFamily
	}
	return ports.NewToolCatalog(declared...)
}

// CommonPhrases are the outcomes that a call of any family can have, for translation.
func CommonPhrases() []string {
	return []string{
		"interrupted", "timed out", "denied", "declined", "no answer", "needs approval",
		"blocked by the sandbox", "cannot leave the sandbox",
	}
}
