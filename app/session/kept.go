package session

import (
	"context"
	"encoding/json"

	"icode/ports"
)

// keep stores a value under a topic, beside the conversation; nil removes it. A new session is stored for it.
func (j *journal) keep(ctx context.Context, topic string, value any) (err error) {
	var body json.RawMessage
	if value != nil {
		if body, err = json.Marshal(value); err != nil {
			return err
		}
	}
	if err := j.save(ctx); err != nil {
		return err
	}
	return j.log.Keep(ctx, topic, body)
}

// recall reads what the session had kept under a topic when it opened, and reports whether there was any.
func (j *journal) recall(topic string, value any) bool {
	body, found := j.kept[topic]
	if !found {
		return false
	}
	err := json.Unmarshal(body, value)
	if err != nil {
		j.session.feed.publish(ports.Warnf("item_unreadable", "The session's %s is damaged and is left out.", topic))
	}
	return err == nil
}
