package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"icode/app/agent"
	"icode/app/answer"
	"icode/app/crash"
	"icode/domain/history"
	"icode/ports"
)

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
}

// resetBudget gives a turn the whole of a cost limit. A sub-agent goes on spending its caller's.
func (s *session) resetBudget(limit float64) {
	if s.caller == nil {
		s.kit.Budget.Reset(limit)
	}
}

func (s *session) prompt(ctx context.Context, prompt ports.Prompt) error {
	message, invocation, err := s.compose(ports.Send{Text: prompt.Text, Images: prompt.Images})
	if err != nil {
		return err
	}
	asked := limits{maxSteps: prompt.MaxSteps, maxCost: prompt.MaxCost}
	if prompt.OutputSchema != nil {
		if asked.schema, err = answer.Compile(prompt.OutputSchema); err != nil {
			return ports.Errorf(ports.CodeInvalidInput, "The output schema cannot be used: %w", err)
		}
	}
	return s.begin(ctx, prompt.Text, message, invocation, asked)
}

// begin starts a new turn with a message. Typed is its text before any prompt command was expanded.
func (s *session) begin(
	ctx context.Context, typed string, message ports.UserMessage, invocation agent.Invocation, asked limits,
) error {
	if err := s.checkIdle(); err != nil {
		return err
	}
	guest, err := s.guestFor(ctx, invocation.Command)
	if err != nil {
		return err
	}
	if err := s.readyForTurn(ctx, typed); err != nil {
		s.dismiss(guest)
		return err
	}
	s.limits = asked
	s.resetBudget(asked.maxCost)
	input := agent.Input{Turn: s.conversation.turn + 1, Message: &message, Invocation: invocation}
	s.converseWith(ctx, cmp.Or(guest, s.agent), input)
	s.running.guest = guest
	return nil
}

func (s *session) retry(ctx context.Context) error {
	if len(s.conversation.items) == 0 {
		return ports.Errorf(ports.CodeNoTurn, "There is no turn to take up again. Send a message.")
	}
	if err := s.readyForTurn(ctx, ""); err != nil {
		return err
	}
	if !s.conversation.awaitsReply() {
		s.notices = append(s.notices, ports.Notice{Text: "The user asks you to go on from where you stopped."})
	}
	s.resetBudget(s.limits.maxCost)
	s.converse(ctx, s.conversation.turn, nil)
	return nil
}

func (s *session) compact(ctx context.Context, focus string) error {
	if len(s.conversation.items) == 0 {
		return ports.Errorf(ports.CodeInvalidInput, "There is nothing to compact yet. Send a message.")
	}
	if err := s.readyForTurn(ctx, ""); err != nil {
		return err
	}
	current := s.agent
	s.resetBudget(0)
	s.startTurn(ctx, s.conversation.turn, func(ctx context.Context) ports.TurnEnded {
		return current.Compact(ctx, focus)
	})
	return nil
}

func (s *session) runShell(ctx context.Context, command string) error {
	if strings.TrimSpace(command) == "" {
		return ports.Errorf(ports.CodeInvalidInput, "The command is empty.")
	}
	if err := s.checkDir(); err != nil {
		return err
	}
	if s.running != nil {
		return s.running.commands.start(s, command)
	}
	if err := s.readyForTurn(ctx, "!"+command); err != nil {
		return err
	}
	current := s.agent
	s.resetBudget(0)
	s.startTurn(ctx, s.conversation.turn+1, func(ctx context.Context) ports.TurnEnded {
		return current.RunShell(ctx, command)
	})
	return nil
}

func (s *session) checkIdle() error {
	if s.running != nil {
		return ports.Errorf(ports.CodeTurnRunning, "A turn is running. Wait for it to end, or interrupt it.")
	}
	return nil
}

// readyForTurn makes sure that the session is idle, stored and whole.
func (s *session) readyForTurn(ctx context.Context, title string) error {
	if err := s.checkIdle(); err != nil {
		return err
	}
	if err := s.finishRollback(ctx); err != nil {
		return err
	}
	if s.record.Title == "" {
		s.setTitle(title, false)
	}
	if err := s.save(ctx); err != nil {
		return err
	}
	return s.answerOpenCalls()
}

// answerOpenCalls closes the calls that a killed process, or a failing disk, left without a result.
func (s *session) answerOpenCalls() error {
	for _, call := range history.Unanswered(s.conversation.items) {
		info := ports.CallInfo{ID: call.ID, Tool: call.Name, Title: ports.Title{Verb: call.Name}}
		s.feed.publish(ports.CallStarted{CallInfo: info, Arguments: call.Arguments})
		result := ports.ToolResult{
			CallInfo: info,
			Output:   ports.Output{Text: history.InterruptedText, Problem: "interrupted"},
			Status:   ports.CallInterrupted,
		}
		if err := s.store(ports.Item{Turn: s.conversation.turn, Result: &result}); err != nil {
			return err
		}
	}
	return nil
}

// converse starts a turn of the agent, with the notices that are due.
func (s *session) converse(ctx context.Context, number int, message *ports.UserMessage) {
	s.converseWith(ctx, s.agent, agent.Input{Turn: number, Message: message})
}

func (s *session) converseWith(ctx context.Context, current *agent.Agent, input agent.Input) {
	number, message := input.Turn, input.Message
	input.Notices, input.MaxSteps, input.Schema = s.notices, s.limits.maxSteps, s.limits.schema
	s.notices = nil
	today := s.kit.Clock.Now().Format(time.DateOnly)
	if items := s.conversation.items; len(items) > 0 && items[len(items)-1].At.Local().Format(time.DateOnly) != today {
		input.Notices = append(input.Notices, ports.Notice{Topic: "date", Text: "The date is now " + today + "."})
	}
	tracker, succeeded := s.tracker, s.service.Succeeded
	s.startTurn(ctx, number, func(ctx context.Context) ports.TurnEnded {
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

// startTurn runs work beside the session, and ends the turn exactly once however that ends.
func (s *session) startTurn(ctx context.Context, number int, work func(context.Context) ports.TurnEnded) {
	base := context.WithoutCancel(ctx)
	ctx, cancel := context.WithCancel(base)
	started, tracker := s.kit.Clock.Now(), s.tracker
	s.titler.stop()
	traced := func(ports.TurnEnded) {}
	if tracer := s.workspace.Tracer; tracer != nil {
		ctx, traced = tracer.Turn(ctx, s.info(), number)
	}
	s.serial++
	s.running = &runningTurn{number: number, base: base, ctx: ctx, cancel: cancel, done: make(chan struct{})}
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
		s.post(func() { s.running.commands.endTurnAfter(s, end) })
	}()
}

// failTurn ends the running turn after a panic beside it. With none, it warns.
func (s *session) failTurn(crashed error) {
	switch {
	case crashed == nil:
	case s.running == nil:
		s.feed.publish(ports.Warnf("crash", "%v", crashed))
	default:
		s.running.crash = crashed
		s.running.cancel()
	}
}

func (s *session) endTurn(end ports.TurnEnded) {
	ended := s.running
	stopped := ended.ctx.Err() != nil // also by a Cancel that came as the work was finishing
	ended.cancel()
	s.failTurn(crash.Catch("The turn", func() {
		for id := range s.questions.open {
			s.closeQuestion(id)
		}
		s.untitleBlocked(end)
		end.Unsent = s.takeQueue()
	}))
	if ended.crash != nil {
		end.Outcome, end.Error = ports.TurnFailed, ports.AsError(ended.crash)
	}
	var queued []ports.UserMessage
	if end.Outcome == ports.TurnOK && !stopped {
		end.Late, queued = splitBySender(end.Unsent)
		end.Unsent = nil
	}
	end.Serial = s.serial
	s.feed.publish(end)
	s.dismiss(ended.guest)
	close(ended.done)
	s.running = nil
	switch {
	case len(end.Late) > 0:
		s.converse(ended.base, s.conversation.turn+1, new(merge(end.Late)))
		s.enqueue(queued...)
	case end.Outcome == ports.TurnOK:
		s.autoTitle()
	}
}

func (s *session) cancel() {
	s.asides.stop()
	if s.running != nil {
		s.running.cancel()
	}
}
