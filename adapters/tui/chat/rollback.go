package chat

import (
	"context"
	"strconv"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/changes"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/ui"
	"icode/domain/rollback"
	"icode/ports"
)

// maxLeftFiles is how many files that were not restored the transcript names.
const maxLeftFiles = 100

func (s *Screen) changeActions() action.Table {
	return action.Table{
		{Name: "rollback", Run: s.rollBack},
		{Name: "diff", Run: s.showDiff},
	}
}

// rollBack is the chat's own, since it shows the changes that were only inferred before they go.
func (s *Screen) rollBack(argument string) {
	if argument == "" {
		s.pickRollback()
		return
	}
	command, err := rollback.Parse(argument)
	if s.complain(err); err == nil {
		s.withChanges(func(deps changes.Deps) {
			changes.Confirm(s.env, deps, command, func(command ports.Rollback) { s.do(command) })
		})
	}
}

func (s *Screen) pickRollback() {
	s.withChanges(func(deps changes.Deps) {
		switch log := deps.Log; {
		case log.Interrupted:
			s.do(ports.Rollback{})
		case len(log.Turns) > 0:
			changes.Pick(s.env, deps, func(command ports.Rollback) { s.do(command) })
		case log.CanUndo:
			s.env.Toast(ui.Info, s.env.T("No turn is left. /rollback undo brings them back."))
		default:
			s.env.Toast(ui.Info, s.env.T("There is no turn yet."))
		}
	})
}

func (s *Screen) showDiff(argument string) {
	s.withChanges(func(deps changes.Deps) {
		turn, err := strconv.Atoi(argument)
		if argument != "" && (err != nil || turn < 1 || len(s.state.turns) == 0 || turn > s.state.turns[len(s.state.turns)-1].number) {
			s.env.Toast(ui.Bad, s.env.T("That is not the number of a turn. /turns lists them."))
			return
		}
		changes.ShowDiff(s.env, deps, turn)
	})
}

// withChanges reads the session's turns once the work ahead of it, such as opening the session, is done.
func (s *Screen) withChanges(use func(changes.Deps)) {
	s.link.queue(func(context.Context) func() {
		return func() {
			id := s.state.info.ID
			s.link.queue(func(ctx context.Context) func() {
				log, err := s.deps.Changes.Log(ctx, id)
				return func() {
					if s.complain(err); err == nil {
						use(changes.Deps{Changes: s.deps.Changes, SessionID: id, Log: log})
					}
				}
			})
		}
	})
}

// rolledBack shows the conversation as it now is, and hands back the first prompt that was dropped.
func (s *Screen) rolledBack(event ports.RolledBack) {
	s.load(s.link.shown, event.Now)
	left := 0
	for _, file := range event.Files {
		if file.Outcome != ports.FileLeft {
			continue
		}
		if left++; left <= maxLeftFiles {
			s.transcript.Note(ui.Caution, s.env.T("%s is not restored: %s.", file.Name, file.Reason))
		}
	}
	for _, gap := range event.Gaps {
		s.transcript.Note(ui.Caution, gap)
	}
	s.transcript.Note(ui.Info, s.rollbackSummary(event.RollbackReport, left))
	if event.SetAside != "" {
		s.transcript.Note(ui.Info, s.env.T("The files as they were before this rollback are in %s", event.SetAside))
	}
	if s.handedBack != "" && s.composer.Text() == s.handedBack {
		s.composer.SetText("")
	}
	if s.handedBack = event.Prompt; event.Prompt != "" && !event.Finished {
		text, shell := strings.CutPrefix(event.Prompt, "!")
		s.composer.Restore(composer.Submission{Text: text, Shell: shell})
	}
}

func (s *Screen) rollbackSummary(report ports.RollbackReport, left int) string {
	files := s.env.N(len(report.Files)-left, "%d file restored", "%d files restored")
	if left > 0 {
		files += ", " + s.env.T("%d not restored", left)
	}
	if report.Undone {
		return s.env.T("The rollback is undone: %s, %s.", s.env.N(report.Turns, "%d turn back", "%d turns back"), files)
	}
	return s.env.T("Rolled back: %s, %s. /rollback undo takes it back.", s.env.N(report.Turns, "%d turn dropped", "%d turns dropped"), files)
}
