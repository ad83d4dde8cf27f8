package acp

import (
	"context"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

func (s *server) runtimeExtensions() map[string]handler {
	return map[string]handler{
		"chrys/session_runtime": inSession(s, describeRuntime),
		"skills/list":           s.describes(chrys.Skills),
		"mcp/list":              s.describes(chrys.Servers),
	}
}

// describes answers with one shape of a session's state.
func (s *server) describes(shape func(ports.SessionState) object) handler {
	return inSession(s, func(ctx context.Context, open *session, _ none) (object, error) {
		err := open.do(ctx, ports.RefreshRuntime{})
		return open.out.signed(shape(open.core.State())), err
	})
}

func describeRuntime(ctx context.Context, s *session, _ none) (object, error) {
	err := s.do(ctx, ports.RefreshRuntime{})
	now := s.core.State()
	return chrys.Runtime(now, s.model(now.Info)), err
}
