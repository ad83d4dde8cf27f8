package ports

// Watcher notices changes to files, and tells whoever made it.
type Watcher interface {
	// Add watches a file, or a folder and what lies directly in it. The path need
	// not exist yet; add it again after a change, since it may have come into being.
	Add(path string) error
	// Remove ends the watch of a path.
	Remove(path string)
}

// AgentsChanged says that the agent profiles on disk were read again. The
// session's own agent stays as it is.
type AgentsChanged struct{}

func (AgentsChanged) isEvent() {}

// AgentCheck is what a check finds in one profile's file.
type AgentCheck struct {
	Path   string      `json:"path"`
	Name   string      `json:"name"`
	Source AgentSource `json:"source"`
	// Problems are faults to mend; Notes say what is not used as written.
	Problems []string `json:"problems"`
	Notes    []string `json:"notes"`
	// BeatenBy is the stronger file of the same name, if there is one.
	BeatenBy string `json:"beaten_by,omitempty"`
}
