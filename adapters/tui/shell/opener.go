package shell

import (
	"cmp"
	"context"
	"strings"

	"icode/adapters/tui/chat"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// maxChats is how many sessions the user can have open in one terminal.
const maxChats = 100

// opener opens sessions: in a chat that has none, or else in a new chat beside it.
type opener struct {
	SessionDeps
	env    ui.Env
	roster *roster
	chat   *pane
	setUp  func()
	exit   func(error)
}

// errand is a session to open beside a chat.
type errand struct {
	// options runs as queued work of that chat, so it finds all that was asked of it before.
	options func(context.Context) (ports.OpenOptions, error)
	// behind leaves the screen as it is.
	behind bool
	// ended, if set, gets the chat that has the session, or nil.
	ended func(*pane)
}

// queue is Conn.Queue for work that opens a session, which guests must not take for someone else's.
func (o opener) queue(p *pane, work func(context.Context) func()) { p.Conn.Queue(o.opening(p, work)) }

func (o opener) opening(p *pane, work func(context.Context) func()) func(context.Context) func() {
	p.opening++
	return func(ctx context.Context) func() {
		then := work(ctx)
		return func() {
			then()
			p.opening--
			o.roster.settled()
		}
	}
}

// launch opens the first session.
func (o opener) launch(launch Launch, showDashboard func()) {
	prompt, tasks := launch.Prompt, launch.Tasks
	if len(tasks) > 0 && prompt == "" && launch.Resume == "" && !launch.Continue {
		prompt, tasks = tasks[0], tasks[1:]
	}
	o.queue(o.chat, func(ctx context.Context) func() {
		options := launch.OpenOptions
		if launch.Continue {
			latest, err := o.Switcher.Latest(ctx, options.Dir)
			if err != nil {
				return func() { o.exit(err) }
			}
			options.Resume = latest
		}
		show, err := o.connect(ctx, o.chat, options)
		return func() {
			if err != nil && namedOnCommandLine(options, ports.AsError(err).Code) {
				o.exit(err)
				return
			}
			o.opened(options, show, err)
			if err != nil {
				prompt, tasks = strings.TrimSpace(prompt+"\n\n"+strings.Join(tasks, "\n\n")), nil
			}
			enter(o.chat, prompt)
			o.startTasks(tasks, launch.OpenOptions)
			if err == nil && len(launch.Tasks) > 0 {
				showDashboard()
			}
			if launch.Continue && options.Resume == "" {
				o.env.Toast(ui.Info, o.env.T("This directory has no earlier session, so this is a new one."))
			}
		}
	})
}

// startTasks gives each task a session, and under --worktree its own worktree of the same checkout.
func (o opener) startTasks(tasks []string, launch ports.OpenOptions) {
	for _, task := range tasks {
		o.start(chat.Opening{Prompt: task, Behind: true, Adjust: func(options *ports.OpenOptions) {
			if launch.Worktree {
				options.Worktree, options.Dir = true, cmp.Or(launch.Dir, options.Dir)
			}
		}})
	}
}

// namedOnCommandLine reports whether a failure is one of a flag, which the shell is the place to mend.
func namedOnCommandLine(options ports.OpenOptions, code ports.Code) bool {
	switch code {
	case ports.CodeSessionNotFound, ports.CodeSessionAmbiguous, ports.CodeSessionBusy:
		return true
	case ports.CodeAgentNotFound:
		return options.Agent != ""
	case ports.CodePersonaNotFound:
		return true
	case ports.CodeModelNotFound:
		return options.Model != ""
	default:
		return false
	}
}

// open tries again to open a session, for a chat that has none.
func (o opener) open(options ports.OpenOptions) {
	o.run(errand{options: func(context.Context) (ports.OpenOptions, error) { return options, nil }})
}

// start implements chat.Host.Start.
func (o opener) start(opening chat.Opening) {
	if p := o.roster.find(opening.Resume); p != nil {
		if !opening.Behind {
			o.roster.show(p)
		}
		enter(p, opening.Prompt)
		return
	}
	o.run(errand{options: o.optionsFor(opening), behind: opening.Behind, ended: func(p *pane) {
		if p != nil {
			enter(p, opening.Prompt)
		} else {
			o.chat.Keep(opening.Prompt)
		}
	}})
}

func enter(p *pane, prompt string) {
	if prompt != "" {
		p.Enter(prompt)
	}
}

func (o opener) optionsFor(opening chat.Opening) func(context.Context) (ports.OpenOptions, error) {
	options := o.chat.State.Wanted
	options.Resume = ""
	if opening.Resume != "" {
		options = ports.OpenOptions{Resume: opening.Resume, Mode: o.chat.State.Mode()}
	}
	return func(context.Context) (ports.OpenOptions, error) {
		if session := o.chat.Conn.Session(); session != nil && opening.Resume == "" {
			options = o.Switcher.Successor(session, options)
		}
		if opening.Adjust != nil {
			opening.Adjust(&options)
		}
		return options, nil
	}
}

func (o opener) run(e errand) {
	if e.ended == nil {
		e.ended = func(*pane) {}
	}
	switch {
	case !o.chat.State.IsOpen() && o.chat.opening == 0:
		o.inPlace(e)
	case len(o.roster.panes) >= maxChats:
		o.env.Toast(ui.Caution, o.env.T("%d sessions are open, which is the limit. Close some in /dashboard.", maxChats))
		e.ended(nil)
	default:
		o.beside(e)
	}
}

func (o opener) inPlace(e errand) {
	o.queue(o.chat, func(ctx context.Context) func() {
		options, err := e.options(ctx)
		if err != nil {
			return func() { o.env.Complain(err) }
		}
		show, err := o.connect(ctx, o.chat, options)
		return func() {
			if o.opened(options, show, err); err == nil {
				e.ended(o.chat)
			} else {
				e.ended(nil)
			}
		}
	})
}

// beside shows the new chat at once, so that what is typed next is for it.
func (o opener) beside(e errand) {
	wanted := o.chat.State.Wanted
	wanted.Dir = o.chat.State.Dir()
	p := o.roster.add(wanted)
	if settings := o.chat.Config.Settings(); settings != nil {
		p.Config.Adopt(settings)
	}
	if !e.behind {
		o.roster.show(p)
	}
	var (
		options ports.OpenOptions
		err     error
		unused  bool
	)
	ready := p.Conn.Pause()
	o.queue(p, func(ctx context.Context) func() {
		var show func()
		if err == nil {
			show, err = o.connect(ctx, p, options)
		}
		return func() {
			if err != nil {
				o.giveUp(p, e, options, err)
			} else {
				o.arrive(p, e, show, unused)
			}
		}
	})
	o.chat.Conn.Queue(func(ctx context.Context) func() {
		if session := o.chat.Conn.Session(); session != nil {
			state := session.State()
			unused = state.Turn == 0 && !state.Running
		}
		options, err = e.options(ctx)
		return ready
	})
}

// arrive closes the chat that was left if nothing was ever said in it.
func (o opener) arrive(p *pane, e errand, show func(), unused bool) {
	show()
	twin := o.roster.first(func(other *pane) bool { return other != p && other.State.Info.ID == p.State.Info.ID })
	if twin != nil {
		p.Conn.Share()
		o.retreat(p, twin)
		p = twin
	}
	if from := o.chat; unused && !e.behind && from != p && from.IsBlank() && from.guest.id == "" {
		o.roster.drop(from, func() {})
	}
	e.ended(p)
}

// giveUp goes back to the chat that asked, and offers the way to mend a missing directory.
func (o opener) giveUp(p *pane, e errand, options ports.OpenOptions, err error) {
	o.retreat(p, o.chat)
	if !isDirMissing(err) || e.behind {
		o.env.Complain(err)
		e.ended(nil)
		return
	}
	o.askForDir(func(dir string) {
		options.Dir = dir
		e.options = func(context.Context) (ports.OpenOptions, error) { return options, nil }
		o.run(e)
	})
}

// retreat gives up a chat for another, which gets what was typed into it meanwhile.
func (o opener) retreat(p, to *pane) {
	if to.gone {
		return
	}
	if o.roster.current == p {
		o.roster.choose(to)
	}
	to.Keep(p.TakeDraft())                      // at once, so that the next key continues it
	p.Conn.Queue(func(context.Context) func() { // a message that was sent meanwhile comes back later
		return func() {
			to.Keep(p.Draft())
			o.roster.drop(p, func() {})
		}
	})
}

// connect is the part of opening that is queued work. Show is the part for the UI's goroutine.
func (o opener) connect(ctx context.Context, p *pane, options ports.OpenOptions) (show func(), err error) {
	session, err := o.Hub.Open(ctx, attended(options))
	if err != nil {
		return nil, err
	}
	return p.Attach(ctx, session), nil
}

func attended(options ports.OpenOptions) ports.OpenOptions {
	options.Surface, options.Attended = ports.SurfaceTUI, true
	return options
}

// hold keeps a guest's session open from the moment that the user goes to it, or opens it again.
func (o opener) hold(mode ports.ApprovalMode) {
	p := o.chat
	options := ports.OpenOptions{Resume: p.guest.id, Mode: mode}
	o.queue(p, func(ctx context.Context) func() {
		show, err := o.connect(ctx, p, options)
		return func() {
			if o.env.Complain(err); err == nil {
				p.guest = guestState{id: options.Resume}
				show()
			}
		}
	})
}

func isDirMissing(err error) bool {
	code := ports.AsError(err).Code
	return code == ports.CodeSessionDirMissing || code == ports.CodeWorkingDirMissing
}

func (o opener) askForDir(chosen func(dir string)) {
	o.env.Toast(ui.Caution, o.env.T("The session's working directory no longer exists. Choose another."))
	o.chat.Workdir.Ask(chosen)
}

// opened shows the session of a chat that had none, or offers the way to mend what kept it from opening.
func (o opener) opened(options ports.OpenOptions, show func(), err error) {
	if err == nil {
		show()
		return
	}
	o.chat.Want(options)
	switch failure := ports.AsError(err); {
	case isDirMissing(err):
		o.askForDir(func(dir string) {
			options.Dir = dir
			o.open(options)
		})
	case failure.Code == ports.CodeModelNotConfigured:
		o.setUp()
	case failure.Code == ports.CodeInvalidInput, failure.Code == ports.CodeSandbox, failure.Code == ports.CodeStorage:
		o.chat.Note(ui.Bad, failure.Message)
		o.chat.Note(ui.Info, o.env.T("Once that is mended, /new starts a session."))
	default:
		o.chat.Note(ui.Bad, failure.Message)
		o.chat.Note(ui.Info, o.env.T("Choose a model with $ or an agent with #, or set a model up with /setup."))
	}
}
