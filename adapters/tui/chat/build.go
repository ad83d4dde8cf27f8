package chat

import (
	"context"
	"slices"

	"icode/adapters/tui/composer"
	"icode/adapters/tui/question"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Deps is the core as a chat sees it. All that does I/O is called off the UI's goroutine.
type Deps struct {
	Slash    ports.Slash
	Store    ports.SessionStore
	Changes  ports.ChangeReader
	Trees    ports.Worktrees
	Profiles Profiles
	Settings func(dir string) ports.Settings
	KeepMode func(context.Context, ports.ApprovalMode) error
	Files    ports.Files
	Mentions ports.Mentions
	History  ports.PromptHistory // nil if it is off
	Branch   func(ctx context.Context, dir string) string
	UserHome string
}

// Profiles lists what a session can be switched to.
type Profiles struct {
	Agents func(dir string) []ports.AgentListing
	Models ports.ModelProfiles
	Probe  ports.ModelProbe
}

// Host is what a chat asks of the shell that holds it.
type Host struct {
	// Post runs a callback on the UI's goroutine, from another.
	Post func(callback func())
	// Edit opens text in the user's editor.
	Edit func(text string, done func(edited string))
	// Open tries again to open a session, for a chat that has none.
	Open         func(ports.OpenOptions)
	OfferToLeave func()
	// Start opens a session in a new chat. This one goes on.
	Start func(Opening)
	// Others counts the other chats.
	Others func() Tally
	// DrawSidebarFoot draws at the foot of the sidebar, and returns the room above.
	DrawSidebarFoot func(ui.Canvas) ui.Canvas

	// Observe gets each event of the session, once the chat's state has it.
	Observe func(ports.Event)
	// SettingsChanged says that Config.Settings may have changed.
	SettingsChanged func()
	// SubjectChanged says that State.Subject may have changed.
	SubjectChanged func()
}

// Opening is a session for a new chat. The zero value is that of /new.
type Opening struct {
	// Resume selects a stored or a live session in place of a new one. If a chat has it already, that is used.
	Resume string
	// Adjust, if set, changes the options, off the UI's goroutine. They start as
	// those of /new, or with Resume as only that and this chat's mode.
	Adjust func(*ports.OpenOptions)
	// Prompt, if set, is entered once the session is open.
	Prompt string
	// Behind leaves the new chat hidden.
	Behind bool
}

// New makes a chat that has no session yet. It does no I/O.
func New(env ui.Env, host Host, deps Deps, wanted ports.OpenOptions) *Chat {
	state := &State{Wanted: wanted}
	c := &Chat{
		State:    state,
		Conn:     &Connection{env: env, state: state},
		env:      env,
		host:     host,
		commands: &commandList{env: env, state: state},
		place:    &place{env: env, state: state, readBranch: deps.Branch},
	}
	c.place.sharedDir.Store(&wanted.Dir)
	agents := c.buildTranscript()
	shared := c.buildSwitches(deps)
	c.buildInput(deps)
	c.buildFeatures(deps, shared, agents)
	return c
}

func (c *Chat) buildTranscript() *subAgents {
	agents := &subAgents{env: c.env, conn: c.Conn}
	c.transcript = transcript.New(c.env, transcript.Actions{
		Retry:      c.commands.click("retry"),
		Skip:       c.commands.click("skip"),
		RetryAgent: agents.retry,
		AbortAgent: agents.abort,
	})
	agents.transcript = c.transcript
	return agents
}

// buildSwitches makes the parts that change what the session runs with.
func (c *Chat) buildSwitches(deps Deps) *sharedCommands {
	c.Config = &Config{
		state: c.State, conn: c.Conn, transcript: c.transcript,
		read: deps.Settings, open: c.host.Open, changed: c.host.SettingsChanged,
	}
	shared := &sharedCommands{
		env: c.env, state: c.State, conn: c.Conn, transcript: c.transcript,
		commands: c.commands, config: c.Config, table: deps.Slash, start: c.host.Start,
	}
	c.Pickers = &Pickers{
		env: c.env, state: c.State, shared: shared,
		commands: c.commands, config: c.Config, place: c.place, profiles: deps.Profiles,
	}
	c.Workdir = &Workdir{
		env: c.env, state: c.State, config: c.Config, shared: shared,
		files: deps.Files, store: deps.Store, userHome: deps.UserHome,
	}
	return shared
}

// buildInput makes the composer, and the questions that can take its place.
func (c *Chat) buildInput(deps Deps) {
	c.sender = &sender{
		env: c.env, state: c.State, conn: c.Conn, transcript: c.transcript,
		commands: c.commands, workdir: c.Workdir,
	}
	c.composer = composer.New(c.env, composer.Deps{
		Submit:      c.sender.submit,
		Commands:    c.commands.completions,
		Skills:      c.commands.skills,
		Agents:      c.Pickers.agentPicker(),
		Models:      c.Pickers.modelPicker(),
		Files:       deps.Mentions,
		Resources:   c.commands.resources,
		Dir:         c.State.Dir,
		Vision:      func() bool { return c.State.Info.Vision },
		History:     deps.History,
		EditOutside: c.host.Edit,
	})
	c.sender.composer, c.Pickers.composer = c.composer, c.composer
	c.Questions = question.NewQueue(c.env, question.Deps{
		Answer:    func(answer ports.Answer) { c.Conn.send(answer) },
		Interrupt: func() { c.Conn.send(ports.Cancel{}) },
		TypeAhead: func(input ui.Input) { c.composer.Handle(input) },
		Settings:  c.Config.Settings,
	})
}

// buildFeatures collects the actions, and lays the chat out. A new feature adds its actions here.
func (c *Chat) buildFeatures(deps Deps, shared *sharedCommands, agents *subAgents) {
	env, state, conn, view := c.env, c.State, c.Conn, c.transcript
	c.rollbacks = &rollbacks{
		env: env, state: state, conn: conn, transcript: view, composer: c.composer, changes: deps.Changes,
	}
	c.escape = &idleEscape{
		env: env, state: state, goBack: c.commands.click("rollback"), offerToLeave: c.host.OfferToLeave,
	}
	turns := turnControl{
		state: state, conn: conn, transcript: view, composer: c.composer,
		env: env, shared: shared, agents: agents, idle: c.escape,
	}
	approval := modeSwitch{env: env, state: state, conn: conn, slash: deps.Slash, save: deps.KeepMode}
	c.jobs = backgroundJobs{env: env, state: state, conn: conn, transcript: view, shared: shared}
	figures := reports{env: env, state: state}
	side := &sidebar{env: env, state: state, jump: view.JumpToTurn, drawFoot: c.host.DrawSidebarFoot}
	shared.worktrees = &worktrees{shared: shared, trees: deps.Trees, changed: c.host.SubjectChanged}
	c.Bind(shared.addTo(slices.Concat(
		shared.worktrees.actions(),
		archive{env: env, state: state, shared: shared}.actions(),
		figures.actions(),
		c.rollbacks.actions(),
		approval.actions(),
		c.Pickers.actions(),
		effortPicker{env: env, state: state, shared: shared}.actions(),
		c.Workdir.actions(),
		turns.actions(),
		questionActions(c.Questions),
		agents.actions(),
		c.jobs.actions(),
		copier{env: env, transcript: view}.actions(),
		viewer{env: env, state: state, transcript: view}.actions(),
		side.actions(),
		composerKeys(c.composer),
	)))
	busy := &activity{env: env, state: state, questions: c.Questions, agents: agents, commands: c.commands}
	c.Outline = &Outline{
		env: env, chat: c, activity: busy, worktrees: shared.worktrees, lines: lineCount{changes: deps.Changes},
	}
	c.layout = layout{
		env: env, transcript: view, composer: c.composer, questions: c.Questions, sidebar: side,
		activity: busy,
		bars: bars{
			env: env, state: state, commands: c.commands, place: c.place, questions: c.Questions,
			userHome: deps.UserHome, others: c.host.Others,
			cycleMode: approval.cycleMode, pickAgent: c.Pickers.pickAgent, showDetails: figures.showDetails,
		},
	}
}
