package ports

import (
	"context"
	"path/filepath"
	"time"
)

// AddOnConfig is the part of Config that finds prompt commands, plugins and the files of other agents.
type AddOnConfig interface {
	OtherHomes() OtherHomes
	OtherInstructions() InstructionFiles
	// Commands reads the prompt commands as they are on disk now, by name.
	Commands() ([]PromptCommand, []Warning)
	// Plugins lists the installed plugins that apply in the project, by name.
	Plugins() []Plugin
}

// PromptCommand is a saved prompt, sent by typing "/" and its name.
type PromptCommand struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Hint        string `json:"argument_hint,omitempty"`
	Path        string `json:"path"`
	// Server names the MCP server that has it. Such a one has no Path and no Body.
	Server string `json:"mcp_server,omitempty"`

	Body string `json:"-"`
	// Arguments names the words of the argument, in order.
	Arguments []string `json:"-"`
	// Shortcut makes $1 the first word, and gives the highest number all the words that are left.
	Shortcut bool `json:"-"`
	// Agent and Model, if set, take the command's turn in the place of the session's.
	Agent, Model string `json:"-"`
	// Unused names the keys of the file that mean nothing to icode.
	Unused []string `json:"-"`
}

// Plugin is a folder of add-ons. Its paths are absolute.
type Plugin struct {
	Name        string `json:"name"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description,omitempty"`
	Dir         string `json:"dir"`
	// Project, if set, is the only folder that it applies in and below.
	Project string `json:"project,omitempty"`

	Agents   []string     `json:"agents,omitempty"`
	Skills   []string     `json:"skills,omitempty"`
	Commands []string     `json:"commands,omitempty"`
	Hooks    []PluginHook `json:"hooks,omitempty"`
	Servers  []MCPServer  `json:"-"` // their entries may hold secrets

	// Bin is its folder of programs, if it has one.
	Bin string `json:"bin,omitempty"`

	// Prompt joins the system prompt.
	Prompt string `json:"system_prompt,omitempty"`
	// SkillNote follows the instructions of each of its skills.
	SkillNote string `json:"skill_instructions,omitempty"`
	// Unused names the parts that icode cannot use, and why.
	Unused []string `json:"unused,omitempty"`
	// BrokenGuard says why a hook that could block cannot be run. No agent starts while it does.
	BrokenGuard string `json:"broken_guard,omitempty"`
	// Faults names the files that will not load, and why, if they have been checked.
	Faults []string `json:"faults,omitempty"`
}

// DataDir is the folder in which the plugin may keep what must outlast an update.
func (p Plugin) DataDir() string {
	return filepath.Join(filepath.Dir(p.Dir)+"-data", filepath.Base(p.Dir))
}

// PluginHook is a hook as Kiki and Claude Code write them.
type PluginHook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	Command string `json:"command"`
	// Args, if there are any, make Command a program that no shell reads.
	Args []string `json:"args,omitempty"`
	// If narrows the calls with a rule, such as Bash(git push *).
	If      string        `json:"if,omitempty"`
	Dir     string        `json:"cwd,omitempty"` // empty for the working directory
	Timeout time.Duration `json:"-"`
	Async   bool          `json:"async,omitempty"`
}

// PluginFolder is where the installed plugins lie.
type PluginFolder interface {
	// Stage copies a source to a hidden place. The caller discards the result, also on an error.
	Stage(ctx context.Context, source string) (StagedPlugin, error)
	// Has reports whether a plugin is installed, be it broken.
	Has(name string) bool
}

// StagedPlugin is a copy of a plugin that is not installed yet.
type StagedPlugin interface {
	// Contents gives the copy's folder, and names what was not copied.
	Contents() (root string, skipped []string)
	// Install puts the copy in its place. If that fails, an earlier version stays.
	Install(name string) error
	// Discard removes what is left of the copy.
	Discard()
}
