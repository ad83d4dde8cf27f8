// Package workspace holds what the sessions of one checkout share in a process.
// The first session there opens it, and it closes with the last.
package workspace

import (
	"sync"

	"icode/app/config"
	"icode/app/intel"
	"icode/domain/project"
	"icode/ports"
)

// Registry opens workspaces. It is safe for concurrent use.
type Registry struct {
	Deps
	// Config reads the configuration that applies in a working directory afresh.
	Config func(dir, agentFile string) ports.Config
	// Reloader is the one that those configurations use; nil where agents are read once.
	Reloader *config.Reloader
	// Hold, if set, keeps a checkout that is one of icode's worktrees from being removed.
	Hold func(checkout string) (release func())

	mu   sync.Mutex
	open map[string]*Workspace // by checkout
}

// Workspace is one checkout. What its sessions share, such as a pool of servers,
// is a field here: newWorkspace makes it without starting anything, and the last Release ends it.
type Workspace struct {
	*Deps
	// Project is the one at the top of the checkout.
	Project project.Project
	// Intel holds the language servers.
	Intel *intel.Pool

	registry *Registry
	holders  int // under the registry's lock
	unhold   func()
}

// Open holds the workspace that a working directory lies in, until Release.
func (r *Registry) Open(dir string) *Workspace {
	checkout := project.Find(r.Files, dir, r.Machine.UserHome).Checkout
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open == nil {
		r.open = map[string]*Workspace{}
	}
	if r.open[checkout] == nil {
		r.open[checkout] = r.newWorkspace(checkout)
	}
	r.open[checkout].holders++
	return r.open[checkout]
}

func (r *Registry) newWorkspace(checkout string) *Workspace {
	unhold := func() {}
	if r.Hold != nil {
		unhold = r.Hold(checkout)
	}
	return &Workspace{
		Deps: &r.Deps, Project: project.Find(r.Files, checkout, r.Machine.UserHome), registry: r, unhold: unhold,
		Intel: intel.NewPool(intel.Machine{Servers: r.LanguageServers, Files: r.Files, Searcher: r.Searcher}),
	}
}

// Config reads settings, trust and profiles afresh, as they apply in one of the workspace's folders.
func (w *Workspace) Config(dir, agentFile string) ports.Config {
	return w.registry.Config(dir, agentFile)
}

// Release gives up one hold. The last one closes the workspace.
func (w *Workspace) Release() {
	if w.drop() {
		w.Intel.Close()
		w.unhold()
	}
}

func (w *Workspace) drop() (last bool) {
	r := w.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	w.holders--
	if w.holders > 0 {
		return false
	}
	delete(r.open, w.Project.Checkout)
	r.Reloader.Unwatch(w.Project.Checkout) // under the lock, or it could take the watches of a new holder
	return true
}
