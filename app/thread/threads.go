package thread

import (
	"cmp"
	"context"
	"fmt"

	"icode/domain/clip"
	"icode/domain/thread"
	"icode/ports"
)

// minIDDigits keeps sessions of other projects from being found by trial.
const minIDDigits = 8

// Threads is the top-level sessions, as agents may use them.
type Threads struct {
	*Courier
	Switcher ports.SessionSwitcher
}

// Find resolves the id, or its start, that a model has given.
func Find(ctx context.Context, store ports.SessionStore, selector string) (ports.SessionRecord, error) {
	if len(ports.ShortID(selector)) < minIDDigits {
		return ports.SessionRecord{}, refuse("give at least %d digits of the session's id", minIDDigits)
	}
	return store.Find(ctx, selector)
}

// Find also refuses a session that takes no part in threads.
func (t Threads) Find(ctx context.Context, selector string) (ports.SessionRecord, error) {
	record, err := Find(ctx, t.Store, selector)
	switch {
	case err != nil:
		return record, err
	case record.Parent != "" || record.Surface == ports.SurfaceRoom:
		return record, refuse("Session %s belongs to a sub-agent or a room, and is no thread.", selector)
	}
	return record, t.checkDir(record.Dir)
}

func (t Threads) checkDir(dir string) error {
	if !t.Settings(dir).Bool(ports.ThreadsEnabled) {
		return refuse("Threads are turned off in that project (%s).", ports.ThreadsEnabled)
	}
	return nil
}

// Listed is a thread in a list.
type Listed struct {
	ports.SessionRecord
	Status ports.ThreadStatus
}

// List gives a page of threads, newest first, and the offset of the next page, or 0.
func (t Threads) List(ctx context.Context, query ports.SessionQuery) (page []Listed, next int, err error) {
	size := query.Limit
	query.Limit++
	records, err := t.Store.List(ctx, query)
	if len(records) > size {
		records, next = records[:size], query.Offset+size
	}
	takesPart := map[string]bool{}
	for _, record := range records {
		if _, known := takesPart[record.Dir]; !known {
			takesPart[record.Dir] = t.checkDir(record.Dir) == nil
		}
		if takesPart[record.Dir] && err == nil {
			listed := Listed{SessionRecord: record}
			listed.Status, err = t.Status(ctx, record.ID)
			page = append(page, listed)
		}
	}
	return page, next, err
}

// Send posts a message to a thread. The cursor lets a wait find what the message leads to.
func (t Threads) Send(ctx context.Context, from ports.Sender, to, key, text string) (_ Receipt, cursor int, _ error) {
	if to == from.Session {
		return Receipt{}, 0, refuse("That is your own thread.")
	}
	items, err := t.Store.Items(ctx, to)
	if err != nil {
		return Receipt{}, 0, err
	}
	sender, err := t.Store.Find(ctx, from.Session)
	if err != nil {
		return Receipt{}, 0, err
	}
	name := fmt.Sprintf("thread %s (%q)", ports.ShortID(sender.ID), clip.Line(sender.Title, 60))
	receipt, err := t.Post(ctx, from, key, ports.InboxMessage{To: to, From: name, Text: text})
	return receipt, lastSeq(items), err
}

func lastSeq(items []ports.Item) int {
	if len(items) == 0 {
		return 0
	}
	return items[len(items)-1].Seq
}

// Request is a thread to be made. What it leaves empty is as in the caller's session.
type Request struct {
	ports.Reconfigure
	Mode          ports.ApprovalMode
	Prompt, Title string
}

// Start makes a thread, and sends it its prompt if there is one.
func (t Threads) Start(ctx context.Context, from ports.Sender, request Request) (ports.SessionInfo, error) {
	options, err := t.optionsFor(ctx, from, request)
	if err != nil {
		return ports.SessionInfo{}, err
	}
	session, err := t.Create(ctx, options, clip.Line(cmp.Or(request.Title, request.Prompt), thread.MaxTitle))
	if err != nil {
		return ports.SessionInfo{}, err
	}
	info := session.State().Info
	if request.Prompt != "" {
		if _, _, err := t.Send(ctx, from, info.ID, "prompt", request.Prompt); err != nil {
			t.Discard(ctx, session)
			return ports.SessionInfo{}, err
		}
	}
	return info, session.Close()
}

func (t Threads) optionsFor(ctx context.Context, from ports.Sender, request Request) (ports.OpenOptions, error) {
	mode := cmp.Or(request.Mode, from.Mode)
	if mode.Narrower(from.Mode) != mode {
		return ports.OpenOptions{}, refuse("A thread cannot have a wider mode than yours, which is %s.", from.Mode)
	}
	caller := t.live(from.Session)
	record, err := t.Store.Find(ctx, from.Session)
	if err != nil || caller == nil {
		return ports.OpenOptions{}, cmp.Or(err, refuse("Your session is closing."))
	}
	options := t.Switcher.Successor(caller, ports.OpenOptions{Surface: record.Surface, Attended: from.Attended})
	if record.Surface == ports.SurfaceRoom {
		options.Surface = ports.SurfaceCLI
	}
	if request.Agent != "" || request.Persona != "" {
		options.Agent, options.AgentFile = request.Agent, ""
	}
	options.Mode, options.Persona = mode, request.Persona
	options.Dir = cmp.Or(request.Dir, options.Dir)
	options.Model = cmp.Or(request.Model, options.Model)
	options.Effort = cmp.Or(request.Effort, options.Effort)
	return options, t.checkDir(options.Dir)
}

func refuse(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}
