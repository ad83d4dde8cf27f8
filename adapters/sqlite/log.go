package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"icode/domain/clip"
	"icode/ports"
)

// maxLabelBytes is how much of a spill's label goes into its file name.
const maxLabelBytes = 64

// sessionLog implements ports.SessionLog.
type sessionLog struct {
	store *Store
	id    string
	dir   string

	mu   sync.Mutex
	lock *flock.Flock // nil once closed
}

// Append stores an item, takes its message out of the inbox and adds to the session's totals: all or none.
func (l *sessionLog) Append(ctx context.Context, item ports.Item) error {
	body, err := encode(item)
	if err != nil {
		return l.store.explain(err)
	}
	at := item.At.UnixNano()
	if item.At.IsZero() {
		at = time.Now().UnixNano()
	}
	return l.write(ctx, func(db *database, key int64) error {
		err := db.exec("INSERT INTO items (session, seq, turn, at, body) VALUES (?, ?, ?, ?, ?)", key, item.Seq, item.Turn, at, body)
		if err != nil {
			return err
		}
		if err := takeOut(db, key, item); err != nil {
			return err
		}
		return db.exec(`UPDATE sessions SET created_at = min(created_at, ?1), updated_at = ?1, turns = max(turns, ?2), bytes = bytes + ?3,
			unindexed = coalesce(unindexed, ?4), `+addUsage, append([]any{at, item.Turn, len(body), item.Seq}, usageArgs(item.Usage(), key)...)...)
	})
}

// Spend adds to the session's totals.
func (l *sessionLog) Spend(ctx context.Context, usage ports.Usage) error {
	return l.write(ctx, func(db *database, key int64) error {
		return db.exec("UPDATE sessions SET "+addUsage, usageArgs(usage, key)...)
	})
}

// addUsage ends an update of a session, and takes usageArgs.
const addUsage = `input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,
	cache_read_tokens = cache_read_tokens + ?, cache_write_tokens = cache_write_tokens + ?,
	reasoning_tokens = reasoning_tokens + ?, cost_usd = cost_usd + ?, estimated = estimated OR ?
	WHERE key = ?`

func usageArgs(u ports.Usage, key int64) []any {
	return []any{u.Input, u.Output, u.CacheRead, u.CacheWrite, u.Reasoning, u.Cost, u.Estimated, key}
}

// Save replaces the binding, and the record's fields that are not derived.
func (l *sessionLog) Save(ctx context.Context, record ports.SessionRecord, binding ports.Binding) error {
	body, err := encode(binding)
	if err != nil {
		return l.store.explain(err)
	}
	return l.write(ctx, func(db *database, key int64) error {
		err := db.exec("UPDATE sessions SET title = ?, dir = ?, agent = ?, model = ?, surface = ? WHERE key = ?",
			record.Title, record.Dir, record.Agent, record.Model, record.Surface, key)
		if err != nil {
			return err
		}
		return db.exec("UPDATE bindings SET body = ? WHERE session = ?", body, key)
	})
}

// write runs work in a transaction, with the session's key. The key is read each
// time because the database may have been replaced since the claim was taken.
func (l *sessionLog) write(ctx context.Context, work func(db *database, key int64) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lock == nil {
		return ports.Errorf(ports.CodeSessionClosed, "Session %s is closed.", ports.ShortID(l.id))
	}
	err := l.store.use(ctx, func(db *database) error {
		return db.transact(func() error {
			key, err := sessionKey(db, l.id)
			if err != nil {
				return err
			}
			return work(db, key)
		})
	})
	if errors.Is(err, sql.ErrNoRows) {
		return ports.Errorf(ports.CodeStorage,
			"Session %s can no longer be saved: the database in %s was damaged or removed while it was open. Start a new session.",
			ports.ShortID(l.id), l.store.dir)
	}
	return err
}

// Spill creates a private file in the session's folder.
func (l *sessionLog) Spill(label string) (io.WriteCloser, string, error) {
	safe := func(name string) string {
		return clip.Head(strings.Join(strings.FieldsFunc(name, unsafeInName), "-"), maxLabelBytes)
	}
	dir, pattern := l.dir, "spill-"+safe(label)+"-*.txt"
	if folder, name, ok := strings.Cut(label, "/"); ok && folder == safe(folder) {
		extension := filepath.Ext(name)
		dir, pattern = filepath.Join(dir, folder), safe(strings.TrimSuffix(name, extension))+"-*."+safe(extension)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, "", l.store.explain(err)
		}
	}
	file, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return nil, "", l.store.explain(err)
	}
	return file, file.Name(), nil
}

// Close frees the claim. Closing again does nothing.
func (l *sessionLog) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lock != nil {
		_ = l.lock.Close() // it ends with the process at the latest
		l.lock = nil
	}
	return nil
}

// encode leaves HTML unescaped, so that a provider's opaque JSON comes back as it went in.
func encode[T ports.Item | ports.Binding](value T) (string, error) {
	var body strings.Builder
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(body.String(), "\n"), err
}
