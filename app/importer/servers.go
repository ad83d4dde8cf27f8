package importer

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/mcp"
	mcprules "icode/domain/mcp"
	"icode/ports"
)

const (
	// usualSeconds is the time that icode gives a server by default.
	usualSeconds = 30
	maxServers   = 1000
)

// servers puts the user's in mcp.json. Those of a project become a plugin for it,
// since the project's own file is shared and they may hold secrets.
func (p *planner) servers(ctx context.Context) {
	own, _ := p.Servers.List(ctx) // a broken file is reported when it is to be changed
	own = slices.DeleteFunc(own, func(server ports.MCPServer) bool { return server.Source == "plugin" })
	for _, s := range p.found.scopes {
		if len(s.servers) > maxServers {
			p.leave("%d MCP servers: at most %d are imported; add those that you need", len(s.servers), maxServers)
			continue
		}
		fresh, lines := map[string]mcp.Entry{}, []string{}
		for _, name := range sortedKeys(s.servers) {
			entry := anchored(s.servers[name], s.folder)
			i, err := mcprules.Index(own, name), entry.Check(name)
			switch {
			case err != nil:
				p.leave("the MCP server %s: %v", name, err)
			case i >= 0 && isSame(own[i], entry):
				p.plan.Present++
			case i >= 0:
				p.leave("the MCP server %s: you have another of that name", name)
			default:
				fresh[name], lines = entry, append(lines, describeServer(serverOf(name, entry)))
				if s.folder == "" {
					own = append(own, serverOf(name, entry))
				}
			}
		}
		if s.folder != "" {
			p.asPlugin(s, "MCP servers", "mcpServers", fresh, lines)
			continue
		}
		p.step("MCP servers", everywhere, lines, func(ctx context.Context) error {
			for _, name := range sortedKeys(fresh) {
				if err := p.Servers.Add(ctx, mcp.SourceUser, name, fresh[name]); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

func isSame(server ports.MCPServer, entry mcp.Entry) bool {
	return server.Command == entry.Command && server.URL == entry.URL && slices.Equal(server.Args, entry.Args)
}

// anchored makes a project's server start in the project, since a plugin's paths start at the plugin.
func anchored(entry mcp.Entry, folder string) mcp.Entry {
	if folder == "" || entry.Command == "" {
		return entry
	}
	if !filepath.IsAbs(entry.Dir) {
		entry.Dir = filepath.Join(folder, entry.Dir)
	}
	if strings.HasPrefix(entry.Command, ".") {
		entry.Command = filepath.Join(entry.Dir, entry.Command)
	}
	return entry
}

func serverOf(name string, entry mcp.Entry) ports.MCPServer {
	return ports.MCPServer{Name: name, Disabled: entry.Disabled, MCPEndpoint: ports.MCPEndpoint{
		Command: entry.Command, Args: entry.Args, Env: entry.Env, URL: entry.URL, Headers: entry.Headers,
	}}
}

func describeServer(server ports.MCPServer) string {
	server = mcprules.Mask(server)
	assignments := func(values map[string]string) (list []string) {
		for _, name := range sortedKeys(values) {
			list = append(list, name+"="+values[name])
		}
		return list
	}
	words := slices.Concat(assignments(server.Env), []string{server.Command + server.URL}, server.Args,
		assignments(server.Headers))
	if server.Disabled {
		words = append(words, "(turned off)")
	}
	return server.Name + " → " + strings.Join(words, " ")
}
