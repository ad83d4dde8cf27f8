package themeedit

import (
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/palette"
	"icode/ports"
)

// pane is the editor: a theme's fields, or the picker for one of them.
type pane struct {
	env      ui.Env
	switcher *Switcher
	draft    draft
	// colours are those on the screen, which follow the picker while it is open.
	colours map[string]palette.Colour
	focused bool

	dialog  *widget.Dialog
	target  *widget.Choice
	rows    *rows
	history *widget.Buttons
	buttons *widget.Buttons
	picker  *picker // nil while none is open
}

func newPane(s *Switcher) *pane {
	p := &pane{env: s.env, switcher: s, focused: true}
	p.load(s.applied)
	return p
}

// load starts on a theme, with nothing to undo.
func (p *pane) load(loaded ports.Theme) {
	p.draft = newDraft(loaded)
	p.target = &widget.Choice{
		Field: widget.Field{Label: p.env.T("Theme")}, Env: p.env,
		Options: p.switcher.Options(), Value: loaded.Name, Changed: p.retarget,
	}
	p.rows, p.history, p.buttons = newRows(p), widget.NewButtons(), widget.NewButtons()
	gap := widget.Gap{}
	form := widget.NewForm(p.target, gap, p.history, gap, p.rows, gap, p.buttons, gap)
	form.MoveTo(p.rows)
	form.Focus(p.focused)
	p.dialog = &widget.Dialog{Title: p.env.T("Theme editor"), Docked: true, Body: form, Hints: []widget.Hint{
		{Key: "s", Label: p.env.T("save"), Do: p.askToSave},
		{Key: "f9", Label: p.env.T("chat")},
		{Key: "esc", Label: p.env.T("close"), Do: p.close},
	}}
	p.refresh()
}

// refresh brings the screen and the buttons up to date with the draft.
func (p *pane) refresh() {
	p.preview(p.draft.theme())
	resetAll := func() { p.record(p.draft.loaded) }
	p.history.Set(
		widget.Button{Label: p.env.T("Undo"), Press: func() { p.travel(-1) }, Disabled: !p.draft.canUndo()},
		widget.Button{Label: p.env.T("Redo"), Press: func() { p.travel(1) }, Disabled: !p.draft.canRedo()},
		widget.Button{Label: p.env.T("Reset all"), Press: resetAll, Disabled: !p.draft.unsaved()})
	p.buttons.Set(
		widget.Button{Label: p.env.T("Save"), Press: p.askToSave},
		widget.Button{Label: p.env.T("Delete"), Press: p.askToDelete, Disabled: p.draft.loaded.Path == ""},
		widget.Button{Label: p.env.T("Close"), Press: p.close})
	if p.dialog.Aside = (ui.Span{}); p.draft.unsaved() {
		p.dialog.Aside = ui.Ink(theme.Warning, p.env.T("unsaved"))
	}
}

func (p *pane) preview(t ports.Theme) {
	p.colours = palette.Resolve(t)
	p.switcher.show(t)
}

func (p *pane) record(t ports.Theme) {
	p.draft.record(t.Values)
	p.refresh()
}

func (p *pane) travel(steps int) {
	p.draft.travel(steps)
	p.refresh()
}

func (p *pane) reset(field string) { p.record(p.draft.with(field, p.draft.loaded.Values[field])) }

func (p *pane) pick(field palette.Field) {
	p.picker = newPicker(p, field)
	p.focus(p.focused)
}

func (p *pane) closePicker() {
	p.picker = nil
	p.focus(p.focused)
	p.refresh()
}

func (p *pane) page() *widget.Dialog {
	if p.picker != nil {
		return p.picker.dialog
	}
	return p.dialog
}

func (p *pane) focus(on bool) {
	p.focused = on
	p.page().Body.Focus(on)
	if p.page().Colour = theme.Muted; on {
		p.page().Colour = theme.Primary
	}
}

func (p *pane) handle(input ui.Input) bool {
	switch name := widget.KeyName(input); {
	case p.picker == nil && (name == "u" || name == "ctrl+z"):
		p.travel(-1)
	case p.picker == nil && (name == "r" || name == "ctrl+y"):
		p.travel(1)
	case name == "ctrl+c":
		return p.page().Handle(ui.Key{Name: "esc"})
	default:
		return p.page().Handle(input)
	}
	return true
}

// draw gives the part that scrolls whatever rows the rest leaves.
func (p *pane) draw(c ui.Canvas) {
	width, height := c.Size()
	room := &p.rows.height
	if p.picker != nil {
		room = &p.picker.room
	}
	*room = 0
	*room = max(2, height-p.page().Height(width))
	p.page().Draw(c)
}
