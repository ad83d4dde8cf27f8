package session

import (
	"context"
	"slices"
	"time"

	"icode/domain/history"
	"icode/ports"
)

// journal keeps a session's record and items in the store.
type journal struct {
	session *session
	log     ports.SessionLog // nil until a new session's first turn
	kept    ports.Kept       // as the session opened
	unsaved bool             // the record or the binding differs from the store's
}

// store writes an item, then announces it. It takes no context: what is done
// is kept, even as its turn is being cancelled.
func (j *journal) store(item ports.Item) error {
	s := j.session
	item.Seq, item.At = s.conversation.lastSeq+1, s.kit.Clock.Now().UTC().Truncate(time.Millisecond)
	if err := j.log.Append(context.Background(), item); err != nil {
		return err
	}
	s.conversation.add(item)
	s.count(item.Usage())
	s.feed.publish(ports.ItemStored{Item: item})
	if item.Reply != nil || item.Compaction != nil || item.SubAgent() != nil || item.Usage() != (ports.Usage{}) {
		s.feed.publish(s.usage())
	}
	if c := item.Compaction; c != nil && c.Kind != ports.CompactMasked {
		s.conversation.trim(c.Through)
	}
	return nil
}

// save brings the stored record and binding up to date, creating them if need be.
func (j *journal) save(ctx context.Context) (err error) {
	s := j.session
	switch {
	case j.log == nil:
		j.log, err = s.service.Store.Create(ctx, s.record, s.binding)
		if spent := s.conversation.spent; err == nil && spent != (ports.Usage{}) { // on side questions
			err = j.log.Spend(ctx, spent)
		}
	case j.unsaved:
		err = j.log.Save(ctx, s.record, s.binding)
	}
	j.unsaved = err != nil
	return err
}

// allItems is the conversation with nothing trimmed.
func (j *journal) allItems(ctx context.Context) ([]ports.Item, error) {
	s := j.session
	if s.conversation.trimmed == 0 {
		return slices.Clip(s.conversation.items), nil
	}
	return s.service.Store.Items(ctx, s.record.ID)
}

// restore claims and reads the selected session, if one is selected.
func (j *journal) restore(ctx context.Context, selector string) (err error) {
	s := j.session
	if selector == "" {
		return nil
	}
	store := s.service.Store
	if s.record, err = store.Find(ctx, selector); err != nil {
		return err
	}
	if err := s.checkCaller(); err != nil {
		return err
	}
	if j.log, s.binding, err = store.Claim(ctx, s.record.ID); err != nil {
		return err
	}
	if s.conversation.lastSeq, err = j.log.LastSeq(ctx); err != nil {
		return err
	}
	if j.kept, err = j.log.Kept(ctx); err != nil {
		return err
	}
	items, err := store.Items(ctx, s.record.ID)
	for _, item := range items {
		s.conversation.add(item)
		if item.Damaged() {
			s.feed.publish(ports.Warnf("item_unreadable",
				"Item %d of the session is damaged and is left out of the conversation.", item.Seq))
		}
	}
	s.goals.restore()
	s.checks.restore()
	s.conversation.spent = s.record.Usage // turns that were rolled back count too
	return err
}

// answerOpenCalls closes the calls that a killed process, or a failing disk, left without a result.
func (j *journal) answerOpenCalls() error {
	for _, call := range history.Unanswered(j.session.conversation.items) {
		info := ports.CallInfo{ID: call.ID, Tool: call.Name, Title: ports.Title{Verb: call.Name}}
		j.session.feed.publish(ports.CallStarted{CallInfo: info, Arguments: call.Arguments})
		result := ports.ToolResult{
			CallInfo: info,
			Output:   ports.Output{Text: history.InterruptedText, Problem: "interrupted"},
			Status:   ports.CallInterrupted,
		}
		if err := j.store(ports.Item{Turn: j.session.conversation.turn, Result: &result}); err != nil {
			return err
		}
	}
	return nil
}
