package sqlite

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"icode/ports"
)

// Rooms implements ports.RoomStore.
type Rooms struct{ store *Store }

// Rooms is the rooms in the store.
func (s *Store) Rooms() Rooms { return Rooms{s} }

// Create implements ports.RoomStore.
func (r Rooms) Create(ctx context.Context, room ports.Room, log []ports.RoomMessage) error {
	return r.store.use(ctx, func(db *database) error {
		return db.transact(func() error {
			var taken bool
			if err := db.scan("SELECT count(*) FROM rooms WHERE name = ?", []any{room.Name}, &taken); err != nil {
				return err
			}
			if taken {
				return ports.Errorf(ports.CodeInvalidInput,
					"There is a room %s already. Choose another name.", room.Name)
			}
			return saveRoom(db, room, log)
		})
	})
}

// Save implements ports.RoomStore.
func (r Rooms) Save(ctx context.Context, room ports.Room, said ...ports.RoomMessage) error {
	return r.store.use(ctx, func(db *database) error {
		return db.transact(func() error { return saveRoom(db, room, said) })
	})
}

func saveRoom(db *database, room ports.Room, said []ports.RoomMessage) error {
	body, err := json.Marshal(room)
	if err == nil {
		err = db.exec("INSERT INTO rooms VALUES (?1, ?2) ON CONFLICT DO UPDATE SET body = ?2", room.Name, string(body))
	}
	for _, message := range said {
		if err == nil {
			body, err = json.Marshal(message)
		}
		if err == nil {
			err = db.exec("INSERT INTO room_messages VALUES (?, ?, ?)", room.Name, message.Seq, string(body))
		}
	}
	return err
}

// List implements ports.RoomStore.
func (r Rooms) List(ctx context.Context) (rooms []ports.Room, err error) {
	err = r.store.useIfAny(ctx, func(db *database) error {
		rooms, err = collect(db, readJSON[ports.Room], "SELECT body FROM rooms ORDER BY name")
		return err
	})
	return rooms, err
}

// Read implements ports.RoomStore.
func (r Rooms) Read(ctx context.Context, name string) (room ports.Room, log []ports.RoomMessage, err error) {
	var found []ports.Room
	err = r.store.useIfAny(ctx, func(db *database) error {
		if found, err = collect(db, readJSON[ports.Room], "SELECT body FROM rooms WHERE name = ?", name); err != nil {
			return err
		}
		log, err = collect(db, readJSON[ports.RoomMessage],
			"SELECT body FROM room_messages WHERE room = ? ORDER BY seq", name)
		return err
	})
	switch {
	case err != nil:
		return room, nil, err
	case len(found) == 0:
		return room, nil, errNoRoom(name)
	}
	return found[0], log, nil
}

// Claim implements ports.RoomStore.
func (r Rooms) Claim(ctx context.Context, name string) (release func(), err error) {
	if _, _, err := r.Read(ctx, name); err != nil {
		return nil, err
	}
	if strings.ContainsFunc(name, unsafeInName) {
		return nil, errNoRoom(name)
	}
	dir := filepath.Join(r.store.dir, "rooms")
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return nil, r.store.explain(err)
	}
	lock, err := tryLock(filepath.Join(dir, "room-"+name+".lock"))
	if errors.Is(err, errLocked) {
		return nil, ports.Errorf(ports.CodeSessionBusy, "The room %s is open elsewhere. Close it there first.", name)
	}
	return func() { _ = lock.Close() }, r.store.explain(err) // the lock ends with the process at the latest
}

// Delete implements ports.RoomStore.
func (r Rooms) Delete(ctx context.Context, name string) error {
	return r.store.use(ctx, func(db *database) error {
		if err := db.script("PRAGMA secure_delete = ON"); err != nil {
			return err
		}
		return db.exec("DELETE FROM rooms WHERE name = ?", name)
	})
}

func errNoRoom(name string) error {
	return ports.Errorf(ports.CodeInvalidInput, "There is no room %.80q. /room lists them.", name)
}
