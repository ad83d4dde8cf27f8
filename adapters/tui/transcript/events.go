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
func (cv *conversation) Apply(event ports.Event) {
	switch event := event.(type) {
	case ports.TurnStarted:
		cv.withdrawDrafts()
		cv.dropOffer()
		cv.turn.number, cv.turn.ranOwn, cv.turn.asked = max(cv.turn.number, event.Turn), false, false
	case ports.Delta:
		cv.stream(event)
	case ports.ItemStored:
		cv.store(event.Item)
	case ports.CallStarted:
		cv.startCall(event)
	case ports.CallOutput:
		cv.changeCard(event.CallID, func(c *card) { c.print(event.Text) })
	case ports.QuestionOpened:
		if event.Approval != nil {
			cv.changeCard(event.Approval.Call.ID, func(c *card) { c.ask(event.Question) })
		} else if event.Failure != nil {
			cv.pause(event.ID, event.Failure.Error)
		}
	case ports.SubAgentEvent:
		cv.delegated(event)
	case ports.QuestionClosed:
		cv.answered(event.ID)
		cv.pause(event.ID, nil)
	case ports.Retrying:
		cv.withdrawDrafts()
		cv.await(retrying{event, cv.env.Now().Add(time.Duration(event.WaitMS) * time.Millisecond)})
	case ports.Waiting:
		cv.await(waiting{cv.env.Now().Add(-time.Duration(event.SilentMS) * time.Millisecond)})
	case ports.Compacting:
		cv.await(compacting{})
	case ports.TurnEnded:
		cv.endTurn(event)
	case ports.Warning:
		cv.Note(ui.Caution, event.Message)
	default:
	}
}

func (cv *conversation) add(b block) *entry {
	if b, ok := b.(expandable); ok && cv.detailed {
		b.expand(true)
	}
	e := &entry{block: b, turn: cv.turn.number}
	cv.entries, cv.turn.group = append(cv.entries, e), nil
	return e
}

// await replaces the word of what the turn is waiting for; nil removes it.
func (cv *conversation) await(b block) {
	cv.turn.wait.withdraw()
	if cv.turn.wait = nil; b != nil {
		open := cv.turn.group
		cv.turn.wait = cv.add(b)
		cv.turn.group = open
	}
}

func (cv *conversation) stream(delta ports.Delta) {
	cv.await(nil)
	if n := len(cv.turn.drafts); n == 0 || cv.turn.drafts[n-1].prose.kind() != delta.Kind {
		if strings.TrimSpace(delta.Text) == "" {
			return
		}
		cv.finishDrafts()
		cv.turn.drafts = append(cv.turn.drafts, cv.addProse(delta.Kind))
	}
	last := cv.turn.drafts[len(cv.turn.drafts)-1]
	last.prose.write(delta.Text)
	last.changed()
}

func (cv *conversation) addProse(kind ports.PartKind) draft {
	var p prose = new(reply)
	if kind == ports.PartReasoning {
		p = new(reasoning)
	}
	return draft{cv.add(p), p}
}

func (cv *conversation) finishDrafts() {
	for _, d := range cv.turn.drafts {
		d.prose.finish(d.prose.text())
		d.changed()
	}
}

func (cv *conversation) withdrawDrafts() {
	for _, d := range cv.turn.drafts {
		d.withdraw()
	}
	cv.turn.drafts = nil
}

func (cv *conversation) store(item ports.Item) {
	cv.await(nil)
	cv.turn.asked = cv.turn.asked || item.Ran == nil || item.IsCheck()
	cv.turn.number, cv.turn.ranOwn = max(cv.turn.number, item.Turn), !cv.turn.asked
	switch {
	case item.ContinuesGoal():
		cv.Note(ui.Info, cv.env.T("Going on with the goal."))
	case item.User != nil:
		cv.add(&userMessage{UserMessage: item.User})
	case item.Reply != nil:
		cv.storeReply(item.Reply)
	case item.Ended() != nil:
		cv.endCall(item)
	case item.Compaction != nil:
		cv.add(&compacted{Compaction: item.Compaction})
	case item.SubAgent() != nil:
		cv.reported(item.SubAgent())
	case item.Damaged():
		cv.Note(ui.Caution, cv.env.T("A message here was damaged on disk and cannot be shown."))
	}
}

// storeReply finishes the drafts where they stand, so that nothing on screen moves.
func (cv *conversation) storeReply(stored *ports.Reply) {
	for _, part := range proseOf(stored) {
		var d draft
		if len(cv.turn.drafts) > 0 && cv.turn.drafts[0].prose.kind() == part.Kind {
			d, cv.turn.drafts = cv.turn.drafts[0], cv.turn.drafts[1:]
		} else {
			cv.withdrawDrafts()
			d = cv.addProse(part.Kind)
		}
		d.prose.finish(part.Text)
		d.changed()
	}
	cv.withdrawDrafts()
	if stored.Stop == ports.StopLength {
		cv.Note(ui.Caution, cv.env.T("The reply was cut off at the model's output limit."))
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

func (cv *conversation) addCard(c *card) *card {
	if c.group = cv.turn.group; c.group == nil {
		c.group = &group{folded: cv.folded && !cv.detailed}
		c.group.head = cv.add(c.group)
	}
	c.entry = cv.add(c)
	cv.turn.group, c.group.cards = c.group, append(c.group.cards, c)
	if len(c.group.cards) == 2 {
		if cv.turn.latest != nil {
			cv.turn.latest.head.changed()
		}
		cv.turn.latest = c.group
	}
	c.group.head.changed()
	c.group.cards[0].entry.changed() // it may have stood alone until now
	return c
}

func (cv *conversation) startCall(call ports.CallStarted) {
	cv.await(nil)
	if cv.turn.calls == nil {
		cv.turn.calls = map[string]*card{}
	}
	cv.turn.calls[call.ID] = cv.addCard(&card{title: call.Title, view: call.Preview, started: cv.env.Now()})
}

func (cv *conversation) changeCard(call string, change func(*card)) {
	if c := cv.turn.calls[call]; c != nil {
		change(c)
		c.entry.changed()
	}
}

func (cv *conversation) answered(question string) {
	for call := range cv.turn.calls {
		cv.changeCard(call, func(c *card) {
			if c.asking == question {
				c.asking, c.started = "", cv.env.Now()
			}
		})
	}
}

func (cv *conversation) endCall(item ports.Item) {
	result := item.Ended()
	if cv.turn.calls[result.ID] == nil {
		if item.Ran != nil {
			cv.turn.group = nil
		}
		cv.startCall(ports.CallStarted{CallInfo: result.CallInfo})
	}
	cv.changeCard(result.ID, func(c *card) {
		cv.endCard(c, result)
		if sent := result.View.Message; sent != nil && sent.To == "" {
			c.title.Subject = "" // the text follows in full
		}
		c.own = item.Ran != nil
		c.open = c.open || c.own && (!item.IsCheck() || result.Status != ports.CallOK)
		c.group.head.changed()
		if c.view.Todo != nil {
			cv.replaceTodos(c)
		}
	})
	delete(cv.turn.calls, result.ID)
	if sent := result.View.Message; sent != nil && sent.To == "" { // it is the agent's answer
		cv.addProse(ports.PartText).prose.finish(sent.Text)
	}
}

func (cv *conversation) replaceTodos(latest *card) {
	// Shortening the old list would move the text of someone who is reading above.
	if old := cv.turn.todos; old != nil && !cv.readsAbove() {
		old.outdated = true
		old.entry.changed()
	}
	cv.turn.todos = latest
}

func (cv *conversation) endTurn(end ports.TurnEnded) {
	cv.await(nil)
	cv.finishDrafts() // what was never stored stays in view until the next turn
	cv.abandonAgents()
	for call := range cv.turn.calls {
		cv.changeCard(call, func(c *card) {
			c.end(&ports.ToolResult{CallInfo: ports.CallInfo{Title: c.title}, Status: ports.CallInterrupted})
		})
	}
	cv.turn.calls, cv.turn.group = nil, nil
	if end.Outcome != ports.TurnOK && !cv.turn.ranOwn {
		cv.stop(&stopped{err: end.Error})
	}
}

func (cv *conversation) stop(s *stopped) {
	cv.dropOffer()
	cv.turn.stopped = cv.add(s)
}

func (cv *conversation) dropOffer() {
	if cv.turn.stopped != nil {
		cv.turn.stopped.changed()
		cv.turn.stopped = nil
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
