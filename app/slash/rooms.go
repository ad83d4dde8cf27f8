package slash

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	rooms "icode/app/room"
	"icode/domain/room"
	"icode/ports"
)

// logTail is how many messages are shown of a room that is only looked at.
const logTail = 50

func botCommand() command {
	return command{
		run: talkToBot,
		SlashCommand: ports.SlashCommand{
			Name:  "bot",
			Cedes: []string{"bot"},
			Usage: "[id] [message]",
			Hint:  "a persona's id, and a message",
			Help:  "Go to a persona's standing session, or send it a message",
			More:  "A Bot is a persona's one lasting conversation. It is made when you first use it.",
		},
	}
}

func roomCommand() command {
	return command{
		run: useRoom,
		SlashCommand: ports.SlashCommand{
			Name:  "room",
			Cedes: []string{"room"},
			Usage: "[name] [message]",
			Hint:  "a room's name and a message, or new, continue, mute, unmute or delete",
			Help:  "Talk with several personas at once",
			More: "/room new design ada bob makes a room with ada as its host, and /room design opens it. " +
				"/room mute design bob, /room unmute design bob and /room delete design change it.",
		},
	}
}

// firstWord cuts a text at its first space or line end.
func firstWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// like is what the sessions that a command opens take from the one that it was typed in.
func (c call) like() ports.OpenOptions {
	like := ports.OpenOptions{Surface: ports.SurfaceCLI, Mode: c.before.Info.Mode, Attended: !c.OneShot}
	like.Model = c.before.Chosen.Model
	if c.InPerson {
		like.Surface = ports.SurfaceTUI
	}
	return like
}

func talkToBot(ctx context.Context, c call) (ports.SlashResult, error) {
	id, text := firstWord(c.Argument)
	if id == "" {
		list := personaList(c.Bots.Personas(), "")
		return ports.SlashResult{Text: "Each persona has a Bot: /bot ID, and then a message.\n\n" + list}, nil
	}
	card, err := c.Bots.Personas().Load(strings.TrimPrefix(id, "@"))
	if err != nil {
		return ports.SlashResult{}, err
	}
	if text != "" && !c.InPerson {
		ask := func(ctx context.Context) (string, error) {
			answer, err := c.Bots.Ask(ctx, card, c.like(), c.session, text)
			return cmp.Or(answer, card.Name+" sent you no message."), err
		}
		return ports.SlashResult{Aside: ask}, nil
	}
	session, err := c.Bots.Session(ctx, card, c.like())
	if err == nil && text != "" {
		err = c.Bots.Tell(ctx, session, c.like(), text)
	}
	text = fmt.Sprintf("The Bot %s is session %s.", card.Name, ports.ShortID(session))
	return ports.SlashResult{Text: text, View: ports.SlashView{Resume: session}}, err
}

// roomVerbs are the words that no room can be named.
func roomVerbs() []string { return []string{"list", "new", "continue", "mute", "unmute", "delete"} }

func useRoom(ctx context.Context, c call) (ports.SlashResult, error) {
	verb, rest := firstWord(c.Argument)
	words := strings.Fields(strings.NewReplacer(",", " ", "@", "").Replace(rest))
	switch {
	case verb == "" || verb == "list":
		return listRooms(ctx, c)
	case verb == "new" && len(words) > 0:
		return newRoom(ctx, c, words[0], words[1:])
	case verb == "continue" && len(words) == 1:
		return enterRoom(ctx, c, words[0], func(open ports.OpenRoom) error { return open.Control(ports.RoomContinues) })
	case (verb == "mute" || verb == "unmute") && len(words) == 2:
		err := c.Rooms.Mute(ctx, words[0], words[1], verb == "mute")
		return ports.SlashResult{Text: fmt.Sprintf("@%s is %sd in %s.", words[1], verb, words[0])}, err
	case verb == "delete" && len(words) == 1:
		return ports.SlashResult{Text: "The room " + words[0] + " is deleted."}, c.Rooms.Delete(ctx, words[0])
	case slices.Contains(roomVerbs(), verb):
		return fail(ports.CodeInvalidInput,
			"Use /room new NAME PERSONA..., continue NAME, mute NAME PERSONA, unmute NAME PERSONA or delete NAME.")
	case rest != "":
		return enterRoom(ctx, c, verb, func(open ports.OpenRoom) error { return open.Say(rest) })
	case c.InPerson:
		return enterRoom(ctx, c, verb, func(ports.OpenRoom) error { return nil })
	}
	shown, log, err := c.Rooms.Store.Read(ctx, verb)
	return ports.SlashResult{Text: describeRoom(shown) + "\n\n" + roomLog(shown, log[max(0, len(log)-logTail):])}, err
}

func listRooms(ctx context.Context, c call) (ports.SlashResult, error) {
	all, err := c.Rooms.Store.List(ctx)
	var lines []string
	for _, one := range all {
		lines = append(lines, "- "+describeRoom(one))
	}
	text := cmp.Or(strings.Join(lines, "\n"), "There are no rooms. /room new NAME PERSONA PERSONA makes one.")
	return ports.SlashResult{Text: text}, err
}

func newRoom(ctx context.Context, c call, name string, personas []string) (ports.SlashResult, error) {
	if slices.Contains(roomVerbs(), name) {
		return fail(ports.CodeInvalidInput, "A room cannot be named %s, which is a word of /room.", name)
	}
	made, err := c.Rooms.Create(ctx, name, c.before.Info.Dir, personas)
	if err != nil || !c.InPerson {
		return ports.SlashResult{Text: "Made the room " + describeRoom(made)}, err
	}
	return enterRoom(ctx, c, name, func(ports.OpenRoom) error { return nil })
}

// enterRoom opens a room and acts in it. The chat then shows it. Others get what is said until the talk ends.
func enterRoom(ctx context.Context, c call, name string, act func(ports.OpenRoom) error) (ports.SlashResult, error) {
	enter := func(ctx context.Context) (open ports.OpenRoom, logged int, err error) {
		if open, err = c.Rooms.Open(ctx, name, c.like()); err != nil {
			return nil, 0, err
		}
		logged = len(open.State().Log)
		if err = act(open); err != nil {
			open.Close()
		}
		return open, logged, err
	}
	if c.InPerson {
		open, _, err := enter(ctx)
		return ports.SlashResult{View: ports.SlashView{Room: open}}, err
	}
	return ports.SlashResult{Aside: func(ctx context.Context) (string, error) {
		open, logged, err := enter(ctx)
		if err != nil {
			return "", err
		}
		defer open.Close()
		state, err := rooms.Settle(ctx, open, c.session)
		if err != nil {
			return "", err
		}
		return answersIn(state.Room, state.Log[logged:])
	}}, nil
}

// answersIn writes what the members have said. It fails if all that woke have failed.
func answersIn(r ports.Room, log []ports.RoomMessage) (string, error) {
	log = slices.DeleteFunc(slices.Clone(log), func(message ports.RoomMessage) bool { return message.Member == "" })
	if len(log) > 0 && !slices.ContainsFunc(log, func(message ports.RoomMessage) bool { return !message.Failed }) {
		return "", ports.Errorf(ports.CodeTurnFailed, "%s", roomLog(r, log))
	}
	return cmp.Or(roomLog(r, log), "Nobody answered."), nil
}

func describeRoom(r ports.Room) string {
	var members []string
	for i, member := range r.Members {
		name := "@" + member.ID
		if i == 0 {
			name += " (host)"
		}
		if member.Muted {
			name += " (muted)"
		}
		members = append(members, name)
	}
	return fmt.Sprintf("`%s`: %s, in %s", r.Name, strings.Join(members, ", "), r.Dir)
}

func roomLog(r ports.Room, log []ports.RoomMessage) string {
	var entries []string
	for _, message := range log {
		speaker := "You"
		if i := room.Index(r, message.Member); i >= 0 {
			speaker = r.Members[i].Name
		}
		if message.Failed {
			speaker += " could not answer"
		}
		entries = append(entries, speaker+": "+strings.ReplaceAll(message.Text, "\n", "\n  "))
	}
	if r.Paused != "" {
		why := ""
		if r.Paused == ports.PausedByBudget {
			why = " after " + ports.Counted(r.Spent, "message")
		}
		entries = append(entries, fmt.Sprintf("The room is paused%s. /room continue %s goes on.", why, r.Name))
	}
	return strings.Join(entries, "\n\n")
}
