// Package thread holds the rules for messages between sessions: what the work for one
// may do, how many there may be, and what another session can read of a conversation.
package thread

import "icode/ports"

// RightsOf is what an agent passes on, in a mode and a directory.
func RightsOf(mode ports.ApprovalMode, dir string) ports.Rights {
	if mode == ports.ModeBypass {
		return ports.Rights{Mode: mode}
	}
	return ports.Rights{Mode: mode, Dirs: []string{dir}}
}

// After is the cause of a session's work once it has read a message. A turn that the user
// or a timer starts has no chain yet. A timer's keeps the rights, as a message may have set it.
func After(cause ports.Cause, message ports.UserMessage) ports.Cause {
	switch envelope := message.Envelope; {
	case envelope != nil && message.Injected:
		return ports.Cause{Chain: cause.Chain, Rights: cause.Intersect(envelope.Rights)}
	case envelope != nil:
		return envelope.Cause
	case message.Injected:
		return cause
	case message.From != "":
		return ports.Cause{Rights: cause.Rights}
	}
	return ports.Cause{}
}
