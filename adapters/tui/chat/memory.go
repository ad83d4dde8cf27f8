package chat

import (
	"context"

	"icode/adapters/tui/remembered"
	"icode/adapters/tui/ui"
	"icode/ports"
)

func (s *sharedCommands) showMemory(listing ports.MemoryListing) {
	remembered.Open(s.env, listing, func(argument string, done func(ports.MemoryListing)) {
		s.run("memory", argument)
		s.conn.Queue(func(ctx context.Context) func() {
			result, _ := s.conn.slash(ctx, s.table, ports.SlashCall{Name: "memory"}) // the order has said what is wrong
			return func() {
				if result.View.Memory != nil {
					listing = *result.View.Memory
				}
				done(listing)
			}
		})
	})
}

// noteMemory puts the user's own change in the transcript, where the agent's are too.
func (s *sharedCommands) noteMemory(result ports.MemoryResult) {
	var text ui.Msg = "Remembered: %s"
	switch {
	case result.Action == ports.MemoryUndo:
		text = "The last change to this entry is undone: %s"
	case result.Action == ports.MemoryDiscard:
		text = "Discarded the proposal: %s"
	case result.Action == ports.MemoryForget, result.Entry.Status == ports.MemoryArchived:
		text = "Forgotten: %s"
	}
	s.transcript.Note(ui.Info, s.env.T(text, result.Entry.Title))
}
