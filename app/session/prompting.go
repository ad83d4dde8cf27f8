package session

import (
	"reflect"

	"icode/ports"
)

// position is decided by how a session runs now, and never by its profile.
func (v *Service) position(record ports.SessionRecord) ports.Position {
	switch {
	case record.Parent != "":
		return ports.PositionSub
	case record.Surface == ports.SurfaceACP && v.Workspaces.Depth > 0:
		return ports.PositionIndependent
	}
	return ports.PositionMain
}

// bindPrompting reads the prompt files only for a new agent, model or position,
// and gives up the system prompt only if they come to something else.
func (b *binder) bindPrompting(position ports.Position) error {
	bound := &b.binding
	if bound.System != "" && b.record.Model == b.model.ID && bound.Prompting.Position == position {
		return nil
	}
	prompting, err := b.config.Prompting(bound.Agent, b.model, position)
	if err == nil && !reflect.DeepEqual(prompting, bound.Prompting) {
		bound.Prompting, bound.System = prompting, ""
	}
	return err
}
