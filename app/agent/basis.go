package agent

import (
	"slices"
	"time"

	"icode/app/prompt"
	"icode/app/tools"
	"icode/app/turn"
	"icode/app/workspace"
	"icode/domain/profile"
	"icode/ports"
)

// Binding says which agent to build.
type Binding struct {
	Config ports.Config
	// AgentFile is the one that Config was read with, if any.
	AgentFile string
	Profile   ports.AgentProfile
	Persona   ports.Persona // zero for none, and for a sub-agent
	Model     ports.ModelProfile
	System    string // may be set after Build, until the first turn
	Prompting ports.Prompting
	Project   prompt.Project
	// Seen is the file contents that the model has been shown, oldest first.
	Seen []ports.FileStamp
	// Compacted says that the conversation has been compacted before.
	Compacted bool

	Remembered ports.Remembered
}

// basis is the arguments of Build, what follows from them alone, and what is learned of the window.
type basis struct {
	Binding
	workspace *workspace.Workspace
	kit       *Kit
	catalog   ports.ToolCatalog
	gauge     *turn.Gauge
}

func (b *basis) isSubAgent() bool { return b.kit.caller != nil }

// chain names the sub-agents from the main agent down to this one.
func (b *basis) chain() []string {
	if !b.isSubAgent() {
		return nil
	}
	return append(slices.Clip(b.kit.callers), b.Profile.Name)
}

// folders is what the paths in tool calls start from.
func (b *basis) folders() tools.Workspace {
	return tools.Workspace{Dir: b.Project.Dir, Home: b.workspace.Machine.UserHome}
}

// role is the agent's position, as far as its tools depend on it.
func (b *basis) role() profile.Role {
	if !b.isSubAgent() {
		return profile.Role{}
	}
	return profile.Role{Sub: true, Opened: b.Config.Settings().List(ports.SubAgentTools)}
}

func (b *basis) gets(tool ports.ToolSpec) bool {
	return profile.GetsTool(b.catalog, b.Profile, b.role(), tool)
}

// maxRetries is higher by default where nobody is there to try again.
func (b *basis) maxRetries() int {
	if retries, ok := b.Config.Settings().Int(ports.MaxTransientRetries); ok {
		return retries
	}
	if b.kit.Options.Attended {
		return 10
	}
	return 18
}

// resultCeiling keeps one result from filling a small window by itself.
func (b *basis) resultCeiling() int {
	ceiling, _ := b.Config.Settings().Int(ports.ResultCeiling)
	return min(ceiling, b.Model.MaxContextTokens/3, b.gauge.Window(b.Model)/3)
}

func (b *basis) askTimeout() time.Duration {
	if timeout := b.kit.Options.AskTimeout; timeout != nil {
		return *timeout
	}
	seconds, _ := b.Config.Settings().Int(ports.AskTimeout)
	return time.Duration(seconds) * time.Second
}
