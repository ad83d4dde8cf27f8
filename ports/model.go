package ports

import (
	"context"
	"time"
)

// Model is a language model at one address.
type Model interface {
	// Generate makes one request and calls onDelta, on the calling goroutine, as
	// text arrives. It returns a whole reply or an error, never part of a reply.
	// The error is a *ModelError unless the context ended.
	Generate(ctx context.Context, request Request, onDelta func(Delta)) (Reply, error)
}

// Connector makes the Model that a resolved profile describes. It does no I/O.
type Connector interface {
	Connect(ModelProfile) (Model, error)
}

// Request is everything a model is sent. Its messages are well formed: each
// call has a unique id of at most 40 characters from [A-Za-z0-9_-], a legal
// name and a JSON object as arguments; its result follows at once, in call
// order; no text is blank; reasoning and opaque data come from this model's
// Origin, and so does an id of any other form (see ToolCall.OwnID). Neighbouring
// messages may share a role.
type Request struct {
	SessionID       string
	ParentSessionID string // set for sub-agents
	System          string
	Messages        []Message
	Tools           []ToolSpec
	// MaxOutputTokens, if set, replaces the profile's.
	MaxOutputTokens int
}

// Role says who a message is from.
type Role string

// The roles. The system prompt is not a message.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// Message is one entry of a request. User and tool messages hold text and
// images; assistant messages hold the parts of a Reply. Once a message has been
// in a request, nobody changes its parts: a different message gets a new slice.
type Message struct {
	Role   Role
	Parts  []Part
	CallID string // tool messages: the call answered
	Failed bool   // tool messages: the call did not succeed
}

// Same reports, without reading them, whether two messages are copies of one. What was worked
// out for one then holds for the other. Equal messages that were built apart are not the same,
// which costs only the work; history.Growing hands out the same ones from request to request.
func (m Message) Same(other Message) bool {
	return len(m.Parts) == len(other.Parts) && (len(m.Parts) == 0 || &m.Parts[0] == &other.Parts[0]) &&
		m.Role == other.Role && m.CallID == other.CallID && m.Failed == other.Failed
}

// Delta is a piece of a reply that is still being written. It is also an Event.
type Delta struct {
	Kind PartKind `json:"kind"` // PartText or PartReasoning
	Text string   `json:"text"`
}

// Failure classifies a failed model request by what can be done about it.
type Failure string

// The failures.
const (
	FailureTransient   Failure = "transient"   // network fault, cut-off stream, overload, rate limit
	FailureUnreachable Failure = "unreachable" // no connection could be made
	FailureTimeout     Failure = "timeout"     // silent for longer than the profile allows
	FailureMalformed   Failure = "malformed"   // the server could not parse what the model wrote
	FailureAuth        Failure = "auth"
	FailureQuota       Failure = "quota"
	FailureFiltered    Failure = "filtered"
	FailureOverflow    Failure = "overflow"  // the conversation does not fit the window
	FailureReasoning   Failure = "reasoning" // replayed reasoning was refused; worth one try without it
	FailureImage       Failure = "image"     // an image was refused; worth one try without images
	FailureRejected    Failure = "rejected"  // anything else that waiting cannot cure
)

// Passing reports whether asking again may cure a failure.
func (f Failure) Passing() bool {
	return f == FailureTransient || f == FailureUnreachable || f == FailureTimeout || f == FailureMalformed
}

// ModelError is a failed model request. Neither text ever holds a secret.
type ModelError struct {
	Failure Failure
	Message string // the cause and the way out, in whole sentences
	Detail  string // the server's or the network's own words
	Status  int    // the HTTP status, if the server answered
	// RetryAfter is the wait that the server asked for, if it did.
	RetryAfter time.Duration
	// ContextLimit is the window that an overflow error stated, if it did.
	ContextLimit int
	// TooManyBytes marks an overflow of the request's size in bytes, and not of the window.
	TooManyBytes bool
	// Usage is what a reply that was refused or lost midway is charged for.
	Usage Usage
}

func (e *ModelError) Error() string {
	if e.Detail == "" {
		return e.Message
	}
	return e.Message + " (" + e.Detail + ")"
}
