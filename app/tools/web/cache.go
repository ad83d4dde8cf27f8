package web

import (
	"slices"
	"sync"
	"time"

	"icode/domain/egress"
)

const (
	cacheLife  = 15 * time.Minute
	cachePages = 64
	cacheBytes = 16 << 20
)

// cache keeps converted pages, so that reading on costs no request and sees the same text.
type cache struct {
	mu      sync.Mutex
	entries []entry // the last used is last
}

type entry struct {
	asked   egress.URL
	page    page
	expires time.Time
}

func (c *cache) get(asked egress.URL, now time.Time) (page, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return !now.Before(e.expires) })
	i := slices.IndexFunc(c.entries, func(e entry) bool { return e.asked == asked || e.page.url == asked })
	if i < 0 {
		return page{}, false
	}
	found := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), found)
	return found.page, true
}

func (c *cache) put(asked egress.URL, p page, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return e.asked == asked })
	c.entries = append(c.entries, entry{asked: asked, page: p, expires: now.Add(cacheLife)})
	size := 0
	for i, e := range slices.Backward(c.entries) {
		if size += len(e.page.text); size > cacheBytes || len(c.entries)-i > cachePages {
			c.entries = slices.Delete(c.entries, 0, i+1)
			return
		}
	}
}
