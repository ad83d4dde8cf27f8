package subagent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"icode/ports"
)

// Family is the sub-agents that are running in a session, at every depth. The
// zero value has none.
type Family struct {
	mu      sync.Mutex
	running []member
	// named keeps a name taken from the moment that it is given, before it is stored.
	named map[[2]string]bool
	said  map[ports.Warning]bool
}

type member struct {
	id, caller, tool string
	stop             context.CancelCauseFunc
}

var errAborted = errors.New("aborted")

// Abort stops a sub-agent, and does not wait for it.
func (f *Family) Abort(id string) error {
	if m, running := f.find(id); running {
		m.stop(errAborted)
		return nil
	}
	return ports.Errorf(ports.CodeInvalidInput, "The sub-agent %.80q is not running.", id)
}

func (f *Family) find(id string) (member, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := f.index(id); i >= 0 {
		return f.running[i], true
	}
	return member{}, false
}

func (f *Family) index(id string) int {
	return slices.IndexFunc(f.running, func(m member) bool { return m.id == id })
}

// limit bounds how many of some sub-agents run at once; a max of 0 does not.
type limit struct {
	max        int
	counts     func(member) bool
	code, name string
}

// admit takes a place for a sub-agent, or refuses at once: nothing is queued.
func (f *Family) admit(m member, child Child, limits []limit) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.index(m.id) >= 0 {
		return stillRunning(m.id)
	}
	for _, limit := range limits {
		count := 0
		for _, other := range f.running {
			if limit.counts(other) {
				count++
			}
		}
		if limit.max > 0 && count >= limit.max {
			return fmt.Errorf("%s: %s allows %d at a time. Wait for a sub-agent to finish, then send this one again",
				limit.code, limit.name, limit.max)
		}
	}
	if key := [2]string{m.caller, child.Name}; child.Name != "" && !child.Resumed {
		if f.named[key] {
			return nameTaken(child.Name)
		}
		f.named = with(f.named, key)
	}
	f.running = append(f.running, m)
	return nil
}

func (f *Family) leave(id string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.running = slices.DeleteFunc(f.running, func(m member) bool { return m.id == id })
}

// isNews keeps many sub-agents from all giving the same warning.
func (f *Family) isNews(warning ports.Warning) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	said := f.said[warning]
	f.said = with(f.said, warning)
	return !said
}

func with[K comparable](set map[K]bool, key K) map[K]bool {
	if set == nil {
		set = map[K]bool{}
	}
	set[key] = true
	return set
}

func stillRunning(id string) error {
	return fmt.Errorf("the sub-agent %s is still running. Wait for its report", ports.ShortID(id))
}

func nameTaken(name string) error {
	return fmt.Errorf("a sub-agent is already named %s. Choose another name, or pass it as resume", name)
}

// limits lists what a new sub-agent must fit in.
func (d *Dispatcher) limits(shortcut ports.Shortcut) []limit {
	settings := d.Caller.Config.Settings()
	direct, _ := settings.Int(ports.SubAgentMaxDirect)
	total, _ := settings.Int(ports.SubAgentMaxTotal)
	own := func(m member) bool { return m.caller == d.Caller.SessionID }
	sameTool := func(m member) bool { return own(m) && m.tool == shortcut.Tool }
	const concurrency = "sub_agent_concurrency_limit"
	return []limit{
		{shortcut.MaxConcurrency, sameTool, concurrency, shortcut.Tool},
		{d.Caller.Profile.Shortcuts.MaxConcurrency, own, concurrency, "sub_agents.max_total_concurrency"},
		{direct, own, "dispatch.limit_exceeded", string(ports.SubAgentMaxDirect)},
		{total, func(member) bool { return true }, "dispatch.limit_exceeded", string(ports.SubAgentMaxTotal)},
	}
}
