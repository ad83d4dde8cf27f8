package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"icode/ports"
)

const (
	// Up to this many files and bytes are copied without asking what git has.
	fewFiles, fewBytes = 2000, 16 << 20
	// A claim waits for late copies for copyPatience. If that once was too little, each later
	// one adds copySlice, which is also how long copying ahead of time holds the tree's lock.
	copyPatience, copySlice = 10 * time.Second, 200 * time.Millisecond
	// So many files, or the first to pass so many bytes, are read side by side.
	batchFiles, batchBytes = 512, 4 << 20
)

// copier knows the files that have no copy yet.
type copier struct {
	waiting []waitingFile
	// added counts those at its end that have not been put in order.
	added int
	// behind is set once a command has had to start without all the copies.
	behind bool
	// crowded counts the files for which there was no room.
	crowded int
}

type waitingFile struct {
	dir  string
	node *node
}

func (c *copier) want(dir string, n *node) {
	if n.wanting() {
		c.waiting, c.added = append(c.waiting, waitingFile{dir, n}), c.added+1
	} else if n.held == crowded {
		c.crowded++
	}
}

// prioritize puts links first, and then small files before large and new before old, as those are
// the likeliest to be someone's work. Those added since the last time go ahead of the rest, as sorting
// all of a large tree takes longer than a slice of copying. It reports whether there is much to do.
func (c *copier) prioritize(maxBytes int64) (much bool) {
	if ordered := max(len(c.waiting)-c.added, 0); c.added > 0 {
		sortByWorth(c.waiting[ordered:])
		c.waiting, c.added = slices.Concat(c.waiting[ordered:], c.waiting[:ordered]), 0
	}
	var size int64
	c.waiting = slices.DeleteFunc(c.waiting, func(file waitingFile) bool {
		if !file.node.wanting() || file.node.stamp.exceeds(maxBytes) {
			return true
		}
		size += file.node.stamp.size
		return false
	})
	return len(c.waiting) > fewFiles || size > fewBytes
}

func sortByWorth(files []waitingFile) {
	rank := func(file waitingFile) int {
		if file.node.stamp.kind() == ports.FileLink {
			return -1
		}
		return bits.Len64(uint64(file.node.stamp.size) >> 16)
	}
	minute := func(file waitingFile) int64 { return file.node.stamp.modified / int64(time.Minute) }
	slices.SortStableFunc(files, func(a, b waitingFile) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(minute(b), minute(a)))
	})
}

func (c *copier) nextBatch() (batch []waitingFile) {
	count, size := 0, int64(0)
	for ; count < min(len(c.waiting), batchFiles) && size < batchBytes; count++ {
		size += c.waiting[count].node.stamp.size
	}
	batch, c.waiting = c.waiting[:count], c.waiting[count:]
	if len(c.waiting) == 0 {
		c.waiting = nil
	}
	return batch
}

// copyForCommand is what a command waits for.
func (t *tree) copyForCommand(ctx context.Context) error {
	limit := copyPatience
	if t.copier.behind {
		limit = copySlice
	}
	err := t.copy(ctx, limit)
	t.copier.behind = len(t.copier.waiting) > 0
	return err
}

// copy gets hold of the contents of waiting files, for the day that they change.
func (t *tree) copy(ctx context.Context, limit time.Duration) error {
	if t.failure != nil {
		t.copier.waiting = nil
	}
	var inGit catalogue
	if t.copier.prioritize(t.maxBytes) {
		inGit = t.packs.catalogue()
		defer inGit.close()
	}
	for started := time.Now(); len(t.copier.waiting) > 0 && time.Since(started) < limit && ctx.Err() == nil; {
		batch := t.copier.nextBatch()
		for i, found := range readBatch(batch, inGit) {
			if found.held == unread && found.content != nil {
				if err := t.blobs.put(&found.entry, found.content); err != nil {
					return err
				}
			}
			if n := batch[i].node; found.held != unread {
				n.entry = found.entry
				t.save(join(batch[i].dir, n.name), n)
				t.copier.want(batch[i].dir, n)
			}
		}
	}
	return nil
}

// reading is a file's entry with its id. It has no content if the file has changed, which the next look will find.
type reading struct {
	entry
	content []byte
}

func readBatch(batch []waitingFile, inGit catalogue) []reading {
	readings := make([]reading, len(batch))
	workers := min(runtime.GOMAXPROCS(0), len(batch))
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			for i := worker; i < len(batch); i += workers {
				readings[i] = readWaiting(batch[i], inGit)
			}
		})
	}
	running.Wait()
	return readings
}

func readWaiting(file waitingFile, inGit catalogue) reading {
	found := reading{entry: file.node.entry}
	content, steady, err := readContent(join(file.dir, file.node.name), found.stamp)
	switch {
	case errors.Is(err, fs.ErrPermission):
		found.held = refused
	case err == nil && steady:
		found.stamp.size = int64(len(content))
		if found.id = identify(content); inGit.has(found.id) {
			found.held = borrowed
		} else {
			found.content = content
		}
	}
	return found
}

// returnPacks lets go of the packs once git has replaced one, and has what they held read
// again. It waits for a moment in which no command could change those files.
func (t *tree) returnPacks() error {
	if len(t.index.claims) > 0 || !t.current || !t.packs.stale() {
		return nil
	}
	t.index.root.visitBelow(t.root, func(dir string, n *node) {
		if n.held == borrowed {
			n.held = unread
			t.copier.want(dir, n)
		}
	})
	if err := t.rewrite(); err != nil {
		return err
	}
	return os.RemoveAll(t.packs.dir)
}
