package sqlite

import (
	"context"
	"errors"

	lib "modernc.org/sqlite/lib"

	"icode/ports"
)

// migrateMessages follows the listed sessions to another root with what no list has: the
// rooms and their members' sessions, which sessions are Bots, and the messages that wait.
func migrateMessages(ctx context.Context, from, to *Store, report func(ports.SessionOutcome)) error {
	members, err := from.records(ctx, "WHERE surface = ? AND parent = ''", ports.SurfaceRoom)
	for _, member := range members {
		report(migrate(ctx, from, to, member))
	}
	return errors.Join(err, migrateRooms(ctx, from.Rooms(), to.Rooms()),
		migrateRows(ctx, from, to, "bots", "TRUE"), migrateRows(ctx, from, to, "inbox", "body IS NOT NULL"))
}

// migrateRooms leaves a room alone that the other root has.
func migrateRooms(ctx context.Context, from, to Rooms) error {
	rooms, err := from.List(ctx)
	if err != nil {
		return err
	}
	for _, listed := range rooms {
		room, log, err := from.Read(ctx, listed.Name)
		if err == nil {
			err = to.Create(ctx, room, log)
		}
		if err != nil && ports.AsError(err).Code != ports.CodeInvalidInput {
			return err
		}
	}
	return nil
}

// migrateRows copies the rows of a table whose sessions the other root has, unless it has the rows too.
func migrateRows(ctx context.Context, from, to *Store, table, condition string) error {
	var rows []row
	err := from.use(ctx, func(db *database) (err error) {
		rows, err = collect(db, readRow, "SELECT t.*, lookup FROM "+table+
			" AS t JOIN sessions ON session = sessions.key WHERE "+condition+" ORDER BY t.rowid")
		return err
	})
	for _, r := range rows {
		id, _ := r["lookup"].(string)
		delete(r, "lookup")
		err = errors.Join(err, to.useIfAny(ctx, func(db *database) (err error) {
			r["session"], err = sessionKey(db, id)
			if err == nil {
				err = insertRow(db, table, r)
			}
			if resultCode(err) == lib.SQLITE_CONSTRAINT {
				return nil
			}
			return err
		}))
	}
	return err
}
