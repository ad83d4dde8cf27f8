package ports

// These may come at any time.
type (
	// ReadPermissions asks for the Receipt's Permissions.
	ReadPermissions struct{}
	// RevokeRule ends a rule that was remembered for the session or the project.
	RevokeRule struct {
		Rule string `json:"rule,omitempty"`
	}
)

func (ReadPermissions) isCommand() {}
func (RevokeRule) isCommand()      {}

// Permissions is what a session's agent may do unasked, and what it may never do.
type Permissions struct {
	Mode ApprovalMode
	// Sandbox is empty with none.
	Sandbox string
	// Dirs are the workspace's folders, the working directory first.
	Dirs                       []string
	SessionRules, ProjectRules []string
	DenyCommands, DenyPaths    []string
}
