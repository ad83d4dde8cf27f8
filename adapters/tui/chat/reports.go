package chat

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/details"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// reports shows what the session runs with, and what it has used.
type reports struct {
	env   ui.Env
	state *State
}

func (r reports) actions() action.Table {
	return action.Table{
		{
			Name: "usage",
			Run:  action.Plain(r.showUsage),
		},
		{
			Name: "runtime",
			Run:  func(string) { r.showDetails(details.Model) },
		},
		{
			Name: "mcp",
			Run:  func(string) { r.showDetails(details.MCP) },
		},
	}
}

func (r reports) showUsage() {
	details.NewUsage(r.env, func() (ports.UsageTotals, ports.Usage) {
		return r.state.usage, r.state.last.Usage
	}).Open(r.env)
}

func (r reports) showDetails(tab details.Tab) {
	details.New(r.env, func() details.State {
		return details.State{Info: r.state.Info, Usage: r.state.usage, Runtime: r.state.runtime}
	}, tab).Open(r.env)
}
