package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"icode/adapters/clock"
	"icode/adapters/docconv"
	"icode/adapters/headless"
	"icode/adapters/hookdir"
	"icode/adapters/lsp"
	"icode/adapters/netenv"
	"icode/adapters/osfs"
	"icode/adapters/proc"
	"icode/adapters/sandbox"
	"icode/adapters/search"
	"icode/adapters/snapshot"
	"icode/adapters/sqlite"
	"icode/adapters/syntax"
	"icode/adapters/yamldoc"
	"icode/app/apikey"
	"icode/app/buddy"
	"icode/app/config"
	"icode/app/gitinfo"
	"icode/app/hub"
	"icode/app/prompt"
	"icode/app/session"
	"icode/app/workspace"
	"icode/domain/project"
	"icode/ports"
)

// wiring builds the parts that commands need. Nothing is built, opened or read
// until a command asks for it.
type wiring struct {
	version   string
	home      string // icode's own folder
	userHome  string
	getenv    func(string) string
	processes ports.Processes
	clock     ports.Clock // the only one that app reads
	// printer reports a command's error too: a command with --json sets its JSON first.
	printer headless.Printer
	// warn reports what belongs to no session. The chat takes it over from the printer.
	warn    func(ports.Warning)
	sandbox ports.SandboxMode // from --sandbox
	limits  session.Limits    // from flags, and set before the hub is asked for
	inChat  bool
	used    session.Tally

	// userConfig is the configuration that applies in no project.
	userConfig   func() *config.Config
	credentials  *config.Credentials
	network      *netenv.Network
	keys         func() *apikey.Keys
	sessionStore *sqlite.Store
	disk         *snapshot.Disk
	reloader     *config.Reloader // nil unless the command lives long
	buddy        *buddy.Keeper    // set together with the sessions
	liveSessions *hub.Hub
	messaging    workspace.Messaging // set together with the hub
	gitState     func(root string) string
	closers      []func() error
}

func newWiring() *wiring {
	userHome, _ := os.UserHomeDir()
	w := &wiring{
		version:  version(),
		home:     homeFolder(userHome),
		userHome: userHome,
		getenv:   os.Getenv,
		clock:    clock.System{},
		printer:  headless.Printer{Out: os.Stdout, Err: os.Stderr},
	}
	w.processes = proc.Inheriting(w.inherited)
	w.gitState = w.gitReporter().State
	w.warn = func(warning ports.Warning) { w.printer.Warn(warning) }
	w.userConfig = sync.OnceValue(func() *config.Config { return w.config(w.home) })
	w.credentials = &config.Credentials{Read: w.freshUserConfig, Clock: w.clock}
	w.network, w.keys = w.newNetwork(), sync.OnceValue(w.newKeys)
	return w
}

func homeFolder(userHome string) string {
	home := os.Getenv("CHRYS_HOME")
	switch {
	case home != "":
	case runtime.GOOS == "windows" && os.Getenv("APPDATA") != "":
		home = filepath.Join(os.Getenv("APPDATA"), "chrys")
	default:
		home = filepath.Join(userHome, ".chrys")
	}
	if absolute, err := filepath.Abs(home); err == nil {
		return absolute
	}
	return home
}

// workDir resolves the value of -C, or with none the directory of the launch.
func workDir(flag string) (string, error) {
	dir, err := filepath.Abs(flag)
	if err != nil {
		return "", ports.Errorf(ports.CodeWorkingDirMissing,
			"The current directory no longer exists. Change to another one, or pass an absolute path with -C.")
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", ports.Errorf(ports.CodeOther, "Working directory does not exist: %s", flag)
	}
	if !info.IsDir() {
		return "", ports.Errorf(ports.CodeOther, "Working directory is not a directory: %s", flag)
	}
	return dir, nil
}

func (w *wiring) gitReporter() gitinfo.Reporter {
	return gitinfo.Reporter{Files: osfs.Files{}, Processes: w.processes, Wait: gitinfo.StartWait}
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
	w.buddy = w.buddyKeeper(connector)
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
