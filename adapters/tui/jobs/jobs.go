// Package jobs is the screen of a session's background jobs: their list, and
// the live output of the one that is selected.
package jobs

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

const (
	refreshEvery = 250 * time.Millisecond
	maxListRows  = 5
	// The screen of a job's terminal fits in a dialog of this size.
	dialogWidth, dialogRows = 126, 36
)

// Deps is the session as the screen sees it.
type Deps struct {
	// List gives the jobs as they are now.
	List func() []ports.Job
	// Read fetches a job's latest output, and calls done on the UI's goroutine.
	Read func(id int, done func(output string))
	Stop func(id int)
}

// screen is the body of the dialog.
type screen struct {
	Deps
	env    ui.Env
	dialog *widget.Dialog
	list   *widget.List[ports.Job]
	output *widget.Text

	// shown is the job whose output this is.
	shown int
	text  string
	// end is the last row that could be at the top, as last drawn. From there, the output is followed.
	end int
}

// Open shows the jobs, and starts at the one with an id, or else the latest that runs.
func Open(env ui.Env, deps Deps, id int) {
	s := &screen{Deps: deps, env: env}
	s.output = widget.NewText(s.layOutOutput)
	s.list = widget.NewList(env, newestFirst(deps.List()), widget.ListOptions[ports.Job]{
		Row:   s.row,
		Moved: func(ports.Job) { s.read(func() {}) },
	})
	s.list.SelectWhere(func(job ports.Job) bool { return job.ID == id || id == 0 && job.Running() })
	s.dialog = &widget.Dialog{Title: env.T("Jobs"), Width: dialogWidth, Rows: dialogRows, Body: s}
	s.dialog.Open(env)
	s.follow()
}

func newestFirst(jobs []ports.Job) []ports.Job {
	jobs = slices.Clone(jobs)
	slices.Reverse(jobs)
	return jobs
}

// follow reads the output again and again, while the screen is open.
func (s *screen) follow() {
	if s.dialog.IsOpen() {
		s.read(func() { s.env.After(refreshEvery, s.follow) })
	}
}

func (s *screen) read(then func()) {
	job, _ := s.list.Selected()
	s.Read(job.ID, func(output string) {
		if job.ID != s.shown {
			s.end = 0
		}
		if job.ID != s.shown || output != s.text {
			s.shown, s.text = job.ID, output
			s.output.Set(s.layOutOutput)
		}
		then()
	})
}

func (s *screen) layOutOutput(width int) []ui.Line {
	if s.text == "" {
		return widget.Paragraph(theme.Faint, s.env.T("No output."))(width)
	}
	return ui.WrapText(s.text, ui.Style{Fg: theme.Text}, width)
}

func (s *screen) row(job ports.Job, width int) ui.Line {
	const idWidth, stateWidth, timeWidth = 4, 10, 9
	colour, state := Describe(s.env, job)
	return ui.Line{
		widget.Cell(theme.Muted, strconv.Itoa(job.ID), idWidth),
		widget.Cell(colour, state, stateWidth),
		widget.Cell(theme.Muted, job.Elapsed(s.env.Now()).String(), timeWidth),
		widget.Cell(theme.Text, job.Subject(), max(0, width-idWidth-stateWidth-timeWidth)),
	}
}

// Describe says in a word or two how a job stands.
func Describe(env ui.Env, job ports.Job) (theme.Token, string) {
	switch {
	case job.Running():
		return theme.Primary, env.T("running")
	case job.Stopped:
		return theme.Muted, env.T("stopped")
	case job.ExitCode != 0:
		return theme.Error, env.T("exit %d", job.ExitCode)
	}
	return theme.Success, env.T("done")
}

// refresh takes the jobs' states, and keeps the selection when one is added.
func (s *screen) refresh() {
	selected, _ := s.list.Selected()
	jobs := s.List()
	added := len(jobs) != s.list.Len()
	s.list.SetItems(newestFirst(jobs))
	if added {
		s.list.SelectWhere(func(job ports.Job) bool { return job.ID == selected.ID })
	}
	selected, _ = s.list.Selected()
	var hints []widget.Hint
	if selected.Running() {
		hints = append(hints, widget.Hint{Key: "s", Label: s.env.T("stop"), Do: func() { s.Stop(selected.ID) }})
	}
	s.dialog.Hints = append(hints,
		widget.Hint{Key: "↑↓", Label: s.env.T("select")},
		widget.Hint{Key: "PgUp PgDn", Label: s.env.T("scroll")},
		s.dialog.Escape(s.env.T("close")))
}

// Draw implements widget.Block.
func (s *screen) Draw(c ui.Canvas) {
	s.refresh()
	width, height := c.Size()
	listRows := min(s.list.Len(), maxListRows, cmp.Or(height/3, 1))
	s.list.Draw(c.Sub(0, 0, width, listRows))
	for x := range width {
		c.Line(x, listRows, ui.Ink(theme.Faint, "─"))
	}
	rows := height - listRows - 1
	following := s.output.Top() >= s.end
	s.end = max(0, s.output.Height(width)-rows)
	if following {
		s.output.ScrollTo(s.end)
	}
	s.output.Draw(c.Sub(0, listRows+1, width, rows))
}

// Height implements widget.Block.
func (s *screen) Height(int) int { return dialogRows }

// Focus implements widget.Control.
func (s *screen) Focus(on bool) { s.list.Focus(on) }

// Handle gives the arrows to the list, and the other keys to the output.
func (s *screen) Handle(input ui.Input) bool {
	if name := widget.KeyName(input); name == "up" || name == "down" {
		return s.list.Handle(input)
	}
	return s.output.Handle(input)
}
