package chat

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/compare"
	"icode/adapters/tui/ui"
	"icode/domain/worktree"
	"icode/ports"
)

// maxConflicts is how many of an apply's conflicts the transcript names.
const maxConflicts = 100

// worktrees shows what /worktree, /apply and /try come to.
type worktrees struct {
	shared *sharedCommands
	trees  ports.Worktrees
	// changed tells the shell that attempts have begun or ended.
	changed func()
	// attempts is the screen of the latest /try, or nil.
	attempts *compare.Screen
}

func (w *worktrees) actions() action.Table {
	return action.Table{{Name: "try", Run: w.try}}
}

func (w *worktrees) trying() bool { return w.attempts != nil && w.attempts.Running() }

func (w *worktrees) try(argument string) {
	if w.attempts != nil && (argument == "" || w.attempts.Running()) {
		if w.attempts.Open(); argument != "" {
			w.shared.env.Toast(ui.Caution, w.shared.env.T("These attempts are still running. Wait, or stop them."))
		}
		return
	}
	w.shared.run("try", argument)
}

func (w *worktrees) show(view ports.SlashView) {
	env, note := w.shared.env, w.shared.transcript.Note
	switch {
	case view.Worktree != nil:
		w.shared.config.Reread()
		note(ui.Info, env.T("This session works in worktree %s. /apply brings its changes to %s.",
			view.Worktree.ID, view.Worktree.Origin))
	case view.Applied != nil:
		w.noteApply(*view.Applied)
	default:
		w.attempts = compare.New(env, compare.Deps{
			Worktrees: w.trees, Settings: w.shared.config.Settings, Note: note, Ended: w.changed,
			Keep: func(id string) { w.shared.run("apply", id) },
		}, view.Try)
		note(ui.Info, w.attempts.Title())
		w.attempts.Open()
		w.changed()
	}
}

func (w *worktrees) noteApply(report ports.ApplyReport) {
	env, note, id := w.shared.env, w.shared.transcript.Note, report.Worktree.ID
	for _, conflict := range report.Conflicts[:min(len(report.Conflicts), maxConflicts)] {
		note(ui.Caution, env.T("Conflict in %s: %s.", conflict.Name, conflict.Reason))
	}
	if len(report.Ignored) > 0 {
		note(ui.Info, env.T("Left in the worktree, since git ignores it: %s", worktree.Some(report.Ignored)))
	}
	files := env.N(len(report.Files), "%d file", "%d files")
	switch {
	case report.Stopped && report.Undone:
		note(ui.Caution, env.T("Nothing was changed. /apply %s undo skip takes back the rest.", id))
	case report.Stopped:
		note(ui.Caution, env.T(
			"Nothing was changed. /apply %s skip leaves those files, and /apply %s overwrite replaces them.", id, id))
	case report.Undone:
		note(ui.Info, env.T("The apply is undone: %s restored.", files))
	case len(report.Files) == 0:
		note(ui.Info, env.T("There is nothing to apply."))
	default:
		note(ui.Info, env.T("Applied %s to %s. /apply undo takes it back.", files, report.Worktree.Origin))
	}
}
