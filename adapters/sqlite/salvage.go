package sqlite

import (
	"database/sql"
	"fmt"
	"math"
	"net/url"
	"strings"

	"icode/ports"
)

// maxMisses bounds the failed reads of one table, which would never end if its root page is bad.
const maxMisses = 5000

// rescue is what became of a damaged database.
type rescue struct {
	sessions   int
	incomplete []string // the short ids of those known to have lost items
}

func (r rescue) warning(aside string) ports.Warning {
	outcome := fmt.Sprintf("It was rebuilt with all that could be read: %s", ports.Counted(r.sessions, "session"))
	if len(r.incomplete) > 0 {
		outcome += ", with messages missing from " + strings.Join(r.incomplete, ", ")
	}
	return ports.Warnf("session_store_corrupt",
		"The session database was damaged. %s. The damaged file is kept as %s.", outcome, aside)
}

// salvage copies every row that can still be read into an empty database. Each
// step does what it can, and none is in a transaction: once SQLite has met damage
// in one, it writes no more.
func salvage(db *database, damaged string) (r rescue) {
	// writable_schema also makes SQLite read a file that was cut short.
	_ = db.script("PRAGMA foreign_keys = OFF; PRAGMA writable_schema = ON")
	defer db.script("PRAGMA foreign_keys = ON; PRAGMA writable_schema = OFF") //nolint:errcheck // they only set flags
	if db.exec("ATTACH ? AS old", "file:"+url.PathEscape(damaged)+"?mode=ro") != nil {
		return r
	}
	defer db.script("DETACH old") //nolint:errcheck // it is only read
	tables, _ := collect(db, readID,
		"SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'")
	for _, table := range tables {
		copyTable(db, table)
	}
	for _, statement := range []string{rebuildSessions, rebuildBindings, "UPDATE main.sessions SET unindexed = 0"} {
		_ = db.script(statement)
	}
	ids, _ := collect(db, readID, `SELECT id FROM main.sessions WHERE key IN (
		SELECT session FROM (SELECT session, seq FROM old.items EXCEPT SELECT session, seq FROM main.items))`)
	for _, id := range ids {
		r.incomplete = append(r.incomplete, ports.ShortID(id))
	}
	dropOrphans(db)
	_ = db.scan("SELECT count(*) FROM main.sessions WHERE parent = ''", nil, &r.sessions)
	return r
}

// copyTable halves each range of rows that cannot be read, down to the single rows that are lost.
func copyTable(db *database, table string) {
	var columns string
	err := db.scan(`SELECT group_concat('"' || name || '"') FROM pragma_table_info(?, 'old')`, []any{table}, &columns)
	if err != nil {
		return
	}
	whole := fmt.Sprintf(
		"INSERT OR IGNORE INTO main.%[1]q (%[2]s) SELECT %[2]s FROM old.%[1]q NOT INDEXED", table, columns)
	if db.script(whole) == nil {
		return
	}
	misses := 0
	var copyRows func(first, last int64)
	copyRows = func(first, last int64) {
		// The limit keeps SQLite from stepping on to the next page, which may be the bad one.
		const bounds = " WHERE rowid BETWEEN ? AND ? LIMIT ?"
		if misses > maxMisses || db.exec(whole+bounds, first, last, last-first+1) == nil {
			return
		}
		misses++
		if middle := first + (last-first)/2; first < last {
			copyRows(first, middle)
			copyRows(middle+1, last)
		}
	}
	copyRows(0, math.MaxInt64-1)
}

// rebuildSessions restores lost rows of the list, of which one page holds many, from its two indexes.
const rebuildSessions = `
	WITH ids AS MATERIALIZED (SELECT key, lookup FROM old.sessions INDEXED BY sqlite_autoindex_sessions_1),
	activity AS MATERIALIZED (
		SELECT key, parent, updated_at, dir, surface FROM old.sessions INDEXED BY sessions_by_activity)
	INSERT OR IGNORE INTO main.sessions
		(key, id, lookup, title, dir, agent, model, surface, created_at, updated_at, parent, turns, bytes)
	SELECT key,
		iif(length(lookup) = 32, concat_ws('-', substr(lookup, 1, 8), substr(lookup, 9, 4), substr(lookup, 13, 4),
			substr(lookup, 17, 4), substr(lookup, 21)), lookup),
		lookup, '', dir, '', '', surface, updated_at, updated_at, parent,
		(SELECT coalesce(max(turn), 0) FROM main.items WHERE session = ids.key AND dropped = 0),
		(SELECT coalesce(sum(octet_length(body)), 0) FROM main.items WHERE session = ids.key)
	FROM ids JOIN activity USING (key) WHERE key NOT IN (SELECT key FROM main.sessions)`

// rebuildBindings has a session whose agent is lost load one afresh.
const rebuildBindings = "INSERT OR IGNORE INTO main.bindings (session, body) SELECT key, '{}' FROM main.sessions"

// dropOrphans removes the rows of lost sessions, which a new one with the same key would inherit.
func dropOrphans(db *database) {
	removals, _ := collect(db, func(rows *sql.Rows) (string, error) {
		var table string
		var row sql.NullInt64
		err := rows.Scan(&table, &row)
		return fmt.Sprintf("DELETE FROM main.%q WHERE rowid = %d", table, row.Int64), err
	}, `SELECT "table", rowid FROM main.pragma_foreign_key_check`)
	for _, removal := range removals {
		_ = db.script(removal)
	}
}
