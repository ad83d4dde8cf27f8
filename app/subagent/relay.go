package subagent

import (
	"strings"

	"icode/domain/memory"
	"icode/ports"
)

// maxSteps is how many of its last calls are stored with a sub-agent's result.
const maxSteps = 30

// relay passes an event of the sub-agent on to its caller, and keeps the view up to date.
func (r *run) relay(event ports.Event) {
	switch event := event.(type) {
	case ports.CallStarted:
		event.ID = r.scoped(event.ID)
		r.emit(event)
	case ports.ItemStored:
		r.stored(event.Item)
	case ports.Retrying, ports.Compacting:
		r.emit(event)
	case ports.Warning:
		r.warn(ports.Warnf(event.Code, "%s: %s", r.who.Agent, event.Message))
	case ports.SubAgentEvent:
		if event.Depth++; event.Depth == 2 {
			event.CallID = r.scoped(event.CallID)
		}
		r.Host.Emit(event)
	default:
	}
}

func (r *run) stored(item ports.Item) {
	view := &r.view
	view.Usage = view.Usage.Plus(item.Usage())
	view.ReadOutside = view.ReadOutside || memory.FromOutside(item)
	switch {
	case item.Result != nil:
		result := *item.Result
		result.ID, item.Result = r.scoped(result.ID), &result
		view.ToolCalls++
		view.Steps = append(view.Steps[max(0, len(view.Steps)+1-maxSteps):],
			ports.AgentStep{Title: result.Title, Status: result.Status, Problem: result.Problem})
	case item.Reply != nil:
		if text := strings.TrimSpace(item.Reply.Text()); text != "" {
			r.written = append(r.written, text)
		}
	case item.Compaction == nil:
		return
	}
	r.emit(ports.ItemStored{Item: item})
	r.progress()
}

// progress leaves out the steps, which have been announced one by one.
func (r *run) progress() {
	view := r.view
	view.Steps = nil
	r.emit(view)
}

func (r *run) emit(event ports.Event) {
	r.Host.Emit(ports.SubAgentEvent{SubAgent: r.who, Event: event})
}

// scoped makes the id of a call or a question unique beyond the sub-agent's own session.
func (r *run) scoped(id string) string { return ports.ShortID(r.who.ID) + "/" + id }
