package chat

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/changes"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/domain/rollback"
	"icode/ports"
)

// maxLeftFiles is how many files that were not restored the transcript names.
const maxLeftFiles = 100

// rollbacks shows what the turns changed, and takes them back.
type rollbacks struct {
	env        ui.Env
	state      *State
	conn       *Connection
	transcript *transcript.View
	composer   *composer.Composer
	changes    ports.ChangeReader

	// handedBack is the prompt that a rollback put into the composer.
	handedBack string
}

func (r *rollbacks) actions() action.Table {
	return action.Table{
		{
			Name: "rollback",
			Run:  r.rollBack,
		},
		{
			Name: "undo",
			Run:  func(argument string) { r.rollBack(cmp.Or(argument, "1")) },
		},
		{
			Name: "diff",
			Run:  r.showDiff,
		},
	}
}

// rollBack is the chat's own, since it shows the changes that were only inferred before they go.
func (r *rollbacks) rollBack(argument string) {
	if argument == "" {
		r.pickRollback()
		return
	}
	command, err := rollback.Parse(argument)
	r.env.Complain(err)
	if err == nil {
		r.withChanges(func(deps changes.Deps) {
			changes.Confirm(r.env, deps, command, func(command ports.Rollback) { r.conn.send(command) })
		})
	}
}

func (r *rollbacks) pickRollback() {
	r.withChanges(func(deps changes.Deps) {
		switch log := deps.Log; {
		case log.Interrupted:
			r.conn.send(ports.Rollback{})
		case len(log.Turns) > 0:
			changes.Pick(r.env, deps, func(command ports.Rollback) { r.conn.send(command) })
		case log.CanUndo:
			r.env.Toast(ui.Info, r.env.T("No turn is left. /rollback undo brings them back."))
		default:
			r.env.Toast(ui.Info, r.env.T("There is no turn yet."))
		}
	})
}

func (r *rollbacks) showDiff(argument string) {
	r.withChanges(func(deps changes.Deps) {
		turn, err := strconv.Atoi(argument)
		turns := r.state.turns
		if argument != "" && (err != nil || turn < 1 || len(turns) == 0 || turn > turns[len(turns)-1].number) {
			r.env.Toast(ui.Bad, r.env.T("That is not the number of a turn. /turns lists them."))
			return
		}
		changes.ShowDiff(r.env, deps, turn)
	})
}

// withChanges reads the session's turns once the work ahead of it, such as opening the session, is done.
func (r *rollbacks) withChanges(use func(changes.Deps)) {
	r.conn.Queue(func(context.Context) func() {
		return func() {
			id := r.state.Info.ID
			r.conn.Queue(func(ctx context.Context) func() {
				log, err := r.changes.Log(ctx, id)
				return func() {
					r.env.Complain(err)
					if err == nil {
						use(changes.Deps{Changes: r.changes, SessionID: id, Log: log})
					}
				}
			})
		}
	})
}

// rolledBack says what was restored, and hands back the first prompt that was dropped.
func (r *rollbacks) rolledBack(event ports.RolledBack) {
	left := 0
	for _, file := range event.Files {
		if file.Outcome != ports.FileLeft {
			continue
		}
		left++
		if left <= maxLeftFiles {
			r.transcript.Note(ui.Caution, r.env.T("%s is not restored: %s.", file.Name, file.Reason))
		}
	}
	for _, gap := range event.Gaps {
		r.transcript.Note(ui.Caution, gap)
	}
	r.transcript.Note(ui.Info, r.rollbackSummary(event.RollbackReport, left))
	if len(event.Uncovered) > 0 {
		r.transcript.Note(ui.Info, changes.UncoveredNote(r.env, event.RollbackReport))
	}
	if event.SetAside != "" {
		r.transcript.Note(ui.Info, r.env.T("The files as they were before this rollback are in %s", event.SetAside))
	}
	if r.handedBack != "" && r.composer.Text() == r.handedBack {
		r.composer.SetText("")
	}
	r.handedBack = event.Prompt
	if event.Prompt != "" && !event.Finished {
		text, shell := strings.CutPrefix(event.Prompt, "!")
		r.composer.Restore(composer.Submission{Text: text, Shell: shell})
	}
}

func (r *rollbacks) rollbackSummary(report ports.RollbackReport, left int) string {
	files := r.env.N(len(report.Files)-left, "%d file restored", "%d files restored")
	if left > 0 {
		files += ", " + r.env.T("%d not restored", left)
	}
	if report.Undone {
		turns := r.env.N(report.Turns, "%d turn back", "%d turns back")
		return r.env.T("The rollback is undone: %s, %s.", turns, files)
	}
	turns := r.env.N(report.Turns, "%d turn dropped", "%d turns dropped")
	return r.env.T("Rolled back: %s, %s. /rollback undo takes it back.", turns, files)
}
