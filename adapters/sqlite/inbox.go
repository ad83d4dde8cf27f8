package sqlite

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"icode/ports"
)

// Inbox implements ports.Inbox, ports.Presence and ports.BotStore.
type Inbox struct{ store *Store }

// Inbox is the messages between the store's sessions.
func (s *Store) Inbox() Inbox { return Inbox{s} }

// ofSession selects the rows of the session whose lookup is the first argument.
const ofSession = "session = (SELECT key FROM sessions WHERE lookup = ?1)"

// Post implements ports.Inbox.
func (in Inbox) Post(
	ctx context.Context, message ports.InboxMessage, admit func(ports.InboxTraffic) error,
) (repeat bool, err error) {
	body, err := json.Marshal(message)
	if err != nil {
		return false, in.store.explain(err)
	}
	digest := sha256.Sum256([]byte(message.Text))
	err = in.store.useSession(ctx, message.To, func(db *database) error {
		return db.transact(func() (err error) {
			if repeat, err = isRepeat(db, message.ID, digest[:]); repeat || err != nil {
				return err
			}
			key, err := sessionKey(db, message.To)
			if err != nil {
				return err
			}
			var traffic ports.InboxTraffic
			err = db.scan(`SELECT count(*) FILTER (WHERE chain = ?), count(*) FILTER (WHERE handoff AND at > ?),
				count(*) FILTER (WHERE session = ? AND body IS NOT NULL) FROM inbox`,
				[]any{message.Chain, message.At.Add(-time.Hour).UnixNano(), key},
				&traffic.InChain, &traffic.HandoffsThisHour, &traffic.Waiting)
			if err != nil {
				return err
			}
			if err := admit(traffic); err != nil {
				return err
			}
			return db.exec(`INSERT INTO inbox (id, session, sender, chain, handoff, at, digest, body)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
				message.ID, key, message.Sender, message.Chain, message.Handoff, message.At.UnixNano(),
				digest[:], string(body))
		})
	})
	return repeat, err
}

func isRepeat(db *database, id string, digest []byte) (bool, error) {
	var earlier []byte
	switch err := db.scan("SELECT digest FROM inbox WHERE id = ?", []any{id}, &earlier); {
	case errors.Is(err, sql.ErrNoRows):
		return false, nil
	case err == nil && !bytes.Equal(earlier, digest):
		return false, ports.Errorf(ports.CodeInvalidInput,
			"That idempotency_key was used for another text. Give each message its own.")
	default:
		return err == nil, err
	}
}

// takeOut ends the wait of an item's message, in the transaction that stores the item.
func takeOut(db *database, session int64, item ports.Item) error {
	if item.User == nil || item.User.Envelope == nil || item.User.Envelope.ID == "" {
		return nil
	}
	var key int64
	err := db.scan("UPDATE inbox SET body = NULL WHERE id = ? AND session = ? AND body IS NOT NULL RETURNING key",
		[]any{item.User.Envelope.ID, session}, &key)
	if errors.Is(err, sql.ErrNoRows) {
		return ports.Errorf(ports.CodeStorage, "The message from %s is no longer in the inbox.", item.User.From)
	}
	return err
}

// Waiting implements ports.Inbox.
func (in Inbox) Waiting(ctx context.Context, session string) (messages []ports.InboxMessage, err error) {
	err = in.store.useIfAny(ctx, func(db *database) error {
		messages, err = collect(db, readJSON[ports.InboxMessage],
			"SELECT body FROM inbox WHERE "+ofSession+" AND json_valid(body) ORDER BY key", lookup(session))
		return err
	})
	return messages, err
}

// State implements ports.Inbox. A message whose session was deleted is not waiting.
func (in Inbox) State(ctx context.Context, id string) (state ports.InboxState, err error) {
	err = in.store.useIfAny(ctx, func(db *database) error {
		return db.scan("SELECT body IS NOT NULL, problem FROM inbox WHERE id = ?", []any{id},
			&state.Waiting, &state.Problem)
	})
	return state, err
}

// Return implements ports.Inbox.
func (in Inbox) Return(ctx context.Context, id, problem string) error {
	return in.store.useIfAny(ctx, func(db *database) error {
		return db.exec("UPDATE inbox SET body = NULL, problem = ? WHERE id = ? AND body IS NOT NULL", problem, id)
	})
}

// TakeReturned implements ports.Inbox.
func (in Inbox) TakeReturned(ctx context.Context, sender, to string) (problems []string, err error) {
	err = in.store.useIfAny(ctx, func(db *database) error {
		problems, err = collect(db, readID, "UPDATE inbox SET told = 1 WHERE "+ofSession+
			" AND sender = ?2 AND problem != '' AND NOT told RETURNING problem", lookup(to), sender)
		return err
	})
	return problems, err
}

// Announce implements ports.Presence. It passes over a session that is not stored yet.
func (in Inbox) Announce(ctx context.Context, statuses map[string]ports.ThreadStatus, until time.Time) error {
	return in.store.useIfAny(ctx, func(db *database) error {
		return db.transact(func() error {
			for id, status := range statuses {
				err := db.exec("REPLACE INTO presence SELECT key, ?, ? FROM sessions WHERE lookup = ?",
					status, until.UnixNano(), lookup(id))
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// StatusAt implements ports.Presence.
func (in Inbox) StatusAt(ctx context.Context, session string, now time.Time) (ports.ThreadStatus, error) {
	status := ports.ThreadCold
	err := in.store.useIfAny(ctx, func(db *database) error {
		return db.scan("SELECT status FROM presence WHERE "+ofSession+" AND until > ?2",
			[]any{lookup(session), now.UnixNano()}, &status)
	})
	return status, err
}

// BotSession implements ports.BotStore.
func (in Inbox) BotSession(ctx context.Context, persona string) (id string, err error) {
	err = in.store.useIfAny(ctx, func(db *database) error {
		return db.scan("SELECT id FROM bots JOIN sessions ON session = key WHERE persona = ?", []any{persona}, &id)
	})
	return id, err
}

// SetBotSession implements ports.BotStore.
func (in Inbox) SetBotSession(ctx context.Context, persona, session string) (string, error) {
	err := in.store.use(ctx, func(db *database) error {
		return db.exec("INSERT OR IGNORE INTO bots SELECT key, ? FROM sessions WHERE lookup = ?",
			persona, lookup(session))
	})
	if err != nil {
		return "", err
	}
	return in.BotSession(ctx, persona)
}

// useIfAny is useExisting for work to which a missing database or row is no failure.
func (c *connection) useIfAny(ctx context.Context, work func(*database) error) error {
	err := c.useExisting(ctx, work)
	if errors.Is(err, errNoDatabase) || errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

func readJSON[T any](rows *sql.Rows) (value T, err error) {
	var body []byte
	if err = rows.Scan(&body); err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}
