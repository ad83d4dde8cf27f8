package transcript

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"icode/adapters/tui/diffview"
	"icode/adapters/tui/rows"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/domain/termtext"
	"icode/ports"
)

const bodyIndent = 4

// How much of a body shows until its card is opened.
const (
	outputRows  = 6
	diffLines   = 16
	problemRows = 3
)

func (c *card) body(p *page) {
	switch {
	case c.view.Agent != nil:
		c.agentBody(p)
	case c.view.Diff != nil:
		c.diff(p, *c.view.Diff)
	case c.view.Patch != nil:
		c.patch(p, c.view.Patch.Files)
	case c.view.Todo != nil:
		todos(p, c.view.Todo.Todos)
	case c.view.Countdown != nil && c.result == nil:
		p.button(p.T("Skip"), p.view.actions.SkipKey, p.view.actions.Skip)
	case c.view.Terminal != nil || c.result == nil:
		p.ending(c.output(), &c.disclosure)
	case c.answered():
		p.add(p.quoted(c.output())...)
	case c.open && c.view.Locations != nil:
		p.add(barred(listing(c.output(), p.width-bodyIndent))...)
	case c.open || c.result.Status == ports.CallFailed:
		p.opening(c.output(), problemRows, &c.disclosure)
	}
}

// output is what the call has printed, as a terminal would be left showing it.
func (c *card) output() string {
	if c.result == nil {
		return strings.TrimRight(termtext.Plain(c.live), "\n")
	}
	text := strings.TrimRight(termtext.Plain(c.result.Text), "\n")
	// A command's last lines tell the model how it ended. The card's first row says that already.
	terminal, exit := c.view.Terminal, strings.LastIndex(text, "[exit_code: ")
	switch {
	case terminal != nil && terminal.ExitCode != nil:
		text = strings.TrimSuffix(text, fmt.Sprintf("[exit_code: %d]", *terminal.ExitCode))
	case terminal != nil && c.result.Problem != "" && exit > 0: // it was stopped, and the line before says why
		text = text[:strings.LastIndexByte(text[:exit-1], '\n')+1]
	case c.result.Status == ports.CallInterrupted:
		return ""
	}
	return strings.TrimRight(text, "\n")
}

func (c *card) patch(p *page, files []ports.DiffView) {
	folder := commonFolder(files)
	for _, diff := range files {
		name := ui.Strong(theme.Muted, ports.RelPath(folder, diff.Path)+"  ")
		heading := append(ui.Line{name}, diffview.Summary(diff, p.Catalogue)...)
		p.add(rows.Hang(rows.Wrap(heading, p.width-gutter), rows.Blank(gutter))...)
		c.diff(p, diff)
	}
}

// commonFolder is the deepest folder that holds all of some files, so that namesakes can be told apart below it.
func commonFolder(files []ports.DiffView) (folder string) {
	for _, file := range files {
		folder = cmp.Or(folder, filepath.Dir(file.Path))
		for !ports.Within(folder, file.Path) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

func (c *card) diff(p *page, diff ports.DiffView) {
	if diff.Unified == "" && diff.Added+diff.Removed > 0 {
		p.hang(ui.Span{Text: " "}, theme.Faint, p.T("This change is too large to show."))
	}
	limit := diffLines
	if c.open {
		limit = math.MaxInt
	}
	body, more := diffview.Rows(diff, p.view.code, p.width-gutter, limit)
	p.add(rows.Hang(body, rows.Blank(gutter))...)
	if more > 0 {
		p.add(rows.Hang([]rows.Row{p.more(more)}, rows.Blank(gutter))...)
		p.onClick(c.toggle)
	}
}

func todos(p *page, list []ports.Todo) {
	for _, todo := range list {
		glyph, style, text := ui.Ink(theme.Faint, "  ○ "), ui.Style{}, todo.Content
		switch todo.Status {
		case ports.TodoCompleted:
			glyph, style = ui.Ink(theme.Success, "  ✓ "), ui.Style{Fg: theme.Muted}
		case ports.TodoInProgress:
			glyph, style, text = ui.Ink(theme.Primary, "  ● "), ui.Style{Attr: ui.Bold}, cmp.Or(todo.ActiveForm, text)
		case ports.TodoPending:
		}
		p.add(rows.Hang(rows.Plain(text, style, p.width-bodyIndent), glyph)...)
	}
}

// opening adds the first rows of a text, or all of it once opened.
func (p *page) opening(text string, limit int, d *disclosure) {
	if d.open {
		p.add(p.quoted(text)...)
		return
	}
	text, more := firstLines(text, limit)
	body := p.quoted(text)
	kept := min(limit, len(body))
	p.add(body[:kept]...)
	p.rest(more+len(body)-kept, d)
}

// ending adds the last rows of a text, or all of it once opened.
func (p *page) ending(text string, d *disclosure) {
	if d.open {
		p.add(p.quoted(text)...)
		return
	}
	more := max(0, strings.Count(text, "\n")+1-outputRows)
	earlier, _ := firstLines(text, more)
	body := p.quoted(text[len(earlier):])
	cut := max(0, len(body)-outputRows)
	p.rest(more+cut, d)
	if body = body[cut:]; len(body) > 0 {
		body[0].Wrapped = false
	}
	p.add(body...)
}

// rest adds a button for the lines left out, if there are any.
func (p *page) rest(count int, d *disclosure) {
	if count > 0 {
		p.add(barred([]rows.Row{p.more(count)})...)
		p.onClick(d.toggle)
	}
}

func (p *page) quoted(text string) []rows.Row {
	return barred(rows.Plain(text, ui.Style{Fg: theme.Muted}, p.width-bodyIndent))
}

// barred indents rows by bodyIndent, behind a bar.
func barred(body []rows.Row) []rows.Row {
	bar := ui.Ink(theme.Faint, "  │ ")
	return rows.Prefix(body, bar, bar)
}
