package transcript

import (
	"strings"

	"icode/adapters/tui/markdown"
	"icode/adapters/tui/rows"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/ports"
)

const userLines = 20 // of a message that has not been opened

// userMessage is what the user sent.
type userMessage struct {
	*ports.UserMessage
	disclosure
}

func (m *userMessage) text() string { return m.Said() }

func (m *userMessage) layout(p *page) {
	text, more := m.Said(), 0
	if !m.open {
		text, more = firstLines(text, userLines)
	}
	body := rows.Plain(text, ui.Style{}, p.width-gutter-1)
	if len(m.Images) > 0 {
		body = append(body, rows.Row{Text: ui.Line{ui.Ink(theme.Muted, p.N(len(m.Images), "[%d image]", "[%d images]"))}})
	}
	if more > 0 {
		body = append(body, rows.Row{Text: p.more(more).Gutter})
	}
	colour, fill := theme.Primary, theme.UserBackground
	if m.From != "" { // it must not look like the user's
		colour, fill = theme.Accent, theme.Inherit
		sender := ui.Line{ui.Ink(colour, p.T("From %s", m.From))}.Truncate(p.width - gutter - 1)
		body = append([]rows.Row{{Text: sender}}, body...)
	}
	bar := ui.Line{{Text: "▌ ", Style: ui.Style{Fg: colour, Bg: fill}}}
	p.gap()
	for _, row := range body {
		row.Gutter, row.Fill = bar, fill
		p.add(row)
	}
	if more > 0 {
		p.onClick(m.toggle)
	}
}

// prose is a part of a model's reply, which arrives in pieces.
type prose interface {
	block
	kind() ports.PartKind
	write(piece string)
	// finish gives the whole text.
	finish(text string)
}

// growing is Markdown that is streamed and then finished.
type growing struct {
	whole  string
	pieces *strings.Builder // nil once it is finished
	stream *markdown.Stream
	fed    int // bytes that the stream has been given
}

func (g *growing) text() string { return g.whole }

func (g *growing) write(piece string) {
	if g.pieces == nil {
		g.pieces = new(strings.Builder)
	}
	g.pieces.WriteString(piece)
	g.whole = g.pieces.String()
}

func (g *growing) finish(text string) { *g = growing{whole: text} }

func (g *growing) live() bool { return g.pieces != nil }

// rows must not be changed.
func (g *growing) rows(p *page, width int) []rows.Row {
	if !g.live() {
		return p.view.markdown.Rows(g.whole, width)
	}
	if g.stream == nil {
		g.stream = p.view.markdown.Stream()
	}
	if g.fed < len(g.whole) {
		g.stream.Append(g.whole[g.fed:])
		g.fed = len(g.whole)
	}
	return g.stream.Rows(width)
}

// reply is what the agent said.
type reply struct{ growing }

func (*reply) kind() ports.PartKind { return ports.PartText }

func (r *reply) layout(p *page) {
	if body := r.rows(p, p.width-gutter); len(body) > 0 {
		p.indent = gutter
		p.gap()
		p.add(body...)
	}
}

// reasoning is what the model thought, folded to one row.
type reasoning struct {
	growing
	disclosure
}

func (*reasoning) kind() ports.PartKind { return ports.PartReasoning }

func (r *reasoning) layout(p *page) {
	text := strings.TrimSpace(r.whole)
	glyph, label := chevron(r.open), p.T("Thought")
	glimpse, _, _ := strings.Cut(text, "\n")
	if r.live() {
		glyph, label, glimpse = p.spinner(), p.T("Thinking"), text[strings.LastIndexByte(text, '\n')+1:]
	}
	if r.open {
		glimpse = ""
	}
	glimpse = strings.Trim(glimpse[:min(len(glimpse), 4*p.width)], "*# ")
	p.gap()
	p.head(glyph, ui.Ink(theme.Muted, label+"  "), ui.Span{Text: glimpse, Style: ui.Style{Fg: theme.Faint, Attr: ui.Italic}})
	p.onClick(r.toggle)
	if r.open {
		p.add(barred(muted(r.rows(p, p.width-bodyIndent)))...)
	}
}

// muted is a copy of some rows with their ordinary text toned down.
func muted(body []rows.Row) []rows.Row {
	out := make([]rows.Row, len(body))
	for i, row := range body {
		out[i] = row
		out[i].Text = make(ui.Line, 0, len(row.Text))
		for _, span := range row.Text {
			if span.Style.Fg == theme.Inherit {
				span.Style.Fg = theme.Muted
			}
			out[i].Text = append(out[i].Text, span)
		}
	}
	return out
}

// firstLines cuts a text after some lines, and counts the rest.
func firstLines(text string, count int) (kept string, more int) {
	end := 0
	for line := range strings.Lines(text) {
		if count--; count >= 0 {
			end += len(line)
		}
	}
	return text[:end], max(0, -count)
}
