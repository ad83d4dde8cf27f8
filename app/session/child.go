package session

import (
	"cmp"
	"context"
	"errors"

	"icode/app/subagent"
	"icode/ports"
)

func (h host) Steered() <-chan struct{} { return h.messages.steered }

func (h host) OpenChild(ctx context.Context, child subagent.Child) (ports.Session, error) {
	s := h.session
	c := newSession(s.service, s.options)
	record := read(s, func() ports.SessionRecord {
		c.caller, child.Binding.AgentFile = s.turns.working(), s.binding.AgentFile
		c.extraDirs = s.extraDirs
		return s.record
	})
	err := c.own(func() error {
		c.record = ports.SessionRecord{ID: child.ID, Parent: record.ID, Name: child.Name, Title: child.Title}
		c.modes.set(ports.ModeManual) // unused: its calls go by the caller's mode
		if child.Resumed {
			if err := c.journal.restore(ctx, child.ID); err != nil {
				return err
			}
		}
		c.record.Surface, c.binding, c.model = record.Surface, child.Binding, child.Model
		return c.configure(ctx, ports.Reconfigure{Dir: cmp.Or(child.Dir, record.Dir)})
	})
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// checkCaller keeps a sub-agent from being continued without the limits of its caller.
func (s *session) checkCaller() error {
	if s.record.Parent != "" && s.caller == nil {
		return ports.Errorf(ports.CodeSessionNotFound,
			"Session %s is a sub-agent's. Continue session %s, and ask its agent to resume it.",
			ports.ShortID(s.record.ID), ports.ShortID(s.record.Parent))
	}
	return nil
}
