package room

import (
	"context"
	"slices"
	"sync"

	"icode/app/crash"
	"icode/domain/room"
	"icode/domain/thread"
	"icode/ports"
)

// talk implements ports.OpenRoom. One goroutine gives the members their turns.
type talk struct {
	rooms   *Rooms
	members *members
	close   func()

	mu      sync.Mutex
	state   ports.RoomState
	changed chan struct{}
	// interrupt ends the turn of the member who is speaking.
	interrupt context.CancelFunc
}

func newTalk(rooms *Rooms, state ports.RoomState, like ports.OpenOptions, release func()) *talk {
	t := &talk{rooms: rooms, state: state, changed: make(chan struct{}), interrupt: func() {}}
	t.members = &members{talk: t, like: like, seats: map[string]*seat{}}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		t.run()
	}()
	t.close = sync.OnceFunc(func() {
		t.change(func(state *ports.RoomState) {
			if _, _, due := room.Next(state.Room); due || state.Speaking != "" {
				t.stop()
			}
			state.Closed = true
		})
		<-stopped
		t.members.close()
		release()
	})
	return t
}

func (t *talk) Close() { t.close() }

func (t *talk) State() ports.RoomState {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := t.state
	state.Log, state.Changed = slices.Clip(state.Log), t.changed
	return state
}

// change runs work under the lock, and then wakes whoever watches the room.
func (t *talk) change(work func(*ports.RoomState)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	work(&t.state)
	close(t.changed)
	t.changed = make(chan struct{})
}

// save stores the room with what was said, and only then shows it. It is called within change.
func (t *talk) save(next ports.Room, said ...ports.RoomMessage) error {
	if t.state.Closed {
		return ports.Errorf(ports.CodeSessionClosed, "The room is closed. Open it again to go on.")
	}
	for i := range said {
		said[i].Seq, said[i].At = t.lastSeq()+1+i, t.rooms.Clock.Now()
	}
	if err := t.rooms.Store.Save(context.Background(), next, said...); err != nil {
		return err
	}
	t.state.Room, t.state.Log = next, append(t.state.Log, said...)
	return nil
}

func (t *talk) lastSeq() int {
	if len(t.state.Log) == 0 {
		return 0
	}
	return t.state.Log[len(t.state.Log)-1].Seq
}

// keep is save for what holds in this process even if the store fails.
func (t *talk) keep(next ports.Room, said ...ports.RoomMessage) {
	if err := t.save(next, said...); err != nil && !t.state.Closed {
		t.rooms.Warn(ports.Warnf("room_not_saved", "%v", err))
	}
	t.state.Room = next
}

func (t *talk) Say(text string) error {
	err := thread.CheckText("The message", text, thread.MaxBotText)
	if err == nil {
		t.change(func(state *ports.RoomState) {
			err = t.save(room.UserSaid(state.Room, text), ports.RoomMessage{Text: text})
		})
	}
	return err
}

func (t *talk) Control(control ports.RoomControl) (err error) {
	t.change(func(state *ports.RoomState) {
		switch control {
		case ports.RoomPauses:
			t.keep(room.Pause(state.Room))
		case ports.RoomStops:
			t.stop()
		case ports.RoomContinues:
			err = t.save(room.Continue(state.Room))
		}
	})
	return err
}

// stop is called within change.
func (t *talk) stop() {
	t.keep(room.Pause(t.state.Room))
	t.interrupt()
}

func (t *talk) Answer(answer ports.Answer) error { return t.members.answer(t.State().Speaking, answer) }

func (t *talk) speak(from ports.Sender, text string, replyTo int) (seq int, err error) {
	t.change(func(state *ports.RoomState) {
		i := room.Index(state.Room, state.Speaking)
		switch {
		case i < 0 || state.Members[i].Session != from.Session:
			err = errNotSpeaking(state.Name)
			return
		case replyTo > t.lastSeq():
			err = ports.Errorf(ports.CodeInvalidInput, "The room has no message %d to reply to.", replyTo)
			return
		}
		var next ports.Room
		speaker := ports.RoomWake{Member: state.Speaking, Rights: from.Rights}
		if next, err = room.MemberSaid(state.Room, speaker, text, state.Budget); err == nil {
			err = t.save(next, ports.RoomMessage{Member: state.Speaking, Text: text, ReplyTo: replyTo})
			seq = t.lastSeq()
		}
	})
	return seq, err
}

func (t *talk) run() {
	for state := t.State(); !state.Closed; state = t.State() {
		if _, _, due := room.Next(state.Room); due {
			t.giveTurn()
		} else {
			<-state.Changed
		}
	}
}

// giveTurn wakes the next member. A wake that fails is shown, and not tried again.
func (t *talk) giveTurn() {
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	var wake ports.RoomWake
	var due bool
	t.change(func(state *ports.RoomState) {
		var next ports.Room
		if next, wake, due = room.Next(state.Room); due {
			t.keep(next)
			state.Speaking, t.interrupt = wake.Member, interrupt
		}
	})
	if !due {
		return
	}
	err := crash.Guard("The turn", func() error { return t.members.wake(ctx, wake) })
	t.change(func(state *ports.RoomState) {
		state.Speaking, state.Step, state.Questions = "", ports.Title{}, nil
		if err != nil && ctx.Err() == nil {
			t.keep(state.Room, ports.RoomMessage{Member: wake.Member, Text: ports.AsError(err).Message, Failed: true})
		}
	})
}
