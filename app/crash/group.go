package crash

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Group runs the parts of one piece of work side by side. A panic in a part comes out of
// Wait, where the guard around the whole can catch it.
type Group struct {
	parts sync.WaitGroup
	first atomic.Pointer[string]
}

// Go starts a part.
func (g *Group) Go(part func()) {
	g.parts.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.first.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		part()
	})
}

// Wait returns when every part has ended.
func (g *Group) Wait() {
	g.parts.Wait()
	if cause := g.first.Load(); cause != nil {
		panic(*cause)
	}
}
