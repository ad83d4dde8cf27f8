package acp

import (
	"context"
	"iter"
	"reflect"
	"slices"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

// session is the client's hold on a live session. Its turns take prompts, its
// mirror keeps the client's state current, and a relay passes its events on.
type session struct {
	server *server
	id     string
	core   ports.Session
	// extraDirs are the workspace's folders beside the working directory.
	extraDirs []string
	// lent are the MCP servers that the client gave.
	lent []ports.MCPServer

	out      outbox
	mirror   *mirror
	turns    *turns
	follower ports.Follower
	// startRelay lets the session's events through. They wait until the client has heard of it.
	startRelay func()
}

// start also returns the conversation up to the first event that will be relayed.
func (s *server) start(ctx context.Context, options ports.OpenOptions) (*session, []ports.Item, error) {
	files := &buffers{Files: s.Disk, offered: s.client.capabilities().Fs}
	options.Files = files
	core, err := s.Hub.Open(ctx, options)
	if err != nil {
		return nil, nil, handshake{s}.offerSetup(err)
	}
	snapshot, events := core.Watch(context.WithoutCancel(ctx))
	opened := &session{
		server: s, id: snapshot.Info.ID, core: core, extraDirs: options.ExtraDirs, lent: options.MCPServers,
		out: outbox{s.client, sdk.SessionId(snapshot.Info.ID)},
	}
	opened.mirror, opened.turns = &mirror{session: opened, known: core.State()}, newTurns(opened)
	files.session.Store(opened)
	opened.follow(snapshot, events)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions[opened.id] = opened
	return opened, snapshot.Items, nil
}

// has reports whether the session was opened with the same folders and servers.
func (s *session) has(options ports.OpenOptions) bool {
	return slices.Equal(s.extraDirs, options.ExtraDirs) && reflect.DeepEqual(s.lent, options.MCPServers)
}

// introduce gives the reply that opens a session. Commands and warnings follow
// that reply, since an editor drops updates for a session that it has yet to hear of.
func (s *session) introduce(request context.Context, operation string) object {
	now := s.core.State()
	s.out.notify("agent_load_started", chrys.LoadStarted(operation, ports.SessionInfo{}, now.Info.Agent))
	s.mirror.tellServers(now.Runtime)
	s.out.notify("agent_load_finished", chrys.LoadEnded(operation, now.Info))
	s.mirror.tellRuntime(now)
	s.out.update(plan(now.Todos))
	context.AfterFunc(request, func() {
		s.mirror.offerCommands(s.core.State().Runtime)
		s.out.say(now.Info.Persona.Greeting)
		if now.Turn > 0 {
			s.mirror.tellUsage(now)
		}
		s.startRelay()
	})
	choices := s.choices(now.Info)
	return object{"modes": choices.modes(), "models": choices.models(), "configOptions": choices.options()}
}

func (s *session) follow(start ports.Snapshot, events iter.Seq[ports.Event]) {
	introduced, warnings, running := make(chan struct{}), start.Warnings, start.Running
	s.startRelay = sync.OnceFunc(func() { close(introduced) })
	held := func(yield func(ports.Event) bool) {
		<-introduced
		s.out.warn(warnings...)
		for _, event := range running {
			if !yield(event) {
				return
			}
		}
		events(yield)
	}
	s.follower = s.server.Hub.Follow(s.core, held, newRelay(s, start.Items).tell)
}

// items is the whole conversation.
func (s *session) items() []ports.Item {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	now, _ := s.core.Watch(ctx)
	return now.Items
}

// do sends a command, and tells the client what it changed before the reply to its request.
func (s *session) do(ctx context.Context, command ports.Command) error {
	_, err := s.core.Do(ctx, command)
	s.mirror.tellChanges()
	return err
}

// loadAgent is do for a change that reads an agent's profile, which iCode's clients are told of.
func (s *session) loadAgent(ctx context.Context, operation string, change ports.Reconfigure) error {
	s.out.notify("agent_load_started", chrys.LoadStarted(operation, s.core.State().Info, change.Agent))
	err := s.do(ctx, change)
	name, fields := "agent_load_finished", chrys.LoadEnded(operation, s.core.State().Info)
	if err != nil {
		name, fields["message"] = "agent_load_failed", explain(ports.AsError(err))
	}
	s.out.notify(name, fields)
	return err
}

// checkIdle also counts a prompt whose turn has ended but has updates on their way.
func (s *session) checkIdle() error {
	if s.follower.Busy() {
		return ports.Errorf(ports.CodeTurnRunning,
			"A prompt is still running in this session. Wait for its reply, or send session/cancel.")
	}
	return nil
}

func (s *session) interrupt() {
	s.turns.stopAsides()
	_, _ = s.core.Do(context.Background(), ports.Cancel{}) // a closed session has no turn
}

// end closes the session, and returns after its last update.
func (s *session) end() error {
	s.interrupt() // also a turn that no prompt started, whose questions nobody would see
	err := s.follower.Close()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if s.server.sessions[s.id] == s {
		delete(s.server.sessions, s.id)
	}
	return err
}

func (s *session) settings() ports.SettingsEditor { return s.server.Settings(s.core.State().Info.Dir) }

// model is the profile of the session's model, or an empty one if that has been deleted since.
func (s *session) model(info ports.SessionInfo) ports.ModelProfile {
	profile, _ := s.server.Config(info.Dir).Identify(info.Model)
	return profile
}

// roots lists the workspace's folders, the working directory first.
func (s *session) roots(info ports.SessionInfo) []string {
	return append([]string{info.Dir}, s.extraDirs...)
}
