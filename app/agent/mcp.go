package agent

import (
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

// newServers comes after the agent's other tools, whose names it keeps clear of.
func newServers(t *toolbox) (*mcp.Extension, []ports.Warning) {
	b := t.basis
	w, kit := b.workspace, b.kit
	sources := mcp.Sources{
		Files: w.Files, Home: w.Machine.Home, Workspace: b.folders(), Trusts: b.Config.Trusts,
		Places: b.Config.Places, Getenv: w.Getenv, Plugins: b.Config.Plugins(),
	}
	servers, warnings := sources.List(context.Background(), b.ownServers(), kit.Options.MCPServers)
	deps := mcp.Deps{
		Pool: kit.servers, Endpoint: sources.Endpoint, Host: kit.Host, Spiller: kit.Host, Patience: unattendedPatience,
		Catalog: b.catalog, Gets: b.gets, Borrows: b.isSubAgent(),
		Roots: append([]string{b.Project.Dir}, b.Project.ExtraDirs...), Ask: b.askInTime,
		Mask:    func(text string) string { return t.masker().Text(text) },
		Servers: slices.DeleteFunc(servers, func(server ports.MCPServer) bool { return server.Disabled }),
	}
	if kit.Options.Attended {
		deps.Patience = attendedPatience
	}
	if len(deps.Servers) > 0 {
		for _, tool := range t.list() {
			deps.Taken = append(deps.Taken, tool.Spec().Name)
		}
	}
	return mcp.New(deps), warnings
}

// askInTime gives a server's question the deadline that the agent's own have.
func (b *basis) askInTime(ctx context.Context, question ports.Question) (ports.Answer, error) {
	if timeout := b.askTimeout(); timeout > 0 {
		question.Deadline = b.kit.Clock.Now().Add(timeout)
	}
	return b.kit.Host.Ask(ctx, question)
}

// fromServers fetches the prompt and the resources that the user's own message names.
// A model that wants them has the tools, which pass hooks and approval.
func (r *run) fromServers(ctx context.Context, message ports.UserMessage) ([]ports.Notice, error) {
	if r.isSubAgent() || message.From != "" {
		return nil, nil
	}
	notices, err := r.toolbox.servers.Attach(ctx, message.Text)
	for i := range notices {
		notices[i].FromOutside = true
	}
	return notices, err
}

// ownServers turns to the profile's file after a resume, as servers are not stored.
func (b *basis) ownServers() []ports.MCPServer {
	profile := b.Profile
	if profile.MCP == nil && profile.Path != "" {
		if onDisk, err := b.Config.Agent(profile.Name); err == nil && onDisk.Path == profile.Path {
			return onDisk.MCP
		}
	}
	return profile.MCP
}
