package acp

import (
	"context"
	"iter"
	"reflect"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// session is the client's hold on a live session, and what the client has been sent of it.
type session struct {
	server *server
	id     string
	core   ports.Session
	// extraDirs are the workspace's folders beside the working directory.
	extraDirs []string
	// lent are the MCP servers that the client gave.
	lent     []ports.MCPServer
	follower ports.Follower
	// startRelay lets the session's events through. They wait until the client has heard of it.
	startRelay func()

	knownMu sync.Mutex
	known   ports.SessionState // the state that the client knows
}

func (s *server) start(ctx context.Context, options ports.OpenOptions) (*session, error) {
	opened := &session{server: s, extraDirs: options.ExtraDirs, lent: options.MCPServers}
	options.Files = &buffers{Files: s.Disk, session: opened, offered: s.capabilities().Fs}
	var err error
	if opened.core, err = s.Hub.Open(ctx, options); err != nil {
		return nil, err
	}
	snapshot, events := opened.core.Watch(context.WithoutCancel(ctx))
	opened.id, opened.known = snapshot.Info.ID, opened.core.State()
	opened.follow(snapshot, events)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions[opened.id] = opened
	return opened, nil
}

// has reports whether the session was opened with the same folders and servers.
func (s *session) has(options ports.OpenOptions) bool {
	return slices.Equal(s.extraDirs, options.ExtraDirs) && reflect.DeepEqual(s.lent, options.MCPServers)
}

// introduce gives the reply that opens a session. Commands and warnings follow
// that reply, since an editor drops updates for a session that it has yet to hear of.
func (s *session) introduce(request context.Context) object {
	now := s.core.State()
	s.update(plan(now.Todos))
	context.AfterFunc(request, func() {
		s.offerCommands(s.core.State().Runtime)
		s.write(ports.PartText, now.Info.Persona.Greeting)
		if now.Turn > 0 {
			s.tellUsage(now)
		}
		s.startRelay()
	})
	choices := s.choices(now.Info)
	return object{"modes": choices.modes(), "models": choices.models(), "configOptions": choices.options()}
}

func (s *session) follow(start ports.Snapshot, events iter.Seq[ports.Event]) {
	introduced, warnings := make(chan struct{}), start.Warnings
	s.startRelay = sync.OnceFunc(func() { close(introduced) })
	held := func(yield func(ports.Event) bool) {
		<-introduced
		s.warn(warnings...)
		events(yield)
	}
	s.follower = s.server.Hub.Follow(s.core, held, newRelay(s, start.Items).tell)
}

// do sends a command, and tells the client what it changed before the reply to its request.
func (s *session) do(ctx context.Context, command ports.Command) error {
	_, err := s.core.Do(ctx, command)
	s.tellChanges()
	return err
}

func (s *session) cancel(context.Context, none) (none, error) {
	s.interrupt()
	return none{}, nil
}

func (s *session) interrupt() {
	_, _ = s.core.Do(context.Background(), ports.Cancel{}) // a closed session has no turn
}

func (s *session) close(context.Context, none) (later, error) {
	return func() (any, error) { return none{}, s.end() }, nil
}

// end closes the session, and returns after its last update.
func (s *session) end() error {
	err := s.follower.Close()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if s.server.sessions[s.id] == s {
		delete(s.server.sessions, s.id)
	}
	return err
}

func (s *session) settings() ports.SettingsEditor { return s.server.Settings(s.core.State().Info.Dir) }

func (s *session) update(update sdk.SessionUpdate) {
	s.send(sdk.ClientMethodSessionUpdate, sdk.SessionNotification{SessionId: sdk.SessionId(s.id), Update: update})
}

// notify sends one of iCode's own notifications.
func (s *session) notify(name string, params object) { s.send("_chrys/"+name, s.signed(params)) }

// signed adds the session's id to an object.
func (s *session) signed(fields object) object {
	fields["sessionId"] = s.id
	return fields
}

func (s *session) send(method string, params any) {
	_ = s.server.conn.SendNotification(context.Background(), method, params) // a broken output ends the server by itself
}

// warn reaches every kind of client: by its log, by iCode's notification, and by a notice if it shows those.
func (s *session) warn(warnings ...ports.Warning) {
	for _, warning := range warnings {
		s.server.Warn(warning)
		s.notify("warning", object{"code": warning.Code, "message": warning.Message})
		if offered := s.server.capabilities().Session; offered != nil && offered.Notices != nil {
			s.update(sdk.SessionUpdate{Notice: &sdk.SessionUpdateNotice{
				Severity: sdk.NoticeSeverityWarning,
				Title:    warning.Message,
			}})
		}
	}
}
