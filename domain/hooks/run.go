package hooks

import (
	"cmp"
	"path/filepath"
	"strings"
)

// Run says what a hook runs. One of Script, Argv and Shell is set.
type Run struct {
	Script string // relative to the hooks file
	Argv   []string
	Shell  string
	Args   []string // for a script or Argv
	Env    []string // NAME=value
	Dir    string
}

// ForCmd is a line that was written for bash, with the hook's own variables as cmd spells them.
func (r Run) ForCmd() string {
	line := r.Shell
	for _, variable := range r.Env {
		name, _, _ := strings.Cut(variable, "=")
		line = strings.NewReplacer("${"+name+"}", "%"+name+"%", "$"+name, "%"+name+"%").Replace(line)
	}
	return line
}

// Scope is the session and the agent that hooks run for.
type Scope struct {
	SessionID string
	Profile   string
	Workflow  string // its id, if the session is that of a workflow's runs
	Dir       string // the working directory
	Home      string // icode's own folder
	UserHome  string
	// Folder is set for a hook of a folder above Dir, and Below is the way from there to Dir.
	Folder, Below string
	// IgnoresCase says that NPM and npm.cmd may start npm here.
	IgnoresCase bool
	// Resolve, if set, follows the links in a path.
	Resolve func(path string) (string, error)
}

// Expand fills in the four placeholders of a hook's env and cwd.
func (s Scope) Expand(text string) string {
	return strings.NewReplacer(
		"${workspace_cwd}", s.Base(), "${chrys_home}", s.Home, "${session_id}", s.SessionID, "${profile}", s.Profile,
	).Replace(text)
}

// Base is the folder that a hook runs in, and that its paths start from.
func (s Scope) Base() string { return cmp.Or(s.Folder, s.Dir) }

// Interpreters lists the commands that can run a script, the best first.
func Interpreters(script string) [][]string {
	switch strings.ToLower(filepath.Ext(script)) {
	case ".sh", ".bash", ".zsh":
		return [][]string{{"bash"}, {"sh"}}
	case ".ps1":
		return [][]string{{"pwsh", "-NoProfile", "-File"}, {"powershell", "-NoProfile", "-File"}}
	case ".js", ".mjs":
		return [][]string{{"node"}}
	case ".ts":
		return [][]string{{"npx", "tsx"}}
	case ".rb":
		return [][]string{{"ruby"}}
	case ".pl":
		return [][]string{{"perl"}}
	}
	return [][]string{{"uv", "run"}, {"python3"}, {"python"}}
}
