package ports

import "slices"

// ProjectPart is a kind of thing that comes with a repository and is not loaded
// until the user trusts it.
type ProjectPart string

// The project parts.
const (
	PartSettings ProjectPart = "settings"
	PartHooks    ProjectPart = "hooks"
	PartSkills   ProjectPart = "skills"
	PartAgents   ProjectPart = "agents" // and prompt commands
	PartMCP      ProjectPart = "mcp"
)

// TrustedDir is a directory that the user has trusted.
type TrustedDir struct {
	Dir string `json:"dir"`
	// Found lists what the directory holds now that needs trust, by relative path.
	Found []string `json:"found"`
	// Changed lists those of Found that need to be trusted again.
	Changed []string `json:"changed"`
}

// TrustReview is what trusting a project would let in.
type TrustReview struct {
	Dir     string
	Granted bool // the project has been trusted before
	Items   []TrustItem
	// Digest changes with whatever Items show, and with any file of theirs that starts programs.
	Digest string
}

// Pending reports whether trusting the project would change anything.
func (r TrustReview) Pending() bool {
	return !r.Granted || slices.ContainsFunc(r.Items, func(item TrustItem) bool { return !item.Trusted })
}

// TrustItem is a file or folder that needs trust.
type TrustItem struct {
	Name    string // its relative path
	Trusted bool
	// StartsPrograms says that it does so unasked.
	StartsPrograms bool
	// Entries are the names in a folder, and Text is the settings, hooks or servers as written.
	Entries []string
	Text    string
}
