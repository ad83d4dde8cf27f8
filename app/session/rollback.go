package session

import (
	"context"

	"icode/app/rollback"
	"icode/domain/history"
	"icode/ports"
)

// rollbacks records what a session does to files, and takes turns back.
type rollbacks struct {
	session *session
	tracker *rollback.Tracker // nil for a sub-agent
}

// track follows the session's files, with the tracker that it has if that still fits.
// A sub-agent has none, unless it has a worktree: its calls are recorded by its caller's, which its kit has.
func (r *rollbacks) track(settings ports.Settings) {
	s := r.session
	if s.record.Parent != "" && !s.binding.Agent.Isolated {
		return
	}
	scope := rollback.Scope{
		SessionID: s.record.ID, Roots: append([]string{s.record.Dir}, s.extraDirs...), Settings: settings,
		Warn: func(warning ports.Warning) { host{s}.Emit(warning) },
	}
	previous := r.tracker
	if previous != nil && previous.Serves(scope) {
		return
	}
	r.tracker = s.service.Rollback.Track(scope)
	if previous != nil {
		s.retire(previous.Close)
	} else if s.journal.log != nil && r.tracker.Interrupted() {
		s.feed.publish(ports.Warnf("rollback_interrupted",
			"A rollback of this session was interrupted. /rollback finishes it, and so does the next message."))
	}
}

// finishInterrupted keeps a turn from starting on files that are half restored.
func (r *rollbacks) finishInterrupted(ctx context.Context) error {
	if r.session.journal.log == nil || r.tracker == nil || !r.tracker.Interrupted() {
		return nil
	}
	return r.rollBack(ctx, ports.Rollback{}, &ports.Receipt{})
}

func (r *rollbacks) rollBack(ctx context.Context, command ports.Rollback, receipt *ports.Receipt) error {
	s := r.session
	if err := s.turns.checkIdle(); err != nil {
		return err
	}
	if r.tracker == nil {
		return ports.Errorf(ports.CodeInvalidInput, "A sub-agent is rolled back with the session that called it.")
	}
	ctx = context.WithoutCancel(ctx)
	s.titler.stop()
	report, err := r.tracker.RollBack(ctx, s.journal.log, command)
	if err != nil && !r.tracker.Interrupted() {
		return err
	}
	if err := r.reload(ctx, report.Undone); err != nil {
		return err
	}
	if err != nil {
		return err
	}
	receipt.Rollback = &report
	s.feed.publish(ports.RolledBack{RollbackReport: report, Now: s.snapshot(ctx)})
	if report.Turn == 0 && report.Turns > 0 {
		s.agent.Hooks().RestartSession()
	}
	return nil
}

// reload takes the conversation from the store again, as what summaries
// replaced has been trimmed, and builds an agent that knows only that.
func (r *rollbacks) reload(ctx context.Context, undone bool) error {
	s := r.session
	before := history.Standing(s.conversation.items, instructionsTopic)
	items, err := s.service.Store.Items(ctx, s.record.ID)
	if err != nil {
		return err
	}
	next := conversation{lastSeq: s.conversation.lastSeq}
	for _, item := range items {
		next.add(item)
	}
	next.spent = s.conversation.spent // what was spent stays spent
	s.conversation, s.turns.limits = next, limits{}
	if history.Standing(items, instructionsTopic) != before {
		s.binding.InstructionsDigest = "" // so that the model is told again
	}
	s.goals.afterRollback()
	s.titler.afterRollback(undone)
	if err := s.reconfigure(ctx, ports.Reconfigure{}); err != nil {
		s.feed.publish(ports.Warnf("reload_failed", "After the rollback, the agent could not be loaded again: %v", err))
	}
	return nil
}
