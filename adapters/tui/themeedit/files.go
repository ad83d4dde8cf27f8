package themeedit

import (
	"context"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/palette"
	"icode/ports"
)

// leave asks first if it would lose changes.
func (p *pane) leave(then func()) {
	if !p.draft.unsaved() {
		then()
		return
	}
	widget.Confirm(p.env, widget.Confirmation{
		Title: p.env.T("Discard changes?"), Text: p.env.T("The changes to %s are not saved.", p.draft.loaded.Name),
		Action: p.env.T("Discard"), Risky: true, Confirmed: then,
	})
}

func (p *pane) close() { p.leave(p.switcher.closeEditor) }

func (p *pane) retarget(name string) {
	p.target.Value = p.draft.loaded.Name
	if next, found := p.switcher.find(name); found {
		p.leave(func() { p.load(next) })
	}
}

// askToSave keeps its dialog open until the file is written, so that a refusal loses nothing.
func (p *pane) askToSave() {
	s, loaded, values := p.switcher, p.draft.loaded, p.draft.values()
	dialog := &widget.Dialog{Title: p.env.T("Save theme"), Width: 60}
	name := widget.NewInput(p.env, p.env.T("Name"), editor.Options{})
	name.Check = func(text string) error { return palette.CheckName(strings.TrimSpace(text)) }
	if loaded.Path == "" {
		name.SetText(loaded.Name + "-custom")
		name.Help = p.env.T("A built-in theme is saved under a new name.")
	} else {
		name.SetText(loaded.Name)
		name.Help = p.env.T("The same name replaces the theme. Another one makes a copy.")
	}
	saving := false
	save := func() {
		if saving || !name.Commit() {
			return
		}
		saving = true
		wanted := strings.TrimSpace(name.Text())
		p.env.Go(func(ctx context.Context) func() {
			saved, err := s.deps.Store.Save(ctx, loaded, wanted, values)
			list := s.deps.Store.List()
			return func() {
				if saving = false; err != nil {
					name.Problem = ports.AsError(err).Message
					return
				}
				dialog.Close()
				p.env.Toast(ui.Good, p.env.T("The theme %s is saved.", saved.Name))
				s.take(list)
				s.Choose(saved.Name)
				p.reopen(saved)
			}
		})
	}
	name.Entered = func(string) { save() }
	dialog.Body = widget.NewForm(name, widget.Gap{}, widget.NewButtons(
		widget.Button{Label: p.env.T("Save"), Press: save},
		widget.Button{Label: p.env.T("Cancel"), Press: dialog.Close}))
	dialog.Hints = []widget.Hint{{Key: "enter", Label: p.env.T("save")}, dialog.Escape(p.env.T("cancel"))}
	dialog.Open(p.env)
}

// reopen loads a theme after background work, unless the editor has closed meanwhile.
func (p *pane) reopen(t ports.Theme) {
	if p.switcher.editor == p {
		p.picker = nil
		p.load(t)
	}
}

func (p *pane) askToDelete() {
	name := p.draft.loaded.Name
	widget.Confirm(p.env, widget.Confirmation{
		Title:  p.env.T("Delete theme"),
		Text:   p.env.T("Delete the theme %s? Its file and any unsaved changes will be gone.", name),
		Action: p.env.T("Delete"), Risky: true, Confirmed: func() { p.remove(name) },
	})
}

func (p *pane) remove(name string) {
	s := p.switcher
	p.env.Go(func(ctx context.Context) func() {
		err := s.deps.Store.Delete(ctx, name)
		list := s.deps.Store.List()
		return func() {
			if s.take(list); err != nil {
				p.env.Toast(ui.Bad, ports.AsError(err).Message)
				return
			}
			if s.applied.Name == name {
				s.apply(palette.DefaultTheme())
			}
			p.env.Toast(ui.Good, p.env.T("The theme %s is deleted.", name))
			p.reopen(s.applied)
		}
	})
}
