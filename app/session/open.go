package session

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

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
	Limits    Limits
	// Used may be nil.
	Used *Tally
}

// Limits bind every session of a process, so that a task cannot get past its own by having
// another session work for it. The zero value limits nothing.
type Limits struct {
	// Cost is what they may spend together.
	Cost ports.CostMeter
	// Steps bounds the model's replies in each turn of a main agent whose prompt sets no bound.
	Steps int
}

// Open starts a new session, or claims a stored one.
func (v *Service) Open(ctx context.Context, options ports.OpenOptions) (ports.Session, error) {
	s := newSession(v, options)
	err := s.own(func() error {
		s.record.ID = uuid.NewString()
		s.modes.set(options.Mode)
		if err := s.journal.restore(ctx, options.Resume); err != nil {
			return err
		}
		s.record.Surface, s.extraDirs, s.node = options.Surface, options.ExtraDirs, options.Node
		stored := s.journal.log != nil && slices.Equal(s.binding.ExtraDirs, options.ExtraDirs)
		s.binding.ExtraDirs = options.ExtraDirs
		s.unlisten = v.Workspaces.Reloader.Listen(s.agentsChanged)
		if err := s.configure(ctx, options.Reconfigure); err != nil || !options.StoreAtOnce || stored {
			return err
		}
		return s.journal.save(ctx)
	})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.post(s.scheduler.restore)
	if options.Node == nil { // to hooks, the session is the whole workflow
		s.agent.Hooks().OpenSession(options.Resume != "")
	}
	return s, nil
}
