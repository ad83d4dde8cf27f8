package room

import (
	"context"
	"errors"
	"slices"
	"sync"

	"icode/domain/room"
	"icode/ports"
)

// members holds the sessions of a room's members, from their first wake until the room closes.
type members struct {
	talk *talk
	like ports.OpenOptions

	mu    sync.Mutex
	seats map[string]*seat
}

// seat is the hold on one member's session.
type seat struct {
	session  ports.Session
	follower ports.Follower
}

// wake gives a member what it has not seen, and waits for the end of its turn.
func (m *members) wake(ctx context.Context, wake ports.RoomWake) error {
	seat, err := m.seat(ctx, wake.Member)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	state := m.talk.State()
	wait, err := seat.follower.Run(ctx, ports.Send{
		From: "the room " + state.Name, Text: room.Briefing(state.Room, state.Log, wake.Member),
		Envelope: &ports.Envelope{Cause: ports.Cause{Rights: wake.Rights}},
	})
	if err != nil {
		return err
	}
	m.update(wake.Member, func(member *ports.RoomMember) { member.Seen = state.Log[len(state.Log)-1].Seq })
	if end := wait(); end.Error != nil {
		return end.Error
	}
	return nil
}

func (m *members) update(id string, change func(*ports.RoomMember)) {
	m.talk.change(func(state *ports.RoomState) { m.talk.keep(room.WithMember(state.Room, id, change)) })
}

func (m *members) held(id string) *seat {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.seats[id]
}

func (m *members) seat(ctx context.Context, id string) (*seat, error) {
	if held := m.held(id); held != nil {
		return held, nil
	}
	session, err := m.open(ctx, id)
	if err != nil {
		return nil, err
	}
	snapshot, events := session.Watch(context.WithoutCancel(ctx))
	speaks := func(tool ports.ToolInfo) bool { return tool.Kind == ports.KindMessage }
	if !slices.ContainsFunc(snapshot.Runtime.Tools, speaks) {
		err = ports.Errorf(ports.CodeInvalidInput,
			"Its agent %s has no SendMessage tool. Add that to the agent's tools.", snapshot.Info.Agent)
	} else {
		_, err = session.Do(ctx, ports.SetMode{Mode: m.like.Mode}) // it may have been live in another
	}
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.seats[id] = &seat{session, m.talk.rooms.Hub.Follow(session, events, m.observe)}
	return m.seats[id], nil
}

// open resumes a member's session, or starts one if it has none or that was deleted.
func (m *members) open(ctx context.Context, id string) (ports.Session, error) {
	rooms, state := m.talk.rooms, m.talk.State()
	member := state.Members[room.Index(state.Room, id)]
	options := ports.OpenOptions{Surface: ports.SurfaceRoom, Mode: m.like.Mode, Attended: m.like.Attended}
	if member.Session != "" {
		options.Resume = member.Session
		if session, err := rooms.Hub.Open(ctx, options); !isGone(err) {
			return session, err
		}
	}
	card, err := rooms.Personas().Load(id)
	if err != nil {
		return nil, err
	}
	options.Resume, options.Reconfigure = "", ports.Reconfigure{Persona: id, Room: state.Name, Dir: state.Dir}
	if card.Model == "" {
		options.Model = m.like.Model
	}
	session, err := rooms.Hub.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := session.Do(ctx, ports.Rename{Title: member.Name + " in " + state.Name}); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	started := session.State().Info.ID
	m.update(id, func(member *ports.RoomMember) { member.Session, member.Seen = started, 0 })
	return session, nil
}

// observe shows the steps and questions of the member who is speaking.
func (m *members) observe(event ports.Event) {
	without := func(questions []ports.Question, id string) []ports.Question {
		return slices.DeleteFunc(slices.Clone(questions), func(q ports.Question) bool { return q.ID == id })
	}
	switch event := event.(type) {
	case ports.CallStarted:
		if event.Kind != ports.KindMessage {
			m.talk.change(func(state *ports.RoomState) { state.Step = event.Title })
		}
	case ports.QuestionOpened:
		m.talk.change(func(state *ports.RoomState) {
			state.Questions = append(without(state.Questions, event.ID), event.Question)
		})
	case ports.QuestionClosed:
		m.talk.change(func(state *ports.RoomState) { state.Questions = without(state.Questions, event.ID) })
	case ports.Warning:
		m.talk.rooms.Warn(event)
	default:
	}
}

func (m *members) answer(id string, answer ports.Answer) error {
	held := m.held(id)
	if held == nil {
		return ports.Errorf(ports.CodeInvalidInput, "That question is no longer open.")
	}
	_, err := held.session.Do(context.Background(), answer)
	return err
}

func (m *members) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, held := range m.seats {
		if err := held.follower.Close(); err != nil {
			m.talk.rooms.Warn(ports.Warnf("shutdown", "%v", err))
		}
	}
}
