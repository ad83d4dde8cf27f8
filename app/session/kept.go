package session

import (
	"context"
	"encoding/json"

	"icode/ports"
)

// recall reads what was kept under a topic when the session opened, and reports whether there was any.
func (j *journal) recall(topic string, into any) bool {
	value, found := j.kept[topic]
	if !found {
		return false
	}
	err := json.Unmarshal(value, into)
	if err != nil {
		j.session.feed.publish(ports.Warnf("item_unreadable",
			"What the session kept of its %s is damaged, and is left out: %v", topic, err))
	}
	return err == nil
}

// keep stores a value under a topic, and a new session with it.
func (j *journal) keep(ctx context.Context, topic string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := j.save(ctx); err != nil {
		return err
	}
	return j.log.Keep(ctx, topic, encoded)
}
