// Package foreign reads the sessions that other agents have stored, and decides what an import does with each.
package foreign

import (
	"slices"
	"time"

	"icode/ports"
)

// Agent is a program whose sessions can be read.
type Agent string

// The agents.
const (
	ClaudeCode Agent = "Claude Code"
	ICode      Agent = "iCode"
)

const (
	// Format is the origin of imported replies. No provider has it, so their reasoning is never sent.
	Format ports.WireFormat = "imported"
	// Topic is that of the notice which ends every import.
	Topic = "import"
)

// Session is another agent's conversation, in icode's terms.
type Session struct {
	Agent Agent
	ID    string // as that agent knows it
	Dir   string
	// Title is empty if the session has none. TitleChosen is set if the user gave it.
	Title       string
	TitleChosen bool
	// Items end with the notice on Topic.
	Items []ports.Item
	// Losses are sentences on what could not be read.
	Losses []string
}

// Version tells one state of a source from another.
func (s Session) Version() Version {
	last := s.Items[len(s.Items)-1]
	return Version{Items: last.Seq, UnixNano: last.At.UnixNano()}
}

// Version is the position and the time of the notice that ends an import.
type Version struct {
	Items    int
	UnixNano int64
}

// Updated is when the session was last active.
func (s Session) Updated() time.Time { return s.Items[len(s.Items)-1].At }

// Unwanted is the error for a sound file that holds nothing to import.
type Unwanted string

func (u Unwanted) Error() string { return string(u) }

// LastImportedTurn is the last turn among some items that took place in another agent, or 0.
func LastImportedTurn(items []ports.Item) int {
	for _, item := range slices.Backward(items) {
		if item.Reply != nil && item.Reply.Origin.Format == Format || item.Notice != nil && item.Notice.Topic == Topic {
			return item.Turn
		}
	}
	return 0
}
