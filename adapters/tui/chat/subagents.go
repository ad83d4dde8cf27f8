package chat

import (
	"slices"

	"icode/adapters/tui/action"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/widget"
	"icode/ports"
)

const abortKey = "f7"

func (s *Screen) subAgentActions() action.Table {
	return action.Table{{
		Name: "abort", Keys: []string{abortKey}, Help: "Stop one sub-agent, and let the agent go on",
		More:     "It takes the first that has failed, or the only one. Otherwise it asks which.",
		Disabled: unless(func() bool { return len(s.transcript.SubAgents()) > 0 }, "No sub-agent is running."), Run: plain(s.chooseAbort),
	}}
}

// pausedAgent is the id of the first sub-agent that waits to be retried or aborted, or "".
func (s *Screen) pausedAgent() string {
	agents := s.transcript.SubAgents()
	if i := slices.IndexFunc(agents, func(a transcript.SubAgent) bool { return a.Paused }); i >= 0 {
		return agents[i].ID
	}
	return ""
}

func (s *Screen) canRetry() bool { return s.transcript.CanRetry() || s.pausedAgent() != "" }

// retry takes up a paused sub-agent during a turn, and after one the turn itself.
func (s *Screen) retry(string) {
	if id := s.pausedAgent(); id != "" {
		s.retryAgent(id)
	} else {
		s.runSlash("retry", "")
	}
}

func (s *Screen) retryAgent(id string) { s.do(ports.Answer{QuestionID: id, Verdict: ports.AllowOnce}) }
func (s *Screen) abortAgent(id string) { s.do(ports.AbortSubAgent{ID: id}) }

func (s *Screen) chooseAbort() {
	var options []widget.Option
	for _, agent := range s.transcript.SubAgents() {
		options = append(options, widget.Option{Value: agent.ID, Label: agent.Label})
	}
	switch paused := s.pausedAgent(); {
	case paused != "":
		s.abortAgent(paused)
	case len(options) == 1:
		s.abortAgent(options[0].Value)
	default:
		widget.Pick(s.env, widget.Picking{Title: s.env.T("Stop a sub-agent"), Options: options, Chosen: s.abortAgent})
	}
}
