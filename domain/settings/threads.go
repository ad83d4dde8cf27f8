package settings

import "icode/ports"

func threadFields() []Field {
	return []Field{
		{
			Key: string(ports.ThreadsEnabled), Type: Bool, Default: "false", Project: MayLower, Applies: Restart,
			Label: "Threads",
			Help:  "Let agents start, list, message and wait for other sessions.",
		},
		{
			Key: string(ports.BotHandoffs), Type: Int, Default: "30", Max: 1000, Applies: Immediately,
			Label: "Handoffs per hour",
			Help:  "How many messages all personas together may send to Bots in an hour.",
		},
		{
			Key: string(ports.RoomBudget), Type: Int, Default: "12", Min: 1, Max: 1000, Applies: Immediately,
			Label: "Room budget",
			Help:  "How many messages a room's members may send after one of yours, before the room pauses.",
		},
	}
}
