package snapshot

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"icode/domain/rollback"
	"icode/ports"
)

const (
	holdersName = "holders"
	heartbeat   = time.Second
	// afterlife is how long after its last heartbeat a killed process's commands may have run.
	afterlife = 5 * time.Second
	// maxOperandBytes is how much of what a command names in left-out folders is copied before it starts.
	maxOperandBytes = 64 << 20
)

// claim is a watcher's claim, as all processes see it.
type claim struct {
	rollback.Claimant
	Watcher, Holder string
	Since           time.Time
	MaxBytes        int64
	SkipBinary      bool
	// died is set once its holder is found to have been killed.
	died time.Time
}

func (x index) setClaim(c claim) {
	if x.claims[c.Watcher] = c; c.Empty() {
		delete(x.claims, c.Watcher)
	}
}

// holder shows others that this process is alive, by a lock on a file of its own.
// While it has claims, the file's time moves too, and so tells when it was killed.
type holder struct {
	lock    *flock.Flock
	beating *atomic.Bool
	stop    chan struct{}
}

func (h *holder) name() string {
	if h.lock == nil {
		return ""
	}
	return filepath.Base(h.lock.Path())
}

func (h *holder) open(dir string) error {
	if h.lock != nil {
		return nil
	}
	path := filepath.Join(dir, holdersName, rand.Text())
	lock := flock.New(path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), privateDir), lock.Lock()); err != nil {
		return err
	}
	*h = holder{lock: lock, beating: new(atomic.Bool), stop: make(chan struct{})}
	go h.beat(path, filepath.Join(dir, journalName))
	return nil
}

func (h *holder) beat(paths ...string) {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-h.stop:
			return
		case now := <-ticker.C:
			for i := 0; i < len(paths) && h.beating.Load(); i++ {
				_ = os.Chtimes(paths[i], now, now) // a missed beat only adds to what is doubted
			}
		}
	}
}

// close leaves the file as a kill would if a claim still stands.
func (h *holder) close() {
	if h.lock == nil {
		return
	}
	close(h.stop)
	if _ = h.lock.Unlock(); !h.beating.Load() {
		_ = os.Remove(h.lock.Path())
	}
}

// alive reports whether the process of a holder's file still runs.
func alive(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if free {
		_ = probe.Unlock()
	}
	return !free && !errors.Is(err, fs.ErrNotExist)
}

// standing lists the claims, with those of killed processes marked.
func (t *tree) standing() (claims []claim) {
	for _, c := range t.index.claims {
		if path := filepath.Join(t.dir, holdersName, c.Holder); c.Holder != t.holder.name() && !alive(path) {
			c.died = time.Unix(0, max(stampOf(path).modified, c.Since.UnixNano()))
		}
		claims = append(claims, c)
	}
	return claims
}

// publish replaces a watcher's claim. It follows a settle, so the new one answers for nothing that came before.
func (t *tree) publish(c claim) error {
	if _, had := t.index.claims[c.Watcher]; c.Empty() && !had {
		return nil
	}
	if err := t.holder.open(t.dir); err != nil {
		return err
	}
	if t.failure != nil {
		c.Activity = min(c.Activity, ports.JobRuns) // whoever can scan does not know when a change was made
	}
	for _, path := range c.Paths {
		t.pin(path, math.MaxInt64)
	}
	room := int64(maxOperandBytes)
	for _, path := range c.Operands {
		room -= t.pin(path, room)
	}
	c.Holder, c.Since = t.holder.name(), time.Now()
	t.replaceClaim(c)
	return nil
}

func (t *tree) replaceClaim(c claim) {
	t.index.setClaim(c)
	t.journal.addClaim(c)
	named, busy := map[string]bool{}, false
	for _, other := range t.index.claims {
		busy = busy || other.Holder == t.holder.name()
		for _, path := range slices.Concat(other.Paths, other.Operands) {
			named[path] = true
		}
	}
	if t.holder.beating != nil {
		t.holder.beating.Store(busy)
	}
	for path := range t.index.pins {
		if !named[path] {
			delete(t.index.pins, path)
			t.journal.add(unpinRecord, nil, path)
		}
	}
}

// pin follows a path by itself. It copies a content that fits the room, and reports how much that took.
func (t *tree) pin(path string, room int64) (taken int64) {
	if t.index.pins[path] != nil {
		return 0
	}
	now := t.disk.pinStamp(path)
	n := &node{entry: entry{stamp: now, fresh: now.hasContent() && now.fresh(time.Now())}}
	if now.size <= room {
		_, content := t.learn(path, n)
		taken = int64(len(content))
	}
	t.index.pins[path] = n
	t.journal.add(pinRecord, &n.entry, path)
	return taken
}

// bury ends the claims of killed processes, and removes the copies that their writes left unfinished.
func (t *tree) bury(claims []claim) {
	for _, c := range claims {
		if c.died.IsZero() {
			continue
		}
		t.replaceClaim(claim{Watcher: c.Watcher})
		folders := mapped(slices.Concat(c.Paths, c.Exempt), filepath.Dir)
		slices.Sort(folders)
		for _, folder := range slices.Compact(folders) {
			for _, temp := range pathsIn(folder, tempPattern) {
				if stampOf(temp).changed < c.died.Add(afterlife).UnixNano() && !t.writesIn(folder) {
					_ = os.Remove(temp)
				}
			}
		}
	}
}

func (t *tree) writesIn(folder string) bool {
	return slices.ContainsFunc(t.standing(), func(c claim) bool {
		return c.died.IsZero() && slices.Contains(mapped(slices.Concat(c.Paths, c.Exempt), filepath.Dir), folder)
	})
}
