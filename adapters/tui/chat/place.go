package chat

import (
	"context"
	"sync/atomic"

	"icode/adapters/tui/ui"
)

// place is where the session works.
type place struct {
	env        ui.Env
	state      *State
	readBranch func(ctx context.Context, dir string) string

	branch string
	// sharedDir is the working directory, for background work that is not handed it.
	sharedDir atomic.Pointer[string]
}

func (p *place) refresh() {
	dir := p.state.Dir()
	p.sharedDir.Store(&dir)
	p.env.Go(func(ctx context.Context) func() {
		branch := p.readBranch(ctx, dir)
		return func() {
			if dir == p.state.Dir() {
				p.branch = branch
			}
		}
	})
}
