// Package turn is the loop at the heart of the agent: ask the model, run the
// calls that it makes, and go round until it answers.
package turn

import (
	"context"
	"time"

	"icode/app/toolrun"
	"icode/domain/history"
	"icode/ports"
)

// Journal is the session as a turn sees it.
type Journal interface {
	toolrun.Journal
	// Items is the conversation so far.
	Items() []ports.Item
	// Pause waits, and reports whether the user cut the wait short.
	Pause(ctx context.Context, d time.Duration) (skipped bool, err error)
}

// Loop is everything that a turn runs with.
type Loop struct {
	SessionID string
	ParentID  string // the caller's session, for a sub-agent
	System    string
	Model     ports.Model
	Profile   ports.ModelProfile
	Gate      *toolrun.Gate
	Budget    *Budget
	Clock     ports.Clock
	// Inspector, if set, asks the model's server for its limits.
	Inspector  ports.ModelInspector
	Gauge      *Gauge
	Compaction ports.CompactionOptions
	// BeforeCompaction, if set, is told of a compaction that is about to be made.
	BeforeCompaction func(context.Context, ports.Compaction)
	// Changed, if set, lists the paths that the agent has changed, for a compaction to keep.
	Changed func() []string
	// MaxRetries bounds the retries of one request that keeps failing for passing reasons.
	MaxRetries int
	// MaxSteps bounds the model's replies; 0 is no limit.
	MaxSteps int
	// RemindOfTodos sends the model back once if it answers with todos open.
	RemindOfTodos bool
	// Anchor is the system prompt of the first AnchorSteps steps.
	Anchor      string
	AnchorSteps int
	// Arrivals stores what has come in since it was last called, and reports
	// whether that gives the model something to answer.
	Arrivals func(context.Context) (bool, error)
	// Review may take issue with an answer, by storing a message and returning true.
	Review func(ctx context.Context, answer string) (bool, error)
	// Verify, if set, has the last word on an answer that nothing else holds up, in the same way.
	Verify func(ctx context.Context, answer string) (bool, error)
}

type turn struct {
	Loop
	journal Journal
	limits  *limits
	sender  *sender
	repeats repeats
	lapses  int // replies running that were neither a call nor an answer
	todos   ports.TodoView
	sent    history.Growing
	end     ports.TurnEnded
	// noteTokens counts the input spent on progress notes.
	noteTokens int
	// postponedTo is the size of request up to which no compaction is tried, after one that gained nothing.
	postponedTo int
}

func (l Loop) begin(journal Journal) *turn {
	t := &turn{Loop: l, journal: journal}
	t.limits = &limits{profile: l.Profile, inspector: l.Inspector, gauge: l.Gauge, journal: journal}
	t.sender = &sender{
		model: l.Model, profile: l.Profile, budget: l.Budget, clock: l.Clock, maxRetries: l.MaxRetries,
		journal: journal, limits: t.limits, used: &t.end.Usage,
	}
	return t
}

// Run answers the conversation in the journal. It reports how the turn ended,
// whatever happened in it.
func (l Loop) Run(ctx context.Context, journal Journal) ports.TurnEnded {
	t := l.begin(journal)
	end := t.ended(ctx, t.loop(ctx))
	// The next turn is sound without these notices, so failing to store one changes nothing.
	if end.Outcome == ports.TurnInterrupted {
		_ = t.notice(ports.InterruptedNotice)
	} else if end.Error != nil {
		_ = journal.Store(ports.Item{Notice: &ports.Notice{Failure: end.Error}})
	}
	return end
}

func (t *turn) ended(ctx context.Context, err error) ports.TurnEnded {
	switch {
	case err == nil:
		t.end.Outcome = ports.TurnOK
	case ctx.Err() != nil:
		t.end.Outcome = ports.TurnInterrupted
	default:
		t.end.Outcome, t.end.Error = ports.TurnFailed, ports.AsError(err)
	}
	return t.end
}

func (t *turn) loop(ctx context.Context) error {
	for step := 1; t.MaxSteps == 0 || step <= t.MaxSteps; step++ {
		reply, err := t.ask(ctx)
		if err != nil {
			return err
		}
		t.AnchorSteps--
		more := true
		if len(reply.Calls()) > 0 || reply.Stop == ports.StopPaused {
			err = t.act(ctx, reply)
		} else {
			more, err = t.answer(ctx, reply, step == t.MaxSteps)
		}
		if err != nil || !more {
			return err
		}
	}
	return ports.Errorf(ports.CodeMaxSteps,
		"The agent had not finished at its limit of %s. Continue the session to let it go on.",
		ports.Counted(t.MaxSteps, "step"))
}

// act runs a reply's calls, and steps in when the model is going in circles.
func (t *turn) act(ctx context.Context, reply *ports.Reply) error {
	results, err := t.Gate.Run(ctx, reply, t.journal)
	t.lapses = 0
	t.end.ToolCalls += len(results)
	for i := range results {
		t.end.Usage = t.end.Usage.Plus(ports.Item{Result: &results[i]}.Usage())
		if list := results[i].View.Todo; list != nil {
			t.todos = *list
		}
	}
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch t.repeats.observe(reply.Calls(), results, t.Gate.Spec) {
	case warnAtRepeat:
		return t.notice("You have made the same call with the same result three times running. " +
			"Repeating it will end the turn: try something different, or tell the user what is in the way.")
	case stopAtRepeat:
		return ports.Errorf(ports.CodeToolLoop,
			"Stopped: the model made the same call with the same result %d times running. Continue the session with a hint, or try another model.",
			stopAtRepeat)
	}
	return nil
}

func (t *turn) notice(text string) error {
	return t.journal.Store(ports.Item{Notice: &ports.Notice{Text: text}})
}
