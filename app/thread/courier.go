// Package thread carries messages between sessions, as a client of the hub. A message
// waits in the store until whichever process has its session open delivers it.
package thread

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"icode/app/crash"
	"icode/domain/thread"
	"icode/ports"
)

// maxTries is how many turns may end without having read a message before it is returned.
const maxTries = 3

// Deps is what messages need of the process.
type Deps struct {
	Hub      ports.Hub
	Store    ports.SessionStore
	Inbox    ports.Inbox
	Presence ports.Presence
	Clock    ports.Clock
	// Settings reads those of a directory afresh.
	Settings func(dir string) ports.Settings
	// Warn is told what goes wrong in a session that nobody watches.
	Warn func(ports.Warning)
	// OneShot says that the process has one task, which no message may get ahead of.
	OneShot bool
}

const delivering = "Delivering a message"

// Courier delivers messages. It does nothing until one is posted, or Listen is called.
type Courier struct {
	Deps
	listening sync.Once
	life      context.Context
	end       context.CancelFunc
	poller    sync.WaitGroup
	// settled gets a value when a message's turn has ended.
	settled chan struct{}

	// mu is held from reading the inbox to sending, so that no message goes twice.
	mu       sync.Mutex
	carrying map[string]bool // the messages whose turns are running
	tries    map[string]int
	// posted has the waiting messages that were posted here, with what the inbox does not keep of them.
	posted map[string]ports.InboxMessage
	// pending has the sessions that could not be opened yet, and whether to wake them attended.
	pending map[string]bool
	// unwatched has the sessions that were opened here with nobody to see their warnings.
	unwatched map[string]bool
	// modes has the mode that each session of this process was opened in.
	modes map[string]ports.ApprovalMode
}

// NewCourier starts nothing.
func NewCourier(deps Deps) *Courier {
	life, end := context.WithCancel(context.Background())
	return &Courier{
		Deps: deps, life: life, end: end, settled: make(chan struct{}, 1),
		carrying: map[string]bool{}, tries: map[string]int{}, pending: map[string]bool{},
		unwatched: map[string]bool{}, modes: map[string]ports.ApprovalMode{}, posted: map[string]ports.InboxMessage{},
	}
}

// Receipt says how far a message has come.
type Receipt struct {
	ID string
	// Repeat is set if it had been sent before.
	Repeat bool
	// Delivered is false while it waits for another process.
	Delivered bool
}

// Post stores a message from a sender, and delivers it if no other process has its session open.
// Key is the same for each try to send it.
func (c *Courier) Post(ctx context.Context, from ports.Sender, key string, m ports.InboxMessage) (Receipt, error) {
	m.Envelope = ports.Envelope{
		ID: thread.MessageID(from.Session, m.To, key), Sender: from.Session, Cause: from.Cause, Payers: from.Payers,
	}
	c.Listen()
	var receipt Receipt
	done := make(chan error, 1)
	go func() { // opening a session can be slow, and must not hold up an interrupt
		var err error
		crashed := crash.Catch(delivering, func() { receipt, err = c.post(ctx, from, m) })
		done <- cmp.Or(crashed, err)
	}()
	select {
	case err := <-done:
		if err != nil {
			return Receipt{}, err
		}
	case <-ctx.Done():
		return Receipt{}, ctx.Err()
	}
	state, err := c.Inbox.State(ctx, m.ID)
	if state.Problem != "" {
		_, _ = c.Inbox.TakeReturned(ctx, from.Session, m.To) // at worst the sender is told twice
		err = ports.Errorf(ports.CodeInvalidInput, "The message could not be delivered: %s", state.Problem)
	}
	receipt.Delivered = receipt.Delivered || !state.Waiting
	return receipt, err
}

// post holds the lock from the start, so that no poll delivers the message without its payers.
func (c *Courier) post(ctx context.Context, from ports.Sender, m ports.InboxMessage) (Receipt, error) {
	handoffs, _ := c.Settings(from.Dir).Int(ports.BotHandoffs)
	c.mu.Lock()
	defer c.mu.Unlock()
	m.At = c.Clock.Now()
	repeat, err := c.Inbox.Post(ctx, m, func(before ports.InboxTraffic) error {
		return thread.Admit(m, before, handoffs)
	})
	if err != nil {
		return Receipt{}, err
	}
	c.posted[m.ID] = m
	c.deliver(m.To, from.Attended)
	return Receipt{ID: m.ID, Repeat: repeat, Delivered: c.carrying[m.ID]}, nil
}

// Create opens and stores a new session for messages to go to.
func (c *Courier) Create(ctx context.Context, options ports.OpenOptions, title string) (ports.Session, error) {
	options.StoreAtOnce = true
	session, err := c.Hub.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	id := session.State().Info.ID
	if _, err := session.Do(ctx, ports.Rename{Title: title}); err != nil {
		c.Discard(ctx, session)
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unwatched[id] = !options.Attended
	return session, nil
}

// Discard takes back a session that Create has made in vain. If that fails, an empty one is left.
func (c *Courier) Discard(ctx context.Context, session ports.Session) {
	id := session.State().Info.ID
	_ = session.Close()
	_ = c.Hub.Delete(ctx, id)
}

// deliver sends a session what waits for it, oldest first. It is called with the lock held.
func (c *Courier) deliver(id string, attended bool) {
	delete(c.pending, id)
	if c.life.Err() != nil {
		return
	}
	waiting, err := c.Inbox.Waiting(c.life, id)
	if err != nil { // a store that fails is reported by its sessions, and tried again
		return
	}
	maps.DeleteFunc(c.posted, func(_ string, posted ports.InboxMessage) bool {
		return posted.To == id && !slices.ContainsFunc(waiting, func(m ports.InboxMessage) bool { return m.ID == posted.ID })
	})
	for _, message := range waiting {
		if c.carrying[message.ID] {
			continue
		}
		message.Payers = c.posted[message.ID].Payers
		err := c.carry(message, attended)
		if err == nil {
			continue
		}
		switch failure := ports.AsError(err); failure.Code {
		case ports.CodeSessionBusy, ports.CodeSessionClosed, ports.CodeStorage, ports.CodeInterrupted:
			c.pending[id] = attended
			return
		default:
			_ = c.Inbox.Return(c.life, message.ID, failure.Message) // or else at the next try
		}
	}
}

// carry gives a message to its session, and holds that until the turn has ended.
func (c *Courier) carry(message ports.InboxMessage, attended bool) error {
	session, err := c.open(message, attended)
	if err != nil {
		return err
	}
	ctx := context.WithoutCancel(c.life)
	snapshot, events := session.Watch(ctx)
	observe := func(ports.Event) {}
	if c.unwatched[message.To] && snapshot.Running == nil {
		observe = c.reporter(snapshot)
	}
	follower := c.Hub.Follow(session, events, observe)
	wait, err := follower.Run(ctx, ports.Send{Text: message.Text, From: message.From, Envelope: &message.Envelope})
	if err != nil {
		_ = follower.Close() // the refusal says more
		return err
	}
	c.carrying[message.ID] = true
	go func() {
		crash.Warn(delivering, c.Warn, func() { c.settle(message, attended, wait()) })
		if err := follower.Close(); err != nil {
			c.Warn(ports.Warnf("shutdown", "%v", err))
		}
	}()
	return nil
}

// open joins a message's session, or wakes it. A mode is not stored, so it then takes the message's.
func (c *Courier) open(message ports.InboxMessage, attended bool) (ports.Session, error) {
	record, err := c.Store.Find(c.life, message.To)
	if err != nil {
		return nil, err
	}
	if c.live(record.ID) == nil {
		c.unwatched[record.ID] = !attended
	}
	mode := message.Mode
	if c.OneShot {
		mode = mode.Narrower(c.modes[record.ID])
	}
	return c.Hub.Open(c.life, ports.OpenOptions{
		Resume: record.ID, Surface: record.Surface, Mode: mode, Attended: attended,
	})
}

// live is the session if it is open in this process, or nil.
func (c *Courier) live(id string) ports.Session {
	live := c.Hub.Live()
	if i := slices.IndexFunc(live, func(s ports.LiveSession) bool { return s.ID == id }); i >= 0 {
		return live[i]
	}
	return nil
}

// ChosenModel is the model that the user has picked for a live session, or "".
func (c *Courier) ChosenModel(id string) string {
	if session := c.live(id); session != nil {
		return session.State().Chosen.Model
	}
	return ""
}

// reporter passes on the warnings and failures of a session, under its id.
func (c *Courier) reporter(snapshot ports.Snapshot) func(ports.Event) {
	warn := func(code, message string) {
		c.Warn(ports.Warnf(code, "Session %s: %s", ports.ShortID(snapshot.Info.ID), message))
	}
	return func(event ports.Event) {
		if warning, ok := event.(ports.Warning); ok {
			warn(warning.Code, warning.Message)
		} else if end, ok := event.(ports.TurnEnded); ok && end.Error != nil {
			warn("thread_failed", strings.TrimSpace(end.Error.Message+" "+end.Error.Detail))
		}
	}
}

// settle follows the end of a message's turn. One that the turn did not read goes again: at
// once, or after an interrupt with the next poll, by when the process may have ended.
func (c *Courier) settle(message ports.InboxMessage, attended bool, end ports.TurnEnded) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.carrying, message.ID)
	select {
	case c.settled <- struct{}{}:
	default:
	}
	if c.life.Err() != nil || end.Outcome == ports.TurnInterrupted {
		return
	}
	if state, err := c.Inbox.State(c.life, message.ID); err != nil || !state.Waiting {
		delete(c.tries, message.ID)
		delete(c.posted, message.ID)
		return
	}
	c.tries[message.ID]++
	if c.tries[message.ID] < maxTries {
		c.deliver(message.To, attended)
		return
	}
	problem := "A hook of the session refused it."
	if end.Error != nil {
		problem = end.Error.Message
	}
	_ = c.Inbox.Return(c.life, message.ID, problem) // or else at the next try
}

// Finish is for a process that is about to end. It delivers what still waits for the
// sessions that were open in it, and waits for the turns that messages have started.
func (c *Courier) Finish(ctx context.Context) error {
	for c.deliverLast() {
		select {
		case <-c.settled:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

func (c *Courier) deliverLast() (running bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id := range c.modes {
		c.deliver(id, false)
	}
	return len(c.carrying) > 0
}

// Close stops delivering. What has not arrived stays in the inbox.
func (c *Courier) Close() error {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	c.poller.Wait()
	return nil
}
