package chat

import (
	"cmp"
	"context"

	"icode/adapters/tui/transcript"
	"icode/ports"
)

// Config keeps a chat and its session in step with the settings of their directory.
type Config struct {
	state      *State
	conn       *Connection
	transcript *transcript.View
	read       func(dir string) ports.Settings
	open       func(ports.OpenOptions)
	changed    func()

	settings ports.Settings
	// reloadDue is set while changed settings wait for the turn to end.
	reloadDue bool
}

// Settings are the settings as last read.
func (c *Config) Settings() ports.Settings { return c.settings }

// Adopt makes the chat follow the settings. It runs before the first frame, when a
// session opens or is reconfigured, and after each save, so what it calls must be
// cheap when its setting has not changed. A setting that applies at once is read
// from Settings where it is used, or has a line here.
func (c *Config) Adopt(settings ports.Settings) {
	c.transcript.SetDisplay(transcript.Display{
		Folded: !settings.Bool(ports.ExpandToolGroups), Diffs: settings.Bool(ports.ShowDiffs),
	})
	c.settings = settings
	c.changed()
}

// Reread adopts the settings as they are on disk.
func (c *Config) Reread() {
	dir := c.state.Dir()
	c.conn.Queue(func(context.Context) func() {
		settings := c.read(dir)
		return func() { c.Adopt(settings) }
	})
}

// Reconfigure changes the agent, the model or the directory, and keeps the
// conversation. With no session open, it tries again to open one.
func (c *Config) Reconfigure(change ports.Reconfigure) {
	if !c.state.IsOpen() {
		wanted := c.state.Wanted
		wanted.Agent, wanted.Model = cmp.Or(change.Agent, wanted.Agent), cmp.Or(change.Model, wanted.Model)
		wanted.Dir = cmp.Or(change.Dir, wanted.Dir)
		c.open(wanted)
		return
	}
	c.conn.sendThen(change, func(accepted bool) {
		if accepted {
			c.Reread()
		}
	})
}

// Reload has the session read its settings again: now, or when the turn ends.
func (c *Config) Reload() {
	c.reloadDue = c.state.Running
	if !c.reloadDue {
		c.Reconfigure(ports.Reconfigure{})
	}
}

func (c *Config) turnEnded(event ports.TurnEnded) {
	if c.reloadDue && event.LeavesIdle() {
		c.Reload()
	}
}
