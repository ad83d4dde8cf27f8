package config

import (
	"maps"
	"sync"

	"icode/ports"
)

// Credentials keeps the reading of the home's .env and model profiles, which every
// command needs for its masks, until one of those files changes. It is safe for concurrent use.
type Credentials struct {
	// Read reads the user's configuration afresh.
	Read  func() *Config
	Clock ports.Clock

	mu     sync.Mutex
	last   *Config
	stamps map[string]fileStamp // nil if last may not be used again
}

// Current is a configuration whose variables and models are those on disk now. Its other parts may be older.
func (c *Credentials) Current() *Config {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil {
		c.last = c.Read()
		c.stamps = c.stampFiles() // it has opened none of them yet
		return c.last
	}
	stamps := c.stampFiles() // before they are read, so that no change falls in between
	if stamps == nil || c.stamps == nil || !maps.Equal(stamps, c.stamps) {
		c.last, c.stamps = c.Read(), stamps
	}
	return c.last
}

// stampFiles is nil while a file is young enough to change again and keep its time.
func (c *Credentials) stampFiles() map[string]fileStamp {
	files := c.last.Files
	paths, _ := files.YAMLFiles(c.last.Catalog.Folder()) // the configuration warns of it
	stamps := map[string]fileStamp{}
	for _, path := range append(paths, c.last.Values.dotenvFile()) {
		info, err := files.Files.Stat(path)
		if err != nil {
			continue
		}
		if c.Clock.Now().Sub(info.ModTime()) < clockTick {
			return nil
		}
		stamps[path] = fileStamp{mode: info.Mode(), size: info.Size(), written: info.ModTime().UnixNano()}
	}
	return stamps
}
