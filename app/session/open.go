package session

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"icode/app/agent"
	"icode/app/rollback"
	"icode/app/workspace"
	"icode/ports"
)

// Service opens sessions. Front ends reach it through a hub.
type Service struct {
	Store      ports.SessionStore
	Workspaces *workspace.Registry
	// Rollback records what sessions do to files.
	Rollback *rollback.Service
	// Succeeded, if set, is called after each successful turn of a main agent.
	Succeeded func(context.Context)
}

// Open starts a new session, or claims a stored one.
func (v *Service) Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error) {
	s := newSession(v, options)
	err := s.own(func() error {
		s.record.ID = uuid.NewString()
		s.modes.set(options.Mode)
		if err := s.restore(ctx, options.Resume); err != nil {
			return err
		}
		s.record.Surface, s.extraDirs = options.Surface, options.ExtraDirs
		s.unlisten = v.Workspaces.Reloader.Listen(s.agentsChanged)
		if err := s.configure(ctx, options.Reconfigure); err != nil || !options.StoreAtOnce || s.log != nil {
			return err
		}
		return s.save(ctx)
	})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.agent.Hooks().OpenSession(options.Resume != "")
	return s, nil
}

// restore claims and reads the selected session, if one is selected.
func (s *session) restore(ctx context.Context, selector string) (err error) {
	if selector == "" {
		return nil
	}
	store := s.service.Store
	if s.record, err = store.Find(ctx, selector); err != nil {
		return err
	}
	if err := s.checkCaller(); err != nil {
		return err
	}
	if s.log, s.binding, err = store.Claim(ctx, s.record.ID); err != nil {
		return err
	}
	if s.conversation.lastSeq, err = s.log.LastSeq(ctx); err != nil {
		return err
	}
	items, err := store.Items(ctx, s.record.ID)
	for _, item := range items {
		s.conversation.add(item)
		if item.Damaged() {
			s.feed.publish(ports.Warnf("item_unreadable",
				"Item %d of the session is damaged and is left out of the conversation.", item.Seq))
		}
	}
	s.conversation.spent = s.record.Usage // turns that were rolled back count too
	return err
}

func (s *session) reconfigure(ctx context.Context, change ports.Reconfigure) error {
	if err := s.checkIdle(); err != nil {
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
	if s.log == nil {
		return nil
	}
	return s.save(ctx)
}

// configure builds the session's agent. If it fails, nothing has changed.
func (s *session) configure(ctx context.Context, change ports.Reconfigure) error {
	b, err := s.service.bind(ctx, s.setup, change)
	if err != nil {
		return err
	}
	if s.modes.current == "" {
		s.modes.set(ports.ApprovalMode(b.config.Settings().Text(ports.DefaultApprovalMode)))
	}
	if s.kit == nil {
		s.kit = host{s}.newKit()
	}
	b.workspace = s.service.Workspaces.Open(b.record.Dir)
	next, err := s.build(b)
	if err != nil {
		b.workspace.Release()
		return err
	}
	if previous, left := s.agent, s.workspace; previous != nil {
		s.retiring.Go(func() {
			previous.Close()
			left.Release()
		})
	}
	s.setup, s.agent, s.unsaved = b.setup, next, true
	s.track(b.config.Settings())
	for _, warning := range slices.Concat(next.NewWarnings(b.agentWarnings...), b.warnings, next.Warnings()) {
		s.feed.publish(warning)
	}
	return nil
}

func (s *session) build(b *binder) (*agent.Agent, error) {
	return agent.Build(b.workspace, s.kit, agent.Binding{
		Config:    b.config,
		AgentFile: b.binding.AgentFile,
		Profile:   b.binding.Agent,
		Model:     b.model,
		System:    b.binding.System,
		Prompting: b.binding.Prompting,
		Project:   b.project,
		Seen:      s.conversation.seen(),
		Compacted: s.conversation.compacted,
	})
}
