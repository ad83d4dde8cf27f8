package transcript

import (
	"slices"
	"strings"
	"time"

	"icode/adapters/tui/ui"
	"icode/ports"
)

// turnState is the entries that coming events may change.
type turnState struct {
	number  int
	drafts  []draft          // the reply that is being streamed
	calls   map[string]*card // the cards that run, by call
	agents  []*card          // the cards whose sub-agents have not ended
	group   *group           // what the next card joins
	latest  *group           // the last of several calls, which tells how to open it
	todos   *card            // the latest todo list
	wait    *entry           // a countdown to a retry, or word of a silent model
	ranOwn  bool             // the turn was a command of the user's, which Retry would not run again
	asked   bool             // the agent had a part in the turn, so a command of the user's only ran beside it
	stopped *entry           // the end of the last turn, if it can be taken up again
}

type draft struct {
	*entry
	prose prose
}

// Apply shows an event.
func (v *View) Apply(event ports.Event) {
	switch event := event.(type) {
	case ports.TurnStarted:
		v.withdrawDrafts()
		v.dropOffer()
		v.turn.number, v.turn.ranOwn, v.turn.asked = max(v.turn.number, event.Turn), false, false
	case ports.Delta:
		v.stream(event)
	case ports.ItemStored:
		v.store(event.Item)
	case ports.CallStarted:
		v.startCall(event)
	case ports.CallOutput:
		v.changeCard(event.CallID, func(c *card) { c.print(event.Text) })
	case ports.QuestionOpened:
		if event.Approval != nil {
			v.changeCard(event.Approval.Call.ID, func(c *card) { c.ask(event.Question) })
		} else if event.Failure != nil {
			v.pause(event.ID, event.Failure.Error)
		}
	case ports.SubAgentEvent:
		v.delegated(event)
	case ports.QuestionClosed:
		v.answered(event.ID)
		v.pause(event.ID, nil)
	case ports.Retrying:
		v.withdrawDrafts()
		v.await(retrying{event, v.env.Now().Add(time.Duration(event.WaitMS) * time.Millisecond)})
	case ports.Waiting:
		v.await(waiting{v.env.Now().Add(-time.Duration(event.SilentMS) * time.Millisecond)})
	case ports.Compacting:
		v.await(compacting{})
	case ports.TurnEnded:
		v.endTurn(event)
	case ports.Warning:
		v.Note(ui.Caution, event.Message)
	default:
	}
}

func (v *View) add(b block) *entry {
	if b, ok := b.(expandable); ok && v.detailed {
		b.expand(true)
	}
	e := &entry{block: b, turn: v.turn.number}
	v.entries, v.turn.group = append(v.entries, e), nil
	return e
}

// await replaces the word of what the turn is waiting for; nil removes it.
func (v *View) await(b block) {
	v.turn.wait.withdraw()
	if v.turn.wait = nil; b != nil {
		open := v.turn.group
		v.turn.wait = v.add(b)
		v.turn.group = open
	}
}

func (v *View) stream(delta ports.Delta) {
	v.await(nil)
	if n := len(v.turn.drafts); n == 0 || v.turn.drafts[n-1].prose.kind() != delta.Kind {
		if strings.TrimSpace(delta.Text) == "" {
			return
		}
		v.finishDrafts()
		v.turn.drafts = append(v.turn.drafts, v.addProse(delta.Kind))
	}
	last := v.turn.drafts[len(v.turn.drafts)-1]
	last.prose.write(delta.Text)
	last.changed()
}

func (v *View) addProse(kind ports.PartKind) draft {
	var p prose = new(reply)
	if kind == ports.PartReasoning {
		p = new(reasoning)
	}
	return draft{v.add(p), p}
}

func (v *View) finishDrafts() {
	for _, d := range v.turn.drafts {
		d.prose.finish(d.prose.text())
		d.changed()
	}
}

func (v *View) withdrawDrafts() {
	for _, d := range v.turn.drafts {
		d.withdraw()
	}
	v.turn.drafts = nil
}

func (v *View) store(item ports.Item) {
	v.await(nil)
	v.turn.asked = v.turn.asked || item.Ran == nil || item.IsCheck()
	v.turn.number, v.turn.ranOwn = max(v.turn.number, item.Turn), !v.turn.asked
	switch {
	case item.ContinuesGoal():
		v.Note(ui.Info, v.env.T("Going on with the goal."))
	case item.User != nil:
		v.add(&userMessage{UserMessage: item.User})
	case item.Reply != nil:
		v.storeReply(item.Reply)
	case item.Ended() != nil:
		v.endCall(item)
	case item.Compaction != nil:
		v.add(&compacted{Compaction: item.Compaction})
	case item.SubAgent() != nil:
		v.reported(item.SubAgent())
	case item.Damaged():
		v.Note(ui.Caution, v.env.T("A message here was damaged on disk and cannot be shown."))
	}
}

// storeReply finishes the drafts where they stand, so that nothing on screen moves.
func (v *View) storeReply(stored *ports.Reply) {
	for _, part := range proseOf(stored) {
		var d draft
		if len(v.turn.drafts) > 0 && v.turn.drafts[0].prose.kind() == part.Kind {
			d, v.turn.drafts = v.turn.drafts[0], v.turn.drafts[1:]
		} else {
			v.withdrawDrafts()
			d = v.addProse(part.Kind)
		}
		d.prose.finish(part.Text)
		d.changed()
	}
	v.withdrawDrafts()
	if stored.Stop == ports.StopLength {
		v.Note(ui.Caution, v.env.T("The reply was cut off at the model's output limit."))
	}
}

// proseOf joins a reply's text and reasoning as their deltas were joined.
func proseOf(stored *ports.Reply) (parts []ports.Part) {
	for _, part := range stored.Parts {
		switch last := len(parts) - 1; {
		case part.Kind != ports.PartText && part.Kind != ports.PartReasoning:
		case last >= 0 && parts[last].Kind == part.Kind:
			parts[last].Text += part.Text
		case strings.TrimSpace(part.Text) != "":
			parts = append(parts, part)
		}
	}
	return parts
}

func (v *View) addCard(c *card) *card {
	if c.group = v.turn.group; c.group == nil {
		c.group = &group{folded: v.folded && !v.detailed}
		c.group.head = v.add(c.group)
	}
	c.entry = v.add(c)
	v.turn.group, c.group.cards = c.group, append(c.group.cards, c)
	if len(c.group.cards) == 2 {
		if v.turn.latest != nil {
			v.turn.latest.head.changed()
		}
		v.turn.latest = c.group
	}
	c.group.head.changed()
	c.group.cards[0].entry.changed() // it may have stood alone until now
	return c
}

func (v *View) startCall(call ports.CallStarted) {
	v.await(nil)
	if v.turn.calls == nil {
		v.turn.calls = map[string]*card{}
	}
	v.turn.calls[call.ID] = v.addCard(&card{title: call.Title, view: call.Preview, started: v.env.Now()})
}

func (v *View) changeCard(call string, change func(*card)) {
	if c := v.turn.calls[call]; c != nil {
		change(c)
		c.entry.changed()
	}
}

func (v *View) answered(question string) {
	for call := range v.turn.calls {
		v.changeCard(call, func(c *card) {
			if c.asking == question {
				c.asking, c.started = "", v.env.Now()
			}
		})
	}
}

func (v *View) endCall(item ports.Item) {
	result := item.Ended()
	if v.turn.calls[result.ID] == nil {
		if item.Ran != nil {
			v.turn.group = nil
		}
		v.startCall(ports.CallStarted{CallInfo: result.CallInfo})
	}
	v.changeCard(result.ID, func(c *card) {
		v.endCard(c, result)
		c.own = item.Ran != nil
		c.open = c.open || c.own && (!item.IsCheck() || result.Status != ports.CallOK)
		c.group.head.changed()
		if c.view.Todo != nil {
			v.replaceTodos(c)
		}
	})
	delete(v.turn.calls, result.ID)
	if sent := result.View.Message; sent != nil && sent.To == "" { // it is the agent's answer
		v.addProse(ports.PartText).prose.finish(sent.Text)
	}
}

func (v *View) replaceTodos(latest *card) {
	// Shortening the old list would move the text of someone who is reading above.
	if old := v.turn.todos; old != nil && !v.held {
		old.outdated = true
		old.entry.changed()
	}
	v.turn.todos = latest
}

func (v *View) endTurn(end ports.TurnEnded) {
	v.await(nil)
	v.finishDrafts() // what was never stored stays in view until the next turn
	v.abandonAgents()
	for call := range v.turn.calls {
		v.changeCard(call, func(c *card) {
			c.end(&ports.ToolResult{CallInfo: ports.CallInfo{Title: c.title}, Status: ports.CallInterrupted})
		})
	}
	v.turn.calls, v.turn.group = nil, nil
	if end.Outcome != ports.TurnOK && !v.turn.ranOwn {
		v.stop(&stopped{err: end.Error})
	}
}

func (v *View) stop(s *stopped) {
	v.dropOffer()
	v.turn.stopped = v.add(s)
}

func (v *View) dropOffer() {
	if v.turn.stopped != nil {
		v.turn.stopped.changed()
		v.turn.stopped = nil
	}
}

// unfinished reports whether a stored conversation ends in the middle of a turn.
func unfinished(items []ports.Item) bool {
	for _, item := range slices.Backward(items) {
		switch {
		case item.Failure() != nil:
			return true
		case item.Reply != nil:
			return item.Reply.Stop == ports.StopInterrupted || len(item.Reply.Calls()) > 0
		case item.Notice == nil:
			return item.User != nil || item.Result != nil
		}
	}
	return false
}
