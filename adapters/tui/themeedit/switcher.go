// Package themeedit chooses the theme of the terminal UI, and edits themes beside
// the conversation, which previews every change.
package themeedit

import (
	"context"
	"slices"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/palette"
	"icode/ports"
)

const (
	// The editor grows from leastWidth to mostWidth once the conversation has roomyBeside columns.
	leastWidth, mostWidth, roomyBeside = 40, 50, 70
	// leastBeside is the columns that the editor must leave for the conversation.
	leastBeside = 24
	// editEntry is the value of the list's last row. No theme can have such a name.
	editEntry = "…"
)

// Deps is what a Switcher works with.
type Deps struct {
	Store   ports.Themes
	Applied ports.Theme
	// Show paints the screen in a theme, and reports whether the terminal has the colours for it.
	Show func(*theme.Theme) bool
}

// Switcher knows which theme is applied, and owns the list and the editor.
type Switcher struct {
	env     ui.Env
	deps    Deps
	warn    func(ports.Warning)
	warned  []ports.Warning
	themes  []ports.Theme
	applied ports.Theme
	// setting is the value last followed, and named the theme that it came to.
	setting, named string
	list           *widget.Dialog
	editor         *pane // nil while it is closed
}

// New shows the applied theme.
func New(env ui.Env, deps Deps, warn func(ports.Warning)) *Switcher {
	s := &Switcher{env: env, deps: deps, warn: warn, applied: deps.Applied, named: deps.Applied.Name}
	if deps.Show != nil {
		s.show(s.applied)
	}
	return s
}

// Follow reads the themes in the background, if the setting has a new value.
func (s *Switcher) Follow(settings ports.Settings) {
	if s.deps.Store != nil && settings.Text(ports.UITheme) != s.setting {
		s.setting = settings.Text(ports.UITheme)
		s.reload(func() {})
	}
}

func (s *Switcher) reload(then func()) {
	s.env.Go(func(context.Context) func() {
		list := s.deps.Store.List()
		return func() {
			s.take(list)
			then()
		}
	})
}

func (s *Switcher) take(list ports.ThemeList) {
	for _, warning := range list.Warnings {
		if !slices.Contains(s.warned, warning) {
			s.warn(warning)
		}
	}
	s.themes, s.warned = list.Themes, list.Warnings
	// A choice made here outlasts a variable that names another theme.
	if list.Applied.Name != s.named || list.Applied.Name == s.applied.Name {
		s.apply(list.Applied)
	}
	s.named = list.Applied.Name
}

func (s *Switcher) show(t ports.Theme) bool { return s.deps.Show(theme.From(t)) }

func (s *Switcher) apply(t ports.Theme) {
	if sameTheme(t, s.applied) {
		return
	}
	if s.applied = t; s.editor == nil {
		s.show(t)
	}
}

func (s *Switcher) find(name string) (ports.Theme, bool) {
	if i := slices.IndexFunc(s.themes, func(t ports.Theme) bool { return t.Name == name }); i >= 0 {
		return s.themes[i], true
	}
	return ports.Theme{}, false
}

// Options lists the themes as they were last read.
func (s *Switcher) Options() []widget.Option { return s.options(s.themes) }

// ReadOptions lists them as they are on disk. It is for other goroutines than the UI's.
func (s *Switcher) ReadOptions() []widget.Option {
	if s.deps.Store == nil {
		return nil
	}
	return s.options(s.deps.Store.List().Themes)
}

func (s *Switcher) options(themes []ports.Theme) (options []widget.Option) {
	for _, t := range themes {
		detail := s.env.T("dark")
		if t.ANSI {
			detail = s.env.T("the terminal's colours")
		} else if t.Light {
			detail = s.env.T("light")
		}
		if t.Path != "" {
			detail = s.env.T("yours, %s", detail)
		}
		options = append(options, widget.Option{Value: t.Name, Detail: detail})
	}
	return options
}

// WhyNot says why the applied theme cannot be switched now, or "".
func (s *Switcher) WhyNot() ui.Msg {
	if s.editor != nil {
		return "Close the theme editor first. Its own list chooses the theme to edit."
	}
	return ""
}

// Pick opens the list of themes, which previews the one under the cursor.
func (s *Switcher) Pick() {
	s.reload(func() {
		if s.editor == nil && (s.list == nil || !s.list.IsOpen()) {
			s.openList()
		}
	})
}

func (s *Switcher) openList() {
	s.list = widget.Pick(s.env, widget.Picking{
		Title: s.env.T("Themes"), Current: s.applied.Name, Undimmed: true,
		Options: append(s.Options(), widget.Option{Value: editEntry, Label: s.env.T("Edit themes…")}),
		Preview: func(name string) {
			if t, found := s.find(name); found && name != s.applied.Name {
				s.show(t)
			} else {
				s.show(s.applied)
			}
		},
		Chosen: func(name string) {
			if name == editEntry {
				s.edit()
			} else {
				s.Choose(name)
			}
		},
	})
	// The last row may be out of sight.
	s.list.Hints = slices.Insert(s.list.Hints, 1,
		widget.Hint{Key: "f9", Label: s.env.T("edit"), Do: func() { s.list.Close(); s.edit() }})
}

// Choose applies a theme, and saves the choice.
func (s *Switcher) Choose(name string) {
	s.env.Go(func(ctx context.Context) func() {
		shown, warnings, err := s.deps.Store.Choose(ctx, name)
		list := s.deps.Store.List()
		return func() {
			s.themes, s.setting, s.named = list.Themes, "", list.Applied.Name
			if err != nil {
				s.env.Toast(ui.Bad, ports.AsError(err).Message)
			} else {
				s.applied = shown
			}
			for _, warning := range warnings {
				s.env.Toast(ui.Caution, warning.Message)
			}
			if s.editor == nil && !s.show(s.applied) && err == nil {
				s.sayColourless()
			}
		}
	})
}

func (s *Switcher) sayColourless() {
	s.env.Toast(ui.Caution,
		s.env.T("This terminal cannot show the theme: it has fewer than 256 colours, or NO_COLOR is set."))
}

func (s *Switcher) edit() {
	if !s.show(palette.DefaultTheme()) {
		s.sayColourless()
	}
	s.editor = newPane(s)
}

func (s *Switcher) closeEditor() {
	s.editor = nil
	s.show(s.applied)
}

// Editing reports whether the editor is open, and whether it has the keyboard.
func (s *Switcher) Editing() (open, focused bool) {
	return s.editor != nil, s.editor != nil && s.editor.focused
}

// Unsaved reports whether the editor holds changes that are not saved.
func (s *Switcher) Unsaved() bool { return s.editor != nil && s.editor.draft.unsaved() }

// ToggleFocus moves the keyboard between the open editor and what is beside it.
func (s *Switcher) ToggleFocus() { s.editor.focus(!s.editor.focused) }

// Handle gives input to the editor, if that has the keyboard.
func (s *Switcher) Handle(input ui.Input) bool {
	_, focused := s.Editing()
	return focused && s.editor.handle(input)
}

// Beside is how many of a screen's columns the editor leaves.
func (s *Switcher) Beside(screen int) int {
	if s.editor == nil {
		return screen
	}
	return max(leastBeside, screen-min(max(screen-roomyBeside, leastWidth), mostWidth))
}

// Draw draws the main screen, and the editor beside it if that is open.
func (s *Switcher) Draw(c ui.Canvas, main func(ui.Canvas)) {
	editor := s.editor
	if editor == nil {
		main(c)
		return
	}
	width, height := c.Size()
	split := s.Beside(width)
	left, right := c.Sub(0, 0, split, height), c.Sub(split, 0, width-split, height)
	if main(left); editor.focused {
		c.Cursor(-1, -1)
	}
	editor.draw(right)
	c.OnMouse(func(m ui.Mouse) bool {
		if m.Action == ui.Press {
			editor.focus(m.X >= split)
		}
		return false
	})
}
