package headless

import (
	"context"
	"fmt"
	"strings"

	"icode/domain/attempt"
	"icode/domain/termtext"
	"icode/ports"
)

// FollowTry waits for the attempts to end, and unless quiet writes a line for each of their steps.
func FollowTry(p Printer, try ports.Try, quiet bool) (state ports.TryState) {
	shown, warned := map[int]string{}, 0
	for !state.Done {
		state = try.After(context.Background(), state.Version) // an interrupt ends the attempts, and so the wait
		p.Warn(state.Warnings[warned:]...)
		warned = len(state.Warnings)
		for _, a := range state.Attempts {
			news := attempt.Result(a)
			if a.Step != "" {
				news = a.Step
			}
			begun := a.State != ports.AttemptPreparing && a.State != ports.AttemptQueued
			if !quiet && !p.JSON && begun && news != shown[a.Number] {
				shown[a.Number] = news
				writeLine(p.Err, termtext.SafeLine(fmt.Sprintf("#%d %s: %s", a.Number, a.Model, news)))
			}
		}
	}
	return state
}

type triedJSON struct {
	Attempts []ports.Attempt    `json:"attempts"`
	Applied  *ports.ApplyReport `json:"applied,omitempty"`
}

// PrintTried prints ranked attempts, and the apply of the best if there was one.
func PrintTried(p Printer, attempts []ports.Attempt, applied *ports.ApplyReport) {
	if p.JSON {
		writeJSON(p.Out, triedJSON{attempts, applied})
		return
	}
	p.table(attempt.Table(attempts))
	writeLine(p.Out, "")
	for _, a := range attempts {
		if a.State == ports.AttemptFailed {
			writeLine(p.Out, termtext.SafeLine(fmt.Sprintf("#%d: %s", a.Number, a.Error.Message)))
		}
	}
	best := ports.ShortID(attempts[0].SessionID)
	switch {
	case applied != nil:
		PrintApplied(p, *applied)
		if len(applied.Files) > 0 {
			writeLine(p.Out, "`icode sessions apply "+best+" --undo` takes that back.")
		}
	case attempt.Passed(attempts[0]):
		writeLine(p.Out, "`icode worktrees diff "+best+"` shows the best, and `icode sessions apply "+best+"` keeps it.")
	}
	var trees []string
	for _, a := range attempts {
		if a.Worktree != "" {
			trees = append(trees, a.Worktree)
		}
	}
	if len(trees) > 0 { // a forced prune would also take the project's other worktrees
		writeLine(p.Out, "The attempts stay until `icode worktrees remove --force "+strings.Join(trees, " ")+"`.")
	}
}
