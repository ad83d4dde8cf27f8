package transcript

import (
	"strings"
	"time"

	"icode/adapters/tui/diffview"
	"icode/adapters/tui/rows"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// liveBytes is how much of a running call's output is kept.
const liveBytes = 32 << 10

// card is one tool call: a row that sums it up, and a body that suits its view.
type card struct {
	disclosure
	entry   *entry
	group   *group
	title   ports.Title
	view    ports.View
	result  *ports.ToolResult // nil while it runs
	started time.Time
	live    string // the end of its output so far
	asking  string // the question that it waits on
	judging bool   // the judge model has that question, not yet the user
	// outdated marks a todo list that a later one has replaced.
	outdated bool
	// brief marks a sub-agent's call, which has no body until it is opened.
	brief bool
	// own marks a command that the user ran, to see its output.
	own bool
	delegation
}

func (c *card) print(text string) {
	if c.live += text; len(c.live) > 2*liveBytes {
		tail := c.live[len(c.live)-liveBytes:]
		c.live = tail[strings.IndexAny(tail[:liveBytes/2], "\r\n")+1:]
	}
}

func (c *card) ask(question ports.Question) {
	c.asking, c.judging = question.ID, question.Approval.Review == ports.ReviewPending
}

func (c *card) end(result *ports.ToolResult) {
	c.result, c.title, c.view, c.live, c.asking = result, result.Title, result.View, "", ""
}

func (c *card) expand(open bool) {
	c.open = open
	c.group.folded = c.group.folded && !open
}

func (c *card) text() string {
	text := c.title.Verb + " " + c.title.Subject + "\n"
	switch {
	case c.view.Diffs() != nil:
		return text + c.view.Unified()
	case c.view.Todo != nil:
		for _, todo := range c.view.Todo.Todos {
			text += todo.Content + "\n"
		}
		return text
	case c.view.Terminal != nil:
		text += c.view.Terminal.Command + "\n"
	}
	return text + c.output()
}

func (c *card) layout(p *page) {
	if c.group.hides(p, c) {
		return
	}
	glyph, outcome := c.status(p)
	room, verb, about := p.width-gutter, p.phrase(c.title.Verb), c.title.Subject
	if c.view.Todo != nil {
		about = p.phrase(about)
	}
	if outcome = outcome.Truncate(max(room/2, room-2-ui.Width(verb+" "+about))); outcome.Width() > 0 {
		outcome = append(ui.Line{{Text: "  "}}, outcome...)
	}
	title := ui.Line{ui.Strong(theme.Text, verb), {Text: " " + about}}.Truncate(room - outcome.Width())
	subject := about
	if c.view.Terminal != nil {
		subject = c.view.Terminal.Command
	}
	cut := !strings.HasSuffix(title.String(), subject)
	p.head(glyph, append(title, outcome...)...)
	p.onClick(c.toggle)
	if c.open && cut {
		p.add(barred(rows.Plain(subject, ui.Style{}, p.width-bodyIndent))...)
	}
	switch {
	case c.brief && !c.open && (c.view.Agent == nil || !c.running()):
	case c.open || c.running() || c.answered() || c.keepsDiff(p) || (!c.group.folded && !c.outdated):
		c.body(p)
	}
}

func (c *card) status(p *page) (glyph ui.Span, outcome ui.Line) {
	switch {
	case c.asking != "" && c.judging:
		return p.spinner(), ui.Line{ui.Ink(theme.Muted, p.T("being reviewed"))}
	case c.asking != "":
		return ui.Ink(theme.Warning, "○"), ui.Line{ui.Ink(theme.Warning, p.T("waiting for approval"))}
	case c.view.Agent != nil:
		return c.agentStatus(p)
	case c.result == nil:
		return p.spinner(), ui.Line{ui.Ink(theme.Muted, c.progress(p))}
	case c.result.Status == ports.CallOK:
		return ui.Ink(theme.Success, "✓"), c.summary(p)
	case c.result.Status == ports.CallFailed:
		problem := strings.TrimPrefix(c.result.Problem, c.title.Subject+": ") // the title names the file already
		return ui.Ink(theme.Error, "✗"), ui.Line{ui.Ink(theme.Error, p.phrase(problem))}
	default:
		return ui.Ink(theme.Warning, "○"), ui.Line{ui.Ink(theme.Warning, p.phrase(c.result.Problem))}
	}
}

func (c *card) progress(p *page) string {
	elapsed := p.now().Sub(c.started)
	switch {
	case c.view.Countdown != nil:
		return p.T("%s left", clock(time.Duration(c.view.Countdown.Seconds*float64(time.Second))-elapsed))
	case elapsed >= time.Second:
		return clock(elapsed.Truncate(time.Second))
	default:
		return ""
	}
}

func (c *card) summary(p *page) ui.Line {
	took := time.Duration(c.result.DurationMS) * time.Millisecond
	switch {
	case c.view.Diff != nil:
		return diffview.Summary(*c.view.Diff, p.Catalogue)
	case c.view.Patch != nil:
		return diffview.Stat(diffview.Total(c.view.Patch.Files))
	case c.view.Locations != nil:
		return ui.Line{ui.Ink(theme.Muted, p.phrase(c.view.Locations.Summary))}
	case took >= time.Second && !c.answered():
		return ui.Line{ui.Ink(theme.Muted, clock(took.Round(time.Second)))}
	default:
		return nil
	}
}

// answered reports whether the call holds the user's own answers, which belong to the conversation.
func (c *card) answered() bool {
	return c.result != nil && c.result.Kind == ports.KindAskUser && c.result.Status == ports.CallOK
}
