// Package chat shows one session: its transcript, a composer with its draft, its
// questions and the bars around them. Each feature is a small type that owns its
// state and its actions, and build.go joins them. What belongs to the process is
// in package shell.
package chat

import (
	"context"
	"iter"

	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/question"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// Chat is a session on the screen. It is a ui.Widget. The exported parts are those
// that the shell's features work with.
type Chat struct {
	State     *State
	Conn      *Connection
	Config    *Config
	Pickers   *Pickers
	Workdir   *Workdir
	Outline   *Outline
	Questions *question.Queue

	env        ui.Env
	host       Host
	transcript *transcript.View
	composer   *composer.Composer
	commands   *commandList
	sender     *sender
	place      *place
	rollbacks  *rollbacks
	jobs       backgroundJobs
	escape     *idleEscape
	layout     layout

	// shown is the session on the screen, which trails the connection's for a moment.
	shown ports.Session
	// unwatch ends the events of the session that was attached last. It belongs to queued work.
	unwatch func()
	// early are the warnings that came before the first session.
	early []ports.Warning
}

// Actions is all that can be asked for in the chat. Until Bind, that is its own
// actions and the commands that every front end has.
func (c *Chat) Actions() action.Table { return c.commands.actions }

// Bind replaces the actions. It is how the shell adds its own.
func (c *Chat) Bind(actions action.Table) {
	c.commands.actions = actions
	key := actions.KeyLabel
	c.transcript.NameKeys(key("retry"), key("skip"), key("abort"), key("open"))
}

// Phase says in a word whether the chat works, waits for the user or is done, or is "".
func (c *Chat) Phase() string { return c.layout.activity.phase() }

// Attach puts a session in the place of the open one. It is for queued work only,
// and show is its part for the UI's goroutine.
func (c *Chat) Attach(ctx context.Context, session ports.Session) (show func()) {
	closeErr := c.Conn.replace(session)
	if c.unwatch != nil {
		c.unwatch()
	}
	ctx, c.unwatch = context.WithCancel(ctx)
	snapshot, events := session.Watch(ctx)
	settings := c.Config.read(snapshot.Info.Dir)
	return func() {
		c.Config.Adopt(settings)
		c.shown = session
		c.load(snapshot)
		c.env.Complain(closeErr)
		c.follow(session, events)
	}
}

func (c *Chat) follow(session ports.Session, events iter.Seq[ports.Event]) {
	c.env.Go(func(context.Context) func() {
		for event := range events {
			c.host.Post(func() {
				if c.shown == session {
					c.Apply(event)
				}
			})
		}
		return nil
	})
}

func (c *Chat) load(snapshot ports.Snapshot) {
	snapshot.Warnings, c.early = append(c.early, snapshot.Warnings...), nil
	c.State.load(snapshot)
	c.Outline.load(snapshot)
	c.transcript.Load(snapshot)
	if persona := snapshot.Info.Persona; persona.Greeting != "" {
		c.transcript.Note(ui.Info, persona.Name+": "+persona.Greeting)
	}
	c.Questions.Clear()
	for _, event := range snapshot.Running {
		c.Questions.Apply(event)
	}
	c.refreshPlace()
}

// Want remembers the options of a session that failed to open, for the next try.
func (c *Chat) Want(options ports.OpenOptions) {
	c.State.Wanted = options
	c.refreshPlace()
}

func (c *Chat) refreshPlace() {
	c.place.refresh()
	c.host.SubjectChanged()
}

// Apply shows an event of the session.
func (c *Chat) Apply(event ports.Event) {
	before, jobsBefore := c.State.Info, c.State.jobs
	c.State.apply(event)
	c.Outline.apply(event)
	c.transcript.Apply(event)
	c.Questions.Apply(event)
	c.host.Observe(event)
	switch event := event.(type) {
	case ports.SessionInfo:
		if event.Title != before.Title || event.Dir != before.Dir {
			c.refreshPlace()
		}
	case ports.JobsChanged:
		c.jobs.noteEnds(jobsBefore)
	case ports.RolledBack:
		c.load(event.Now)
		c.rollbacks.rolledBack(event)
	case ports.TurnEnded:
		c.refreshPlace()
		c.Config.turnEnded(event)
		goalViews{c.env}.noteEnd(event, c.transcript)
		if len(event.Unsent) > 0 {
			c.composer.Restore(merge(event.Unsent))
		}
	default:
	}
}

// Draw implements ui.Widget.
func (c *Chat) Draw(canvas ui.Canvas) { c.layout.draw(canvas) }

// Handle offers input to the action table, then to what has the focus, and then
// to the actions that yield or are disabled.
func (c *Chat) Handle(input ui.Input) bool {
	key, _ := input.(ui.Key)
	if key.Name != "esc" {
		c.escape.forget()
	}
	a, bound := c.Actions().ForKey(key.Name)
	if (!bound || a.Yields || a.WhyNot() != "") && c.focusHandles(input) {
		return true
	}
	if bound {
		a.Try(c.env, "")
	}
	return bound
}

func (c *Chat) focusHandles(input ui.Input) bool {
	if card := c.Questions.Inline(); card != nil {
		return c.transcript.Handle(input) || card.Handle(input)
	}
	if c.composer.Active() {
		return c.composer.Handle(input) || c.transcript.Handle(input)
	}
	return c.transcript.Handle(input) || c.composer.Handle(input)
}

// Stop drops the draft, or else interrupts the turn. It reports whether there was either.
func (c *Chat) Stop() bool {
	switch {
	case c.composer.Text() != "" || c.composer.Active():
		c.composer.SetText("")
	case c.State.Running:
		c.Interrupt()
	default:
		return false
	}
	return true
}

// Interrupt cancels the turn.
func (c *Chat) Interrupt() { c.Conn.send(ports.Cancel{}) }

// Enter sends a text as if the user had typed it. With no session open, it is left as the draft.
func (c *Chat) Enter(text string) { c.Submit(composer.Submission{Text: text}) }

// Submit is Enter for a draft that may have images.
func (c *Chat) Submit(draft composer.Submission) {
	if !c.State.IsOpen() || !c.sender.submit(draft) {
		c.composer.Restore(draft)
	}
}

// Keep puts a text ahead of the draft.
func (c *Chat) Keep(text string) {
	if text != "" {
		c.composer.Restore(composer.Submission{Text: text})
	}
}

// Draft is what has been typed and not sent.
func (c *Chat) Draft() string { return c.composer.Text() }

// TakeDraft empties the composer, and gives what it held.
func (c *Chat) TakeDraft() string {
	draft := c.Draft()
	c.composer.SetText("")
	return draft
}

// IsBlank reports whether closing the chat would lose nothing.
func (c *Chat) IsBlank() bool { return c.Outline.Status() == Unused && c.Draft() == "" }

// SetVisible says whether the chat is on the screen. A question that comes back takes no
// key that was on its way, and a hidden chat keeps no rows and offers no leaving.
func (c *Chat) SetVisible(visible bool) {
	c.Questions.Reappear()
	if !visible {
		c.escape.forget()
		c.transcript.Rest()
	}
}

// Note adds a line to the transcript that is no part of the conversation.
func (c *Chat) Note(tone ui.Tone, text string) { c.transcript.Note(tone, text) }

// Warn shows a warning that came from outside the session.
func (c *Chat) Warn(warning ports.Warning) {
	c.transcript.Apply(warning)
	if !c.State.IsOpen() {
		c.early = append(c.early, warning)
	}
}

// Reword lays the transcript out again, after a change of language.
func (c *Chat) Reword() { c.transcript.Reword() }

// Close interrupts the turn and lets go of the session.
func (c *Chat) Close() error { return c.Conn.close() }

// Farewell is what to leave in the terminal: the unsent draft, and the way back, which among several has the title.
func (c *Chat) Farewell(amongSeveral bool) (lines []string) {
	if draft := c.composer.Text(); draft != "" {
		lines = append(lines, c.env.T("Your unsent draft:"), draft, "")
	}
	switch id := ports.ShortID(c.State.Info.ID); {
	case len(c.State.turns) == 0:
	case amongSeveral:
		title := ui.Line{{Text: c.Outline.Title()}}.Truncate(40).String()
		lines = append(lines, c.env.T("To continue “%s”: icode -s %s", title, id))
	default:
		lines = append(lines, c.env.T("To continue this session: icode -s %s", id))
	}
	return lines
}
