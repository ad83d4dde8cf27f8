// Package room holds the rules of a room: who a message wakes, and when the talk pauses.
// Each rule takes a room and returns it changed, and leaves its argument as it was.
package room

import (
	"slices"
	"strings"

	"icode/ports"
)

// The limits on members.
const (
	MinMembers = 2
	MaxMembers = 6
)

// New makes a room whose host is the first of the personas, with their greetings as its log.
func New(name, dir string, cards []ports.Persona) (ports.Room, []ports.RoomMessage, error) {
	r := ports.Room{Name: name, Dir: dir}
	var log []ports.RoomMessage
	if len(cards) < MinMembers || len(cards) > MaxMembers {
		return r, nil, refuse("A room has %d to %d personas, not %d.", MinMembers, MaxMembers, len(cards))
	}
	for _, card := range cards {
		if Index(r, card.ID) >= 0 {
			return r, nil, refuse("The persona %s is named twice.", card.ID)
		}
		r.Members = append(r.Members, ports.RoomMember{ID: card.ID, Name: card.Name})
		if card.RoomGreeting != "" {
			log = append(log, ports.RoomMessage{Seq: len(log) + 1, Member: card.ID, Text: card.RoomGreeting})
		}
	}
	return r, log, nil
}

// Index finds a member by its id, or gives -1.
func Index(r ports.Room, id string) int {
	return slices.IndexFunc(r.Members, func(member ports.RoomMember) bool { return member.ID == id })
}

// UserSaid starts the budget afresh and ends a pause. It wakes those who are mentioned,
// even if they are muted, and with no mention the host, unless that is muted.
func UserSaid(r ports.Room, text string) ports.Room {
	if r.Paused != "" {
		r.Queue = nil // the user has moved on from the talk that was held
	}
	r.Spent, r.Paused = 0, ""
	named, everyone := Mentions(r, text)
	switch host := r.Members[0]; {
	case everyone:
		named = append(named, r.Members...)
	case len(named) == 0 && !host.Muted:
		named = append(named, host)
	}
	for _, member := range named {
		r = wake(r, ports.RoomWake{Member: member.ID})
	}
	return r
}

// MemberSaid counts a message against the budget, and wakes the others that it mentions,
// unless they are muted. They get no more rights than the speaker has.
func MemberSaid(r ports.Room, speaker ports.RoomWake, text string, budget int) (ports.Room, error) {
	if r.Spent >= budget {
		return r, refuse("Not sent: the room has had its %d messages, and is paused until the user goes on.", budget)
	}
	r.Spent++
	if r.Paused == ports.PausedByUser {
		return r, nil
	}
	named, _ := Mentions(r, text)
	for _, member := range named {
		if member.ID != speaker.Member && !member.Muted {
			r = wake(r, ports.RoomWake{Member: member.ID, Rights: speaker.Rights})
		}
	}
	if r.Spent >= budget {
		r.Paused = ports.PausedByBudget
	}
	return r, nil
}

// wake queues a member once, however many ask for it.
func wake(r ports.Room, next ports.RoomWake) ports.Room {
	r.Queue = slices.Clone(r.Queue)
	if i := slices.IndexFunc(r.Queue, func(w ports.RoomWake) bool { return w.Member == next.Member }); i >= 0 {
		r.Queue[i].Rights = r.Queue[i].Rights.Intersect(next.Rights)
	} else {
		r.Queue = append(r.Queue, next)
	}
	return r
}

// Next takes the next to speak from the queue, and reports false if nobody may.
func Next(r ports.Room) (ports.Room, ports.RoomWake, bool) {
	if r.Paused != "" || len(r.Queue) == 0 {
		return r, ports.RoomWake{}, false
	}
	next := r.Queue[0]
	r.Queue = r.Queue[1:]
	return r, next, true
}

// Pause drops the wakes that are queued.
func Pause(r ports.Room) ports.Room {
	r.Queue, r.Paused = nil, ports.PausedByUser
	return r
}

// Continue starts the budget afresh, and lets the wakes go on that it held.
func Continue(r ports.Room) ports.Room {
	r.Spent, r.Paused = 0, ""
	return r
}

// Mute changes whether anything but the user's mention wakes a member.
func Mute(r ports.Room, id string, muted bool) (ports.Room, error) {
	id = strings.ToLower(strings.TrimPrefix(id, "@"))
	if Index(r, id) < 0 {
		return r, refuse("The room %s has no member %.80q.", r.Name, id)
	}
	return WithMember(r, id, func(member *ports.RoomMember) { member.Muted = muted }), nil
}

// WithMember changes one of the members.
func WithMember(r ports.Room, id string, change func(*ports.RoomMember)) ports.Room {
	r.Members = slices.Clone(r.Members)
	change(&r.Members[Index(r, id)])
	return r
}

func refuse(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}
