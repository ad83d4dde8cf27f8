package session

import (
	"context"
	"slices"

	"icode/app/agent"
	"icode/app/crash"
	"icode/ports"
)

func (s *session) reconfigure(ctx context.Context, change ports.Reconfigure) error {
	if err := s.turns.checkIdle(); err != nil {
		return err
	}
	if info := s.info(); info.ModelBound && change.Agent == "" && change.Model != "" && change.Model != info.Model {
		return ports.Errorf(ports.CodeInvalidInput,
			"The agent %s has its own model, %s. Switch the agent, or change its profile.", info.Agent, info.ModelLabel)
	}
	if err := s.configure(ctx, change); err != nil {
		return err
	}
	s.feed.publish(s.info())
	s.feed.publish(s.usage())
	s.feed.publish(s.refreshRuntime())
	if s.journal.log == nil {
		return nil
	}
	return s.journal.save(ctx)
}

// configure builds the session's agent. If it fails, nothing has changed.
func (s *session) configure(ctx context.Context, change ports.Reconfigure) error {
	if err := s.checkPersona(change.Persona); err != nil {
		return err
	}
	b, err := s.service.bind(ctx, s.setup, change)
	if err != nil {
		return err
	}
	if s.modes.current == "" {
		s.modes.set(ports.ApprovalMode(b.config.Settings().Text(ports.DefaultApprovalMode)))
	}
	if s.kit == nil {
		s.kit = host{s}.newKit()
		if s.caller == nil {
			s.kit.Budget.Shared = s.sharedMeters()
		}
	}
	b.workspace = s.service.Workspaces.Open(b.record.Dir)
	next, err := s.build(b)
	if err != nil {
		b.workspace.Release()
		return err
	}
	if previous, left := s.agent, s.workspace; previous != nil {
		s.retire(func() {
			defer left.Release()
			previous.Close()
		})
	}
	s.setup, s.agent, s.journal.unsaved = b.setup, next, true
	s.rollbacks.track(b.config.Settings())
	for _, warning := range slices.Concat(next.NewWarnings(b.agentWarnings...), b.warnings, next.Warnings()) {
		s.feed.publish(warning)
	}
	return nil
}

// retire closes what the session has replaced, without holding it up.
func (s *session) retire(closeIt func()) {
	warn := func(warning ports.Warning) { host{s}.Emit(warning) }
	s.retiring.Go(func() { crash.Warn("Closing an earlier agent", warn, closeIt) })
}

// sharedMeters are the limits of cost that the session has together with others.
func (s *session) sharedMeters() []ports.CostMeter {
	meters := []ports.CostMeter{s.service.Limits.Cost, s.options.Meter}
	if s.node != nil {
		meters = append(meters, s.node.Meter)
	}
	return slices.DeleteFunc(meters, func(meter ports.CostMeter) bool { return meter == nil })
}

func (s *session) build(b *binder) (*agent.Agent, error) {
	built, err := agent.Build(b.workspace, s.kit, agent.Binding{
		Config:    b.config,
		AgentFile: b.binding.AgentFile,
		Profile:   b.binding.Agent,
		Persona:   b.binding.Persona,
		Model:     b.model,
		Prompting: b.binding.Prompting,
		Project:   b.project,
		Seen:      s.conversation.seen(),
		Compacted: s.conversation.compacted,

		Remembered: b.binding.Remembered,
	})
	if err != nil {
		return nil, err
	}
	built.MakeSchemas() // while git is still at work
	b.writePrompt(s.service.Workspaces.Machine)
	built.System = b.binding.System
	return built, nil
}

func (s *session) checkDir() error {
	if info, err := s.workspace.Files.Stat(s.record.Dir); err != nil || !info.IsDir() {
		return ports.Errorf(ports.CodeWorkingDirMissing, "The working directory no longer exists: %s", s.record.Dir)
	}
	return nil
}
