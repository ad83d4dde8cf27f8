package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"icode/app/agent"
	"icode/app/answer"
	"icode/app/check"
	"icode/app/crash"
	checkrules "icode/domain/check"
	"icode/ports"
)

// turns starts a session's turns, one at a time, and ends them.
type turns struct {
	session *session
	running *runningTurn // nil while the session is idle
	serial  int          // of the latest turn
	limits  limits       // of the latest prompt
}

// runningTurn is the turn in progress.
type runningTurn struct {
	number int
	// base is the context that it was started in, and ctx the one that cancel ends.
	base, ctx context.Context
	cancel    context.CancelFunc
	done      chan struct{} // closed after its TurnEnded
	crash     error         // a panic on the session's goroutine, which fails the turn
	guest     *agent.Agent  // set if a command's agent or model has the turn
	commands  userCommands
}

// limits is what a prompt asks of its turn, and of that turn's retries.
type limits struct {
	maxSteps int
	maxCost  float64
	schema   *answer.Schema
	check    check.Request
}

func limitsOf(prompt ports.Prompt) (asked limits, err error) {
	asked = limits{maxSteps: prompt.MaxSteps, maxCost: prompt.MaxCost}
	asked.check = check.Request{Check: prompt.Check, MaxRounds: prompt.MaxRounds}
	if prompt.OutputSchema != nil {
		if asked.schema, err = answer.Compile(prompt.OutputSchema); err != nil {
			return asked, ports.Errorf(ports.CodeInvalidInput, "The output schema cannot be used: %w", err)
		}
	}
	return asked, checkrules.Validate(prompt.Check.Command, prompt.MaxRounds)
}

// resetBudget gives a turn the whole of a cost limit. A sub-agent goes on spending its caller's.
func (t *turns) resetBudget(limit float64) {
	if t.session.caller == nil {
		t.session.kit.Budget.Reset(limit)
	}
}

func (t *turns) prompt(ctx context.Context, prompt ports.Prompt) error {
	asked, err := limitsOf(prompt)
	if err != nil {
		return err
	}
	if prompt.Goal != nil {
		return t.session.goals.start(ctx, prompt, asked)
	}
	message, invocation, err := t.session.messages.compose(ports.Send{Text: prompt.Text, Images: prompt.Images})
	if err != nil {
		return err
	}
	return t.begin(ctx, prompt.Text, message, invocation, asked)
}

// begin starts a new turn with a message. Typed is its text before any prompt command was expanded.
func (t *turns) begin(
	ctx context.Context, typed string, message ports.UserMessage, invocation agent.Invocation, asked limits,
) error {
	if err := t.checkIdle(); err != nil {
		return err
	}
	guest, err := t.guestFor(ctx, invocation.Command)
	if err != nil {
		return err
	}
	if err := t.prepare(ctx, typed); err != nil {
		t.dismiss(guest)
		return err
	}
	t.limits = asked
	t.resetBudget(asked.maxCost)
	input := agent.Input{Turn: t.session.conversation.turn + 1, Message: &message, Invocation: invocation}
	t.converseWith(ctx, cmp.Or(guest, t.session.agent), input)
	t.running.guest = guest
	return nil
}

func (t *turns) retry(ctx context.Context) error {
	s := t.session
	if len(s.conversation.items) == 0 {
		return ports.Errorf(ports.CodeNoTurn, "There is no turn to take up again. Send a message.")
	}
	if prompt, due := s.goals.resumption(); due {
		return s.goals.start(ctx, prompt, t.limits)
	}
	if err := t.prepare(ctx, ""); err != nil {
		return err
	}
	if !s.conversation.awaitsReply() {
		s.notices = append(s.notices, ports.Notice{Text: "The user asks you to go on from where you stopped."})
	}
	t.resetBudget(t.limits.maxCost)
	t.converse(ctx, s.conversation.turn, nil)
	return nil
}

func (t *turns) compact(ctx context.Context, focus string) error {
	if len(t.session.conversation.items) == 0 {
		return ports.Errorf(ports.CodeInvalidInput, "There is nothing to compact yet. Send a message.")
	}
	if err := t.prepare(ctx, ""); err != nil {
		return err
	}
	current := t.session.agent
	t.resetBudget(0)
	t.start(ctx, t.session.conversation.turn, func(ctx context.Context) ports.TurnEnded {
		return current.Compact(ctx, focus)
	})
	return nil
}

func (t *turns) runShell(ctx context.Context, command string) error {
	s := t.session
	if strings.TrimSpace(command) == "" {
		return ports.Errorf(ports.CodeInvalidInput, "The command is empty.")
	}
	if err := s.checkDir(); err != nil {
		return err
	}
	if t.running != nil {
		return t.running.commands.start(s, command)
	}
	if err := t.prepare(ctx, "!"+command); err != nil {
		return err
	}
	current := s.agent
	t.resetBudget(0)
	t.start(ctx, s.conversation.turn+1, func(ctx context.Context) ports.TurnEnded {
		return current.RunShell(ctx, command)
	})
	return nil
}

func (t *turns) checkIdle() error {
	if t.running != nil {
		return ports.Errorf(ports.CodeTurnRunning, "A turn is running. Wait for it to end, or interrupt it.")
	}
	return nil
}

// prepare makes sure that the session is idle, stored and whole.
func (t *turns) prepare(ctx context.Context, title string) error {
	s := t.session
	if err := t.checkIdle(); err != nil {
		return err
	}
	if err := s.rollbacks.finishInterrupted(ctx); err != nil {
		return err
	}
	if s.record.Title == "" {
		s.titler.set(title, false)
	}
	if err := s.journal.save(ctx); err != nil {
		return err
	}
	return s.journal.answerOpenCalls()
}

// converse starts a turn of the agent, with the notices that are due.
func (t *turns) converse(ctx context.Context, number int, message *ports.UserMessage) {
	t.converseWith(ctx, t.session.agent, agent.Input{Turn: number, Message: message})
}

func (t *turns) converseWith(ctx context.Context, current *agent.Agent, input agent.Input) {
	s := t.session
	number, message := input.Turn, input.Message
	input.Notices, input.MaxSteps, input.Schema = s.notices, t.limits.maxSteps, t.limits.schema
	if s.caller == nil {
		input.MaxSteps = cmp.Or(input.MaxSteps, s.service.Limits.Steps)
		if message != nil {
			s.kit.Budget.WorkFor(*message)
		}
	}
	input.Notices, s.notices = append(input.Notices, s.greetingNotice(message)...), nil
	s.goals.beginTurn(number)
	input.Check = s.checks.forTurn(t.limits.check)
	today := s.kit.Clock.Now().Format(time.DateOnly)
	if items := s.conversation.items; len(items) > 0 && items[len(items)-1].At.Local().Format(time.DateOnly) != today {
		input.Notices = append(input.Notices, ports.Notice{Topic: "date", Text: "The date is now " + today + "."})
	}
	tracker, succeeded := s.rollbacks.tracker, s.service.Succeeded
	t.start(ctx, number, func(ctx context.Context) ports.TurnEnded {
		if tracker != nil && message != nil {
			tracker.Prompted(ctx, number)
		}
		end := current.Run(ctx, input)
		if end.Outcome == ports.TurnOK && s.caller == nil && succeeded != nil {
			succeeded(ctx)
		}
		return end
	})
}

// start runs work beside the session, and ends the turn exactly once however that ends.
func (t *turns) start(ctx context.Context, number int, work func(context.Context) ports.TurnEnded) {
	s := t.session
	base := context.WithoutCancel(ctx)
	ctx, cancel := context.WithCancel(base)
	started, tracker := s.kit.Clock.Now(), s.rollbacks.tracker
	s.titler.stop()
	traced := func(ports.TurnEnded) {}
	if tracer := s.workspace.Tracer; tracer != nil {
		ctx, traced = tracer.Turn(ctx, s.info(), number)
	}
	t.serial++
	t.running = &runningTurn{number: number, base: base, ctx: ctx, cancel: cancel, done: make(chan struct{})}
	s.feed.publish(ports.TurnStarted{Turn: number, At: started.UTC()})
	go func() {
		var end ports.TurnEnded
		err := crash.Catch("The turn", func() {
			if tracker != nil {
				tracker.Begin(number)
				defer tracker.Settle()
			}
			end = work(ctx)
		})
		if err != nil {
			end = ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.AsError(err)}
		}
		end.Turn, end.DurationMS = number, s.kit.Clock.Now().Sub(started).Milliseconds()
		traced(end)
		s.post(func() { t.running.commands.endTurnAfter(s, end) })
	}()
}

// fail ends the running turn after a panic beside it. With none, it warns.
func (t *turns) fail(crashed error) {
	switch {
	case crashed == nil:
	case t.running == nil:
		t.session.feed.publish(ports.Warnf("crash", "%v", crashed))
	default:
		t.running.crash = crashed
		t.running.cancel()
	}
}

func (t *turns) end(end ports.TurnEnded) {
	s := t.session
	ended := t.running
	stopped := ended.ctx.Err() != nil // also by a Cancel that came as the work was finishing
	ended.cancel()
	t.fail(crash.Catch("The turn", func() {
		for id, open := range s.questions.open {
			if !open.relayed {
				s.questions.close(id)
			}
		}
		s.titler.dropIfBlocked(end)
		end.Unsent = s.messages.takeQueue()
	}))
	if ended.crash != nil {
		end.Outcome, end.Error = ports.TurnFailed, ports.AsError(ended.crash)
	}
	var queued []ports.UserMessage
	if end.Outcome == ports.TurnOK && !stopped {
		end.Late, queued = splitBySender(end.Unsent)
		end.Unsent = nil
	}
	next := s.goals.endTurn(&end, stopped)
	end.Serial, end.Unsent = t.serial, fromUser(end.Unsent)
	s.feed.publish(end)
	t.dismiss(ended.guest)
	close(ended.done)
	t.running = nil
	switch {
	case len(end.Late) > 0:
		t.converse(ended.base, s.conversation.turn+1, new(merge(end.Late)))
		s.messages.enqueue(queued...)
	case next != nil:
		t.converse(ended.base, s.conversation.turn+1, next)
	case end.Outcome == ports.TurnOK:
		s.titler.askIfDue()
	}
}

func (t *turns) cancel() {
	t.session.asides.stop()
	if t.running != nil {
		t.running.cancel()
	}
}
