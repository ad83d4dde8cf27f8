package chat

import (
	"slices"

	"icode/adapters/tui/action"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// subAgents retries and stops the sub-agents of the running turn.
type subAgents struct {
	env        ui.Env
	conn       *Connection
	transcript *transcript.View
}

func (s *subAgents) actions() action.Table {
	return action.Table{
		{
			Name:     "abort",
			Keys:     []string{"f7"},
			Help:     "Stop one sub-agent, and let the agent go on",
			More:     "It takes the first that has failed, or the only one. Otherwise it asks which.",
			Disabled: action.Unless(s.anyRunning, "No sub-agent is running."),
			Run:      action.Plain(s.chooseAbort),
		},
	}
}

func (s *subAgents) anyRunning() bool { return len(s.transcript.SubAgents()) > 0 }

// paused is the id of the first sub-agent that waits to be retried or aborted, or "".
func (s *subAgents) paused() string {
	agents := s.transcript.SubAgents()
	if i := slices.IndexFunc(agents, func(a transcript.SubAgent) bool { return a.Paused }); i >= 0 {
		return agents[i].ID
	}
	return ""
}

func (s *subAgents) retry(id string) {
	s.conn.send(ports.Answer{QuestionID: id, Verdict: ports.AllowOnce})
}
func (s *subAgents) abort(id string) { s.conn.send(ports.AbortSubAgent{ID: id}) }

func (s *subAgents) chooseAbort() {
	var options []widget.Option
	for _, agent := range s.transcript.SubAgents() {
		options = append(options, widget.Option{Value: agent.ID, Label: agent.Label})
	}
	switch paused := s.paused(); {
	case paused != "":
		s.abort(paused)
	case len(options) == 1:
		s.abort(options[0].Value)
	default:
		widget.Pick(s.env, widget.Picking{Title: s.env.T("Stop a sub-agent"), Options: options, Chosen: s.abort})
	}
}
