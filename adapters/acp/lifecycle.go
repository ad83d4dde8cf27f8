package acp

import (
	"cmp"
	"context"
	"path/filepath"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

// openParams is what session/new, session/load and session/resume take. Unlike
// the SDK's types, it lets a client leave out its directory and its servers.
type openParams struct {
	storedParams
	ExtraDirs  []string        `json:"additionalDirectories"`
	MCPServers []sdk.McpServer `json:"mcpServers"`
}

// storedParams names a session that need not be open.
type storedParams struct {
	sessionParams
	Cwd string `json:"cwd"`
}

func (s *server) newSession(ctx context.Context, params openParams) (object, error) {
	options, err := s.openOptions(params)
	if err != nil {
		return nil, err
	}
	session, _, err := s.start(ctx, options)
	if err != nil {
		return nil, err
	}
	result := session.introduce(ctx, "startup")
	result["sessionId"] = session.id
	return result, nil
}

func (s *server) loadSession(ctx context.Context, params openParams) (object, error) {
	session, items, err := s.restore(ctx, params)
	if err != nil {
		return nil, err
	}
	replay(session.out, items)
	return session.introduce(ctx, "restore"), nil
}

func (s *server) resumeSession(ctx context.Context, params openParams) (object, error) {
	session, _, err := s.restore(ctx, params)
	if err != nil {
		return nil, err
	}
	return session.introduce(ctx, "restore"), nil
}

// forkSession copies a session, and opens the copy.
func (s *server) forkSession(ctx context.Context, params openParams) (object, error) {
	options, err := s.openOptions(params)
	if err != nil {
		return nil, err
	}
	record, err := s.find(ctx, params.id(), options.Dir)
	if err != nil {
		return nil, err
	}
	if record, err = s.Archive.Fork(ctx, record.ID); err != nil {
		return nil, err
	}
	params.sessionParams = sessionParams{Camel: record.ID}
	result, err := s.resumeSession(ctx, params)
	if err == nil {
		result["sessionId"] = record.ID
	}
	return result, err
}

// restore opens a stored session, and returns its conversation too.
func (s *server) restore(ctx context.Context, params openParams) (*session, []ports.Item, error) {
	options, err := s.openOptions(params)
	if err != nil {
		return nil, nil, err
	}
	record, err := s.find(ctx, params.id(), options.Dir)
	if err != nil {
		return nil, nil, err
	}
	options.Resume, options.Reconfigure = record.ID, ports.Reconfigure{}
	session, items, err := s.reopen(ctx, options)
	if err == nil {
		session.out.notify("session_restored", chrys.Restored(session.core.State().Info, items))
	}
	return session, items, err
}

// reopen leaves a session that is open as it is, unless the client now gives it other servers or folders.
func (s *server) reopen(ctx context.Context, options ports.OpenOptions) (*session, []ports.Item, error) {
	session, err := s.session(options.Resume)
	if err != nil {
		return s.start(ctx, options)
	}
	if err := session.checkIdle(); err != nil {
		return nil, nil, err
	}
	if session.has(options) {
		return session, session.items(), nil
	}
	if err := session.end(); err != nil {
		return nil, nil, err
	}
	return s.start(ctx, options)
}

func closeSession(_ context.Context, s *session, _ none) (later, error) {
	return func() (any, error) { return none{}, s.end() }, nil
}

// find takes only a whole id, and refuses a session of another directory than dir, if that is set.
func (s *server) find(ctx context.Context, id, dir string) (ports.SessionRecord, error) {
	if id == "" {
		return ports.SessionRecord{}, missing("sessionId")
	}
	record, err := s.Store.Find(ctx, id)
	switch {
	case err != nil:
		return record, err
	case record.ID != id:
		return record, ports.Errorf(ports.CodeSessionNotFound, "There is no session %.80q. Send a whole id from session/list.", id)
	case dir != "" && s.resolved(record.Dir) != s.resolved(dir):
		return record, invalid("The session belongs to the working directory %s, not to %s. Open it there.", record.Dir, dir)
	}
	return record, nil
}

func (s *server) resolved(path string) string {
	if resolved, err := s.Disk.Resolve(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

func (s *server) openOptions(params openParams) (options ports.OpenOptions, err error) {
	options = s.Defaults
	options.Surface, options.Attended, options.StoreAtOnce = ports.SurfaceACP, true, true
	if options.Dir = cmp.Or(params.Cwd, options.Dir); options.Dir == "" {
		return options, invalid("cwd is missing. Send the project's absolute path, or start icode acp with --workdir.")
	}
	if options.Dir, err = s.directory("cwd", options.Dir); err != nil {
		return options, err
	}
	for _, dir := range params.ExtraDirs {
		if dir, err = s.directory("additionalDirectories", dir); err != nil {
			return options, err
		}
		options.ExtraDirs = append(options.ExtraDirs, dir)
	}
	for _, server := range params.MCPServers {
		plain, err := mcpServer(server)
		if err != nil {
			return options, err
		}
		options.MCPServers = append(options.MCPServers, plain)
	}
	return options, nil
}

// directory checks the path in a named parameter.
func (s *server) directory(name, path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", invalid("%s must be an absolute path, not %.200q.", name, path)
	}
	if info, err := s.Disk.Stat(path); err != nil || !info.IsDir() {
		return "", ports.Errorf(ports.CodeWorkingDirMissing, "%s must be a directory that exists, and %.200q is not.", name, path)
	}
	return filepath.Clean(path), nil
}

func mcpServer(server sdk.McpServer) (ports.MCPServer, error) {
	pairs := map[string]string{}
	switch {
	case server.Stdio != nil:
		for _, variable := range server.Stdio.Env {
			pairs[variable.Name] = variable.Value
		}
		return ports.MCPServer{Name: server.Stdio.Name, Source: "editor", MCPEndpoint: ports.MCPEndpoint{Command: server.Stdio.Command, Args: server.Stdio.Args, Env: pairs}}, nil
	case server.Http != nil:
		for _, header := range server.Http.Headers {
			pairs[header.Name] = header.Value
		}
		return ports.MCPServer{Name: server.Http.Name, Source: "editor", MCPEndpoint: ports.MCPEndpoint{URL: server.Http.Url, Headers: pairs}}, nil
	}
	return ports.MCPServer{}, invalid("An MCP server must use stdio or http. Remove the others from mcpServers.")
}

// optional leaves a zero value out of a message.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
