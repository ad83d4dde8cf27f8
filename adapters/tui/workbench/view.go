package workbench

import (
	"slices"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
)

const (
	mostWidth, mostHeight = 124, 36
	tabRows               = 2
	mostStatusRows        = 4
	roomyHeight           = 18
)

// zone is the part of the screen that has the keyboard.
type zone int

const (
	inList zone = iota
	inPage
	inButtons
)

func (b *Bench) focus(z zone) {
	b.zone = z
	b.buttons.Focus(z == inButtons)
	if b.pages != nil {
		b.tabs.Focus(z == inPage)
	}
}

// Draw implements ui.Widget. The bench fills a small screen, so that all its tabs fit.
func (b *Bench) Draw(c ui.Canvas) {
	b.update()
	c.OnMouse(func(ui.Mouse) bool { return true })
	c.Dim()
	across, down := c.Size()
	width, height := min(across, mostWidth), min(down, mostHeight)
	b.dialog.Draw(c.Sub((across-width)/2, (down-height)/2, width, height))
	if b.writing {
		c.OnMouse(func(ui.Mouse) bool { return true })
	}
}

// Handle implements ui.Widget.
func (b *Bench) Handle(input ui.Input) bool {
	b.update()
	if !b.loading && !b.writing {
		return b.dialog.Handle(input)
	}
	if slices.Contains([]string{"ctrl+q", "ctrl+c", "ctrl+z"}, widget.KeyName(input)) { // the program's own
		return false
	}
	b.held = append(b.held, input)
	return true
}

// update brings the buttons and the hints in line with the draft and the lock.
func (b *Bench) update() {
	env, frozen := b.env, b.readOnly()
	save := widget.Button{Label: env.T("Save"), Press: b.save}
	b.buttons.Items = append([]widget.Button{save}, b.subject.Buttons()...)
	b.buttons.Current = min(b.buttons.Current, len(b.buttons.Items)-1)
	for i := range b.buttons.Items {
		b.buttons.Items[i].Disabled = b.buttons.Items[i].Disabled || b.locked() != ""
	}
	for _, page := range b.pages {
		page.freeze(frozen)
	}
	b.dialog.Aside = ui.Span{}
	if b.locked() != "" {
		b.dialog.Aside = ui.Ink(theme.Warning, env.T("read-only during a turn"))
	} else if b.Unsaved() {
		b.dialog.Aside = ui.Ink(theme.Warning, env.T("not saved"))
		if b.status == b.written {
			b.status = ui.Span{}
		}
	}
	b.dialog.Hints = b.hints()
}

func (b *Bench) hints() []widget.Hint {
	env := b.env
	save := widget.Hint{Key: "ctrl+s", Label: env.T("save"), Do: b.save}
	if b.zone != inList {
		return []widget.Hint{save, {Key: "tab", Label: env.T("next field")},
			{Key: "ctrl+pgdn", Label: env.T("next tab")},
			{Key: "esc", Label: env.T("to the list"), Do: func() { b.focus(inList) }}}
	}
	hints := []widget.Hint{{Key: "enter", Label: env.T("edit")}}
	for _, button := range b.buttons.Items {
		if button.Key != "" && !button.Disabled {
			hints = append(hints, widget.Hint{Key: button.Key, Label: strings.ToLower(button.Label)})
		}
	}
	return append(hints, widget.Hint{Key: "←→", Label: env.T("tabs")}, save,
		widget.Hint{Key: "esc", Label: env.T("close"), Do: func() { b.Leave(b.close) }})
}

func (b *Bench) save() {
	if !b.loading && !b.refuses() {
		b.subject.Save()
	}
}

func (b *Bench) row(item Item, width int) ui.Line {
	label := ui.Span{Text: item.Label}
	if item.ID == "" {
		label.Style.Attr = ui.Italic
	}
	if item.ID == b.current && b.zone == inList {
		label.Style = ui.Style{Fg: theme.Primary, Attr: label.Style.Attr | ui.Bold}
	}
	if !item.Marked {
		return ui.Line{label}
	}
	return append(ui.Line{label}.Truncate(width-2), ui.Ink(theme.Success, " ✓"))
}

func listWidth(width int) int { return width / 4 }

// body is the inside of the bench's frame.
type body struct{ *Bench }

func (body) Height(int) int { return mostHeight }
func (body) Focus(bool)     {}

func (b body) Draw(c ui.Canvas) {
	width, height := c.Size()
	status := ui.WrapText(b.status.Text, b.status.Style, width)
	status = status[:min(len(status), mostStatusRows)]
	buttons := b.buttons.Height(width)
	if height >= roomyHeight {
		height-- // keeps the buttons off the hints
	}
	top := height - buttons - max(1, len(status))
	widget.Label(func(int) []ui.Line { return status }).Draw(c.Sub(0, top, width, len(status)))
	row := c.Sub(0, height-buttons, width, buttons)
	if b.buttons.Draw(row); b.loading {
		row.OnClick(func() {})
	}
	if b.pages != nil {
		b.tabs.Draw(c.Sub(0, 0, width, top))
	}
	list := c.Sub(0, tabRows, listWidth(width), top-tabRows)
	b.list.Draw(list)
	b.takesFocus(list, inList)
	for y := tabRows; y < top; y++ {
		c.Line(listWidth(width), y, ui.Ink(theme.Faint, "│"))
	}
}

func (b *Bench) takesFocus(c ui.Canvas, z zone) {
	c.OnMouse(func(m ui.Mouse) bool {
		if m.Action == ui.Press {
			b.focus(z)
		}
		return false
	})
}

func (b body) Handle(input ui.Input) bool {
	name := widget.KeyName(input)
	switch {
	case b.pages == nil:
		return false
	case b.zone == inPage:
		return b.tabs.Handle(input)
	case name == "ctrl+pgdn", name == "right" && b.zone == inList:
		b.tabs.Show(b.tabs.Current() + 1)
	case name == "ctrl+pgup", name == "left" && b.zone == inList:
		b.tabs.Show(b.tabs.Current() - 1)
	case b.zone == inButtons:
		return b.buttons.Handle(input) || b.leaveButtons(name)
	case name == "tab":
		b.focus(inPage)
	case name == "shift+tab":
		b.focus(inButtons)
	default:
		return b.list.Handle(input) || b.refusesKey(name) || b.buttons.Handle(input)
	}
	return true
}

// refusesKey tells why a button's letter does nothing during a turn.
func (b *Bench) refusesKey(name string) bool {
	return slices.ContainsFunc(b.buttons.Items, func(button widget.Button) bool {
		return name != "" && button.Key == name
	}) && b.refuses()
}

func (b *Bench) leaveButtons(key string) bool {
	switch key {
	case "tab":
		b.focus(inList)
	case "shift+tab", "up":
		b.focus(inPage)
	default:
		return false
	}
	return true
}

// pane is a page in its place beside the list.
type pane struct {
	bench *Bench
	page  *Page
}

func (p pane) Height(width int) int { return p.page.form.Height(width) }
func (p pane) Focus(on bool)        { p.page.form.Focus(on) }

func (p pane) Draw(c ui.Canvas) {
	width, height := c.Size()
	left := listWidth(width) + 2
	c = c.Sub(left, 0, width-left, height)
	p.page.draw(c)
	p.bench.takesFocus(c, inPage)
}

// Handle lets Tab out at either end of the page.
func (p pane) Handle(input ui.Input) bool {
	switch name, at := widget.KeyName(input), p.page.place(); {
	case name == "tab" && at == len(p.page.controls)-1:
		p.bench.buttons.Current = 0
		p.bench.focus(inButtons)
	case name == "shift+tab" && at <= 0:
		p.bench.focus(inList)
	default:
		return p.page.form.Handle(input)
	}
	return true
}
