// Package attempts tries one task several times, side by side. Each attempt is an
// ordinary session of the hub, in a worktree of its own.
package attempts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"icode/app/crash"
	"icode/app/turn"
	"icode/app/worktree"
	"icode/domain/attempt"
	"icode/domain/check"
	"icode/domain/clip"
	"icode/ports"
)

const purposeChars, stepChars = 60, 80

// Runner starts attempts.
type Runner struct {
	Hub       ports.Hub
	Worktrees *worktree.Service
}

// try implements ports.Try.
type try struct {
	Runner
	*board
	request ports.TryRequest
	options ports.OpenOptions
	stop    context.CancelFunc
	// lead is the session whose approval mode the attempts keep to, or nil.
	lead ports.Session
}

// entrant is an attempt that is ready to begin.
type entrant struct {
	index   int
	made    worktree.Made
	session ports.Session
}

// Start returns at once. The attempts' sessions are opened with options, but for their directory and
// model. With a lead, they are in its approval mode at every moment, and stop when it closes.
func (r Runner) Start(
	ctx context.Context, request ports.TryRequest, options ports.OpenOptions, lead ports.Session,
) (ports.Try, error) {
	planned, err := attempt.Plan(request)
	if err != nil {
		return nil, err
	}
	if options.Mode == ports.ModePlan {
		return nil, ports.Errorf(ports.CodeInvalidInput, "In plan mode no attempt could change a file. Leave it first.")
	}
	t := &try{Runner: r, board: newBoard(planned), request: request, options: options, lead: lead}
	t.options.Meter = turn.NewMeter(request.MaxCost)
	ctx, t.stop = context.WithCancel(ctx)
	go func() {
		defer t.stop()
		var failure error
		crashed := crash.Catch("The attempts", func() { failure = t.run(ctx, planned) })
		t.finish(cmp.Or(crashed, failure))
	}()
	return t, nil
}

func (t *try) Request() ports.TryRequest { return t.request }
func (t *try) Stop()                     { t.stop() }

// run makes every worktree before the first attempt begins, so that all start from the same
// files, and a wrong model's name costs nothing.
func (t *try) run(ctx context.Context, planned []ports.Attempt) error {
	entrants, failures := make([]entrant, len(planned)), make([]error, len(planned))
	t.each(len(planned), func(i int) { entrants[i], failures[i] = t.prepare(ctx, i, planned[i].Model) })
	if err := cmp.Or(failures...); err != nil {
		for _, e := range entrants {
			t.withdraw(ctx, e)
		}
		return err
	}
	if t.lead != nil {
		t.keepToLead(ctx, entrants)
	}
	t.each(len(entrants), func(i int) { t.compete(ctx, entrants[i]) })
	return nil
}

// each works on the attempts in order, as many at a time as the request allows.
func (t *try) each(count int, work func(i int)) {
	places := make(chan struct{}, min(cmp.Or(t.request.Jobs, count), count))
	var running sync.WaitGroup
	for i := range count {
		places <- struct{}{}
		running.Go(func() {
			defer func() { <-places }()
			if err := crash.Catch("The attempt", func() { work(i) }); err != nil {
				t.update(i, func(a *ports.Attempt) { a.State, a.Error = ports.AttemptFailed, ports.AsError(err) })
			}
		})
	}
	running.Wait()
}

func (t *try) prepare(ctx context.Context, index int, model string) (e entrant, err error) {
	purpose := fmt.Sprintf("attempt %d: %s", index+1, clip.Line(t.request.Task, purposeChars))
	e.index = index
	if e.made, err = t.Worktrees.Create(ctx, t.options.Dir, purpose); err != nil {
		return e, err
	}
	options := t.options
	options.Dir, options.Model = e.made.WorkDir, cmp.Or(model, options.Model)
	if e.session, err = t.Hub.Open(ctx, options); err != nil {
		return e, err
	}
	info := e.session.State().Info
	if info.ModelBound && model != "" && model != info.Model && model != info.ModelLabel {
		return e, ports.Errorf(ports.CodeInvalidInput,
			"The agent %s has its own model, %s, so it cannot try %s. Choose another agent.",
			info.Agent, info.ModelLabel, model)
	}
	model = cmp.Or(model, info.Model)
	t.update(index, func(a *ports.Attempt) { a.Model, a.State = model, ports.AttemptQueued })
	title := fmt.Sprintf("#%d %s: %s", index+1, model, clip.Line(t.request.Task, purposeChars))
	_, err = e.session.Do(ctx, ports.Rename{Title: title}) // or lists of sessions would show them all alike
	return e, err
}

// withdraw leaves nothing of an attempt that has not begun.
func (t *try) withdraw(ctx context.Context, e entrant) {
	var err error
	if e.session != nil {
		err = e.session.Close()
	}
	if e.made.ID != "" {
		err = errors.Join(err, t.Worktrees.Discard(ctx, e.made))
	}
	t.complain(err)
}

func (t *try) keepToLead(ctx context.Context, entrants []entrant) {
	setMode := func(mode ports.ApprovalMode) {
		for _, e := range entrants {
			_, _ = e.session.Do(ctx, ports.SetMode{Mode: mode}) // one that has ended needs none
		}
	}
	snapshot, events := t.lead.Watch(ctx)
	setMode(snapshot.Info.Mode)
	go func() {
		defer t.stop()
		for event := range events {
			if info, changed := event.(ports.SessionInfo); changed {
				setMode(info.Mode)
			}
		}
	}()
}

func (t *try) compete(ctx context.Context, e entrant) {
	if ctx.Err() != nil {
		t.withdraw(ctx, e)
		t.update(e.index, func(a *ports.Attempt) { a.State = ports.AttemptStopped })
		return
	}
	defer e.made.Release()
	lasting := context.WithoutCancel(ctx) // a turn must be seen to end, however it is stopped
	snapshot, events := e.session.Watch(lasting)
	t.warn(snapshot.Warnings...)
	t.update(e.index, func(a *ports.Attempt) {
		a.State, a.SessionID, a.Worktree = ports.AttemptWorking, snapshot.Info.ID, e.made.ID
	})
	follower := t.Hub.Follow(e.session, events, func(event ports.Event) { t.observe(e, event) })
	end := ports.TurnEnded{Outcome: ports.TurnFailed}
	if wait, err := follower.Run(ctx, ports.Prompt{Text: t.request.Task, Check: t.request.Check}); err != nil {
		end.Error = ports.AsError(err)
	} else {
		end = wait()
	}
	t.complain(follower.Close())

	files, err := t.Worktrees.Diff(lasting, e.made.ID)
	if err != nil {
		end.Error = ports.AsError(err)
	}
	t.update(e.index, func(a *ports.Attempt) {
		attempt.End(a, end)
		var changes []ports.Difference
		for _, file := range files {
			a.Files, a.Added, a.Removed = a.Files+1, a.Added+file.Added, a.Removed+file.Removed
			changes = append(changes, ports.Difference{Path: file.Name, Operation: file.Operation})
		}
		if end.Check == nil {
			changed, deleted := check.Touched("", changes)
			a.TestsTouched = append(changed, deleted...)
		}
	})
}

func (t *try) observe(e entrant, event ports.Event) {
	switch event := event.(type) {
	case ports.CallStarted:
		step := clip.Line(event.Title.Verb+" "+event.Title.Subject, stepChars)
		t.update(e.index, func(a *ports.Attempt) { a.Step = step })
	case ports.UsageTotals:
		t.update(e.index, func(a *ports.Attempt) { a.Usage = event.Session })
	case ports.Warning:
		if event.Code != "tests_changed" { // the attempt's result says that, and says whose doing it is
			t.warn(event)
		}
	case ports.QuestionOpened:
		t.ask(e, event.Question)
	case ports.QuestionClosed:
		t.settle(e, event.ID)
	default:
	}
}
