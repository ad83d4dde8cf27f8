package session

import (
	"context"
	"strings"
	"time"

	"icode/app/agent"
	"icode/app/answer"
	"icode/app/crash"
	"icode/app/turn"
	"icode/domain/history"
	"icode/ports"
)

// runningTurn is the turn in progress.
type runningTurn struct {
	number int
	cancel context.CancelFunc
	done   chan struct{} // closed after its TurnEnded
	crash  error         // a panic on the session's goroutine, which fails the turn
}

func (s *session) prompt(ctx context.Context, prompt ports.Prompt) error {
	if focus, ok := strings.CutPrefix(strings.TrimSpace(prompt.Text)+" ", "/compact "); ok {
		return s.compact(ctx, focus)
	}
	text, err := s.agent.Expand(prompt.Text)
	if err != nil {
		return err
	}
	message := ports.UserMessage{Text: text, Images: prompt.Images}
	if err := s.checkMessage(message); err != nil {
		return err
	}
	input := agent.Input{Message: &message, MaxSteps: prompt.MaxSteps}
	if prompt.OutputSchema != nil {
		if input.Schema, err = answer.Compile(prompt.OutputSchema); err != nil {
			return ports.Errorf(ports.CodeInvalidInput, "The output schema cannot be used: %w", err)
		}
	}
	if prompt.MaxCost > 0 {
		ctx = turn.WithMaxCost(ctx, prompt.MaxCost)
	}
	if err := s.readyForTurn(ctx, prompt.Text); err != nil {
		return err
	}
	s.converse(ctx, s.ledger.turn+1, input)
	return nil
}

func (s *session) retry(ctx context.Context) error {
	if len(s.ledger.items) == 0 {
		return ports.Errorf(ports.CodeNoTurn, "There is no turn to take up again. Send a message.")
	}
	if err := s.readyForTurn(ctx, ""); err != nil {
		return err
	}
	if !s.ledger.awaitsReply() {
		s.notices = append(s.notices, ports.Notice{Text: "The user asks you to go on from where you stopped."})
	}
	s.converse(ctx, s.ledger.turn, agent.Input{})
	return nil
}

func (s *session) compact(ctx context.Context, focus string) error {
	if len(s.ledger.items) == 0 {
		return ports.Errorf(ports.CodeInvalidInput, "There is nothing to compact yet. Send a message.")
	}
	if err := s.readyForTurn(ctx, ""); err != nil {
		return err
	}
	current := s.agent
	s.startTurn(ctx, s.ledger.turn, func(ctx context.Context) ports.TurnEnded { return current.Compact(ctx, focus) })
	return nil
}

func (s *session) runShell(ctx context.Context, command string) error {
	if strings.TrimSpace(command) == "" {
		return ports.Errorf(ports.CodeInvalidInput, "The command is empty.")
	}
	if err := s.readyForTurn(ctx, "!"+command); err != nil {
		return err
	}
	current := s.agent
	s.startTurn(ctx, s.ledger.turn+1, func(ctx context.Context) ports.TurnEnded { return current.RunShell(ctx, command) })
	return nil
}

// checkMessage refuses what could never be sent, before it becomes part of every later request.
func (s *session) checkMessage(message ports.UserMessage) error {
	switch tokens := len(message.Text) / ports.BytesPerToken; {
	case strings.TrimSpace(message.Text) == "" && len(message.Images) == 0:
		return ports.Errorf(ports.CodeInvalidInput, "The prompt is empty. Say what the agent should do.")
	case tokens > s.model.MaxContextTokens:
		return ports.Errorf(ports.CodeInvalidInput,
			"The prompt is about %d tokens, and the window of %s holds %d. Put the material in a file and name it in the prompt.",
			tokens, s.model.Name, s.model.MaxContextTokens)
	case len(message.Images) > 0 && !s.model.Vision:
		return ports.Errorf(ports.CodeInvalidInput,
			"%s takes no images. Choose another model, or set vision: true in its profile.", s.model.Name)
	}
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
	for _, call := range history.Unanswered(s.ledger.items) {
		info := ports.CallInfo{ID: call.ID, Tool: call.Name, Title: ports.Title{Verb: call.Name}}
		s.feed.publish(ports.CallStarted{CallInfo: info, Arguments: call.Arguments})
		result := ports.ToolResult{
			CallInfo: info,
			Output:   ports.Output{Text: history.InterruptedText, Problem: "interrupted"},
			Status:   ports.CallInterrupted,
		}
		if err := s.store(ports.Item{Turn: s.ledger.turn, Result: &result}); err != nil {
			return err
		}
	}
	return nil
}

// converse starts a turn of the agent, with the notices that are due.
func (s *session) converse(ctx context.Context, number int, input agent.Input) {
	input.Turn, input.Notices, s.notices = number, s.notices, nil
	today := time.Now().Format(time.DateOnly)
	if items := s.ledger.items; len(items) > 0 && items[len(items)-1].At.Local().Format(time.DateOnly) != today {
		input.Notices = append(input.Notices, ports.Notice{Topic: "date", Text: "The date is now " + today + "."})
	}
	s.startTurn(ctx, number, s.counted(s.recorded(input)))
}

// counted tells the buddy if work succeeds.
func (s *session) counted(work func(context.Context) ports.TurnEnded) func(context.Context) ports.TurnEnded {
	if s.service.Buddy == nil || s.record.Parent != "" {
		return work
	}
	return func(ctx context.Context) ports.TurnEnded {
		end := work(ctx)
		if end.Outcome == ports.TurnOK {
			s.service.Buddy.CountTurn(ctx)
		}
		return end
	}
}

// startTurn runs work beside the session, and ends the turn exactly once however that ends.
func (s *session) startTurn(ctx context.Context, number int, work func(context.Context) ports.TurnEnded) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	started, work := time.Now(), s.tracked(number, work)
	s.titler.stop()
	traced := func(ports.TurnEnded) {}
	if tracer := s.service.Agents.Tracer; tracer != nil {
		ctx, traced = tracer.Turn(ctx, s.info(), number)
	}
	s.running = &runningTurn{number: number, cancel: cancel, done: make(chan struct{})}
	s.feed.publish(ports.TurnStarted{Turn: number, At: started.UTC()})
	go func() {
		var end ports.TurnEnded
		if err := crash.Catch("The turn", func() { end = work(ctx) }); err != nil {
			end = ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.AsError(err)}
		}
		end.Turn, end.DurationMS = number, time.Since(started).Milliseconds()
		traced(end)
		s.post(func() { s.endTurn(end) })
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
	s.running.cancel()
	s.failTurn(crash.Catch("The turn", func() {
		for id := range s.desk.questions {
			s.closeQuestion(id)
		}
		s.untitleBlocked(end)
		end.Unsent = s.takeQueue()
	}))
	if s.running.crash != nil {
		end.Outcome, end.Error = ports.TurnFailed, ports.AsError(s.running.crash)
	}
	s.feed.publish(end)
	close(s.running.done)
	s.running = nil
	if end.Outcome == ports.TurnOK {
		s.autoTitle()
	}
}

func (s *session) cancel() {
	if s.running != nil {
		s.running.cancel()
	}
}
