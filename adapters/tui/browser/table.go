package browser

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

type record = ports.SessionRecord

// The headings, which also say which column the list is sorted by.
const (
	headTitle  ui.Msg = "Title"
	headFolder ui.Msg = "Folder"
	headActive ui.Msg = "Active"
	headTurns  ui.Msg = "Turns"
	headSize   ui.Msg = "Size"
	headID     ui.Msg = "ID"
)

type order struct {
	heading ui.Msg
	compare func(a, b record) int
}

func orders() []order {
	return []order{
		{headActive, func(a, b record) int { return b.Updated.Compare(a.Updated) }},
		{headTitle, func(a, b record) int {
			return strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title))
		}},
		{headFolder, func(a, b record) int { return strings.Compare(a.Dir, b.Dir) }},
		{headTurns, func(a, b record) int { return cmp.Compare(b.Turns, a.Turns) }},
		{headSize, func(a, b record) int { return cmp.Compare(b.Bytes, a.Bytes) }},
	}
}

type column struct {
	heading ui.Msg
	width   int // with the space after it
	from    int // the narrowest table that shows it
	text    func(r record, width int) string
}

// columns gives the title the width that the others leave.
func (b *browser) columns(width int) []column {
	sorted := orders()[b.order].heading
	columns := slices.DeleteFunc([]column{
		{headTitle, width, 0, func(r record, _ int) string { return b.title(r) }},
		{headFolder, width / 4, 0, func(r record, width int) string {
			return widget.ShortPath(r.Dir, b.deps.UserHome, width)
		}},
		{headActive, 12, 0, func(r record, _ int) string { return b.age(r.Updated) }},
		{headTurns, 8, 60, func(r record, _ int) string { return strconv.Itoa(r.Turns) }},
		{headSize, 9, 85, func(r record, _ int) string { return size(r.Bytes) }},
		{headID, 13, 100, func(r record, _ int) string { return ports.ShortID(r.ID) }},
	}, func(c column) bool { return width < c.from && c.heading != sorted })
	for _, c := range columns[1:] {
		columns[0].width -= c.width
	}
	return columns
}

func (b *browser) header(width int) (line ui.Line) {
	for _, c := range b.columns(width) {
		heading := b.env.T(c.heading)
		if c.heading == orders()[b.order].heading {
			heading += " ▾"
		}
		line = append(line, widget.Cell(theme.Secondary, heading, c.width))
	}
	return line
}

func (b *browser) row(r record, width int) (line ui.Line) {
	for _, c := range b.columns(width) {
		line = append(line, widget.Cell(theme.Muted, c.text(r, c.width-2), c.width-1), ui.Span{Text: " "})
	}
	line[0].Style.Fg = theme.Text
	if r.ID == b.deps.Current {
		line[0] = widget.Cell(theme.Primary, "● "+b.title(r), ui.Width(line[0].Text))
	}
	return line
}

func (b *browser) title(r record) string { return cmp.Or(r.Title, b.env.T("Untitled")) }

func (b *browser) age(then time.Time) string {
	const day = 24 * time.Hour
	switch age := b.env.Now().Sub(then); {
	case age < time.Minute:
		return b.env.T("just now")
	case age < time.Hour:
		return b.env.T("%d min ago", int(age/time.Minute))
	case age < day:
		return b.env.T("%d h ago", int(age/time.Hour))
	case age < 30*day:
		return b.env.N(int(age/day), "%d day ago", "%d days ago")
	}
	return then.In(b.env.Now().Location()).Format(time.DateOnly)
}

func size(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%d kB", (bytes+999)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
