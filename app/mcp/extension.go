package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"icode/app/crash"
	"icode/domain/history"
	"icode/domain/mcp"
	"icode/ports"
)

const topic = "mcp"

// Host is the session as servers see it.
type Host interface {
	Emit(ports.Event)
	Items() []ports.Item
	RuntimeChanged()
}

// Deps is what an Extension is made from.
type Deps struct {
	Pool     *Pool
	Servers  []ports.MCPServer
	Endpoint func(ports.MCPServer) (ports.MCPEndpoint, error)
	Host     Host
	Spiller  ports.Spiller
	// Roots are the workspace's folders, the working directory first.
	Roots []string
	// Ask puts a server's questions to the user.
	Ask func(context.Context, ports.Question) (ports.Answer, error)
	// Mask hides the secrets in what a server says.
	Mask func(string) string
	// Taken lists the names of the agent's other tools.
	Taken []string
	// Catalog has the names that are kept for built-in tools.
	Catalog ports.ToolCatalog
	// Gets reports whether the agent may have a tool.
	Gets func(ports.ToolSpec) bool
	// Borrows takes the pool's servers as they are, where otherwise a failed one starts afresh.
	Borrows bool
	// Patience is how long after its start a server may hold up a turn.
	Patience time.Duration
}

// Extension is one agent's view of its servers. It implements agent.Extension.
type Extension struct {
	deps    Deps
	servers []*server
	started chan struct{} // closed once servers is whole
	telling sync.WaitGroup

	mu sync.Mutex
	// names is set by the first turn. Until then they are given afresh, so
	// that they do not depend on which server answered first.
	names  *mcp.Names
	view   *view // nil when out of date
	warned map[ports.Warning]bool
}

// server is a configured server with what this agent has loaded of it.
type server struct {
	ports.MCPServer
	*lease           // nil if it cannot be started
	fault  error     // why not
	loaded []toolKey // under the Extension's lock
	// linked is set once a result has pointed to a resource.
	linked atomic.Bool
}

func (s *server) current() status {
	if s.lease == nil {
		return status{state: ports.ServerFailed, err: s.fault}
	}
	return s.status()
}

// New starts the servers in the background. It does not wait for the Host.
func New(deps Deps) *Extension {
	e := &Extension{deps: deps, started: make(chan struct{}), warned: map[ports.Warning]bool{}}
	for _, configured := range deps.Servers {
		s := &server{MCPServer: configured}
		if endpoint, err := deps.Endpoint(configured); err != nil {
			s.fault = err
		} else {
			s.lease = deps.Pool.acquire(s.Name, endpoint, deps.Roots, !deps.Borrows, e.changed)
		}
		e.servers = append(e.servers, s)
	}
	close(e.started)
	e.telling.Go(func() {
		warn := func(warning ports.Warning) { e.warn(warning) }
		crash.Warn("Listing the MCP tools", warn, func() { e.warn(e.current().warnings()...) })
	})
	return e
}

func (e *Extension) changed() {
	<-e.started
	e.mu.Lock()
	e.view = nil
	e.mu.Unlock()
	e.warn(e.current().warnings()...)
	e.deps.Host.RuntimeChanged()
}

func (e *Extension) current() *view {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.view == nil {
		e.view = e.survey()
	}
	return e.view
}

func (e *Extension) warn(warnings ...ports.Warning) {
	e.mu.Lock()
	fresh := slices.DeleteFunc(warnings, func(warning ports.Warning) bool {
		defer func() { e.warned[warning] = true }()
		return e.warned[warning]
	})
	e.mu.Unlock()
	for _, warning := range fresh {
		e.deps.Host.Emit(warning)
	}
}

// BeginTurn waits briefly for servers that are starting, and passes on their instructions.
func (e *Extension) BeginTurn(ctx context.Context, _ string) []ports.Notice {
	e.telling.Wait()
	for _, s := range e.servers {
		if errors.Is(s.current().err, ports.ErrMCPSignIn) {
			s.open() // the user may have signed in since
		}
	}
	for _, s := range e.servers {
		if s.lease != nil && !s.await(ctx, e.deps.Patience) && ctx.Err() == nil {
			e.warn(ports.Warnf("mcp_slow", "The MCP server %s is still starting. Its tools will join when it is ready.", s.Name))
		}
	}
	e.mu.Lock()
	if e.names == nil {
		e.names, e.view = mcp.NewNames(e.deps.Catalog, e.deps.Taken...), nil
	}
	e.mu.Unlock()
	if instructions := e.current().instructions; len(instructions) > 0 {
		return []ports.Notice{{Topic: topic, Text: strings.Join(instructions, "\n\n")}}
	}
	if history.Standing(e.deps.Host.Items(), topic) == "" {
		return nil
	}
	return []ports.Notice{{Topic: topic, Text: "The earlier instructions from MCP servers no longer apply."}}
}

// Tools lists the servers' tools, in the order of the servers.
func (e *Extension) Tools() []ports.Tool { return e.current().tools }

// Describe adds each server's state, and what a message can name of it.
func (e *Extension) Describe(runtime *ports.Runtime) {
	v := e.current()
	runtime.Servers = append(runtime.Servers, v.infos...)
	runtime.Resources = append(runtime.Resources, v.resources...)
}

// Close ends the servers that no other agent uses.
func (e *Extension) Close() {
	var closing crash.Group
	for _, s := range e.servers {
		if s.lease != nil {
			closing.Go(func() { e.deps.Pool.release(s.lease) })
		}
	}
	closing.Wait()
}
