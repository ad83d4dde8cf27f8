package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"icode/adapters/docconv"
	"icode/adapters/headless"
	"icode/adapters/hookdir"
	"icode/adapters/lsp"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/sandbox"
	"icode/adapters/search"
	"icode/adapters/snapshot"
	"icode/adapters/sqlite"
	"icode/adapters/syntax"
	"icode/adapters/yamldoc"
	"icode/app/buddy"
	"icode/app/hub"
	"icode/app/prompt"
	"icode/app/session"
	"icode/app/workspace"
	"icode/domain/project"
	"icode/ports"
)

// wiring opens what a command needs on the machine, such as the store and the hub, and closes it
// when the command ends. Nothing is built or opened until the command asks for it.
type wiring struct {
	*machine
	// printer reports a command's error too: a command with --json sets its JSON first.
	printer headless.Printer

	// A command sets these before it asks for the hub.
	sandbox ports.SandboxMode
	limits  session.Limits
	inChat  bool

	sessionStore *sqlite.Store
	disk         *snapshot.Disk
	buddy        *buddy.Keeper // set together with the sessions
	used         session.Tally
	liveSessions *hub.Hub
	messaging    workspace.Messaging // set together with the hub
	gitState     func(root string) string
	closers      []func() error
}

func newWiring() *wiring {
	w := &wiring{machine: newMachine(), printer: headless.Printer{Out: os.Stdout, Err: os.Stderr}}
	w.gitState = w.gitReporter().State
	w.warn = func(warning ports.Warning) { w.printer.Warn(warning) }
	return w
}

// askGitAhead starts on what a new session's prompt will say of its repository.
func (w *wiring) askGitAhead(dir string) {
	if root := project.Root(osfs.Files{}, dir); root != "" {
		w.gitState = w.gitReporter().Ahead(root)
	}
}

// store is the session store, in the place that the user's settings name.
func (w *wiring) store() *sqlite.Store {
	if w.sessionStore == nil {
		root := w.userConfig().Settings().Text(ports.SessionRoot)
		w.sessionStore = sqlite.New(root, func(warning ports.Warning) { w.warn(warning) })
		w.sessionStore.Snapshots = w.snapshots()
		w.onClose(w.sessionStore.Leave)
	}
	return w.sessionStore
}

// sessions is the core that every front end drives.
func (w *wiring) sessions() *session.Service {
	connector, tracer := w.diagnostics()
	w.buddy = buddyKeeper(w, connector)
	return &session.Service{
		Store:      w.store(),
		Rollback:   w.changes(),
		Succeeded:  w.buddy.CountTurn,
		Limits:     w.limits,
		Used:       &w.used,
		Workspaces: w.workspaces(connector, tracer),
	}
}

func (w *wiring) workspaces(connector ports.Connector, tracer ports.Tracer) *workspace.Registry {
	files, processes, shell := osfs.Files{}, w.processes, proc.DetectShell(w.getenv)
	return &workspace.Registry{
		Config:   func(dir, agentFile string) ports.Config { return w.configWith(dir, agentFile) },
		Reloader: w.reloader,
		Hold:     worktreeDisk(w).Hold,
		Deps: workspace.Deps{
			Clock:     w.clock,
			Connector: connector,
			Inspector: w.modelServers(nil),
			Tracer:    tracer,
			Files:     files,
			Locks:     osfs.Locks{Dir: filepath.Join(w.home, "locks")},
			YAML:      yamldoc.YAML{},
			Installed: installed,
			Documents: docconv.New(processes, filepath.Join(w.home, "cache")),
			Searcher:  search.New(w.userHome, w.getenv),
			Processes: processes,
			Shell:     shell,
			Approval:  w.approval(),
			Machine: prompt.Machine{
				Platform: runtime.GOOS + "/" + runtime.GOARCH, Shell: shell.Name, Home: w.home, UserHome: w.userHome,
				GitState: w.gitState,
			},

			MCP:    w.mcpConnector(processes),
			Getenv: w.variable,

			LanguageServers: lsp.Servers{},
			Syntax:          syntax.Checker{},

			HookMachine: &hookdir.Dir{Path: filepath.Join(w.home, "hooks"), Getenv: w.getenv, Inherit: w.inherited},
			HookOutbox:  hookdir.Outbox{Path: filepath.Join(w.home, "hooks", "outbox"), Files: files},
			Sandbox:     sandbox.Sandbox{Processes: processes, Files: files, UserHome: w.userHome, Getenv: w.getenv},
			SandboxMode: w.sandbox,

			Worktrees:  worktrees(w),
			Web:        w.web(),
			Credential: w.credential,
			External:   w.externalAgents(),
			Depth:      w.depth(),
		},
	}
}

// onClose registers something to release when the command ends.
func (w *wiring) onClose(closer func() error) {
	w.closers = append(w.closers, closer)
}

func (w *wiring) close() {
	for _, closer := range slices.Backward(w.closers) {
		if err := closer(); err != nil {
			w.printer.Warn(ports.Warnf("shutdown", "%v", err))
		}
	}
}
