package session

import (
	"context"
	"io"
	"slices"

	"icode/app/agent"
	"icode/app/rollback"
	"icode/ports"
)

// host is the way into a session for its agent, from any other goroutine.
type host struct{ *session }

// newKit needs the session's id to be settled.
func (h host) newKit() *agent.Kit {
	session := agent.Session{ID: h.record.ID, Options: h.options, Store: h.service.Store, Host: agent.Host{
		Journal: h, Spiller: h, Person: h, Sessions: h, Conversations: h,
		Requests: h, Inbox: h, Modes: h, FileChanges: h, Listener: h, Scheduler: h,
	}}
	session.Goals = h.goals.keeper
	if h.caller != nil {
		kit := h.caller.SubKit(session)
		if h.binding.Agent.Isolated {
			kit.Recorder = h
		}
		return kit
	}
	return agent.NewKit(&h.service.Workspaces.Deps, session, h)
}

func (h host) Emit(event ports.Event) {
	h.post(func() {
		h.pause.observe(event)
		h.feed.publish(event)
	})
}

func (h host) Store(item ports.Item) error {
	return h.own(func() error {
		item.Turn = h.conversation.turn
		if h.turns.running != nil {
			item.Turn = h.turns.running.number
		}
		return h.journal.store(item)
	})
}

func (h host) Items() []ports.Item {
	return read(h.session, func() []ports.Item { return slices.Clip(h.conversation.items) })
}

func (h host) Conversation(ctx context.Context) (items []ports.Item, err error) {
	err = h.own(func() error {
		items, err = h.journal.allItems(ctx)
		return err
	})
	return items, err
}

// Spend adds to the session's totals what no item accounts for.
func (h host) Spend(usage ports.Usage) {
	h.post(func() {
		if h.journal.log != nil {
			_ = h.journal.log.Spend(context.Background(), usage) // a failing store stops the turn at its next item
		}
		h.conversation.spent = h.conversation.spent.Plus(usage)
		h.count(usage)
		h.feed.publish(h.usage())
	})
}

func (h host) Spill(label string) (file io.WriteCloser, path string, err error) {
	err = h.own(func() error {
		file, path, err = h.journal.log.Spill(label)
		return err
	})
	return file, path, err
}

func (h host) RuntimeChanged() {
	h.post(func() { h.feed.publish(h.refreshRuntime()) })
}

func (h host) News() []ports.Notice {
	news := read(h.session, h.goals.notice)
	if tracker := h.currentTracker(); tracker != nil {
		return append(tracker.News(), news...)
	}
	return news
}

func (h host) Changed() []string {
	if tracker := h.currentTracker(); tracker != nil {
		return tracker.Changed()
	}
	return nil
}

func (h host) ChangedSince(turn int) []ports.Difference {
	if tracker := h.currentTracker(); tracker != nil {
		return tracker.ChangedSince(turn)
	}
	return nil
}

func (h host) currentTracker() *rollback.Tracker {
	return read(h.session, func() *rollback.Tracker { return h.rollbacks.tracker })
}

// Sending keeps what a model is being sent. That seldom changes, so it is seldom written.
func (h host) Sending(model string, request ports.Request) {
	sent := ports.SentRequest{Model: model, System: request.System, Tools: []string{}}
	for _, tool := range request.Tools {
		sent.Tools = append(sent.Tools, tool.Name)
	}
	h.post(func() {
		last := h.binding.Sent
		if last == nil || last.Model != model || last.System != sent.System || !slices.Equal(last.Tools, sent.Tools) {
			h.binding.Sent, h.journal.unsaved = &sent, true
			_ = h.journal.save(context.Background()) // if it fails, the next turn saves again and reports it
		}
	})
}

// Record implements toolrun.Recorder, with the tracker of the session's present folders.
func (h host) Record(ctx context.Context, effects []ports.Effect, operands ...string) func(gone <-chan struct{}) {
	return h.currentTracker().Record(ctx, effects, operands...)
}
