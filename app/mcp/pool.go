// Package mcp gives agents the tools of MCP servers. A Pool holds the
// connections, and an Extension is one agent's view of them.
package mcp

import (
	"reflect"
	"slices"
	"sync"

	"icode/ports"
)

// Pool shares connections between the agents of a session: an agent and the one
// that replaces it, or its sub-agents. A server runs while any of them uses it.
type Pool struct {
	connector ports.MCPConnector
	clock     ports.Clock

	mu     sync.Mutex
	leases []*lease
}

// NewPool starts nothing.
func NewPool(connector ports.MCPConnector, clock ports.Clock) *Pool {
	return &Pool{connector: connector, clock: clock}
}

// lease is one agent's use of a link.
type lease struct {
	*link
	changed func()
}

// acquire does not wait for the server. Changed is called, from other goroutines,
// after its status has changed. For an owner, a server that has failed gets a fresh start,
// and one that runs gets the roots.
func (p *Pool) acquire(name string, endpoint ports.MCPEndpoint, roots []string, owner bool, changed func()) *lease {
	p.mu.Lock()
	defer p.mu.Unlock()
	next := &lease{changed: changed}
	if i := slices.IndexFunc(p.leases, func(other *lease) bool {
		return other.name == name && reflect.DeepEqual(other.endpoint, endpoint) &&
			(!owner || other.status().state != ports.ServerFailed)
	}); i >= 0 {
		next.link = p.leases[i].link
		if owner {
			next.setRoots(roots)
		}
	} else {
		next.link = newLink(p, name, endpoint, roots)
		next.open()
	}
	p.leases = append(p.leases, next)
	return next
}

func (p *Pool) announce(changed *link) {
	p.mu.Lock()
	leases := slices.Clone(p.leases)
	p.mu.Unlock()
	for _, lease := range leases {
		if lease.link == changed {
			lease.changed()
		}
	}
}

// release waits for the server to end, if nobody else uses it.
func (p *Pool) release(done *lease) {
	p.mu.Lock()
	p.leases = slices.DeleteFunc(p.leases, func(other *lease) bool { return other == done })
	shared := slices.ContainsFunc(p.leases, func(other *lease) bool { return other.link == done.link })
	p.mu.Unlock()
	if !shared {
		done.close()
	}
}
