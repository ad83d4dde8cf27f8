package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/osfs"
	"icode/adapters/tui"
	"icode/adapters/tui/chat"
	"icode/adapters/tui/language"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/shell"
	"icode/app/gitinfo"
	"icode/app/preferences"
	"icode/app/prompt"
	"icode/docs"
	"icode/domain/termtext"
	"icode/ports"
)

type chatCmd struct {
	Prompt string   `arg:"" optional:"" help:"The first message."`
	Start  []string `sep:"none" placeholder:"TASK" help:"Start a task in a session of its own, and show the dashboard (repeatable)."`

	Session   *string `short:"s" xor:"resume" placeholder:"ID" help:"Resume a session."`
	Continue  bool    `short:"c" xor:"resume" help:"Resume the latest session of the working directory."`
	Agent     string  `short:"a" xor:"agent" placeholder:"AGENT" help:"The agent, by name, display name or id (see 'icode agents')."`
	AgentFile *string `xor:"agent,resume" placeholder:"FILE" help:"The agent in this Markdown or YAML file, for a new session."`
	Persona   string  `placeholder:"ID" help:"The persona of a new session (see 'icode personas')."`
	Model     string  `short:"m" placeholder:"MODEL" help:"A model profile (see 'icode models'), or provider/model-id."`
	Effort    string  `placeholder:"EFFORT" help:"How hard the model thinks, such as off, low, medium or high."`
	Workdir   string  `short:"C" placeholder:"DIR" help:"The working directory."`
	Worktree  bool    `help:"Work in a new worktree, and leave this checkout alone until /apply."`

	Approval ports.ApprovalMode `enum:",manual,auto,plan,bypass" default:"" placeholder:"MODE" help:"The approval mode: manual, auto, plan or bypass (default: the setting)."`
	sandboxFlags
}

func (c *chatCmd) validate() error {
	if c.Session != nil && *c.Session == "" {
		return errors.New("--session is empty; give a session's id, or use --continue")
	}
	if slices.ContainsFunc(c.Start, func(task string) bool { return strings.TrimSpace(task) == "" }) {
		return errors.New("--start is empty; give it a task, in quotes")
	}
	return nil
}

func (c *chatCmd) Perform(ctx context.Context, w *wiring) (err error) {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) || w.getenv("TERM") == "dumb" {
		return ports.Errorf(ports.CodeInvalidInput,
			"The chat needs a terminal. In a script or a pipe, "+
				"use: icode -p \"your task\" (see icode --help).")
	}
	launch := shell.Launch{Continue: c.Continue, Prompt: c.Prompt, Tasks: c.Start, Settings: w.userConfig().Settings()}
	launch.Resume, launch.Mode, launch.Worktree = deref(c.Session), c.Approval, c.Worktree
	launch.Reconfigure = ports.Reconfigure{Agent: c.Agent, Persona: c.Persona, Model: c.Model, Effort: c.Effort}
	if c.Workdir != "" || c.Session == nil {
		if launch.Dir, err = workDir(c.Workdir); err != nil {
			return err
		}
	}
	w.inChat = true
	w.watchAgents()
	if launch.AgentFile, err = w.agentFile(c.AgentFile, launch.Dir); err != nil {
		return err
	}

	program := tui.New(ctx, w.getenv)
	var screen *shell.Shell
	w.warn = func(warning ports.Warning) { program.Post(func() { screen.Warn(warning) }) }
	deps := shellDeps(w)
	deps.Themes = themeDeps(w, program)
	deps.Notifier = &notify.Notifier{
		Env:      program.Env(),
		Terminal: program,
		Desktop:  notify.FindDesktop(w.getenv),
		Getenv:   w.getenv,
	}
	screen = shell.New(program.Env(), program, deps, launch)
	w.onClose(screen.Close)
	err = program.Run(screen)
	for _, line := range screen.Farewell() {
		fmt.Println(termtext.Safe(line))
	}
	return err
}

func shellDeps(w *wiring) shell.Deps {
	sessions, store, chats := w.hub(), w.store(), chatDeps(w)
	return shell.Deps{
		Chat: chats,
		Sessions: shell.SessionDeps{
			Hub: sessions, Switcher: sessions, Store: store, Archive: store,
			OutsideWorktree: func(dir string) string { return outsideWorktree(w, dir) },
		},
		Settings: shell.SettingsDeps{Editor: w.settingsEditor, Archive: archiveOf(w)},
		Editors: shell.EditorDeps{
			AgentProfiles: w.agentProfilesIn,
			BuiltinAgents: prompt.Builtins,
			Models:        chats.Profiles.Models,
			Probe:         chats.Profiles.Probe,
		},
		Keys: func() (ports.Node, error) {
			return w.userConfig().Files.Parse(filepath.Join(w.home, "keys.yaml"))
		},
		Manual:         docs.Pages,
		Workflows:      newWorkflows(w, sessions),
		Buddies:        w.buddy,
		SystemLanguage: language.System(w.getenv),
	}
}

func outsideWorktree(w *wiring, dir string) string {
	tree, found := worktrees(w).At(dir)
	switch {
	case !found:
		return dir
	case ports.Within(tree.Dir, dir):
		return filepath.Join(tree.Origin, strings.TrimPrefix(dir, tree.Dir))
	}
	return tree.Origin // a link leads there
}

func chatDeps(w *wiring) chat.Deps {
	files := osfs.Files{}
	return chat.Deps{
		Slash:   w.slash(),
		Store:   w.store(),
		Changes: w.changes(),
		Trees:   worktrees(w),
		Profiles: chat.Profiles{
			Agents: func(dir string) []ports.AgentListing { return w.config(dir).Agents() },
			Models: w.modelProfiles(),
			Probe:  w.modelProbe(),
		},
		Settings: func(dir string) ports.Settings { return w.config(dir).Settings() },
		KeepMode: func(ctx context.Context, mode ports.ApprovalMode) error {
			return preferences.Editor{Config: w.freshUserConfig()}.KeepMode(ctx, mode)
		},
		Files:    files,
		Mentions: mentions(w),
		History:  promptHistory(w),
		Branch:   func(ctx context.Context, dir string) string { return gitinfo.Branch(ctx, files, dir) },
		UserHome: w.userHome,
	}
}
