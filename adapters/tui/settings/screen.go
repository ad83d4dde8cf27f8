// Package settings is the Settings screen. Its tabs, groups and fields come from
// the schema, and each change is saved as it is made.
package settings

import (
	"context"
	"slices"
	"strings"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	schema "icode/domain/settings"
	"icode/ports"
)

// Deps is what the screen reads and changes.
type Deps struct {
	// Read runs off the UI's goroutine, at the start and after each save.
	Read func() Reading
	// Save takes a value as typed, or "" for the default. Saves keep their order.
	Save func(key, text string, done func(ports.Setting, error))
	// Reload applies, after any save under way, what waits for the screen to close.
	Reload func()
	// Launched is the settings that the process started with.
	Launched ports.Settings
	Busy     func() bool

	// TestNotification sends one, and says how that went.
	TestNotification func(done func(ui.Tone, string))
	// Migrate runs off the UI's goroutine.
	Migrate  func(context.Context, ports.Migration, func(ports.SessionOutcome)) error
	UserHome string
}

// Reading is the settings as they are on disk, and what they may be set to.
type Reading struct {
	Settings []ports.Setting
	Warnings []ports.Warning
	// Named holds the agents and models, and Offers the values of other settings by key.
	Named  map[schema.Names][]widget.Option
	Offers map[string][]widget.Option
}

// Screen is the body of the Settings dialog.
type Screen struct {
	env    ui.Env
	deps   Deps
	dialog *widget.Dialog
	layout []schema.Tab

	rows    map[string]*row // nil until the first reading
	tabs    widget.Tabs
	forms   []*widget.Form // one for each tab
	search  *search        // nil unless it stands in place of the tabs
	early   []ui.Input     // what was typed before the first reading
	trouble string         // what is wrong in the files

	// saves counts those begun, and saving those under way.
	saves, saving int
}

// Open shows the screen at the tab of that id, or else with a search for those words.
func Open(env ui.Env, deps Deps, where string) {
	s := &Screen{env: env, deps: deps, layout: schema.Tabs()}
	s.dialog = &widget.Dialog{Width: 96, Rows: 30, Body: s, Closed: s.closed}
	s.name()
	s.dialog.Open(env)
	env.Go(func(context.Context) func() {
		reading := deps.Read()
		return func() {
			if s.dialog.IsOpen() {
				s.build(reading)
				s.goTo(where)
				for _, input := range s.early {
					s.dialog.Handle(input)
				}
			}
		}
	})
}

func (s *Screen) build(reading Reading) {
	s.rows = map[string]*row{}
	for _, tab := range s.layout {
		var blocks []widget.Block
		for _, group := range tab.Groups {
			blocks = append(blocks, widget.Blank(), s.heading(group.Title))
			for _, field := range group.Fields {
				s.rows[field.Key] = s.newRow(field, reading)
				blocks = append(append(blocks, s.rows[field.Key].control), s.extras(field.Key)...)
			}
		}
		form := newForm(blocks[1:])
		s.forms, s.tabs.Pages = append(s.forms, form), append(s.tabs.Pages, widget.Tab{Body: form})
	}
	s.take(reading)
	for _, r := range s.rows {
		r.opened = r.setting.Value.Text
	}
	s.tabs.Focus(true)
}

func newForm(blocks []widget.Block) *widget.Form {
	return widget.NewForm(widget.Spaced(widget.Blank(), blocks...)...)
}

func (s *Screen) goTo(where string) {
	if at := slices.IndexFunc(s.layout, func(t schema.Tab) bool { return strings.EqualFold(t.ID, where) }); at >= 0 {
		s.tabs.Show(at)
	} else if where != "" {
		s.startSearch(where)
	}
}

// take shows a reading. One save can change other rows, as by letting the project's file in.
func (s *Screen) take(reading Reading) {
	for _, setting := range reading.Settings {
		r := s.rows[setting.Key]
		if r != nil && (setting.Source != r.setting.Source || setting.Value.Text != r.setting.Value.Text) {
			r.show(setting)
		}
	}
	s.trouble = ""
	isTrouble := func(w ports.Warning) bool { return strings.HasPrefix(w.Code, "invalid_") }
	if at := slices.IndexFunc(reading.Warnings, isTrouble); at >= 0 {
		s.trouble = reading.Warnings[at].Message
	}
	s.name()
}

// name sets the words that widgets keep, again after a save since that may change the language.
func (s *Screen) name() {
	s.dialog.Title = s.env.T("Settings")
	s.dialog.Hints = []widget.Hint{
		{Key: "↑↓", Label: s.env.T("move")},
		{Key: "ctrl+pgup/pgdn", Label: s.env.T("tabs")},
		{Key: "ctrl+f", Label: s.env.T("search"), Do: func() { s.startSearch("") }},
		s.dialog.Escape(s.env.T("close")),
	}
	if s.search != nil {
		s.dialog.Hints = []widget.Hint{{Key: "↑↓", Label: s.env.T("move")},
			{Key: "esc", Label: s.env.T("back"), Do: s.endSearch}}
	}
	for i := range s.tabs.Pages {
		s.tabs.Pages[i].Title = s.env.T(ui.Msg(s.layout[i].Title))
	}
	for _, r := range s.rows {
		r.name()
	}
}

func (s *Screen) save(r *row, text string) {
	value, ok := r.value(text)
	if !ok {
		s.refused(r, s.env.T("%s takes one entry on each line, without commas. Ctrl+J adds a line.", r.look.Label))
		return
	}
	s.saves, s.saving = s.saves+1, s.saving+1
	s.deps.Save(r.Key, value, func(setting ports.Setting, err error) {
		s.saving--
		if err == nil {
			r.saved(text, setting)
		} else {
			s.refused(r, strings.ReplaceAll(ports.AsError(err).Message, r.Key, r.look.Label))
		}
		if s.saving == 0 && s.dialog.IsOpen() {
			s.reread()
		}
	})
}

// refused also tells those who have moved on from the field.
func (s *Screen) refused(r *row, why string) {
	if r.refuse(why); !s.dialog.IsOpen() || s.current() != r {
		s.env.Toast(ui.Bad, why)
	}
}

func (s *Screen) reread() {
	saves := s.saves
	s.env.Go(func(context.Context) func() {
		reading := s.deps.Read()
		return func() {
			if saves == s.saves {
				s.take(reading)
			}
		}
	})
}

func (s *Screen) closed() {
	if onClose, _ := s.waiting(); onClose > 0 || s.saving > 0 {
		s.deps.Reload()
	}
}

// waiting counts the changes that have not taken effect.
func (s *Screen) waiting() (onClose, restart int) {
	for _, r := range s.rows {
		switch value := r.setting.Value.Text; {
		case r.Applies == schema.OnClose && value != r.opened:
			onClose++
		case r.Applies == schema.Restart && value != s.deps.Launched.Text(ports.TextKey(r.Key)):
			restart++
		}
	}
	return onClose, restart
}

// page is the tabs or the search, whichever is shown.
func (s *Screen) page() widget.Control {
	if s.search != nil {
		return s.search
	}
	return &s.tabs
}

// current is the row that has the keyboard, or nil.
func (s *Screen) current() *row {
	form := s.forms[s.tabs.Current()]
	if s.search != nil {
		form = s.search.form
	}
	for _, r := range s.rows {
		if r.control == form.Current() {
			return r
		}
	}
	return nil
}

// Focus implements widget.Control.
func (s *Screen) Focus(on bool) {
	if s.rows != nil {
		s.page().Focus(on)
	}
}

// Handle implements widget.Control.
func (s *Screen) Handle(input ui.Input) bool {
	if s.rows == nil {
		s.early = append(s.early, input)
		return false
	}
	if s.page().Handle(input) {
		return true
	}
	if widget.KeyName(input) == "/" {
		s.startSearch("")
		return true
	}
	return false
}
