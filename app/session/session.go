// Package session runs conversations. One goroutine owns each session's state
// and never waits on a model, a tool or a person: turns run beside it and hand
// it what they produce.
package session

import (
	"cmp"
	"context"
	"sync"

	"icode/app/agent"
	"icode/app/crash"
	"icode/ports"
)

// inboxSize lets a fast stream run ahead of the session, which spares a goroutine switch for each delta.
const inboxSize = 256

// session implements ports.Session.
type session struct {
	service *Service
	options ports.OpenOptions
	inbox   chan func()
	closed  chan struct{} // asks the goroutine to stop
	stopped chan struct{} // says that it has
	close   func() error
	// retiring counts the replaced agents that are still closing.
	retiring sync.WaitGroup
	caller   *agent.Agent // for a sub-agent's session, the agent that runs it

	// The rest belongs to the goroutine that serves the inbox.
	setup
	kit          *agent.Kit
	agent        *agent.Agent
	conversation conversation
	runtime      *ports.Runtime // as last read from the agent; nil until then
	closing      bool
	unlisten     func() // nil for a sub-agent

	// Each part has one job. Their methods run on that goroutine too.
	turns     turns
	messages  messages
	journal   journal
	questions questions
	titler    titler
	rollbacks rollbacks
	modes     modes
	pause     pause
	asides    asides
	goals     goals
	checks    checks
	scheduler scheduler
	feed      feed
}

func newSession(service *Service, options ports.OpenOptions) *session {
	s := &session{
		service: service,
		options: options,
		inbox:   make(chan func(), inboxSize),
		closed:  make(chan struct{}),
		stopped: make(chan struct{}),
	}
	s.turns = turns{session: s}
	s.messages = messages{session: s, steered: make(chan struct{}, 1)}
	s.journal = journal{session: s}
	s.questions = questions{session: s}
	s.titler = titler{session: s}
	s.rollbacks = rollbacks{session: s}
	s.scheduler = scheduler{session: s}
	s.goals, s.checks = newGoals(s), checks{session: s}
	s.modes.beforePlan = ports.ModeManual
	s.pause.skipped = make(chan struct{})
	s.close = sync.OnceValue(s.shutDown)
	go func() {
		defer close(s.stopped)
		for {
			select {
			case work := <-s.inbox:
				s.turns.fail(crash.Catch("The turn", work))
			case <-s.closed:
				return
			}
		}
	}()
	return s
}

// own runs work on the goroutine that owns the state, and waits for it.
func (s *session) own(work func() error) error {
	done := make(chan error, 1)
	s.post(func() {
		var refusal error
		crashed := crash.Catch("The session's work", func() { refusal = work() })
		s.turns.fail(crashed)
		done <- cmp.Or(crashed, refusal)
	})
	select {
	case err := <-done:
		return err
	case <-s.stopped:
		if len(done) > 0 {
			return <-done
		}
		return errClosed()
	}
}

// post is own without the wait. Work posted by one goroutine runs in order.
func (s *session) post(work func()) {
	select {
	case s.inbox <- work:
	case <-s.closed:
	}
}

// read takes a value from the state. After Close it gives the zero value.
func read[T any](s *session, value func() T) (result T) {
	_ = s.own(func() error {
		result = value()
		return nil
	})
	return result
}

func errClosed() error {
	return ports.Errorf(ports.CodeSessionClosed, "The session is closed. Open it again to go on.")
}

func (s *session) Do(ctx context.Context, command ports.Command) (receipt ports.Receipt, err error) {
	err = s.own(func() error {
		if s.closing {
			return errClosed()
		}
		if err := s.dispatch(ctx, command, &receipt); err != nil {
			return err
		}
		if s.turns.running != nil {
			receipt.Turn, receipt.Serial = s.turns.running.number, s.turns.serial
		}
		return nil
	})
	return receipt, err
}

// dispatch has no default, so that a test of the architecture finds a command that it lacks.
func (s *session) dispatch(ctx context.Context, command ports.Command, receipt *ports.Receipt) (err error) {
	switch command := command.(type) {
	case ports.Send:
		return s.messages.send(ctx, command)
	case ports.Prompt:
		return s.turns.prompt(ctx, command)
	case ports.Retry:
		return s.turns.retry(ctx)
	case ports.Compact:
		return s.turns.compact(ctx, command.Focus)
	case ports.RunShell:
		return s.turns.runShell(ctx, command.Command)
	case ports.Steer:
		return s.messages.steer(ctx, command)
	case ports.Withdraw:
		receipt.Withdrawn = s.messages.withdraw()
		return nil
	case ports.Skip:
		s.pause.skip()
		return nil
	case ports.Cancel:
		s.turns.cancel()
		return nil
	case ports.AbortSubAgent:
		return s.turns.working().AbortSubAgent(command.ID)
	case ports.ReadJob:
		receipt.JobOutput, err = s.kit.Jobs.Output(command.ID)
		return err
	case ports.StopJob:
		return s.kit.Jobs.Stop(command.ID)
	case ports.MoveToBackground:
		return s.kit.Jobs.MoveToBackground()
	case ports.Schedule:
		job, err := s.scheduler.add(ctx, command, nil)
		receipt.Scheduled = &job
		return err
	case ports.Unschedule:
		return s.scheduler.remove(ctx, command.ID)
	case ports.Answer:
		return s.questions.answer(command)
	case ports.SetMode:
		return s.setMode(command.Mode)
	case ports.ChangeGoal:
		return s.goals.change(command)
	case ports.SetCheck:
		return s.checks.set(ctx, command.Check)
	case ports.Rollback:
		return s.rollbacks.rollBack(ctx, command, receipt)
	case ports.Rename:
		return s.titler.rename(ctx, command.Title)
	case ports.PreviewPrompt:
		receipt.Preview = new(s.service.preview(ctx, s.setup))
		return nil
	case ports.AskAside:
		receipt.Aside = s.asides.ask(s.agent, s.conversation.items, command.Question)
		return s.messages.check(ports.UserMessage{Text: command.Question})
	case ports.Relay:
		command.Question.Relayed = true
		receipt.Relayed = func(ctx context.Context) (ports.Answer, error) { return host{s}.Ask(ctx, command.Question) }
		return nil
	case ports.MeasureContext:
		receipt.Context = &ports.ContextUse{
			Parts:  s.agent.ContextParts(s.conversation.items),
			Window: s.agent.Window(), Counted: s.conversation.contextTokens,
		}
		return nil
	case ports.ReadPermissions:
		permissions, err := s.agent.Permissions(ctx)
		permissions.Mode, receipt.Permissions = s.modes.current, &permissions
		return err
	case ports.RevokeRule:
		return s.agent.RevokeRule(ctx, command.Rule)
	case ports.RefreshRuntime:
		s.feed.publish(s.refreshRuntime())
		return nil
	case ports.Reconfigure:
		return s.reconfigure(ctx, command)
	}
	return ports.Errorf(ports.CodeInvalidInput, "A session does not know the command %T.", command)
}

func (s *session) Close() error { return s.close() }

func (s *session) shutDown() error {
	running := read(s, func() *runningTurn {
		s.closing = true
		if s.unlisten != nil {
			s.unlisten()
		}
		s.turns.cancel()
		s.titler.stop()
		s.scheduler.close()
		return s.turns.running
	})
	if running != nil {
		<-running.done
	}
	if s.agent != nil { // no command can replace it any more
		s.agent.Close()
		s.kit.Jobs.Close()
		s.agent.Hooks().CloseSession()
		s.workspace.Release()
	}
	if s.rollbacks.tracker != nil {
		s.rollbacks.tracker.Close()
	}
	s.retiring.Wait()
	defer close(s.closed)
	return s.own(func() error {
		s.feed.end()
		if s.journal.log == nil {
			return nil
		}
		return s.journal.log.Close()
	})
}
