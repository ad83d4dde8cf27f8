package workflow

import (
	"fmt"
	"strings"
	"time"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

const (
	screenWidth, screenRows = 180, 60
	// The list of nodes takes a third of the width, within these bounds.
	leastListWidth, mostListWidth = 24, 48
)

// screen shows a run: its nodes, and beside them the one that is selected. A nil node stands for the whole run.
type screen struct {
	run     *run
	env     ui.Env
	dialog  *widget.Dialog
	list    *widget.List[*node]
	details *details
	// round is the one that was picked of the selected node, from 1. At 0 it is the latest.
	round       int
	cancelFrame func()
}

func newScreen(r *run) *screen {
	s := &screen{run: r, env: r.env, details: newDetails(r), cancelFrame: func() {}}
	s.list = widget.NewList(r.env, []*node{nil}, widget.ListOptions[*node]{
		Row: s.row, Moved: func(*node) { s.round = 0 },
	})
	s.dialog = &widget.Dialog{Width: screenWidth, Rows: screenRows, Body: s}
	return s
}

// suggest selects a node that needs the user, unless they are looking at another.
func (s *screen) suggest(n *node) {
	s.refresh()
	if selected, _ := s.selected(); selected == nil {
		s.list.SelectWhere(func(other *node) bool { return other == n })
	}
}

func (s *screen) selected() (*node, *activation) {
	n, _ := s.list.Selected()
	switch {
	case n == nil || len(n.rounds) == 0:
		return n, nil
	case s.round > 0 && s.round <= len(n.rounds):
		return n, n.rounds[s.round-1]
	}
	return n, n.rounds[len(n.rounds)-1]
}

func (s *screen) row(n *node, width int) ui.Line {
	if n == nil {
		return ui.Line{ui.Strong(theme.Text, s.env.T("The whole run"))}
	}
	a := &activation{}
	if len(n.rounds) > 0 {
		a = n.rounds[len(n.rounds)-1]
	}
	left := ui.Line{s.mark(a.State), ui.Ink(theme.Text, " "+n.ID)}
	if a.State == "" || a.State == ports.NodeSkipped {
		left[1].Style.Fg = theme.Muted
	}
	if n.Parent != "" {
		left = append(ui.Line{ui.Ink(theme.Faint, "│ ")}, left...)
	}
	if n.Kind == ports.LoopNode {
		round := len(s.run.byID[n.Loop.Entry].rounds)
		left = append(left, ui.Ink(theme.Muted, fmt.Sprintf(" ↻ %d/%d", round, n.Loop.MaxIterations)))
	}
	return widget.Spread(left.Truncate(width), ui.Line{ui.Ink(theme.Muted, s.elapsed(a))}, width)
}

func (s *screen) mark(state ports.NodeState) ui.Span {
	switch state {
	case ports.NodeRunning:
		return ui.Spinner(s.env.Now())
	case ports.NodeCompleted:
		return ui.Ink(theme.Success, "✓")
	case ports.NodeRetrying:
		return ui.Ink(theme.Warning, "↻")
	case ports.NodeAwaitingRetry, ports.NodeFailed:
		return ui.Ink(theme.Error, "✗")
	case ports.NodeSkipped, ports.NodeCancelled:
		return ui.Ink(theme.Muted, "–")
	default:
		return ui.Ink(theme.Faint, "○")
	}
}

func (s *screen) elapsed(a *activation) string {
	took := a.ended.Sub(a.began)
	if a.State == ports.NodeRunning {
		took = s.env.Now().Sub(a.began)
	}
	if a.began.IsZero() || took < time.Second {
		return ""
	}
	return took.Truncate(time.Second).String()
}

func (s *screen) status() ui.Span {
	r := s.run
	colour, text := theme.Primary, s.env.T("running")
	switch {
	case r.ending != nil:
		colour, text = describeOutcome(s.env, r.ending.Outcome)
	case r.start.ID == "":
		text = s.env.T("loading")
	case r.needsUser():
		colour, text = theme.Warning, s.env.T("waiting for you")
	}
	if r.cost > 0 {
		text += fmt.Sprintf(" · $%.2f", r.cost)
	}
	return ui.Ink(colour, text)
}

func (s *screen) refresh() {
	if s.list.Len() != 1+len(s.run.nodes) {
		s.list.SetItems(append([]*node{nil}, s.run.nodes...))
	}
	s.dialog.Title, s.dialog.Aside, s.dialog.Hints = s.run.title(), s.status(), s.hints()
}

func (s *screen) hints() (hints []widget.Hint) {
	r, env := s.run, s.env
	offer := func(possible bool, key, label string, do func()) {
		if possible {
			hints = append(hints, widget.Hint{Key: key, Label: label, Do: do})
		}
	}
	n, a := s.selected()
	offer(r.questions.IsAside(), "a", env.T("answer"), r.questions.BringBack)
	offer(a != nil && a.State == ports.NodeAwaitingRetry, "r", env.T("retry"), func() { r.retry(a.ID) })
	offer(r.canResume(), "r", env.T("resume"), r.resume)
	offer(r.isLive(), "c", env.T("cancel"), r.offerToCancel)
	offer(true, "↑↓", env.T("node"), nil)
	offer(true, "←→", env.T("page"), nil)
	offer(n != nil && len(n.rounds) > 1, "[ ]", env.T("round"), nil)
	offer(n == nil && len(r.outputs()) > 0 || a != nil && a.Output != nil, "y", env.T("copy"), s.copy)
	offer(true, "l", env.T("list"), func() {
		s.dialog.Close()
		r.manager.pick(r.origin)
	})
	return append(hints, s.dialog.Escape(env.T("close")))
}

func (s *screen) copy() {
	outputs := s.run.outputs()
	if _, a := s.selected(); a != nil {
		outputs = []*activation{a}
	}
	var texts []string
	for _, a := range outputs {
		texts = append(texts, a.Output.Text)
	}
	s.env.Copy(strings.Join(texts, "\n\n"))
}

// Draw implements widget.Block.
func (s *screen) Draw(c ui.Canvas) {
	s.refresh()
	width, height := c.Size()
	listWidth := min(max(leastListWidth, width/3), mostListWidth, width/2)
	s.list.Draw(c.Sub(0, 0, listWidth, height))
	if s.list.Len() <= height { // otherwise its scroll bar divides the two
		for y := range height {
			c.Line(listWidth, y, ui.Ink(theme.Faint, "│"))
		}
	}
	n, a := s.selected()
	s.details.draw(c.Sub(listWidth+2, 0, width-listWidth-2, height), n, a)
	s.cancelFrame()
	if s.run.isLive() {
		s.cancelFrame = s.env.After(ui.SpinnerStep, func() {})
	}
}

// Height implements widget.Block.
func (s *screen) Height(int) int { return screenRows }

// Focus implements widget.Control.
func (s *screen) Focus(on bool) { s.list.Focus(on) }

// Handle gives Up and Down to the list, and most other keys to the details.
func (s *screen) Handle(input ui.Input) bool {
	defer s.refresh()
	switch name := widget.KeyName(input); name {
	case "up", "down":
		return s.list.Handle(input)
	case "[", "]":
		if n, _ := s.selected(); n != nil && len(n.rounds) > 0 {
			s.turnRound(len(n.rounds), name == "]")
		}
		return true
	}
	return s.details.handle(input)
}

func (s *screen) turnRound(rounds int, forward bool) {
	switch {
	case forward && s.round > 0:
		s.round = (s.round + 1) % rounds // the last is followed, as the latest
	case !forward && s.round == 0:
		s.round = rounds - 1
	case !forward:
		s.round = max(1, s.round-1)
	}
}
