package ports

import (
	"context"
	"slices"
	"time"
)

// The settings of messages between agents.
const (
	ThreadsEnabled BoolKey = "thread_communication.enabled"
	BotHandoffs    IntKey  = "bot.max_handoffs_per_hour"
	RoomBudget     IntKey  = "bot.room_budget"
)

// KindMessage is the family of the tool with which a persona speaks.
const KindMessage ToolKind = "message"

// Rights is the most that the work for a message may do. The zero value limits nothing.
type Rights struct {
	Mode ApprovalMode `json:"mode,omitempty"`
	// Dirs are the working directories of the senders, back to the user, whose calls need approval.
	// What the user has allowed elsewhere was not allowed to them.
	Dirs []string `json:"dirs,omitempty"`
}

// Narrower is the mode that lets less happen unasked. An empty one is no limit.
func (m ApprovalMode) Narrower(other ApprovalMode) ApprovalMode {
	order := []ApprovalMode{ModePlan, ModeManual, ModeAuto, ModeBypass, ""}
	if slices.Index(order, other) < slices.Index(order, m) {
		return other
	}
	return m
}

// Intersect is the rights that two limits leave.
func (r Rights) Intersect(other Rights) Rights {
	dirs := slices.Concat(r.Dirs, other.Dirs)
	slices.Sort(dirs)
	return Rights{Mode: r.Mode.Narrower(other.Mode), Dirs: slices.Compact(dirs)}
}

// InterruptedNotice is the text of the notice that ends a turn which the user has interrupted.
const InterruptedNotice = "The user interrupted this turn. Do not go on with it unless they ask."

// Cause is what a turn's work goes back to.
type Cause struct {
	// Chain names the user's request, however many agents have passed it on.
	Chain string `json:"chain,omitempty"`
	Rights
}

// Envelope goes with a message from another agent, and stays with its item.
type Envelope struct {
	// ID is set for a message of the inbox. Storing its item takes it out of there.
	ID string `json:"id,omitempty"`
	// Sender is a session's id, or empty where a room passes on the user's words.
	Sender string `json:"sender,omitempty"`
	Cause
	// Payers are the sender's limits on spending. They do not leave its process.
	Payers []Allowance `json:"-"`
}

// InboxMessage waits in the store for a session.
type InboxMessage struct {
	Envelope
	To string `json:"to"` // a session's id
	// From names the sender for the model and for people.
	From string `json:"from"`
	Text string `json:"text"`
	// Handoff marks a message to a Bot.
	Handoff bool      `json:"handoff,omitempty"`
	At      time.Time `json:"at"`
}

// InboxTraffic counts the messages that came before a new one.
type InboxTraffic struct {
	InChain          int
	HandoffsThisHour int
	Waiting          int // for the same session
}

// InboxState is how far a message has come.
type InboxState struct {
	Waiting bool
	// Problem says why it will never arrive.
	Problem string
}

// Inbox keeps messages between sessions, for every process that shares the store.
type Inbox interface {
	// Post stores a message if admit accepts it, in one transaction. A message with a known ID
	// is a repeat and changes nothing, or is refused if its text differs.
	Post(ctx context.Context, message InboxMessage, admit func(InboxTraffic) error) (repeat bool, err error)
	// Waiting lists a session's messages, oldest first.
	Waiting(ctx context.Context, session string) ([]InboxMessage, error)
	State(ctx context.Context, id string) (InboxState, error)
	// Return gives up on a message that is waiting.
	Return(ctx context.Context, id, problem string) error
	// TakeReturned gives, once, the problems of the messages from one session to another.
	TakeReturned(ctx context.Context, sender, to string) ([]string, error)
}

// ThreadStatus is what a session is doing.
type ThreadStatus string

// The statuses.
const (
	ThreadCold    ThreadStatus = "cold" // open in no process
	ThreadIdle    ThreadStatus = "idle"
	ThreadRunning ThreadStatus = "running"
	ThreadAsking  ThreadStatus = "waiting for the user"
)

// Presence tells other processes what this one's sessions are doing.
type Presence interface {
	// Announce states statuses by session id. They hold until a time, since a killed process takes none back.
	Announce(ctx context.Context, statuses map[string]ThreadStatus, until time.Time) error
	StatusAt(ctx context.Context, session string, now time.Time) (ThreadStatus, error)
}

// Sender is a main session at the moment when one of its agents sends a message.
type Sender struct {
	Session string
	Dir     string
	Cause
	Payers []Allowance
	// Attended says that a person would answer the questions of a session that the message wakes.
	Attended bool
}
