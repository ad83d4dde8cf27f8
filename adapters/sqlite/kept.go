package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"

	"icode/ports"
)

// Keep implements ports.SessionLog.
func (l *sessionLog) Keep(ctx context.Context, topic string, value json.RawMessage) error {
	return l.write(ctx, func(db *database, key int64) error {
		if value == nil {
			return db.exec("DELETE FROM kept WHERE session = ? AND topic = ?", key, topic)
		}
		return db.exec("INSERT OR REPLACE INTO kept (session, topic, body) VALUES (?, ?, ?)", key, topic, string(value))
	})
}

// Kept implements ports.SessionLog.
func (l *sessionLog) Kept(ctx context.Context) (ports.Kept, error) {
	kept := ports.Kept{}
	read := func(rows *sql.Rows) (topic string, err error) {
		var body string
		err = rows.Scan(&topic, &body)
		kept[topic] = json.RawMessage(body)
		return topic, err
	}
	return kept, l.store.useSession(ctx, l.id, func(db *database) error {
		key, err := sessionKey(db, l.id)
		if err == nil {
			_, err = collect(db, read, "SELECT topic, body FROM kept WHERE session = ?", key)
		}
		return err
	})
}
