package workflow

import (
	"cmp"
	"context"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/workflow"
	"icode/ports"
)

const pickerWidth, pickerRows = 96, 14

// pick lists the workflows, and on a second page the directory's runs.
func (m *Manager) pick(origin Origin) {
	m.env.Go(func(ctx context.Context) func() {
		listings, warnings := m.deps.Workflows.List(ctx, origin.Dir)
		records, err := m.deps.Workflows.Runs(origin.Dir)
		return func() {
			m.env.Complain(err)
			for _, warning := range warnings {
				m.env.Toast(ui.Caution, warning.Message)
			}
			m.openPicker(origin, listings, records)
		}
	})
}

func (m *Manager) openPicker(origin Origin, listings []ports.WorkflowListing, records []ports.WorkflowRecord) {
	env := m.env
	dialog := &widget.Dialog{Title: env.T("Workflows"), Width: pickerWidth, Rows: pickerRows}
	workflows := widget.NewList(env, listings, widget.ListOptions[ports.WorkflowListing]{
		Row: func(l ports.WorkflowListing, width int) ui.Line {
			return ui.Line{
				widget.Cell(theme.Text, l.ID, 24), widget.Cell(theme.Muted, describeSource(env, l.Source), 10),
				widget.Cell(theme.Muted, cmp.Or(l.Title, env.T("not trusted yet")), max(0, width-34)),
			}
		},
		Placeholder: env.T("Type to filter"),
		Keywords:    func(l ports.WorkflowListing) string { return l.ID + " " + l.Title },
		Choose: func(l ports.WorkflowListing) {
			dialog.Close()
			launch{m, origin, ports.WorkflowRequest{ID: l.ID}}.begin()
		},
	})
	runs := widget.NewList(env, records, widget.ListOptions[ports.WorkflowRecord]{
		Row: func(r ports.WorkflowRecord, width int) ui.Line {
			colour, outcome := describeOutcome(env, r.Status)
			return ui.Line{
				widget.Cell(theme.Muted, r.Started.Local().Format("2006-01-02 15:04"), 18),
				widget.Cell(colour, outcome, 16), widget.Cell(theme.Text, r.Title, max(0, width-34)),
			}
		},
		Placeholder: env.T("Type to filter"),
		Keywords:    func(r ports.WorkflowRecord) string { return r.ID + " " + r.Workflow + " " + r.Title },
		Empty:       func() string { return env.T("No workflow has run in this directory.") },
		Choose: func(r ports.WorkflowRecord) {
			dialog.Close()
			m.review(origin, r)
		},
	})
	tabs := &widget.Tabs{Pages: []widget.Tab{
		{Title: env.T("Start"), Body: workflows}, {Title: env.T("Runs"), Body: runs},
	}}
	dialog.Body = tabs
	dialog.Hints = []widget.Hint{
		{Key: "enter", Label: env.T("open")},
		{Key: "tab", Label: env.T("workflows or runs"), Do: func() { tabs.Show(tabs.Current() + 1) }},
		dialog.Escape(env.T("close")),
	}
	dialog.Open(env)
}

func describeSource(env ui.Env, source string) string {
	switch source {
	case workflow.Project:
		return env.T("project")
	case workflow.Global:
		return env.T("user")
	}
	return env.T("built-in")
}

func describeOutcome(env ui.Env, outcome ports.RunOutcome) (theme.Token, string) {
	switch outcome {
	case ports.RunCompleted:
		return theme.Success, env.T("completed")
	case ports.RunActive:
		return theme.Primary, env.T("running")
	case ports.RunCancelled:
		return theme.Muted, env.T("cancelled")
	case ports.RunOrphaned:
		return theme.Warning, env.T("unfinished")
	default:
		return theme.Error, env.T("failed")
	}
}
