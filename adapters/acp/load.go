package acp

import "sync/atomic"

const (
	// maxUnread is how many replies may wait for the client before its requests are held back.
	maxUnread = 64
	// maxRequests and maxRequestBytes bound the requests that have yet to be answered.
	maxRequests     = 1024
	maxRequestBytes = 128 << 20
)

// load bounds what a client can make the server hold.
type load struct {
	requests, bytes atomic.Int64
	unread          chan struct{} // has a value for each reply that waits to be written
}

func newLoad() *load { return &load{unread: make(chan struct{}, maxUnread)} }

// hasRoom waits while the client is not reading. It does not wait for running
// requests, since they may need an answer that is further down the input.
func (l *load) hasRoom(size int) bool {
	l.queueReply()()
	return l.requests.Load() < maxRequests && l.bytes.Load()+int64(size) <= maxRequestBytes
}

func (l *load) addRequest(size int) (answered func()) {
	l.requests.Add(1)
	l.bytes.Add(int64(size))
	return func() {
		l.requests.Add(-1)
		l.bytes.Add(-int64(size))
	}
}

func (l *load) queueReply() (written func()) {
	l.unread <- struct{}{}
	return func() { <-l.unread }
}
