package session

import (
	"context"
	"iter"
	"slices"

	"icode/domain/profile"
	"icode/ports"
)

func (s *session) State() ports.SessionState { return read(s, s.state) }

func (s *session) state() ports.SessionState {
	if s.runtime == nil {
		s.refreshRuntime()
	}
	state := ports.SessionState{
		Info:      s.info(),
		Todos:     s.conversation.todos,
		Usage:     s.usage(),
		Runtime:   *s.runtime,
		Jobs:      s.kit.Jobs.List(),
		Goals:     s.goals.keeper.Goals(),
		Check:     s.checks.standing(),
		Scheduled: s.scheduler.jobs,
		Turn:      s.conversation.turn,
		Running:   s.turns.running != nil,
		Questions: s.feed.questions(),
		LastReply: s.conversation.lastReply,
		CutOff:    s.conversation.cutOff(),
		Chosen: ports.Reconfigure{
			Agent:     s.binding.Agent.Name,
			AgentFile: s.binding.AgentFile,
			Persona:   s.binding.Persona.ID,
			Dir:       s.record.Dir,
			Effort:    s.binding.Effort,
		},
	}
	if s.binding.ModelChosen {
		state.Chosen.Model = s.model.ID
	}
	return state
}

// refreshRuntime asks the agent, which reads the prompt commands from disk.
func (s *session) refreshRuntime() ports.Runtime {
	s.runtime = new(s.agent.Runtime())
	return *s.runtime
}

func (s *session) Watch(ctx context.Context) (ports.Snapshot, iter.Seq[ports.Event]) {
	var snapshot ports.Snapshot
	w := newWatcher(ctx)
	err := s.own(func() error {
		snapshot = s.snapshot(ctx)
		s.feed.add(w)
		return nil
	})
	if err != nil {
		w.end()
	}
	return snapshot, w.events
}

func (s *session) snapshot(ctx context.Context) ports.Snapshot {
	items, err := s.journal.allItems(ctx)
	if err != nil {
		items = slices.Clip(s.conversation.items)
		s.feed.publish(ports.Warnf("item_unreadable", "The compacted part of the conversation cannot be shown: %v",
			err))
	}
	return ports.Snapshot{
		Info:     s.info(),
		Items:    items,
		Todos:    s.conversation.todos,
		Usage:    s.usage(),
		Runtime:  s.refreshRuntime(),
		Jobs:     s.kit.Jobs.List(),
		Goals:    s.goals.keeper.Goals(),
		Warnings: s.feed.takeEarlyWarnings(),
		Running:  s.feed.unfinished.list(),
	}
}

func (s *session) info() ports.SessionInfo {
	return ports.SessionInfo{
		ID:         s.record.ID,
		Title:      s.record.Title,
		Dir:        s.record.Dir,
		Agent:      s.binding.Agent.Name,
		AgentLabel: s.binding.Agent.Label(),
		Model:      s.model.ID,
		ModelLabel: s.model.Name,
		ModelBound: s.binding.Agent.Model == s.model.ID,
		Mode:       s.modes.current,
		Vision:     s.model.Vision,
		Resumed:    s.options.Resume != "",
		Effort:     s.model.Tuning.Effort,
		Efforts:    profile.Efforts(s.model),
		Persona:    s.personaInfo(),
	}
}

func (s *session) usage() ports.UsageTotals {
	return ports.UsageTotals{
		Session:       s.conversation.spent,
		ContextTokens: s.conversation.contextTokens,
		ContextWindow: s.agent.Window(),
	}
}
