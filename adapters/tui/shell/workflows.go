package shell

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/workflow"
	"icode/ports"
)

func newWorkflows(env ui.Env, terminal Terminal, deps Deps) *workflow.Manager {
	return workflow.New(env, workflow.Deps{
		Workflows: deps.Workflows, Store: deps.Sessions.Store, Update: terminal.Update,
	})
}

// workflowsFor offers /workflow in a chat. The runs belong to the process.
func (s *Shell) workflowsFor(p *pane) action.Table {
	return action.Table{{
		Name:     "workflow",
		Aliases:  []string{"workflows"},
		Cedes:    []string{"workflow", "workflows"},
		Usage:    "[id [input]]",
		Help:     "Start a workflow, or watch its run",
		More:     "A workflow is a Python file that declares a graph of functions and agents. See /help workflows.",
		Disabled: p.Conn.NeedsSession,
		Run:      func(argument string) { s.workflows.Open(s.originOf(p), argument) },
	}}
}

func (s *Shell) originOf(p *pane) workflow.Origin {
	origin := workflow.Origin{
		Dir: p.State.Dir(), Mode: p.State.Mode, Settings: p.Config.Settings,
		Note: func(tone ui.Tone, text string) { s.roster.current.Note(tone, text) },
		Notify: func(event ports.Event, subject string) {
			if settings := p.Config.Settings(); settings != nil {
				p.notifier.Apply(event, settings, subject)
			}
		},
	}
	if !p.State.Info.ModelBound {
		origin.Model = p.State.Info.Model
	}
	return origin
}

// workflowsLost names the runs that leaving would stop, if there are any.
func (s *Shell) workflowsLost() string {
	titles := s.workflows.Running()
	if len(titles) == 0 {
		return ""
	}
	return bulleted(s.env.N(len(titles), "Leaving stops %d workflow, which can be resumed:",
		"Leaving stops %d workflows, which can all be resumed:"), titles)
}
