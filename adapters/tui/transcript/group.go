package transcript

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/adapters/tui/diffview"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// group heads a run of tool calls. Its cards are entries of their own, so a
// long run is laid out only where it shows.
type group struct {
	head   *entry
	cards  []*card
	folded bool
}

func (*group) text() string { return "" }

// hides reports whether a card is folded away. One that runs or keeps its row
// never is, and one that stands alone keeps its first row.
func (g *group) hides(p *page, c *card) bool {
	return g.folded && len(g.cards) > 1 && !c.running() && !c.keepsRow(p)
}

// keepsRow reports whether a card stays in view in a folded group: the user's own
// command, a write to the memory, or an edit, made or failed.
func (c *card) keepsRow(p *page) bool {
	failedEdit := c.result != nil && c.result.Kind == ports.KindWrite && c.result.Status == ports.CallFailed
	remembers := c.result != nil && c.result.Kind == ports.KindMemoryWrite
	return c.own || remembers || c.keepsDiff(p) || p.view.display.Diffs && failedEdit && !c.brief
}

// keepsDiff reports whether a card shows its change though its group is folded.
func (c *card) keepsDiff(p *page) bool { return p.view.display.Diffs && c.changedFile() && !c.brief }

func (g *group) layout(p *page) {
	p.gap()
	if len(g.cards) < 2 {
		return
	}
	line := ui.Line{ui.Ink(theme.GroupTitle, p.N(len(g.cards), "%d tool call", "%d tool calls"))}
	if g.folded {
		var hint ui.Span
		hidesSome := slices.ContainsFunc(g.cards, func(c *card) bool { return !c.keepsRow(p) })
		if key := p.view.actions.OpenKey; key != "" && g == p.view.turn.latest && hidesSome {
			hint = ui.Ink(theme.Muted, "  "+p.T("%s opens", key))
		}
		room := p.width - gutter
		line = append(line, g.troubles(p)...)
		line = append(line, g.changes(p, room-line.Width())...)
		if room -= ui.Width(hint.Text); line.Width() <= room {
			line = append(append(line, ui.Ink(theme.Faint, g.verbs(p))).Truncate(room), hint)
		}
	}
	view := p.view
	p.head(chevron(!g.folded), line...)
	p.onClick(func() {
		g.folded = !g.folded
		view.forgetRows()
	})
}

// troubles counts the calls that failed, and those that were refused or interrupted.
func (g *group) troubles(p *page) (line ui.Line) {
	counts := map[ports.CallStatus]int{}
	for _, c := range g.cards {
		switch {
		case c.view.Agent != nil && c.view.Agent.State == ports.AgentFailed:
			counts[ports.CallFailed]++
		case c.result != nil:
			counts[c.result.Status]++
		}
	}
	if n := counts[ports.CallFailed]; n > 0 {
		line = append(line, ui.Ink(theme.Error, "  "+p.T("%d failed", n)))
	}
	if n := counts[ports.CallDenied]; n > 0 {
		line = append(line, ui.Ink(theme.Warning, "  "+p.T("%d refused", n)))
	}
	if n := counts[ports.CallInterrupted]; n > 0 {
		line = append(line, ui.Ink(theme.Warning, "  "+p.T("%d interrupted", n)))
	}
	return line
}

// changes names the files that were changed, or counts them if the names do not fit or are alike.
func (g *group) changes(p *page, room int) (line ui.Line) {
	var files []ports.DiffView
	for _, c := range g.cards {
		if !c.changedFile() {
			continue
		}
		for _, diff := range c.view.Diffs() {
			at := slices.IndexFunc(files, func(file ports.DiffView) bool { return file.Path == diff.Path })
			if at < 0 {
				at, files = len(files), append(files, ports.DiffView{Path: diff.Path})
			}
			files[at].Added, files[at].Removed = files[at].Added+diff.Added, files[at].Removed+diff.Removed
		}
	}
	names := map[string]bool{}
	for _, file := range files {
		name := filepath.Base(file.Path)
		line, names[name] = append(append(line, ui.Ink(theme.Text, "  "+name+" ")), diffview.Stat(file)...), true
	}
	if len(files) == 0 || line.Width() <= room && len(names) == len(files) {
		return line
	}
	return append(ui.Line{ui.Ink(theme.Text, "  "+p.N(len(files), "%d file", "%d files")+" ")}, diffview.Stat(diffview.Total(files))...)
}

func (c *card) changedFile() bool {
	return c.view.Diffs() != nil && c.result != nil && c.result.Status == ports.CallOK
}

// verbs tallies the other calls, as in "read ×3, shell".
func (g *group) verbs(p *page) string {
	var verbs []string
	counts := map[string]int{}
	for _, c := range g.cards {
		if c.changedFile() {
			continue
		}
		if counts[c.title.Verb]++; counts[c.title.Verb] == 1 {
			verbs = append(verbs, c.title.Verb)
		}
	}
	if len(verbs) == 0 {
		return ""
	}
	for i, verb := range verbs {
		if verbs[i] = p.phrase(verb); counts[verb] > 1 {
			verbs[i] += fmt.Sprintf(" ×%d", counts[verb])
		}
	}
	return "  " + strings.Join(verbs, ", ")
}
