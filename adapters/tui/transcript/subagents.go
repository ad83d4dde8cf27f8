package transcript

import (
	"slices"
	"strings"
	"time"

	"icode/adapters/tui/rows"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// How much of a sub-agent shows until its card is opened.
const (
	liveSteps  = 3
	answerRows = 3
)

// maxSteps is how many of a running sub-agent's cards are kept.
const maxSteps = 200

// delegation is what a card holds beyond its view if its call runs a sub-agent.
type delegation struct {
	steps   []*card      // its latest calls; nil for one that is loaded, whose view has them
	waiting string       // why it is making no progress
	failure *ports.Error // set while it waits to be retried or aborted
}

// SubAgent is one that has not ended.
type SubAgent struct {
	ID, Label string
	Paused    bool
}

// SubAgents lists the sub-agents that are running or paused, oldest first.
func (cv *conversation) SubAgents() (list []SubAgent) {
	for _, c := range cv.turn.agents {
		list = append(list, SubAgent{c.view.Agent.ID, c.title.Verb + " " + c.title.Subject, c.failure != nil})
	}
	return list
}

func (cv *conversation) agentCard(id string) *card {
	if i := slices.IndexFunc(cv.turn.agents, func(c *card) bool { return c.view.Agent.ID == id }); i >= 0 {
		return cv.turn.agents[i]
	}
	return nil
}

// delegated shows an event of a sub-agent on the card of the call that started it.
func (cv *conversation) delegated(event ports.SubAgentEvent) {
	c := cv.agentCard(event.ID)
	if c == nil {
		if c = cv.turn.calls[event.CallID]; c == nil || c.view.Agent == nil {
			return
		}
		c.view.Agent = &ports.AgentView{ID: event.ID, State: ports.AgentRunning}
		cv.turn.agents = append(cv.turn.agents, c)
	}
	defer c.entry.changed()
	switch c.waiting = ""; inner := event.Event.(type) {
	case ports.AgentView:
		cv.showAgent(c, &inner)
	case ports.CallStarted:
		step := &card{entry: c.entry, group: new(group), title: inner.Title, view: inner.Preview, started: cv.env.Now()}
		step.view.Countdown = nil // it cannot be skipped
		c.steps, cv.turn.calls[inner.ID] = append(c.steps[max(0, len(c.steps)+1-maxSteps):], step), step
	case ports.ItemStored:
		if result := inner.Item.Result; result != nil {
			cv.changeCard(result.ID, func(step *card) { cv.endCard(step, result) })
			delete(cv.turn.calls, result.ID)
		}
	case ports.Retrying:
		c.waiting = cv.env.T("%s Retrying (%d of %d)", inner.Reason, inner.Attempt, inner.Max)
	case ports.Compacting:
		c.waiting = cv.env.T("Compacting the conversation")
	default:
	}
}

// showAgent brings a card up to date, and stops following it once its sub-agent has ended.
func (cv *conversation) showAgent(c *card, view *ports.AgentView) {
	if c.view.Agent = view; view.State != ports.AgentRunning {
		c.failure = nil
		cv.turn.agents = slices.DeleteFunc(cv.turn.agents, func(other *card) bool { return other == c })
	}
	c.entry.changed()
}

// endCard ends a call. The sub-agent of one that only started it in the background runs on.
func (cv *conversation) endCard(c *card, result *ports.ToolResult) {
	latest := c.view.Agent
	c.end(result)
	switch started := result.View.Agent; {
	case started == nil || started.State != ports.AgentRunning:
		cv.turn.agents = slices.DeleteFunc(cv.turn.agents, func(other *card) bool { return other == c })
	case latest != nil:
		c.view.Agent = latest
	default: // it is being loaded
		cv.turn.agents = append(cv.turn.agents, c)
	}
}

// reported takes the stored end of a sub-agent that ran in the background.
func (cv *conversation) reported(view *ports.AgentView) {
	if c := cv.agentCard(view.ID); c != nil {
		cv.showAgent(c, view)
	}
}

// abandonAgents marks those that a killed process left unfinished.
func (cv *conversation) abandonAgents() {
	for _, c := range slices.Clone(cv.turn.agents) {
		view := *c.view.Agent
		view.State = ports.AgentInterrupted
		cv.showAgent(c, &view)
	}
}

func (cv *conversation) pause(id string, failure *ports.Error) {
	if c := cv.agentCard(id); c != nil {
		c.failure = failure
		c.entry.changed()
	}
}

// running is also true after the call has returned, for a sub-agent in the background.
func (c *card) running() bool {
	return c.result == nil || c.view.Agent != nil && c.view.Agent.State == ports.AgentRunning
}

func (c *card) agentStatus(p *page) (glyph ui.Span, outcome ui.Line) {
	agent := c.view.Agent
	tally := func(took time.Duration) ui.Line {
		var parts []string
		if agent.ToolCalls > 0 {
			parts = append(parts, p.N(agent.ToolCalls, "%d tool call", "%d tool calls"))
		}
		if took >= time.Second {
			parts = append(parts, clock(took.Truncate(time.Second)))
		}
		return ui.Line{ui.Ink(theme.Muted, strings.Join(parts, " · "))}
	}
	switch {
	case c.failure != nil:
		return ui.Ink(theme.Error, "✗"), ui.Line{ui.Ink(theme.Warning, p.T("paused"))}
	case agent.State == ports.AgentRunning:
		return p.spinner(), tally(p.now().Sub(c.started))
	case agent.State == ports.AgentDone:
		return ui.Ink(theme.Success, "✓"), tally(time.Duration(agent.DurationMS) * time.Millisecond)
	case agent.State == ports.AgentFailed:
		return ui.Ink(theme.Error, "✗"), ui.Line{ui.Ink(theme.Error, p.T("failed"))}
	case agent.State == ports.AgentAborted:
		return ui.Ink(theme.Warning, "○"), ui.Line{ui.Ink(theme.Warning, p.T("aborted"))}
	}
	return ui.Ink(theme.Warning, "○"), ui.Line{ui.Ink(theme.Warning, p.T("interrupted"))}
}

func (c *card) agentBody(p *page) {
	agent, actions := c.view.Agent, p.view.actions
	c.layOutSteps(p)
	abort := bound(actions.AbortAgent, agent.ID)
	switch {
	case c.failure != nil:
		p.add(rows.Hang(rows.Plain(c.failure.Message, ui.Style{Fg: theme.Error}, p.width-gutter), rows.Blank(gutter))...)
		if c.failure.Detail != "" {
			p.opening(c.failure.Detail, problemRows, &c.disclosure)
		}
		p.button(p.T("Retry"), actions.RetryKey, bound(actions.RetryAgent, agent.ID))
		p.button(p.T("Abort"), actions.AbortKey, abort)
	case agent.State == ports.AgentRunning:
		if c.waiting != "" {
			p.nest(func(p *page) { p.head(ui.Ink(theme.Warning, "…"), ui.Ink(theme.Muted, c.waiting)) })
		}
		if c.open {
			p.button(p.T("Abort"), actions.AbortKey, abort)
		}
	case agent.State == ports.AgentFailed:
		p.opening(strings.TrimSpace(agent.Problem+"\n"+agent.Answer), answerRows, &c.disclosure)
	case agent.Answer != "":
		p.opening(agent.Answer, answerRows, &c.disclosure)
	}
}

func bound(action func(id string), id string) func() {
	if action == nil {
		return nil
	}
	return func() { action(id) }
}

// layOutSteps shows the latest calls of a sub-agent while it runs, and all of them once opened.
func (c *card) layOutSteps(p *page) {
	if c.steps == nil {
		for _, step := range c.view.Agent.Steps {
			c.steps = append(c.steps, &card{entry: c.entry, group: new(group), title: step.Title, result: &ports.ToolResult{
				Status: step.Status, Output: ports.Output{Problem: step.Problem},
			}})
		}
	}
	for i, step := range c.steps {
		if c.open || c.running() && (i >= len(c.steps)-liveSteps || step.running()) {
			step.brief = true
			p.nest(step.layout)
		}
	}
}

// nest lays something out one gutter further in, unless there is no room left for that.
func (p *page) nest(layout func(*page)) {
	const narrowest = 30
	indent := gutter
	if p.width < narrowest {
		indent = 0
	}
	inner := &page{Catalogue: p.Catalogue, view: p.view, width: p.width - indent}
	layout(inner)
	for i, row := range rows.Hang(inner.rows, rows.Blank(indent)) {
		if p.add(row); inner.buttons[i] != nil {
			p.onClick(inner.buttons[i])
		}
	}
	p.moving = p.moving || inner.moving
}
