package session

import (
	"context"

	"icode/app/crash"
	"icode/ports"
)

// maxUserCommands is how many of the user's commands may run beside one turn.
const maxUserCommands = 8

// userCommands are the shell commands that the user runs beside a turn. The turn ends after the
// last of them, so that an interruption reaches them and each call ends within its turn.
type userCommands struct {
	running int
	// end is how the turn's own work ended, if it has while they run.
	end *ports.TurnEnded
}

func (u *userCommands) start(s *session, command string) error {
	if u.running == maxUserCommands {
		return ports.Errorf(ports.CodeInvalidInput, "%d of your commands are running. Wait for one to end.", u.running)
	}
	u.running++
	go func(ctx context.Context, run func(context.Context, string) ports.TurnEnded) {
		var end ports.TurnEnded
		crashed := crash.Catch("The command", func() { end = run(ctx, command) })
		s.post(func() {
			if crashed != nil {
				s.turns.fail(crashed)
			} else if end.Error != nil {
				s.turns.fail(end.Error)
			}
			u.running--
			if u.end != nil {
				u.endTurnAfter(s, *u.end)
			}
		})
	}(s.turns.running.ctx, s.agent.RunShell)
	return nil
}

// endTurnAfter ends the turn now, or once no command runs.
func (u *userCommands) endTurnAfter(s *session, end ports.TurnEnded) {
	u.end = &end
	if u.running == 0 {
		s.turns.end(end)
	}
}
