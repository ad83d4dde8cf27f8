package session

import (
	"context"
	"slices"
	"time"

	"icode/ports"
)

// store writes an item, then announces it. It takes no context: what is done
// is kept, even as its turn is being cancelled.
func (s *session) store(item ports.Item) error {
	item.Seq, item.At = s.conversation.lastSeq+1, s.kit.Clock.Now().UTC().Truncate(time.Millisecond)
	if err := s.log.Append(context.Background(), item); err != nil {
		return err
	}
	s.conversation.add(item)
	s.feed.publish(ports.ItemStored{Item: item})
	if item.Reply != nil || item.Compaction != nil || item.SubAgent() != nil {
		s.feed.publish(s.usage())
	}
	if c := item.Compaction; c != nil && c.Kind != ports.CompactMasked {
		s.conversation.trim(c.Through)
	}
	return nil
}

// save brings the stored record and binding up to date, creating them if need be.
func (s *session) save(ctx context.Context) (err error) {
	switch {
	case s.log == nil:
		s.log, err = s.service.Store.Create(ctx, s.record, s.binding)
		if spent := s.conversation.spent; err == nil && spent != (ports.Usage{}) { // on side questions
			err = s.log.Spend(ctx, spent)
		}
	case s.unsaved:
		err = s.log.Save(ctx, s.record, s.binding)
	}
	s.unsaved = err != nil
	return err
}

// allItems is the conversation with nothing trimmed.
func (s *session) allItems(ctx context.Context) ([]ports.Item, error) {
	if s.conversation.trimmed == 0 {
		return slices.Clip(s.conversation.items), nil
	}
	return s.service.Store.Items(ctx, s.record.ID)
}
