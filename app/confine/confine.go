// Package confine puts an agent's tools in the sandbox: it marks their effects
// for approval, holds file tools to the limits that commands have, and tells the
// model when the sandbox was in its way.
package confine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"icode/app/tools"
	"icode/ports"
)

// Deps is what a Box is made from.
type Deps struct {
	Sandbox   ports.Sandbox
	Files     ports.Files
	Settings  ports.Settings
	Workspace tools.Workspace
	ExtraDirs []string          // the workspace's other folders
	Home      string            // icode's own folder
	Mode      ports.SandboxMode // replaces the setting, unless it is empty
	// Attended says that a person is there, who could let a command out.
	Attended bool
}

// Box is the sandbox of one agent.
type Box struct {
	ports.Confinement
	Mode ports.SandboxMode

	deps    Deps
	extras  []string
	network bool
}

// New returns nil if the sandbox is off, and fails if it cannot be enforced.
func New(deps Deps) (*Box, error) {
	b := &Box{deps: deps, Mode: cmp.Or(deps.Mode, ports.SandboxMode(deps.Settings.Text(ports.Sandboxing)), ports.SandboxOff)}
	if b.Mode == ports.SandboxOff {
		return nil, nil
	}
	b.network = deps.Settings.Bool(ports.SandboxNetwork)
	limits := ports.Limits{Network: b.network}
	if b.Mode == ports.SandboxWorkspace {
		for _, extra := range slices.Concat(deps.ExtraDirs, deps.Settings.List(ports.SandboxWritable)) {
			b.extras = append(b.extras, deps.Workspace.Abs(extra))
		}
		limits.Writable = append([]string{deps.Workspace.Dir}, b.extras...)
		limits.Projects, limits.Protected = limits.Writable[:1+len(deps.ExtraDirs)], []string{deps.Home}
		limits.Temp, limits.Caches = true, deps.Settings.Bool(ports.SandboxCaches)
	}
	var err error
	if b.Confinement, err = deps.Sandbox.Confine(limits); err != nil {
		return nil, err
	}
	return b, nil
}

// allowsWrite judges a path after following its links.
func (b *Box) allowsWrite(path string) bool {
	resolved, err := b.deps.Files.Resolve(path)
	inside := slices.ContainsFunc(b.Writable, func(place string) bool { return ports.Within(place, resolved) })
	return err == nil && inside && !b.Protects(resolved)
}

// writeLimit words the limit on writes for the model.
func (b *Box) writeLimit() string {
	if b.Mode == ports.SandboxReadOnly {
		return "no file can be written"
	}
	places := slices.Concat([]string{"the working directory", "the temporary folder (as mktemp gives it)"}, b.extras)
	if b.deps.Settings.Bool(ports.SandboxCaches) {
		places = append(places, "build caches")
	}
	return "files can be written only in " + strings.Join(places, ", ") +
		", but not in .git/hooks, .git/config or .chrys"
}

func (b *Box) limits() string {
	if b.network {
		return b.writeLimit()
	}
	return b.writeLimit() + "; the network is off, localhost too"
}

// wayOut tells the model what to do about something that the sandbox stopped.
func (b *Box) wayOut() string {
	if b.deps.Attended {
		return fmt.Sprintf("If the task needs it, run it as a shell command with %s: true, which asks the user.", outsideArgument)
	}
	return "Nobody is there to lift this: work within it, or say in your answer what is left to do."
}
