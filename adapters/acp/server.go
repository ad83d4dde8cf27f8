// Package acp is the front end for editors: it serves the Agent Client Protocol,
// version 1, and iCode's extensions of it, on a pair of streams.
package acp

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// lastWords is how long the requests in flight may take to answer once the input has ended.
const lastWords = 8 * time.Second

// Config is the user's settings and profiles, as first read.
type Config interface {
	ports.Config

	Models() []ports.ModelListing
}

// Deps is what the server works with.
type Deps struct {
	Hub     ports.Hub
	Slash   ports.Slash
	Store   ports.SessionStore
	Archive ports.SessionArchive
	Changes ports.ChangeReader
	Disk    ports.Files
	Agents  ports.AgentProfiles
	Models  ports.ModelProfiles
	MCP     ports.MCPProbe
	// Config reads the configuration of a directory afresh; "" is that of no project.
	Config func(dir string) Config
	// Settings is the editor of the same.
	Settings func(dir string) ports.SettingsEditor
	// Picture checks an image file and makes it fit to send.
	Picture func([]byte) (ports.Image, error)
	// Warn writes to the log that a client keeps of its agent.
	Warn    func(...ports.Warning)
	Version string
	// Program is icode's own path, and SetupFlag makes `icode acp` set up a model and exit.
	Program, SetupFlag string
	// Defaults is what sessions open with. Its Dir serves a client that sends
	// none, and its Agent and Model apply only to new sessions.
	Defaults ports.OpenOptions
}

type server struct {
	Deps
	client   *client
	inlet    *inlet
	methods  map[string]handler
	inFlight sync.WaitGroup

	mu       sync.Mutex
	sessions map[string]*session
}

// Serve answers one client until its input or the context ends, and then lets
// go of every session.
func Serve(ctx context.Context, deps Deps, in io.Reader, out io.Writer) error {
	s := &server{Deps: deps, client: newClient(deps.Warn), sessions: map[string]*session{}}
	s.methods = s.standardMethods()
	for _, topic := range s.extensions() {
		for name, handle := range topic {
			s.methods["_"+name] = handle
		}
	}
	output := &outlet{out: out, broken: make(chan struct{})}
	checked, pipe := io.Pipe()
	defer pipe.Close()
	s.inlet = &inlet{connection: pipe, client: output, load: newLoad(), admitted: make(chan struct{}, 1)}
	s.client.conn = sdk.NewConnection(s.handle, output, checked)
	s.client.conn.SetLogger(slog.New(slog.DiscardHandler))

	ended := make(chan error, 1)
	go func() { ended <- s.inlet.run(in) }()
	defer s.shutDown()
	select {
	case err := <-ended:
		return err
	case <-output.broken:
	case <-ctx.Done():
	}
	return nil
}

// shutDown lets each request have its answer, unless the client has stopped reading.
func (s *server) shutDown() {
	s.inlet.stop()
	for _, session := range s.open() {
		session.interrupt()
	}
	answered := make(chan struct{})
	go func() {
		s.inFlight.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(lastWords):
	}
	var closing sync.WaitGroup
	for _, session := range s.open() {
		closing.Go(func() {
			if err := session.core.Close(); err != nil {
				s.Warn(ports.Warnf("shutdown", "%v", err))
			}
		})
	}
	closing.Wait()
}

func (s *server) open() []*session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.sessions))
}

// handle runs a standard method before the next message is read, so that a
// cancel never overtakes its prompt. Extensions, and what a method leaves for
// later, run beside the messages that follow.
func (s *server) handle(ctx context.Context, method string, params json.RawMessage) (result any, failure *sdk.RequestError) {
	admit := sync.OnceFunc(s.inlet.admit)
	defer admit()
	if s.inlet.awaitsReply {
		s.inFlight.Add(1)
		context.AfterFunc(ctx, s.inFlight.Done) // the context ends once the reply is written
		context.AfterFunc(ctx, s.inlet.load.addRequest(s.inlet.size))
		defer func() { context.AfterFunc(ctx, s.inlet.load.queueReply()) }()
	}
	defer func() {
		if cause := recover(); cause != nil {
			result, failure = nil, rpcError(ports.Errorf(ports.CodeOther, "%s failed because of a bug in icode: %v", method, cause))
		}
	}()
	handle := s.methods[method]
	// A request that is sent without an id is ignored, since nobody would learn what came of it.
	if handle == nil || (!s.inlet.awaitsReply && method != sdk.AgentMethodSessionCancel) {
		return nil, sdk.NewMethodNotFound(method)
	}
	if strings.HasPrefix(method, "_") {
		s.client.markAttentive() // whoever speaks iCode's extensions takes its questions too
		admit()
	}
	result, err := handle(ctx, params)
	if rest, waits := result.(later); waits && err == nil {
		admit()
		result, err = rest()
	}
	return result, rpcError(err)
}
