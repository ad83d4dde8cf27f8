package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"icode/app/answer"
	"icode/app/turn"
	"icode/ports"
)

// Input is what a turn starts from.
type Input struct {
	Turn int
	// Notices go ahead of the message.
	Notices []ports.Notice
	// Message is nil for a turn that is taken up again.
	Message  *ports.UserMessage
	MaxSteps int
	// Schema, if set, is what the answer must match.
	Schema *answer.Schema
}

// Run takes one turn, and reports how it ended.
func (a *Agent) Run(ctx context.Context, input Input) ports.TurnEnded {
	a.web.BeginTurn()
	if err := a.begin(ctx, input); errors.Is(err, context.Canceled) {
		return ports.TurnEnded{Outcome: ports.TurnInterrupted}
	} else if err != nil {
		return ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.AsError(err)}
	}
	loop := a.loop()
	loop.MaxSteps = input.MaxSteps
	loop.RemindOfTodos = !a.spec.Options.Attended && a.spec.Host.Mode() != ports.ModePlan
	checked := structured{agent: a, schema: input.Schema}
	if input.Schema != nil {
		loop.Review = checked.review
	}
	a.anchor(&loop, input.Turn)
	a.hooks.BeforeTurn(ctx, input.Turn, input.Message)
	end := a.withSubAgents(ctx, func() ports.TurnEnded { return loop.Run(ctx, a.spec.Host) })
	if checked.output != nil {
		end.Answer, end.Output = string(checked.output), checked.output
	}
	a.hooks.AfterTurn(ctx, input.Turn, end.Outcome)
	return end
}

// Compact summarises the conversation so far.
func (a *Agent) Compact(ctx context.Context, focus string) ports.TurnEnded {
	loop := a.loop()
	loop.BeforeCompaction = a.beforeCompaction(true)
	return loop.Compact(ctx, a.spec.Host, focus)
}

// Window is the model's context window, which its server may have corrected.
func (a *Agent) Window() int { return a.gauge.Window(a.spec.Model) }

func (a *Agent) loop() turn.Loop {
	return turn.Loop{
		SessionID:        a.spec.SessionID,
		ParentID:         a.parentID(),
		System:           a.spec.System,
		Model:            witnessed{a.model, &a.spec},
		Profile:          a.spec.Model,
		Gate:             a.gate,
		MaxRetries:       a.maxRetries(),
		Inspector:        a.inspector,
		Gauge:            &a.gauge,
		BeforeCompaction: a.beforeCompaction(false),
		Compaction:       a.spec.Profile.Compaction,
		Changed:          a.spec.Host.Changed,
		Arrivals:         a.arrivals,
		Review:           a.review,
	}
}

func (a *Agent) begin(ctx context.Context, input Input) error {
	if err := a.notify(slices.Concat(input.Notices, a.spec.Host.News())...); err != nil || input.Message == nil {
		return err
	}
	if input.Schema != nil {
		if err := a.notify(ports.Notice{Text: input.Schema.Instruction()}); err != nil {
			return err
		}
	}
	return a.receive(ctx, *input.Message)
}

// receive stores a user's message, after all that the model should know first.
func (a *Agent) receive(ctx context.Context, message ports.UserMessage) error {
	reminders, err := a.hooks.Submit(ctx, message)
	if err != nil {
		return err
	}
	notices := slices.Concat(a.modeNotice(), a.foldersNotice(), a.subAgents.Roster(a.spec.Host.Items()), reminders)
	for _, extension := range a.extensions {
		notices = append(notices, extension.BeginTurn(ctx, message.Text)...)
	}
	a.announceCommands()
	for _, warning := range a.NewWarnings() { // such as of something untrusted that has just appeared
		a.spec.Host.Emit(warning)
	}
	if err := a.notify(notices...); err != nil {
		return err
	}
	message.Text = strings.ToValidUTF8(message.Text, "\uFFFD")
	if err := a.spec.Host.Store(ports.Item{User: &message}); err != nil {
		return err
	}
	return a.steer()
}

// arrivals stores what the user has sent or changed, and sub-agents have reported, since the last step.
func (a *Agent) arrivals(ctx context.Context) (bool, error) {
	if err := a.notify(a.spec.Host.News()...); err != nil {
		return false, err
	}
	arrived, err := a.storeReports()
	if err != nil {
		return false, err
	}
	for _, message := range a.spec.Host.Take() {
		switch err := a.receive(ctx, message); {
		case err == nil:
			arrived = true
		case ports.AsError(err).Code == ports.CodeHookBlocked:
			a.spec.Host.Emit(ports.Warnf(string(ports.CodeHookBlocked), "%v", err))
		default:
			return false, err
		}
	}
	return arrived, a.notify(a.modeNotice()...)
}

func (a *Agent) beforeCompaction(asked bool) func(context.Context, ports.Compaction) {
	return func(ctx context.Context, plan ports.Compaction) {
		a.compacted.Store(true)
		a.announceCompaction(ctx, plan, asked)
	}
}
