// Package goal pursues a session's goal: it keeps its state and accounts, gives
// the model its tool, and says after each turn whether another follows.
package goal

import (
	"cmp"
	"sync"
	"time"

	"icode/app/check"
	checkrules "icode/domain/check"
	rules "icode/domain/goal"
	"icode/ports"
)

// Keeper holds one session's goals. It is safe for concurrent use.
type Keeper struct {
	clock ports.Clock
	// changed is called when a turn's work has changed the goals. The session knows of its own changes.
	changed func()

	mu sync.Mutex
	// goals is handed out, so what it points to is replaced and never changed.
	goals ports.Goals
	// inUse stays set after a goal ends, so that the tools, and with them the cached prefix, change only once.
	inUse    bool
	turn     int     // the number of the latest
	shift    *shift  // nil unless the running turn works on the goal
	budget   *budget // the current goal's, once it has been asked for
	progress rules.Progress
	baseline rules.Baseline // since the goal was last started or resumed
}

// shift is one turn's work on a goal.
type shift struct {
	charged time.Time // up to when
	report  rules.Report
}

// NewKeeper returns a keeper with no goal.
func NewKeeper(clock ports.Clock, changed func()) *Keeper {
	return &Keeper{clock: clock, changed: changed}
}

// Goals is the state now.
func (k *Keeper) Goals() ports.Goals {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.goals
}

// InUse reports whether the session has had a goal since it opened.
func (k *Keeper) InUse() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.inUse
}

// Adopt replaces the goals of an idle session.
func (k *Keeper) Adopt(goals ports.Goals) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if resumed := goals.Current != nil && goals.Current.Spent.Turns > 0; !resumed {
		k.closeBudget()
	}
	k.goals, k.inUse, k.progress = goals, k.inUse || goals.Current != nil, rules.Progress{}
	k.baseline = rules.Untried
}

// Restore adopts stored goals. One that was active then has lost its process, and is paused.
func (k *Keeper) Restore(goals ports.Goals) (paused bool) {
	if paused = goals.Current != nil && goals.Current.Status == ports.GoalActive; paused {
		goals.Current.Status, goals.Current.Reason = ports.GoalPaused, "icode stopped while it was at work."
	}
	k.Adopt(goals)
	return paused
}

// Change carries out the user's command.
func (k *Keeper) Change(change ports.ChangeGoal) error {
	if err := checkrules.Validate(change.Goal.Check.Command, change.Goal.MaxRounds); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	goals, err := rules.Change(k.goals, change)
	if err != nil {
		return err
	}
	if goals.Current == nil {
		k.closeBudget()
		k.shift = nil
	}
	k.goals = goals
	return nil
}

// BeginTurn reports whether a turn works on the goal.
func (k *Keeper) BeginTurn(number int) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.turn = number
	if k.goals.Current == nil || k.goals.Current.Status != ports.GoalActive {
		return false
	}
	k.beginShift()
	return true
}

// beginShift is called with the lock held, as are edit and charge.
func (k *Keeper) beginShift() {
	k.shift = &shift{charged: k.clock.Now()}
	k.edit(func(g *ports.Goal) {
		g.Spent.Turns++
		g.FirstTurn, g.LastTurn = cmp.Or(g.FirstTurn, k.turn), k.turn
	})
}

func (k *Keeper) edit(change func(*ports.Goal)) {
	g := *k.goals.Current
	change(&g)
	k.goals.Current = &g
}

// charge adds the usage, and during a shift the time since the last charge.
func (k *Keeper) charge(usage ports.Usage) {
	var passed time.Duration
	if k.shift != nil {
		passed = k.clock.Now().Sub(k.shift.charged).Truncate(time.Millisecond)
		k.shift.charged = k.shift.charged.Add(passed)
	}
	k.edit(func(g *ports.Goal) {
		addUsage(g, usage)
		g.Spent.MS += passed.Milliseconds()
	})
}

// Check is what holds the running turn: the goal's check if it has one, and else the given one.
// Every answer of an agent that cannot report on the goal says that it is done.
func (k *Keeper) Check(otherwise check.Request, canReport func() bool) check.Request {
	k.mu.Lock()
	defer k.mu.Unlock()
	g, shift := k.goals.Current, k.shift
	if shift == nil || g.Check.Command == "" {
		otherwise.Owed = shift != nil
		return otherwise
	}
	reports := canReport()
	request := check.Request{Check: g.Check, MaxRounds: g.MaxRounds, Since: g.FirstTurn}
	request.Due = func() bool {
		k.mu.Lock()
		defer k.mu.Unlock()
		return k.shift == shift && (!reports || shift.report.SaysDone(k.baseline))
	}
	if reports && k.baseline == rules.Untried {
		request.Tried = k.tried
	}
	return request
}

func (k *Keeper) tried(passed bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.baseline = rules.FailedFirst
	if passed {
		k.baseline = rules.PassedFirst
	}
}

// RolledBack forgets the goal's turns after one, whose numbers other turns will take.
func (k *Keeper) RolledBack(turn int) (changed bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.goals.Current == nil || k.goals.Current.LastTurn <= turn {
		return false
	}
	k.edit(func(g *ports.Goal) {
		g.LastTurn = 0
		if g.FirstTurn > turn {
			g.FirstTurn = 0
		}
	})
	return true
}

// EndTurn settles the goal after a turn with these items. It returns the goal as the turn has left
// it, or nil if the turn did not work on one, and the message of the next turn if one is to follow.
func (k *Keeper) EndTurn(turn rules.Turn, items []ports.Item) (left *ports.Goal, next *ports.UserMessage) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.shift == nil {
		return nil, nil
	}
	k.charge(ports.Usage{})
	turn.Report, turn.Stalls, k.shift = k.shift.report, k.progress.Observe(items), nil
	k.edit(func(g *ports.Goal) { g.Status, g.Reason = rules.Settle(*g, turn) })
	left = k.goals.Current
	switch {
	case left.Status == ports.GoalActive:
		return left, new(Opening(*left))
	case left.Status != ports.GoalComplete:
		return left, nil
	}
	k.closeBudget()
	if turn.Stopped || turn.OutOfSteps || len(k.goals.Upcoming) == 0 {
		k.goals.Current = nil
		return left, nil
	}
	k.goals, k.progress, k.baseline = rules.Advance(k.goals), rules.Progress{}, rules.Untried
	return left, new(Opening(*k.goals.Current))
}

// Opening is the message that starts a goal's next turn. Only the first is in the user's words.
func Opening(g ports.Goal) ports.UserMessage {
	if g.Spent.Turns == 0 {
		return ports.UserMessage{Text: g.Objective}
	}
	return ports.UserMessage{Text: rules.Continuation, From: ports.GoalSender}
}
