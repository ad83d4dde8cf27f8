package workspace

import (
	"icode/app/bot"
	"icode/app/room"
	"icode/app/thread"
)

// Messaging is the clients of the hub through which agents reach other sessions.
type Messaging struct {
	Threads *thread.Threads // nil with threads off
	Bots    *bot.Bots
	Rooms   *room.Rooms
	// Shown says that the front end shows every live session, as the chat does and an editor does not.
	Shown bool
}
