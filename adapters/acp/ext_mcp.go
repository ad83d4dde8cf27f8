package acp

import (
	"context"
	"fmt"

	"icode/ports"
)

func (s *server) mcpExtensions() map[string]handler {
	return map[string]handler{
		"mcp/test": takes(s.testServer),
		"mcp/list": inSession(s, (*session).servers),
	}
}

func (s *server) testServer(ctx context.Context, params struct {
	Server document `json:"server"`
}) (object, error) {
	if params.Server.Kind != ports.NodeMap {
		return nil, invalid("server must be an object in the keys of tools.mcp.")
	}
	info := s.MCP.Test(ctx, params.Server.Node)
	message := fmt.Sprintf("Connected. Tools: %d.", len(info.Tools))
	if info.State != ports.ServerReady {
		message = "The server failed: " + info.Problem
	}
	return object{"ok": info.State == ports.ServerReady, "name": info.Name, "message": message}, ctx.Err()
}

func (s *session) servers(context.Context, none) (object, error) {
	tools, failures := map[string][]string{}, map[string]string{}
	for _, server := range s.core.State().Runtime.Servers {
		if server.State == ports.ServerFailed {
			failures[server.Name] = server.Problem
		} else {
			tools[server.Name] = append([]string{}, server.Tools...)
		}
	}
	return s.signed(object{"mcpTools": tools, "mcpFailures": failures}), nil
}
