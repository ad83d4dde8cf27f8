package agent

import (
	"cmp"
	"context"
	"slices"
	"time"

	"icode/app/mcp"
	"icode/ports"
)

// How long after its start a server may hold up a turn. A script has only the one.
const (
	attendedPatience   = 5 * time.Second
	unattendedPatience = 10 * time.Second
)

// servers comes after the agent's other tools, whose names it keeps clear of.
func (f Factory) servers(a, previous *Agent) Extension {
	spec := a.spec
	if relative := cmp.Or(previous, spec.Parent); relative != nil {
		a.pool = relative.pool
	} else {
		a.pool = mcp.NewPool(f.MCP)
	}
	sources := mcp.Sources{Files: f.Files, Home: f.Machine.Home, Workspace: a.workspace, Trusts: spec.Config.Trusts, Getenv: f.Getenv, Plugins: spec.Config.Plugins()}
	servers, warnings := sources.List(context.Background(), a.ownServers(), spec.Options.MCPServers)
	a.warnings = append(a.warnings, warnings...)
	deps := mcp.Deps{
		Pool: a.pool, Endpoint: sources.Endpoint, Host: spec.Host, Spiller: spec.Host, Patience: unattendedPatience,
		Catalog: a.catalog, Gets: a.gets, Borrows: spec.Parent != nil,
		Servers: slices.DeleteFunc(servers, func(server ports.MCPServer) bool { return server.Disabled }),
	}
	if spec.Options.Attended {
		deps.Patience = attendedPatience
	}
	if len(deps.Servers) > 0 {
		for _, tool := range a.tools() {
			deps.Taken = append(deps.Taken, tool.Spec().Name)
		}
	}
	return mcp.New(deps)
}

// ownServers turns to the profile's file after a resume, as servers are not stored.
func (a *Agent) ownServers() []ports.MCPServer {
	profile := a.spec.Profile
	if profile.MCP == nil && profile.Path != "" {
		if onDisk, err := a.spec.Config.Agent(profile.Name); err == nil && onDisk.Path == profile.Path {
			return onDisk.MCP
		}
	}
	return profile.MCP
}
