package hub

import (
	"cmp"
	"context"
	"errors"

	"icode/domain/profile"
	"icode/ports"
)

// Latest implements ports.SessionSwitcher.
func (h *Hub) Latest(ctx context.Context, dir string) (string, error) {
	// A workflow's agent is nobody's conversation to continue.
	surfaces := []ports.Surface{ports.SurfaceTUI, ports.SurfaceCLI, ports.SurfaceACP}
	return h.newest(ctx, ports.SessionQuery{Dir: dir, Surfaces: surfaces}, "")
}

// PreviousChat implements ports.SessionSwitcher.
func (h *Hub) PreviousChat(ctx context.Context, dir, current string) (string, error) {
	chats := []ports.Surface{ports.SurfaceTUI}
	id, err := h.newest(ctx, ports.SessionQuery{Dir: dir, Surfaces: chats}, current)
	if id != "" || err != nil {
		return id, err
	}
	return h.newest(ctx, ports.SessionQuery{Surfaces: chats}, current)
}

func (h *Hub) newest(ctx context.Context, query ports.SessionQuery, except string) (string, error) {
	query.Limit, query.ByUser = 2, true
	records, err := h.store.List(ctx, query)
	for _, record := range records {
		if record.ID != except {
			return record.ID, err
		}
	}
	return "", err
}

// Successor implements ports.SessionSwitcher.
func (*Hub) Successor(session ports.Session, launch ports.OpenOptions) ports.OpenOptions {
	state, next := session.State(), launch
	next.Resume, next.Mode = "", state.Info.Mode
	next.Reconfigure, next.Worktree = state.Chosen, false // it stays in the session's directory
	next.Effort = profile.InheritEffort(next.Effort)
	next.AgentFile = cmp.Or(next.AgentFile, launch.AgentFile)
	if next.Model == "" && launch.Model != "" {
		next.Model = launch.Model
		if !state.Info.ModelBound {
			next.Effort = "" // it was chosen for another model, and this one may refuse it
		}
	}
	return next
}

// Clear implements ports.SessionSwitcher.
func (h *Hub) Clear(ctx context.Context, session ports.Session, launch ports.OpenOptions) (ports.Session, error) {
	id := session.State().Info.ID
	next, err := h.Open(ctx, h.Successor(session, launch))
	if err != nil {
		return nil, err
	}
	closeErr := session.Close()
	err = h.Delete(ctx, id)
	if err != nil && ports.AsError(err).Code == ports.CodeSessionNotFound {
		err = nil // it had no turn, so it was never stored
	}
	return next, errors.Join(closeErr, err)
}
