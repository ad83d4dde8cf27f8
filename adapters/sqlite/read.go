package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"icode/ports"
)

const selectRecords = `SELECT id, title, dir, agent, model, surface, parent, name, created_at, updated_at, turns, bytes,
	input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, reasoning_tokens, cost_usd, estimated
	FROM sessions `

// unused selects the sessions that an editor opened and never wrote in. They can be found by id, but are not listed.
const unused = "(surface = '" + string(ports.SurfaceACP) + "' AND parent = '' AND bytes = 0)"

// usedAt is when the user last had a part in a session, or NULL.
const usedAt = `iif(key NOT IN (SELECT session FROM inbox), updated_at, (
	SELECT at FROM items WHERE session = sessions.key
	AND iif(json_valid(body), body -> '$.user' IS NOT NULL AND body -> '$.user.from' IS NULL, 0)
	ORDER BY seq DESC LIMIT 1))`

// maxCandidates is how many sessions the error for an ambiguous selector names.
const maxCandidates = 5

// Find returns the one session whose id starts with selector.
func (s *Store) Find(ctx context.Context, selector string) (ports.SessionRecord, error) {
	// A range, unlike LIKE, gives no character a meaning. No id holds a byte above "~".
	prefix := lookup(selector)
	matches, err := s.records(ctx, "WHERE lookup >= ?1 AND lookup < ?1 || '~' ORDER BY lookup LIMIT ?2", prefix, maxCandidates)
	switch {
	case err != nil:
		return ports.SessionRecord{}, err
	case prefix == "" || len(matches) == 0:
		return ports.SessionRecord{}, notFound(selector)
	case len(matches) == 1:
		return matches[0], nil
	}
	ids := make([]string, len(matches))
	for i, match := range matches {
		ids[i] = match.ID
	}
	return ports.SessionRecord{}, ports.Errorf(ports.CodeSessionAmbiguous,
		"Several sessions start with %q, among them %s. Give more of the id.", selector, strings.Join(ids, ", "))
}

// List returns sessions, the most recently active first.
func (s *Store) List(ctx context.Context, query ports.SessionQuery) ([]ports.SessionRecord, error) {
	sameDir := "dir = ?1"
	if ports.IgnoresCase { // an editor may say c:\ for C:\
		sameDir += " COLLATE NOCASE"
	}
	filter, args := "WHERE (?1 = '' OR "+sameDir+") AND parent = ?2 AND NOT "+unused, []any{query.Dir, query.Parent}
	filter += " AND (surface != '" + string(ports.SurfaceRoom) + "' OR parent != '')"
	if len(query.Surfaces) > 0 {
		filter += " AND surface IN (?" + strings.Repeat(", ?", len(query.Surfaces)-1) + ")"
		for _, surface := range query.Surfaces {
			args = append(args, surface)
		}
	}
	limit := query.Limit
	if limit == 0 {
		limit = -1 // SQLite's "no limit"
	}
	order := "updated_at"
	if query.ByUser && s.hasMessages(ctx) { // no index has that order
		filter, order = filter+" AND "+usedAt+" IS NOT NULL", usedAt
	}
	filter += " ORDER BY " + order + " DESC, key DESC LIMIT ? OFFSET ?"
	records, err := s.records(ctx, filter, append(args, limit, query.Offset)...)
	if err != nil || !query.ExtraDirs || len(records) == 0 {
		return records, err
	}
	return records, s.useExisting(ctx, func(db *database) error { return readExtraDirs(db, records) })
}

func (s *Store) hasMessages(ctx context.Context) bool {
	found, _ := s.records(ctx, "WHERE key IN (SELECT session FROM inbox) LIMIT 1") // the listing reports a failure
	return len(found) > 0
}

// readExtraDirs finds none in a damaged binding, which must not keep its session from being listed.
func readExtraDirs(db *database, records []ports.SessionRecord) (err error) {
	const query = `SELECT dir.value FROM sessions JOIN bindings ON session = sessions.key,
		json_each(iif(json_valid(body), body, '{}'), '$.extra_dirs') AS dir WHERE sessions.id = ?`
	readDir := func(rows *sql.Rows) (dir string, err error) {
		err = rows.Scan(&dir)
		return dir, err
	}
	for i := range records {
		if records[i].ExtraDirs, err = collect(db, readDir, query, records[i].ID); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) records(ctx context.Context, clauses string, args ...any) ([]ports.SessionRecord, error) {
	records := []ports.SessionRecord{}
	err := s.useExisting(ctx, func(db *database) (err error) {
		records, err = collect(db, readRecord, selectRecords+clauses, args...)
		return err
	})
	if errors.Is(err, errNoDatabase) {
		return records, nil
	}
	return records, err
}

func readRecord(rows *sql.Rows) (ports.SessionRecord, error) {
	var r ports.SessionRecord
	var created, updated int64
	u := &r.Usage
	err := rows.Scan(&r.ID, &r.Title, &r.Dir, &r.Agent, &r.Model, &r.Surface, &r.Parent, &r.Name, &created, &updated, &r.Turns, &r.Bytes,
		&u.Input, &u.Output, &u.CacheRead, &u.CacheWrite, &u.Reasoning, &u.Cost, &u.Estimated)
	r.Created, r.Updated = instant(created), instant(updated)
	return r, err
}

// useSession is useExisting for work on one session, where a missing row means
// that there is no such session.
func (s *Store) useSession(ctx context.Context, id string, work func(*database) error) error {
	err := s.useExisting(ctx, work)
	if errors.Is(err, errNoDatabase) || errors.Is(err, sql.ErrNoRows) {
		return notFound(id)
	}
	return err
}

func sessionKey(db *database, id string) (key int64, err error) {
	err = db.scan("SELECT key FROM sessions WHERE lookup = ?", []any{lookup(id)}, &key)
	return key, err
}

// lookup is the form in which ids are compared.
func lookup(id string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(id), "-", ""))
}

func instant(nanoseconds int64) time.Time { return time.Unix(0, nanoseconds).UTC() }
