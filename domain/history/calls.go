package history

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

const (
	maxIDLength   = 40
	maxNameLength = 64
)

// Admit readies a new reply for the store: a call whose id is missing, taken or
// unacceptable to some provider gets a new one.
func Admit(reply ports.Reply, earlier []ports.Item) ports.Reply {
	if len(reply.Calls()) == 0 {
		return reply
	}
	reply.Parts = slices.Clone(reply.Parts)
	for i, part := range reply.Parts {
		if part.Call == nil {
			continue
		}
		call := *part.Call
		call.OwnID = ownID(call.ID, earlier, reply.Parts[:i])
		for tries := 1; ; tries++ {
			calls, taken := findCall(call.ID, earlier, reply.Parts[:i])
			if !taken && call.ID == legal(call.ID, maxIDLength) {
				break
			}
			call.ID = fmt.Sprintf("call%05d", calls+tries) // nine letters and digits suit the strictest servers
		}
		reply.Parts[i].Call = &call
	}
	return reply
}

// ownID keeps an id of the form name:number, and counts on from a number that is taken.
// For any other id it is empty.
func ownID(id string, items []ports.Item, parts []ports.Part) string {
	name, digits, _ := strings.Cut(strings.TrimSpace(id), ":")
	number, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || len(name) > 2*maxNameLength {
		return ""
	}
	for {
		id = fmt.Sprintf("%s:%d", name, number)
		calls, taken := findCall(id, items, parts)
		if !taken {
			return id
		}
		number = max(number+1, uint64(calls))
	}
}

// findCall counts the calls in some items and parts, and reports whether one has an id.
func findCall(id string, items []ports.Item, parts []ports.Part) (calls int, found bool) {
	look := func(parts []ports.Part) {
		for i := range parts {
			if call := parts[i].Call; call != nil {
				calls, found = calls+1, found || call.ID == id || id != "" && call.OwnID == id
			}
		}
	}
	for i := range items {
		if reply := items[i].Reply; reply != nil {
			look(reply.Parts)
		}
	}
	look(parts)
	return calls, found
}

// Arguments returns a call's arguments as a JSON object, or false if they are not one.
func Arguments(call ports.ToolCall) (json.RawMessage, bool) {
	text := strings.TrimSpace(call.Arguments)
	var inner string
	if strings.HasPrefix(text, `"`) && json.Unmarshal([]byte(text), &inner) == nil {
		text = strings.TrimSpace(inner) // encoded twice
	}
	if text == "" || text == "null" {
		text = "{}"
	}
	object := json.RawMessage(strings.ToValidUTF8(text, "\uFFFD"))
	return object, object[0] == '{' && json.Valid(object)
}

// replayable gives a call the name and arguments that a provider will take back.
func replayable(call ports.ToolCall) *ports.ToolCall {
	call.Name = legal(call.Name, maxNameLength)
	if arguments, ok := Arguments(call); ok {
		call.Arguments = string(arguments)
	} else {
		call.Arguments = "{}"
	}
	return &call
}

// legal spells a name with 1 to limit characters from [A-Za-z0-9_-].
func legal(name string, limit int) string {
	if name == "" {
		return "unnamed"
	}
	name = strings.Map(func(r rune) rune {
		if r == '-' || ('0' <= r && r <= '9') || ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') {
			return r
		}
		return '_'
	}, name)
	return name[:min(len(name), limit)]
}

// Unanswered lists the calls that have no result, as a killed process leaves them.
func Unanswered(items []ports.Item) []ports.ToolCall {
	var open []ports.ToolCall
	for _, item := range items {
		switch {
		case item.Reply != nil:
			open = append(open, item.Reply.Calls()...)
		case item.Result != nil:
			open = slices.DeleteFunc(open, func(call ports.ToolCall) bool { return call.ID == item.Result.ID })
		}
	}
	return open
}
