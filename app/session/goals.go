package session

import (
	"context"
	"slices"

	"icode/app/check"
	"icode/app/goal"
	rules "icode/domain/goal"
	"icode/domain/history"
	"icode/ports"
)

const goalsTopic = "goals"

// goals ties a goal's keeper to the session's turns, store and feed.
type goals struct {
	session *session
	keeper  *goal.Keeper
}

func newGoals(s *session) goals {
	changed := func() { s.post(func() { s.goals.announce() }) }
	return goals{session: s, keeper: goal.NewKeeper(s.service.Workspaces.Clock, changed)}
}

func (g goals) restore() {
	var stored ports.Goals
	if g.session.journal.recall(goalsTopic, &stored) && g.keeper.Restore(stored) {
		g.session.feed.publish(ports.Warnf(string(ports.CodeGoalPaused),
			"icode stopped while it worked on this session's goal, which is now paused. /goal resume takes it up."))
	}
}

// announce stores the goals, and then tells of them.
func (g goals) announce() {
	s, now := g.session, g.keeper.Goals()
	if err := s.journal.keep(context.Background(), goalsTopic, now); err != nil {
		s.feed.publish(ports.Warnf(string(ports.CodeStorage), "The goal could not be saved: %v", err))
	}
	s.feed.publish(now)
}

// notice tells the model of the goal, once there has been one. Its topic makes it outlast a compaction.
func (g goals) notice() []ports.Notice {
	current := g.keeper.Goals().Current
	if current == nil && history.Standing(g.session.conversation.items, goalsTopic) == "" {
		return nil
	}
	return []ports.Notice{{Topic: goalsTopic, Text: rules.Notice(current)}}
}

func (g goals) change(change ports.ChangeGoal) error {
	if err := g.keeper.Change(change); err != nil {
		return err
	}
	g.announce()
	return nil
}

// start begins a goal or takes one up again. The limits hold for all its turns together.
func (g goals) start(ctx context.Context, prompt ports.Prompt, asked limits) error {
	s := g.session
	if err := s.turns.checkIdle(); err != nil {
		return err
	}
	next, err := rules.Start(g.keeper.Goals(), prompt)
	if err != nil {
		return err
	}
	if next.Current.Check.Command == "" && !s.agent.CanReportOnGoals() {
		return ports.Errorf(ports.CodeInvalidInput, "The agent %s lacks the goal tool, so it could never "+
			"complete a goal. Add Goal to its tools, or give the goal a check with --check.", s.binding.Agent.Name)
	}
	message := goal.Opening(*next.Current)
	message.Images = prompt.Images
	if err := s.checkDir(); err != nil {
		return err
	}
	if err := s.messages.check(message); err != nil {
		return err
	}
	if err := s.turns.prepare(ctx, next.Current.Objective); err != nil {
		return err
	}
	g.keeper.Adopt(next)
	asked.check = check.Request{MaxRounds: asked.check.MaxRounds} // the command is the goal's now, and no later turn's
	s.turns.limits = asked
	s.turns.resetBudget(asked.maxCost)
	s.turns.converse(ctx, s.conversation.turn+1, &message)
	return nil
}

// resumption is the prompt that takes the place of a retry, if the last turn stopped a goal.
func (g goals) resumption() (prompt ports.Prompt, due bool) {
	current := g.keeper.Goals().Current
	if current == nil || current.LastTurn != g.session.conversation.turn {
		return prompt, false
	}
	return ports.Prompt{Goal: &ports.GoalStart{Resume: true, Budget: current.Budget}}, true
}

func (g goals) afterRollback() {
	if g.keeper.RolledBack(g.session.conversation.turn) {
		g.announce()
	}
}

func (g goals) beginTurn(number int) {
	if g.keeper.BeginTurn(number) {
		g.announce()
	}
}

// endTurn adds the goal to a turn's end, and returns the message of the turn that follows, if one does.
func (g goals) endTurn(end *ports.TurnEnded, stopped bool) (next *ports.UserMessage) {
	if !g.keeper.InUse() {
		return nil
	}
	s := g.session
	items := s.conversation.items
	first, _ := slices.BinarySearchFunc(items, end.Turn, func(item ports.Item, turn int) int { return item.Turn - turn })
	stepsLeft := s.turns.limits.maxSteps - replies(items[first:])
	end.Goal, next = g.keeper.EndTurn(rules.Turn{
		End: *end, Stopped: stopped, Planning: s.modes.current == ports.ModePlan,
		OutOfSteps: s.turns.limits.maxSteps > 0 && stepsLeft <= 0,
	}, items[first:])
	if end.Goal != nil {
		g.announce()
	}
	if end.Continues = next != nil; end.Continues && stepsLeft > 0 {
		s.turns.limits.maxSteps = stepsLeft
	}
	return next
}

func replies(items []ports.Item) (count int) {
	for _, item := range items {
		if item.Reply != nil {
			count++
		}
	}
	return count
}
