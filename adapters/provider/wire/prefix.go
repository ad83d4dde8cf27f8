package wire

import (
	"slices"
	"sync"

	"icode/ports"
)

// openSteps is how many steps at the end of a request are encoded each time,
// since a format may mark them for the provider's cache.
const openSteps = 3

// Prefix keeps the JSON of the messages that one request shares with the next,
// so that a step costs the same however long the conversation is. S is what a
// format has to know of earlier messages to encode later ones.
//
// It knows a message again by ports.Message.Same. So the parts of a message must
// never be changed in place, and a message that is built anew is encoded anew.
type Prefix[S any] struct {
	mu      sync.Mutex
	sources []ports.Message
	encoded []byte // only appended to, since requests under way read it
	state   S
}

// Settle returns the encoding of all but the last steps, the state after that,
// and the messages that are left. It gives encode whole steps that it has not seen.
func (p *Prefix[S]) Settle(messages []ports.Message, encode func(*S, []ports.Message) []any) (settled []byte, state S, open []ports.Message, err error) {
	cut := len(messages)
	for steps := 0; cut > 0 && steps < openSteps; {
		if cut--; startsStep(messages, cut) {
			steps++
		}
	}
	if cut == 0 {
		return nil, state, messages, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	w, known := jsonWriter{}, len(p.sources)
	if known <= cut && startsStep(messages, known) && slices.EqualFunc(p.sources, messages[:known], ports.Message.Same) {
		w.out, state = p.encoded, p.state
	} else {
		known = 0
	}
	if w.elements(encode(&state, messages[known:cut])); w.err != nil {
		return nil, state, nil, w.err
	}
	p.sources, p.encoded, p.state = messages[:cut], w.out, state
	return w.out, state, messages[cut:], nil
}

// startsStep reports whether a reply starts at i. No format joins messages across that point.
func startsStep(messages []ports.Message, i int) bool {
	return i > 0 && messages[i].Role == ports.RoleAssistant && messages[i-1].Role != ports.RoleAssistant
}
