package ports

import "context"

// AskAside asks a session, at any time, for the Receipt's Aside: the model's answer to a
// question about the conversation. It is paid for, and neither stored nor seen by a turn.
type AskAside struct {
	Question string `json:"question,omitempty"`
}

func (AskAside) isCommand() {}

// Aside makes the request and waits for it. A Cancel ends it, as its context does.
type Aside func(context.Context) (answer string, err error)

// Relay asks a session, at any time, for the Receipt's Relayed, which puts another session's question to its person.
type Relay struct {
	Question Question `json:"question"`
}

func (Relay) isCommand() {}
