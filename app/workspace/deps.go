package workspace

import (
	"icode/app/approval"
	"icode/app/prompt"
	"icode/app/worktree"
	"icode/ports"
)

// Deps is what every workspace, and each agent in it, gets from the machine.
type Deps struct {
	Clock     ports.Clock
	Connector ports.Connector
	Inspector ports.ModelInspector
	Tracer    ports.Tracer // nil with telemetry off
	Files     ports.Files
	Locks     ports.FileLocks
	YAML      ports.YAML
	// Installed reports whether a program is on the PATH.
	Installed func(program string) bool
	Documents ports.Documents
	Searcher  ports.Searcher
	Processes ports.Processes
	Shell     ports.Shell
	Machine   prompt.Machine
	Approval  approval.Deps

	MCP ports.MCPConnector
	// Getenv reads the variables that the entries of MCP servers refer to.
	Getenv func(string) string

	LanguageServers ports.LanguageServers
	Syntax          ports.SyntaxChecker

	HookMachine ports.HookMachine
	HookOutbox  ports.HookOutbox
	Sandbox     ports.Sandbox
	// SandboxMode, unless it is empty, replaces the setting.
	SandboxMode ports.SandboxMode

	Worktrees *worktree.Service

	Web ports.Web
	// Credential reads a variable of the environment or the user's .env.
	Credential func(name string) string

	Messaging Messaging

	External ports.ExternalAgents
	// Depth counts the agents above this process, if it is itself a sub-agent.
	Depth int
}
