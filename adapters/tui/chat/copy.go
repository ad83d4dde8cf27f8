package chat

import (
	"slices"
	"strconv"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
)

// copier puts messages on the clipboard.
type copier struct {
	env        ui.Env
	transcript *transcript.View
}

func (c copier) actions() action.Table {
	return action.Table{
		{
			Name:  "copy",
			Usage: "[what]",
			Help:  "Copy messages to the clipboard",
			More: "Alone, it copies the agent's last message. A number takes that many, as in /copy 3 or " +
				"/copy user 2, and /copy agent all takes every one.",
			Arguments: copyArguments,
			Run:       c.copy,
		},
	}
}

func copyArguments() []action.Argument {
	return []action.Argument{
		{Value: "agent", Help: "The agent's last message"},
		{Value: "user", Help: "Your last message"},
		{Value: "all", Help: "The whole conversation"},
	}
}

func (c copier) copy(argument string) {
	messages, mixed, ok := selectMessages(c.transcript.Messages(), argument)
	switch {
	case !ok:
		c.env.Toast(ui.Caution, c.env.T("Use /copy [agent|user] [N|all], or /copy all."))
		return
	case len(messages) == 0:
		c.env.Toast(ui.Caution, c.env.T("There is no such message to copy yet."))
		return
	}
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = message.Text
		switch {
		case mixed && message.FromUser:
			texts[i] = "## " + c.env.T("User") + "\n\n" + message.Text
		case mixed:
			texts[i] = "## " + c.env.T("Agent") + "\n\n" + message.Text
		}
	}
	c.env.Copy(strings.Join(texts, "\n\n"))
}

// selectMessages reads "[agent|user] [N|all]". A bare "all" takes both sides, mixed.
func selectMessages(all []transcript.Message, argument string) (messages []transcript.Message, mixed, ok bool) {
	words := strings.Fields(strings.ToLower(argument))
	if slices.Equal(words, []string{"all"}) {
		return all, true, true
	}
	fromUser := len(words) > 0 && words[0] == "user"
	if fromUser || (len(words) > 0 && words[0] == "agent") {
		words = words[1:]
	}
	messages = slices.DeleteFunc(slices.Clone(all), func(m transcript.Message) bool { return m.FromUser != fromUser })
	count := 1
	switch rest := strings.Join(words, " "); rest {
	case "":
	case "all":
		count = len(messages)
	default:
		count, _ = strconv.Atoi(rest)
		if count < 1 {
			return nil, false, false
		}
	}
	return messages[max(0, len(messages)-count):], false, true
}
