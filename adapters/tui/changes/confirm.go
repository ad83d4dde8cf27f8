package changes

import (
	"context"
	"slices"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// tick is a file whose change was only inferred, and whether it is to go back.
type tick struct {
	ports.RestoredFile
	on bool
}

// Confirm shows the changes of a rollback that were only inferred, so that any can be
// unticked. With none, or if the rollback is going to be refused, it asks nothing.
func Confirm(env ui.Env, deps Deps, command ports.Rollback, chosen func(ports.Rollback)) {
	if !command.Files || deps.Log.Interrupted {
		chosen(command)
		return
	}
	env.Go(func(ctx context.Context) func() {
		report, _ := deps.Changes.Preview(ctx, deps.SessionID, command) // the rollback itself tells of an error
		var ticks []*tick
		for _, file := range report.Files {
			if file.Unsure || file.Inferred && file.Outcome != ports.FileLeft {
				ticks = append(ticks, &tick{RestoredFile: file, on: !file.Unsure})
			}
		}
		if len(ticks) == 0 {
			return func() { chosen(command) }
		}
		return func() { askAbout(env, ticks, func() { chosen(ticked(command, ticks)) }) }
	})
}

func ticked(command ports.Rollback, ticks []*tick) ports.Rollback {
	for _, t := range ticks {
		if t.Unsure && t.on {
			command.Also = append(command.Also, t.Path)
		} else if !t.Unsure && !t.on {
			command.Except = append(command.Except, t.Path)
		}
	}
	return command
}

func askAbout(env ui.Env, ticks []*tick, confirmed func()) {
	flip := func(t *tick) { t.on = !t.on }
	list := widget.NewList(env, ticks, widget.ListOptions[*tick]{
		Row: func(t *tick, _ int) ui.Line { return t.row(env) }, Choose: flip,
	})
	text := env.T("These files changed while the agent's commands ran. Untick any that should stay as they are.")
	d := &widget.Dialog{Title: env.T("Take back these changes?"), Width: 90}
	d.Body = widget.NewForm(widget.Paragraph(theme.Muted, text), widget.Gap{}, list)
	d.Hints = []widget.Hint{
		{Key: "enter", Label: env.T("roll back"), Do: func() {
			d.Close()
			confirmed()
		}},
		{Key: "space", Label: env.T("tick"), Do: func() {
			selected, _ := list.Selected()
			flip(selected)
		}},
		{Key: "a", Label: env.T("all or none"), Do: func() {
			on := slices.ContainsFunc(ticks, func(t *tick) bool { return !t.on })
			for _, t := range ticks {
				t.on = on
			}
		}},
		d.Escape(env.T("cancel")),
	}
	d.Open(env)
}

func (t *tick) row(env ui.Env) ui.Line {
	mark := ui.Ink(theme.Muted, "[ ] ")
	action := verb(env, t.RestoredFile)
	if t.on {
		mark = ui.Ink(theme.Success, "[✓] ")
	} else if !t.Unsure {
		action = widget.Cell(theme.Muted, env.T("leave"), verbWidth)
	}
	return append(ui.Line{mark, action}, nameAndReason(t.RestoredFile)...)
}
