package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"icode/app/jsonfile"
	"icode/domain/mcp"
	"icode/domain/profile"
	"icode/ports"
)

// Manager changes and tries out servers, apart from any session. It implements ports.MCPProbe.
type Manager struct {
	Sources
	Connector ports.MCPConnector
	Clock     ports.Clock
	Writer    ports.FileUpdater
	// Agents lists the profiles as they are now, for the secrets of their servers.
	Agents func() []ports.AgentListing
	// SignOut forgets the sign-in to a server's URL.
	SignOut func(url string) error
}

// Add saves a new server in the file of a source.
func (m Manager) Add(ctx context.Context, source, name string, entry Entry) error {
	return m.edit(ctx, source, func(text string, servers []ports.MCPServer) (string, error) {
		if mcp.Index(servers, name) >= 0 {
			return "", ports.Errorf(ports.CodeInvalidInput, "%s already has a server named %q. Remove it first, or choose another name.", m.Path(source), name)
		}
		text, err := entry.AddTo(text, name)
		if err = cmp.Or(entry.Check(name), err); len(text) > jsonfile.MaxBytes {
			err = errors.New("the file would be too large to read")
		}
		if err != nil {
			return "", ports.Errorf(ports.CodeInvalidInput, "Nothing was added: %w.", err)
		}
		return text, nil
	})
}

// Remove takes a server out of the file of a source, and returns it.
func (m Manager) Remove(ctx context.Context, source, name string) (removed ports.MCPServer, err error) {
	err = m.edit(ctx, source, func(text string, servers []ports.MCPServer) (string, error) {
		i := mcp.Index(servers, name)
		rest, found := jsonfile.Remove("", text, keyIn(text), name)
		if i < 0 || !found {
			return "", ports.Errorf(ports.CodeInvalidInput, "%s has no server named %.100q. `icode mcp list` shows where each comes from.", m.Path(source), name)
		}
		removed = servers[i]
		return rest, nil
	})
	if err != nil {
		return removed, err
	}
	endpoint, _ := m.Endpoint(removed) // a variable that is missing now is rarely in the URL
	if err := m.SignOut(endpoint.URL); err != nil {
		return removed, fmt.Errorf("%s is removed, but its sign-in is still stored: %w", removed.Name, err)
	}
	return removed, nil
}

func (m Manager) edit(ctx context.Context, source string, change func(string, []ports.MCPServer) (string, error)) error {
	changed := func() ([]byte, error) {
		text, servers, err := m.readFile(ctx, &ports.Decoder{}, source, m.Path(source))
		if err == nil {
			text, err = change(text, servers)
		}
		return []byte(text), err
	}
	if source == SourceUser {
		return m.Writer.Update(ctx, m.Path(source), changed)
	}
	// A project's file is for sharing, so it takes the user's lock and gets none beside it.
	return m.Writer.Update(ctx, m.Path(SourceUser), func() ([]byte, error) {
		content, err := changed()
		if err != nil {
			return nil, err
		}
		return nil, m.Files.Write(ctx, m.Path(source), content, 0o644)
	})
}

// Test implements ports.MCPProbe.
func (m Manager) Test(ctx context.Context, entry ports.Node) ports.ServerInfo {
	var saved []ports.MCPServer
	for _, agent := range m.Agents() {
		saved = append(saved, agent.MCP...)
	}
	infos, _ := m.Try(ctx, mcp.Unmask(profile.MCPServer(&ports.Decoder{}, entry), saved))
	return infos[0]
}

// Try starts servers as a session would, even disabled ones, and stops them
// once each is ready or has failed.
func (m Manager) Try(ctx context.Context, servers ...ports.MCPServer) ([]ports.ServerInfo, []ports.Warning) {
	e := New(Deps{
		Pool: NewPool(m.Connector, m.Clock), Servers: servers, Endpoint: m.Endpoint, Roots: []string{m.Workspace.Dir},
		Host: nobody{}, Gets: func(ports.ToolSpec) bool { return true }, Mask: func(text string) string { return text },
	})
	defer e.Close()
	for _, server := range e.servers {
		if server.lease != nil {
			server.await(ctx, 7*24*time.Hour) // its own timeout comes first
		}
	}
	view := e.current()
	return view.infos, view.skipped
}

type nobody struct{}

func (nobody) Emit(ports.Event)    {}
func (nobody) Items() []ports.Item { return nil }
func (nobody) RuntimeChanged()     {}

// Find selects a server by name.
func Find(servers []ports.MCPServer, name string) (ports.MCPServer, error) {
	if i := mcp.Index(servers, name); i >= 0 {
		return servers[i], nil
	}
	return ports.MCPServer{}, ports.Errorf(ports.CodeInvalidInput, "No MCP server is named %.100q. `icode mcp list` shows them.", name)
}
