package room

import (
	"fmt"
	"slices"
	"strings"

	"icode/ports"
)

// maxBriefingBytes keeps a member that has slept through a long talk within its window.
const maxBriefingBytes = 96 << 10

// Briefing is what a member is given as it wakes: what was said since it last did, less its own words.
// Every line is quoted, so that no text can pass for the heading of another's message.
func Briefing(r ports.Room, log []ports.RoomMessage, id string) string {
	var others, entries []string
	for _, member := range r.Members {
		if member.ID != id {
			others = append(others, fmt.Sprintf("@%s (%q)", member.ID, member.Name))
		}
	}
	seen, size := r.Members[Index(r, id)].Seen, 0
	for _, message := range slices.Backward(log) {
		if message.Seq <= seen || message.Member == id || message.Failed {
			continue
		}
		size += len(message.Text)
		if size > maxBriefingBytes && len(entries) > 0 {
			entries = append(entries, "[Earlier messages are left out.]")
			break
		}
		entries = append(entries, heading(message)+"\n> "+strings.ReplaceAll(message.Text, "\n", "\n> "))
	}
	slices.Reverse(entries)
	return fmt.Sprintf("You are @%s, in a room with the user and %s. It passes on what was said there:\n\n%s\n\n"+
		"Answer with send_message. Another member answers only if you mention it.",
		id, strings.Join(others, ", "), strings.Join(entries, "\n\n"))
}

func heading(message ports.RoomMessage) string {
	speaker := "The user"
	if message.Member != "" {
		speaker = "@" + message.Member
	}
	if message.ReplyTo > 0 {
		speaker += fmt.Sprintf(", in reply to %d", message.ReplyTo)
	}
	return fmt.Sprintf("[%d] %s:", message.Seq, speaker)
}
