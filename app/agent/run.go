package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"icode/app/answer"
	"icode/app/check"
	"icode/app/turn"
	hookrules "icode/domain/hooks"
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
	// Invocation gives the message its text, if that has shell commands to run.
	Invocation Invocation
	// Schema, if set, is what the answer must match.
	Schema *answer.Schema
	Check  check.Request
}

// Run takes one turn, and reports how it ended.
func (a *Agent) Run(ctx context.Context, input Input) ports.TurnEnded {
	r := &run{Agent: a}
	for _, reset := range a.toolbox.eachTurn {
		reset()
	}
	verifier := r.verifier(input)
	input.Notices = append(input.Notices, r.checkNotice(verifier)...)
	err := r.begin(ctx, input)
	if err == nil && verifier != nil {
		err = verifier.Try(ctx)
	}
	if errors.Is(err, context.Canceled) {
		return ports.TurnEnded{Outcome: ports.TurnInterrupted}
	} else if err != nil {
		return ports.TurnEnded{Outcome: ports.TurnFailed, Error: ports.AsError(err)}
	}
	if a.Profile.ACP != nil && a.kit.Options.Node != nil {
		return r.runExternal(ctx)
	}
	loop := r.loop()
	loop.MaxSteps = input.MaxSteps
	loop.RemindOfTodos = !a.kit.Options.Attended && a.kit.Host.Mode() != ports.ModePlan
	checked := structured{run: r, schema: input.Schema}
	if input.Schema != nil {
		loop.Review = checked.review
	}
	if a.speaksByMessage() {
		loop.Review = r.remindingToSend(input, loop.Review)
	}
	stopping := a.hooks.Stopping()
	loop.Verify = r.lastWord(verifier, stopping)
	r.anchor(&loop, input.Turn)
	a.hooks.BeforeTurn(ctx, input.Turn, input.Message)
	end := r.work(ctx, loop)
	if a.speaksByMessage() {
		end.Answer = r.sentToUser(input.Turn)
	}
	if checked.output != nil {
		end.Answer, end.Output = string(checked.output), checked.output
	}
	if verifier != nil {
		end.Check = r.reportCheck(verifier)
	}
	stopping.End(ctx, end.Answer)
	a.hooks.AfterTurn(ctx, input.Turn, end.Outcome)
	return end
}

// Compact summarises the conversation so far.
func (a *Agent) Compact(ctx context.Context, focus string) ports.TurnEnded {
	r := &run{Agent: a}
	loop := r.loop()
	loop.BeforeCompaction = r.beforeCompaction(true)
	return loop.Compact(ctx, a.kit.Host, focus)
}

// run is an agent during one turn.
type run struct {
	*Agent
	// backgroundUsage is what the sub-agents in the background have spent.
	backgroundUsage ports.Usage
}

// work runs the loop, then stops the sub-agents that are left and counts what they spent.
func (r *run) work(ctx context.Context, loop turn.Loop) ports.TurnEnded {
	stop := r.subAgents.BeginTurn(ctx)
	defer stop() // after a panic too
	end := loop.Run(ctx, r.kit.Host)
	stop()
	_, _ = r.storeReports() // a turn that leaves any has failed or been stopped already
	end.Usage = end.Usage.Plus(r.backgroundUsage)
	return end
}

func (r *run) loop() turn.Loop {
	return turn.Loop{
		SessionID:        r.kit.ID,
		ParentID:         r.parentID(),
		System:           r.System,
		Model:            announcedModel{r.model, r.Model.ID, r.kit.Host},
		Profile:          r.Model,
		Gate:             r.gate,
		MaxRetries:       r.maxRetries(),
		Inspector:        r.workspace.Inspector,
		Gauge:            r.gauge,
		Budget:           r.kit.Budget,
		Clock:            r.kit.Clock,
		BeforeCompaction: r.beforeCompaction(false),
		Compaction:       r.Profile.Compaction,
		Changed:          r.kit.Host.Changed,
		Arrivals:         r.arrivals,
		Review:           r.review,
	}
}

func (r *run) begin(ctx context.Context, input Input) error {
	if err := r.notify(slices.Concat(input.Notices, r.news())...); err != nil || input.Message == nil {
		return err
	}
	if input.Invocation.Prompt.Runs() {
		text, err := r.render(ctx, input.Invocation)
		if err != nil {
			return err
		}
		input.Message.Text = text
	}
	if input.Schema != nil {
		if err := r.notify(ports.Notice{Text: input.Schema.Instruction()}); err != nil {
			return err
		}
	}
	return r.receive(ctx, *input.Message)
}

// receive stores a user's message, after all that the model should know first.
func (r *run) receive(ctx context.Context, message ports.UserMessage) error {
	reminders, err := r.hooks.Submit(ctx, message)
	if err != nil {
		return err
	}
	notices := slices.Concat(r.modeNotice(), r.foldersNotice(), r.subAgents.Roster(r.kit.Host.Items()), reminders)
	for _, extension := range r.toolbox.extensions {
		notices = append(notices, extension.BeginTurn(ctx, message.Text)...)
	}
	served, err := r.fromServers(ctx, message)
	if err != nil {
		return err
	}
	notices = append(notices, served...)
	r.announceCommands()
	for _, warning := range r.NewWarnings() { // such as of something untrusted that has just appeared
		r.kit.Host.Emit(warning)
	}
	if err := r.notify(notices...); err != nil {
		return err
	}
	message.Text = strings.ToValidUTF8(message.Text, "\uFFFD")
	if err := r.kit.Host.Store(ports.Item{User: &message}); err != nil {
		return err
	}
	return r.steer()
}

// news is what has happened to files and jobs that the model has yet to be told.
func (r *run) news() []ports.Notice {
	return slices.Concat(r.kit.Host.News(), r.kit.Jobs.News())
}

// arrivals stores what the user has sent or changed, and sub-agents and language servers have
// reported, since the last step, and the instructions of the folders that it reached.
func (r *run) arrivals(ctx context.Context) (bool, error) {
	findings, broken := r.kit.lateErrors.News()
	if err := r.notify(slices.Concat(r.folderInstructions(ctx), r.news(), findings)...); err != nil {
		return false, err
	}
	arrived, err := r.storeReports()
	if err != nil {
		return false, err
	}
	for _, message := range r.kit.Host.Take() {
		switch err := r.receive(ctx, message); {
		case err == nil:
			arrived = true
		case slices.Contains([]ports.Code{ports.CodeHookBlocked, ports.CodeInvalidInput}, ports.AsError(err).Code):
			r.kit.Host.Emit(ports.Warnf(string(ports.AsError(err).Code), "%v", err))
		default:
			return false, err
		}
	}
	return arrived || broken, r.notify(r.modeNotice()...)
}

func (r *run) beforeCompaction(asked bool) func(context.Context, ports.Compaction) {
	return func(ctx context.Context, plan ports.Compaction) {
		r.toolbox.compacted.Store(true)
		r.announceCompaction(ctx, plan, asked)
	}
}

// announceCompaction gives the two kinds of compaction the names of iCode's first and last phase.
func (r *run) announceCompaction(ctx context.Context, plan ports.Compaction, asked bool) {
	trigger := "phase4"
	if asked {
		trigger = "force"
	} else if plan.Kind == ports.CompactMasked {
		trigger = "phase1"
	}
	fields := hookrules.Fields{
		"trigger": trigger, "tokens_before": plan.TokensBefore,
		"usage_pct": float64(plan.TokensBefore) / float64(r.Model.MaxContextTokens),
	}
	if r.isSubAgent() {
		fields["sub_agent"] = hookrules.Fields{"name": r.Profile.Name, "invocation_id": r.kit.ID}
	}
	r.hooks.Fire(ctx, hookrules.PreCompact, fields)
}

func (r *run) storeReports() (arrived bool, err error) {
	reports := r.subAgents.Reports()
	for i := range reports {
		r.backgroundUsage = r.backgroundUsage.Plus(ports.Item{Notice: &reports[i]}.Usage())
	}
	return len(reports) > 0, r.notify(reports...)
}

// review keeps a turn open while a report or the check of an edit is due, and then offers its answer as a plan.
func (r *run) review(ctx context.Context, answer string) (bool, error) {
	for {
		due, err := r.subAgents.Await(ctx)
		if !due && err == nil {
			due, err = r.kit.lateErrors.Await(ctx, r.kit.Host.Steered())
		}
		if err != nil {
			return false, err
		}
		if !due {
			break
		}
		if arrived, err := r.arrivals(ctx); arrived || err != nil {
			return arrived, err
		}
	}
	if r.isSubAgent() {
		return false, nil
	}
	return r.offerPlan(ctx, answer)
}

func (r *run) parentID() string {
	if !r.isSubAgent() {
		return ""
	}
	return r.kit.caller.kit.ID
}
