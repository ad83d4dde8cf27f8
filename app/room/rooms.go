// Package room runs rooms: it wakes their members one at a time, each in a session of
// its own that it opens at the hub.
package room

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"icode/app/relay"
	"icode/domain/persona"
	"icode/domain/room"
	"icode/ports"
)

// Rooms makes, opens and deletes rooms. It is safe for concurrent use.
type Rooms struct {
	Hub      ports.Hub
	Store    ports.RoomStore
	Personas func() ports.Personas
	// Settings reads those of a directory afresh.
	Settings func(dir string) ports.Settings
	Clock    ports.Clock
	// Warn is told the warnings of the members.
	Warn func(ports.Warning)

	mu   sync.Mutex
	open map[string]*talk
}

// Create makes a room that works in a directory. The first persona is its host.
func (s *Rooms) Create(ctx context.Context, name, dir string, ids []string) (ports.Room, error) {
	if !persona.ValidID(name) {
		return ports.Room{}, ports.Errorf(ports.CodeInvalidInput,
			"%.80q is no name for a room. Use up to 64 of a-z, 0-9 and single dashes.", name)
	}
	var cards []ports.Persona
	for _, id := range ids {
		card, err := s.Personas().Load(id)
		if err != nil {
			return ports.Room{}, err
		}
		cards = append(cards, card)
	}
	made, log, err := room.New(name, dir, cards)
	if err != nil {
		return made, err
	}
	for i := range log {
		log[i].At = s.Clock.Now()
	}
	return made, s.Store.Create(ctx, made, log)
}

// claim takes a room, and then reads it.
func (s *Rooms) claim(ctx context.Context, name string) (state ports.RoomState, release func(), err error) {
	if release, err = s.Store.Claim(ctx, name); err != nil {
		return state, nil, err
	}
	if state.Room, state.Log, err = s.Store.Read(ctx, name); err != nil {
		release()
	}
	return state, release, err
}

// Open takes a room for this process. Its members run in the mode of like and are attended
// as it is. One that wakes for the first time takes its model, unless its card has one.
func (s *Rooms) Open(ctx context.Context, name string, like ports.OpenOptions) (ports.OpenRoom, error) {
	state, release, err := s.claim(ctx, name)
	if err != nil {
		return nil, err
	}
	if len(state.Queue) > 0 && state.Paused == "" { // its process was killed
		state.Paused = ports.PausedByUser
	}
	state.Budget, _ = s.Settings(state.Dir).Int(ports.RoomBudget)
	t := newTalk(s, state, like, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.open, name)
		release()
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[string]*talk{}
	}
	s.open[name] = t
	return t, nil
}

// Speak posts a message of the member whose turn it is, and gives its number.
func (s *Rooms) Speak(name string, from ports.Sender, text string, replyTo int) (int, error) {
	s.mu.Lock()
	t := s.open[name]
	s.mu.Unlock()
	if t == nil {
		return 0, errNotSpeaking(name)
	}
	return t.speak(from, text, replyTo)
}

func errNotSpeaking(name string) error {
	return ports.Errorf(ports.CodeInvalidInput, "Not sent: you speak in the room %s only when it wakes you.", name)
}

// Mute changes whether anything but the user's mention wakes a member.
func (s *Rooms) Mute(ctx context.Context, name, member string, muted bool) error {
	state, release, err := s.claim(ctx, name)
	if err != nil {
		return err
	}
	defer release()
	changed, err := room.Mute(state.Room, member, muted)
	if err != nil {
		return err
	}
	return s.Store.Save(ctx, changed)
}

// Delete removes a room with its log and its members' sessions.
func (s *Rooms) Delete(ctx context.Context, name string) error {
	state, release, err := s.claim(ctx, name)
	if err != nil {
		return err
	}
	defer release()
	for _, member := range state.Members {
		if member.Session == "" {
			continue
		}
		if err := s.Hub.Delete(ctx, member.Session); err != nil && !isGone(err) {
			return err
		}
	}
	return s.Store.Delete(ctx, name)
}

func isGone(err error) bool {
	failure, coded := errors.AsType[*ports.Error](err)
	return coded && failure.Code == ports.CodeSessionNotFound
}

// Close closes the rooms that are still open.
func (s *Rooms) Close() error {
	s.mu.Lock()
	open := slices.Collect(maps.Values(s.open))
	s.mu.Unlock()
	for _, t := range open {
		t.Close()
	}
	return nil
}

// Settle waits until nobody in a room is speaking or due to.
// Meanwhile it puts the members' questions to the person of a session.
func Settle(ctx context.Context, open ports.OpenRoom, lead ports.Session) (ports.RoomState, error) {
	questions := relay.New(lead, func(answer ports.Answer) { _ = open.Answer(answer) }) // one that has closed needs none
	defer questions.Show(ctx, nil)
	for {
		state := open.State()
		questions.Show(ctx, relay.From("@"+state.Speaking, state.Questions))
		if _, _, due := room.Next(state.Room); state.Closed || state.Speaking == "" && !due {
			return state, nil
		}
		select {
		case <-state.Changed:
		case <-ctx.Done():
			return state, ctx.Err()
		}
	}
}
