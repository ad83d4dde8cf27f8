package chrys

import (
	"context"
	"fmt"

	"icode/ports"
)

// TestServer answers mcp/test.
func (p Profiles) TestServer(ctx context.Context, params serverParams) (object, error) {
	if params.Server.Kind != ports.NodeMap {
		return nil, invalid("server must be an object in the keys of tools.mcp.")
	}
	info := p.MCP.Test(ctx, params.Server.Node)
	message := fmt.Sprintf("Connected. Tools: %d.", len(info.Tools))
	if info.State != ports.ServerReady {
		message = "The server failed: " + info.Problem
	}
	return object{"ok": info.State == ports.ServerReady, "name": info.Name, "message": message}, ctx.Err()
}

type serverParams struct {
	Server Document `json:"server"`
}
