package ports

import (
	"context"
	"time"
)

// SurfaceRoom marks the session of a room's member, which is in no list of sessions.
const SurfaceRoom Surface = "room"

// Room is two to six personas in one conversation. The store keeps it as one JSON value.
type Room struct {
	Name string `json:"name"`
	Dir  string `json:"cwd"`
	// Members has the host first.
	Members []RoomMember `json:"members"`
	// Queue is who is to speak, in order.
	Queue []RoomWake `json:"queue,omitempty"`
	// Spent counts the members' messages since the user's last.
	Spent  int       `json:"spent,omitempty"`
	Paused RoomPause `json:"paused,omitempty"`
}

// RoomMember is a persona in a room.
type RoomMember struct {
	ID    string `json:"id"` // the persona's
	Name  string `json:"name"`
	Muted bool   `json:"muted,omitempty"`
	// Session is empty until it first wakes.
	Session string `json:"session_id,omitempty"`
	// Seen is the Seq of the last message that it was given.
	Seen int `json:"seen,omitempty"`
}

// RoomWake is a member's turn to come, with the rights of the members who asked for it.
type RoomWake struct {
	Member string `json:"member"`
	Rights Rights `json:"rights,omitzero"`
}

// RoomPause says why a room is paused. It is empty for one that is not.
type RoomPause string

// The pauses.
const (
	PausedByUser   RoomPause = "user"
	PausedByBudget RoomPause = "budget"
)

// RoomMessage is one entry of a room's log.
type RoomMessage struct {
	Seq int       `json:"seq"` // from 1
	At  time.Time `json:"at"`
	// Member is the speaker's id, or empty for the user.
	Member  string `json:"member,omitempty"`
	Text    string `json:"text"`
	ReplyTo int    `json:"reply_to,omitempty"`
	// Failed makes Text the reason why the member could not answer. It is only for people.
	Failed bool `json:"failed,omitempty"`
}

// RoomStore keeps rooms by name. Its errors are coded.
type RoomStore interface {
	Create(ctx context.Context, room Room, log []RoomMessage) error
	List(ctx context.Context) ([]Room, error)
	// Claim takes a room for one holder among all processes, until release.
	Claim(ctx context.Context, name string) (release func(), err error)
	Read(ctx context.Context, name string) (Room, []RoomMessage, error)
	// Save replaces a room and adds to its log, both or neither.
	Save(ctx context.Context, room Room, said ...RoomMessage) error
	Delete(ctx context.Context, name string) error
}

// BotStore knows each persona's standing session.
type BotStore interface {
	// BotSession is empty if there is none yet.
	BotSession(ctx context.Context, persona string) (string, error)
	// SetBotSession takes effect only if there is none. It returns the one that stands.
	SetBotSession(ctx context.Context, persona, session string) (string, error)
}

// OpenRoom is a room at work in this process. It is safe for concurrent use.
type OpenRoom interface {
	State() RoomState
	// Say posts the user's message, and wakes whom it should.
	Say(text string) error
	Control(RoomControl) error
	// Answer answers a question of the member who is speaking.
	Answer(Answer) error
	// Close stops the talk, if any is going on.
	Close()
}

// RoomControl is what the user can do to the talk.
type RoomControl string

// The controls.
const (
	RoomPauses    RoomControl = "pause"
	RoomContinues RoomControl = "continue"
	RoomStops     RoomControl = "stop"
)

// RoomState is a room at one moment.
type RoomState struct {
	Room
	Log    []RoomMessage // shared: read, never change
	Budget int
	// Speaking is the id of the member whose turn is running, and Step its latest call.
	Speaking  string
	Step      Title
	Questions []Question
	Closed    bool
	// Changed is closed once this state is out of date.
	Changed <-chan struct{}
}

// MessageView is what an agent has sent, to the user, a room or a Bot.
type MessageView struct {
	// To is empty for the user.
	To   string `json:"to,omitempty"`
	Text string `json:"text"`
}
