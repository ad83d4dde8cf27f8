package acp

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

const pageSize = 50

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
	session, err := s.start(ctx, options)
	if err != nil {
		return nil, err
	}
	result := session.introduce(ctx)
	result["sessionId"] = session.id
	return result, nil
}

func (s *server) loadSession(ctx context.Context, params openParams) (object, error) {
	session, err := s.restore(ctx, params)
	if err != nil {
		return nil, err
	}
	session.replay()
	return session.introduce(ctx), nil
}

func (s *server) resumeSession(ctx context.Context, params openParams) (object, error) {
	session, err := s.restore(ctx, params)
	if err != nil {
		return nil, err
	}
	return session.introduce(ctx), nil
}

// restore opens a stored session. One that is open already stays as it is, unless
// the client now gives it other servers or folders.
func (s *server) restore(ctx context.Context, params openParams) (*session, error) {
	options, err := s.openOptions(params)
	if err != nil {
		return nil, err
	}
	record, err := s.find(ctx, params.id(), options.Dir)
	if err != nil {
		return nil, err
	}
	session, err := s.session(record.ID)
	open := err == nil
	if open {
		if err = session.checkIdle(); err == nil && !session.has(options) {
			open, err = false, session.end()
		}
		if err != nil {
			return nil, err
		}
	}
	if !open {
		options.Resume, options.Reconfigure = record.ID, ports.Reconfigure{}
		session, err = s.start(ctx, options)
	}
	if err == nil {
		session.notify("session_restored", object{})
	}
	return session, err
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

type listParams struct {
	Cwd    string `json:"cwd"`
	Cursor string `json:"cursor"`
}

func (s *server) listSessions(ctx context.Context, params listParams) (response sdk.ListSessionsResponse, err error) {
	query := ports.SessionQuery{Dir: s.Defaults.Dir, Limit: pageSize + 1}
	if params.Cwd != "" {
		if !filepath.IsAbs(params.Cwd) { // it need not exist: sessions outlive their directories
			return response, invalid("cwd must be an absolute path, not %.200q.", params.Cwd)
		}
		query.Dir = filepath.Clean(params.Cwd)
	}
	if query.Offset, err = strconv.Atoi(cmp.Or(params.Cursor, "0")); err != nil || query.Offset < 0 {
		return response, invalid("The cursor %.80q did not come from session/list.", params.Cursor)
	}
	records, err := s.Store.List(ctx, query)
	if len(records) > pageSize {
		records, response.NextCursor = records[:pageSize], new(strconv.Itoa(query.Offset+pageSize))
	}
	for _, record := range records {
		response.Sessions = append(response.Sessions, sdk.SessionInfo{
			SessionId: sdk.SessionId(record.ID),
			Cwd:       record.Dir,
			Title:     optional(record.Title),
			UpdatedAt: new(record.Updated.Format(time.RFC3339Nano)),
		})
	}
	return response, err
}

// deleteIfStored takes a session that is gone already for a success, as the protocol asks.
func (s *server) deleteIfStored(ctx context.Context, params storedParams) (later, error) {
	return func() (any, error) {
		_, err := s.deleteSession(ctx, params)
		if err != nil && ports.AsError(err).Code == ports.CodeSessionNotFound {
			err = nil
		}
		return none{}, err
	}, nil
}

func (s *server) deleteSession(ctx context.Context, params storedParams) (none, error) {
	record, err := s.find(ctx, params.id(), params.Cwd)
	if err != nil {
		return none{}, err
	}
	if session, err := s.session(record.ID); err == nil {
		if err := session.end(); err != nil {
			return none{}, err
		}
	}
	return none{}, s.Hub.Delete(ctx, record.ID)
}

// optional leaves a zero value out of a message.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
