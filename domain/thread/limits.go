package thread

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"icode/ports"
)

// The limits on texts, in characters.
const (
	MaxThreadText = 100_000
	MaxBotText    = 20_000
	MaxKey        = 256
	MaxTitle      = 80
)

// The limits on traffic.
const (
	// MaxChain is how many messages one request of the user's may lead to. Unlike a limit
	// on depth, it also stops agents that each write to several others.
	MaxChain   = 50
	MaxWaiting = 100
)

// CheckText refuses a parameter that is blank or too long.
func CheckText(name, text string, limit int) error {
	if strings.TrimSpace(text) == "" {
		return refuse("%s is blank.", name)
	}
	if length := utf8.RuneCountInString(text); length > limit {
		return refuse("%s has %d characters, and the limit is %d. Shorten it.", name, length, limit)
	}
	return nil
}

// MessageID is the same for each try to send a message.
func MessageID(sender, to, key string) string {
	digest := sha256.Sum256([]byte(sender + "\n" + to + "\n" + key))
	return hex.EncodeToString(digest[:12])
}

// Admit refuses a message that would pass a limit.
func Admit(message ports.InboxMessage, before ports.InboxTraffic, handoffsPerHour int) error {
	switch {
	case before.InChain >= MaxChain:
		return refuse("Not sent: one request of the user's has led to %d messages between agents, which is the limit. "+
			"Send no more, and say how things stand.", MaxChain)
	case message.Handoff && before.HandoffsThisHour >= handoffsPerHour:
		return refuse("Not sent: the limit of %d handoffs in an hour is reached (%s). Tell the user instead.",
			handoffsPerHour, ports.BotHandoffs)
	case before.Waiting >= MaxWaiting:
		return refuse("Not sent: %d messages are already waiting for that session.", MaxWaiting)
	}
	return nil
}

func refuse(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}
