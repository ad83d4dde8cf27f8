package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"icode/migrations"
	"icode/ports"
)

// Examine implements ports.StoreExaminer, on a read-only connection of its own.
func (c *connection) Examine(ctx context.Context) (ports.StoreHealth, error) {
	health := ports.StoreHealth{Path: c.path()}
	entries, _ := os.ReadDir(c.dir) // a folder that cannot be read fails below
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "corrupt-") {
			health.SetAside = append(health.SetAside, filepath.Join(c.dir, entry.Name()))
		}
	}
	file, err := os.Stat(c.path())
	if errors.Is(err, fs.ErrNotExist) {
		return health, c.explain(writable(c.dir))
	} else if err != nil {
		return health, c.explain(err)
	}
	health.Exists = true
	err = c.inspect(ctx, &health)
	if now, _ := os.Stat(c.path()); now != nil && !now.ModTime().Equal(file.ModTime()) {
		err = c.inspect(ctx, &health) // a read without locks may have met a write
	}
	if isDamage(err) {
		health.Damage = err.Error()
	} else if err != nil {
		return health, c.explain(err)
	}
	return health, c.explain(errors.Join(writable(c.dir), writable(c.path())))
}

func (c *connection) inspect(ctx context.Context, health *ports.StoreHealth) error {
	scripts, err := migrations.Scripts()
	if err != nil {
		return err
	}
	pool, err := newPool(c.path(), c.tracelessOptions())
	if err != nil {
		return err
	}
	defer pool.Close()
	var version int
	if err := pool.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version < 0 || version > len(scripts) {
		return tooNew(c.path(), version, len(scripts))
	}
	health.Outdated = version < len(scripts)
	err = pool.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&health.Damage)
	if err != nil || health.Damage != "ok" {
		return err
	}
	if health.Damage = ""; version == 0 {
		return nil
	}
	return pool.QueryRowContext(ctx, "SELECT (SELECT count(*) FROM sessions), page_count * page_size FROM pragma_page_count, pragma_page_size").
		Scan(&health.Sessions, &health.Bytes)
}

// tracelessOptions keep a reader from creating a WAL, or rebuilding the index of one.
func (c *connection) tracelessOptions() string {
	has := func(suffix string) bool {
		_, err := os.Stat(c.path() + suffix)
		return err == nil
	}
	switch {
	case has("-wal") && has("-shm"):
		return "mode=ro&_busy_timeout=5000&readonly_shm=1"
	case has("-wal"), has("-journal"):
		return "mode=ro&_busy_timeout=5000"
	}
	return "mode=ro&immutable=1"
}
