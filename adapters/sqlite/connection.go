package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"icode/domain/stack"
	"icode/ports"
)

// connection is the way to the database in a folder. It opens on first use, and again
// when the file is damaged or another process has replaced it.
type connection struct {
	dir     string
	warn    func(ports.Warning)
	network func(dir string) bool
	// writable fails for a path that this user may not change.
	writable func(path string) error

	mu sync.Mutex
	db *database // nil until first used
}

// Close closes the database. Claims end with their own logs.
func (c *connection) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.explain(c.disconnect())
}

// Leave is Close for a process that is about to exit. Where Close would change nothing
// on disk, it leaves the files for the system to close, which is quicker.
func (c *connection) Leave() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.db != nil && c.db.hasSmallWAL() {
		return nil
	}
	return c.explain(c.disconnect())
}

func (c *connection) path() string { return filepath.Join(c.dir, databaseName) }

// errNoDatabase is how useExisting reports that nothing was ever stored.
var errNoDatabase = errors.New("its database is missing")

// useExisting is use for work that has no reason to create a database.
func (c *connection) useExisting(ctx context.Context, work func(*database) error) error {
	if _, err := os.Stat(c.path()); errors.Is(err, fs.ErrNotExist) {
		return c.explain(errNoDatabase)
	}
	return c.use(ctx, work)
}

// use runs work with the database to itself. If the database proves damaged, it
// is moved aside and work runs once more, on a new one with what could be rescued.
func (c *connection) use(ctx context.Context, work func(*database) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.db == nil || !isAt(c.db.file, c.path()) {
		if err := c.connect(ctx, nil); err != nil {
			return c.explain(err)
		}
	}
	err := work(c.db)
	if isDamage(err) && !c.db.readOnly {
		if err = c.connect(ctx, c.db.file); err == nil {
			err = work(c.db)
		}
	}
	return c.explain(err)
}

// OpenAhead readies an existing database for writing while the caller does
// other things. What goes wrong here is met again, and reported, on first use.
func (c *connection) OpenAhead(ctx context.Context) {
	c.mu.Lock() // now, so that any later call waits
	go func() {
		stack.Reserve()
		if _, err := os.Stat(c.path()); err == nil && c.db == nil {
			_ = c.connect(ctx, nil)
		}
		c.mu.Unlock()
	}()
	go func() { // encoding/json is slow the first time that it meets a type
		stack.Reserve()
		_, _ = encode(ports.Binding{})
		_, _ = encode(ports.Item{})
	}()
}

// isAt reports whether path still names a file, which another process may have moved aside.
func isAt(file fs.FileInfo, path string) bool {
	current, err := os.Stat(path)
	return err == nil && os.SameFile(file, current)
}
