package workflow

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"icode/adapters/tui/markdown"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/clip"
	"icode/ports"
)

// The pages of the details.
const (
	outputPage = iota
	inputPage
	progressPage
)

// shownBytes is how much of a value is laid out.
const shownBytes = 64 << 10

// details shows one activation, or with no node the whole run. It is the body of each of its own tabs.
type details struct {
	run  *run
	env  ui.Env
	tabs *widget.Tabs
	text *widget.Text
	// chosen is set once the user has turned the page. Until then it follows the work.
	chosen   bool
	shown    view
	revision int
	// end is the last row that could be at the top, as last drawn. From there, progress is followed.
	end int
}

// view is what the details show.
type view struct {
	node       *node
	activation *activation
	page       int
}

func newDetails(r *run) *details {
	d := &details{run: r, env: r.env, revision: -1}
	d.text = widget.NewText(d.layOut)
	d.tabs = &widget.Tabs{Pages: []widget.Tab{{Body: d}, {Body: d}, {Body: d}}}
	return d
}

func (d *details) draw(c ui.Canvas, n *node, a *activation) {
	d.chosen = d.chosen || d.tabs.Current() != d.shown.page
	if !d.chosen {
		d.tabs.Show(outputPage)
		if n == nil && d.run.ending == nil || a != nil && a.State == ports.NodeRunning {
			d.tabs.Show(progressPage)
		}
	}
	pages := d.tabs.Pages
	pages[outputPage].Title, pages[inputPage].Title = d.env.T("Output"), d.env.T("Input")
	pages[progressPage].Title = d.env.T("Progress")
	if n != nil && n.Kind == ports.AgentNode {
		pages[progressPage].Title = d.env.T("Transcript")
	}
	now := view{n, a, d.tabs.Current()}
	if now != d.shown {
		d.end = 0
		d.text.ScrollTo(0)
	}
	if now != d.shown || d.revision != d.run.revision {
		d.shown, d.revision = now, d.run.revision
		d.text.Set(d.layOut)
	}
	width, height := c.Size()
	for y, line := range d.heading() {
		c.Line(0, y, line.Truncate(width)...)
	}
	d.tabs.Draw(c.Sub(0, 3, width, height-3))
}

func (d *details) heading() [2]ui.Line {
	n, a, env := d.shown.node, d.shown.activation, d.env
	if n == nil {
		start := d.run.start
		return [2]ui.Line{
			{ui.Strong(theme.Text, start.Workflow), ui.Ink(theme.Muted, "  "+ports.ShortID(start.ID))},
			{ui.Ink(theme.Muted, start.Manifest.Description)},
		}
	}
	facts := []string{describeState(env, a)}
	if a != nil && n.Parent != "" {
		facts = append(facts, env.T("round %d", a.Round))
	}
	if a != nil && a.Attempt > 1 {
		facts = append(facts, env.T("attempt %d", a.Attempt))
	}
	about := describeKind(env, n)
	if len(n.sources) > 0 {
		about += " ← " + strings.Join(n.sources, ", ")
	}
	return [2]ui.Line{
		{ui.Strong(theme.Text, n.ID), ui.Ink(theme.Muted, "  "+strings.Join(facts, " · "))},
		{ui.Ink(theme.Muted, about)},
	}
}

func describeKind(env ui.Env, n *node) string {
	switch n.Kind {
	case ports.AgentNode:
		return env.T("agent %s", n.Agent.Profile)
	case ports.LoopNode:
		return env.T("loop")
	case ports.JoinNode:
		return env.T("join")
	default:
		return env.T("function")
	}
}

func describeState(env ui.Env, a *activation) string {
	if a == nil {
		return env.T("not reached")
	}
	switch a.State {
	case ports.NodeRunning:
		return env.T("running")
	case ports.NodeRetrying:
		return env.T("about to retry")
	case ports.NodeAwaitingRetry, ports.NodeFailed:
		return env.T("failed")
	case ports.NodeCompleted:
		return env.T("completed")
	case ports.NodeSkipped:
		return env.T("skipped")
	case ports.NodeCancelled:
		return env.T("cancelled")
	default:
		return env.T("queued")
	}
}

// conversation is the transcript that is due on the screen, if one is. It reads a stored one when first asked.
func (d *details) conversation() ui.Widget {
	a := d.shown.activation
	if d.shown.page != progressPage || a == nil || a.session == "" {
		return nil
	}
	if a.transcript == nil {
		view, session := d.run.transcriptOf(a), a.session
		d.env.Go(func(ctx context.Context) func() {
			items, err := d.run.manager.deps.Store.Items(ctx, session)
			return func() {
				d.env.Complain(err)
				if view.Empty() {
					view.Load(ports.Snapshot{Items: items})
				}
			}
		})
	}
	return a.transcript
}

// Draw implements widget.Block.
func (d *details) Draw(c ui.Canvas) {
	if conversation := d.conversation(); conversation != nil {
		conversation.Draw(c)
		return
	}
	width, height := c.Size()
	following := d.shown.page == progressPage && d.text.Top() >= d.end
	d.end = max(0, d.text.Height(width)-height)
	if following {
		d.text.ScrollTo(d.end)
	}
	d.text.Draw(c)
}

// Height implements widget.Block.
func (*details) Height(int) int { return screenRows }

// Focus implements widget.Control.
func (*details) Focus(bool) {}

// Handle implements widget.Control.
func (d *details) Handle(input ui.Input) bool {
	if conversation := d.conversation(); conversation != nil {
		return conversation.Handle(input)
	}
	return d.text.Handle(input)
}

func (d *details) handle(input ui.Input) bool { return d.tabs.Handle(input) }

func (d *details) layOut(width int) []ui.Line {
	p := &page{env: d.env, width: width}
	switch n, a := d.shown.node, d.shown.activation; {
	case n == nil:
		p.whole(d.run, d.shown.page)
	case a == nil:
	case d.shown.page == inputPage:
		p.value(a.Input, false)
	case d.shown.page == progressPage:
		p.plain(theme.Text, a.log.String())
	default:
		p.failure(a.Failure)
		p.value(a.Output, n.Kind == ports.AgentNode)
	}
	if len(p.rows) == 0 {
		p.plain(theme.Faint, d.env.T("Nothing here."))
	}
	return p.rows
}

// page lays out parts, with a blank row between them.
type page struct {
	env   ui.Env
	width int
	rows  []ui.Line
}

func (p *page) add(rows ...ui.Line) {
	if len(p.rows) > 0 {
		p.rows = append(p.rows, nil)
	}
	p.rows = append(p.rows, rows...)
}

func (p *page) plain(colour theme.Token, text string) {
	if text = strings.TrimRight(text, "\n"); text != "" {
		p.add(ui.WrapText(text, ui.Style{Fg: colour}, p.width)...)
	}
}

func (p *page) whole(r *run, shown int) {
	switch shown {
	case inputPage:
		p.value(&ports.NodeValue{Text: r.start.Input}, false)
	case progressPage:
		p.plain(theme.Text, r.log.String())
	default:
		if r.ending != nil && r.ending.Error != "" {
			p.plain(theme.Error, strings.TrimPrefix(r.ending.Node+": "+r.ending.Error, ": "))
		}
		for _, a := range r.outputs() {
			if len(r.start.Manifest.Outputs) > 1 {
				p.add(ui.Line{ui.Strong(theme.Secondary, a.Node)})
			}
			p.value(&ports.NodeValue{Text: a.Output.Text}, true)
		}
	}
}

func (p *page) failure(failure *ports.NodeFailure) {
	if failure == nil {
		return
	}
	p.plain(theme.Error, failure.Message)
	if failure.Trace == "" && failure.Line > 0 {
		p.plain(theme.Muted, fmt.Sprintf("%s:%d", failure.File, failure.Line))
	}
	// The marks under a line of code mean nothing once it is wrapped.
	lines := slices.DeleteFunc(strings.Split(failure.Trace, "\n"), func(line string) bool {
		return strings.Trim(line, " ~^") == ""
	})
	p.plain(theme.Muted, strings.Join(lines, "\n"))
}

func (p *page) value(value *ports.NodeValue, asMarkdown bool) {
	if value == nil {
		return
	}
	if text := clip.Head(value.Text, shownBytes); asMarkdown && text != "" {
		p.add(markdown.Render(text, p.width)...)
	} else {
		p.plain(theme.Text, text)
	}
	var data bytes.Buffer
	if json.Indent(&data, value.Data, "", "  ") == nil && data.String() != "null" {
		p.plain(theme.Muted, "data = "+clip.Head(data.String(), shownBytes))
	}
	if max(len(value.Text), data.Len()) > shownBytes {
		p.plain(theme.Warning, p.env.T("Only the first 64 KiB are shown."))
	}
}
