package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"icode/ports"
)

// ErrRenewal is for the MCP connector to give in place of renewing a sign-in,
// which would use up the stored refresh token.
var ErrRenewal = errors.New("its sign-in is due to be renewed")

// serverFiles lists the servers that a session of the default agent would start.
func (d Doctor) serverFiles(ctx context.Context) ([]ports.MCPServer, report) {
	agent, _ := d.Config.Agent("") // the check of agents reports its fault
	servers, warnings := d.MCP.List(ctx, agent.MCP)
	return slices.DeleteFunc(servers, func(s ports.MCPServer) bool { return s.Disabled }), warned(warnings, editFile)
}

func (d Doctor) tryServers(ctx context.Context, servers []ports.MCPServer) (r report) {
	if d.Offline {
		for _, server := range servers {
			if _, err := d.MCP.Endpoint(server); err != nil {
				r = append(r, d.failed(server, err.Error())...)
			}
		}
		return r.or("%s, not tried because of --offline.", ports.Counted(len(servers), "server"))
	}
	infos, warnings := d.MCP.Try(ctx, servers...)
	for i, info := range infos {
		if info.State == ports.ServerReady {
			r = append(r, ok("%s works, with %s.", info.Name, ports.Counted(len(info.Tools), "tool"))...)
		} else {
			r = append(r, d.failed(servers[i], info.Problem)...)
		}
	}
	return append(r, warned(warnings, "Correct the server's entry. `icode mcp list` says where each comes from.")...).or("No server is in use.")
}

func (d Doctor) failed(server ports.MCPServer, problem string) report {
	name, place := server.Name, d.MCP.FileOf(server)
	if server.Source == "agent" {
		place = "the agent's profile"
	}
	fix := "Correct its entry in " + place + ", then try it with `icode mcp test`."
	switch {
	case strings.Contains(problem, ErrRenewal.Error()):
		return found(ports.HealthWarning, "Run `icode mcp test`, which renews it, as any session would.", "%s was not tried: %v.", name, ErrRenewal)
	case strings.Contains(problem, ports.ErrMCPSignIn.Error()):
		fix = "Sign in with `icode mcp login`, or give it a key in " + place + "."
	}
	return found(ports.HealthError, fix, "%s failed: %s.", name, strings.TrimSuffix(problem, "."))
}
