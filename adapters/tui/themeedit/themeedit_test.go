package themeedit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/uitest"
	"icode/domain/palette"
	"icode/ports"
)

// stage is a switcher beside a line of text, and the store behind it.
type stage struct {
	*uitest.Screen
	t        *testing.T
	switcher *Switcher
	themes   []ports.Theme
	chosen   string
}

func (s *stage) List() ports.ThemeList {
	list := ports.ThemeList{Themes: slices.Clone(s.themes), Applied: s.themes[0]}
	if i := s.index(s.chosen); i >= 0 {
		list.Applied = s.themes[i]
	}
	return list
}

func (s *stage) index(name string) int {
	return slices.IndexFunc(s.themes, func(t ports.Theme) bool { return t.Name == name })
}

func (s *stage) Choose(_ context.Context, name string) (ports.Theme, []ports.Warning, error) {
	s.chosen = name
	return s.List().Applied, nil, nil
}

func (s *stage) Save(_ context.Context, theme ports.Theme, name string, values map[string]string) (ports.Theme, error) {
	if name != theme.Name && s.index(name) >= 0 {
		return theme, errors.New("it exists already")
	}
	theme.Name, theme.Path, theme.Values = name, name+".yaml", values
	s.themes = append(slices.DeleteFunc(s.themes, func(t ports.Theme) bool { return t.Name == name }), theme)
	return theme, nil
}

func (s *stage) Delete(_ context.Context, name string) error {
	s.themes = slices.Delete(s.themes, s.index(name), s.index(name)+1)
	return nil
}

func (s *stage) Handle(input ui.Input) bool { return s.switcher.Handle(input) }

func (s *stage) Draw(c ui.Canvas) {
	s.switcher.Draw(c, func(c ui.Canvas) { c.Line(0, 0, ui.Ink(theme.Primary, "conversation")) })
}

func start(t *testing.T, chosen string) *stage {
	sea := ports.Theme{Name: "sea", Path: "sea.yaml", Values: map[string]string{"primary": "#336699"}}
	s := &stage{Screen: uitest.New(t, 80, 24), t: t, themes: append(palette.Builtins(), sea), chosen: chosen}
	show := func(colours *theme.Theme) bool { s.Theme = colours; return true }
	s.switcher = New(s.Env, Deps{Store: s, Applied: s.List().Applied, Show: show}, nil)
	s.switcher.Pick()
	s.Show(s)
	return s
}

func edit(t *testing.T, chosen string) *stage {
	s := start(t, chosen)
	s.Press("end", "enter")
	return s
}

// shows checks the colour of the conversation's text, which is the primary one.
func (s *stage) shows(want string) {
	s.t.Helper()
	colour, _, _ := s.StyleAt(0, 0).Decompose()
	got := strings.ToLower(colour.CSS())
	if !colour.IsRGB() {
		got = colour.Name()
	}
	if got != want {
		s.t.Fatalf("the conversation is %s, want %s:\n%s", got, want, s.Text())
	}
}

// enter types a value for the field under the cursor.
func (s *stage) enter(value string) {
	s.Press("enter")
	x, y := s.Find("Value")
	s.ClickAt(x+25, y)
	s.Press("ctrl+u")
	s.Type(value + "\n")
}

func TestTheListPreviewsAndOnlyAChoiceIsSaved(t *testing.T) {
	s := start(t, "chrys")
	s.Golden("list")
	s.Type("nord")
	s.shows("#88c0d0")
	s.Press("esc")
	if s.shows("#f0b860"); s.chosen != "chrys" {
		t.Errorf("a preview saved %s", s.chosen)
	}
	s.switcher.Pick()
	s.Click("nord")
	if s.shows("#88c0d0"); s.chosen != "nord" {
		t.Errorf("the choice is %s", s.chosen)
	}
}

func TestScreens(t *testing.T) {
	for _, name := range []string{"chrys", "chrys-light", "chrys-ansi"} {
		s := edit(t, name)
		s.Golden(name + "-editor")
		s.Press("enter")
		s.Golden(name + "-picker")
		s.Press("right", "down", "right")
		s.Picture(name + "-256")
	}
}

func TestNoValueIsCut(t *testing.T) {
	s := edit(t, "chrys")
	for _, field := range palette.Fields() {
		s.Want("›▕   ▏" + field.Name)
		s.Want(palette.DefaultTheme().Values[field.Name])
		s.WantNot("…")
		s.Press("down")
	}
}

func TestThePickerPreviewsRestoresAndCancels(t *testing.T) {
	s := edit(t, "sea")
	s.Press("enter", "down", "end")
	s.shows("#ff6699")
	s.Press("down", "shift+right", "left")
	s.shows("#ff6f99")
	s.Click("Restore")
	s.shows("#336699")

	x, y := s.Find(" V ")
	s.Drag(x+10, y, 0, y)
	s.shows("#000000")
	s.Press("end")
	s.shows("#55aaff") // black has not lost the hue
	s.Press("esc")
	s.shows("#336699")
	s.WantNot("unsaved", "↺")
}

func TestPickingFromTheGrids(t *testing.T) {
	s := edit(t, "sea")
	s.Click("primary")
	s.Click("256 colors")
	x, y := s.Find("RGB / HSV")
	s.ClickAt(x, y+2)
	s.shows("#00005f")
	s.Press("down", "right", "enter")
	s.shows("#005f87")
	s.Want("#005f87", "↺")

	s = edit(t, "chrys-ansi")
	s.WantNot("surface", "panel", "boost")
	s.Press("enter", "down", "left", "down", "enter")
	s.shows("lime")
	s.Want("ansi_bright_green")
}

func TestBackgroundsStayOpaque(t *testing.T) {
	s := edit(t, "sea")
	s.Press("enter")
	s.Want("A ")
	s.Press("esc")
	s.Click("background")
	s.WantNot("A ")
	s.Press("esc")
	s.enter("#1238")
	s.Want("This colour must be")
	s.Press("esc")
	s.WantNot("unsaved")
}

func TestUndoRedoAndReset(t *testing.T) {
	s := edit(t, "sea")
	s.enter("red")
	s.enter("blue")
	s.Click("Undo")
	s.shows("#ff0000")
	s.Press("u", "u")
	s.shows("#336699")
	s.Click("Redo")
	s.Press("r")
	s.shows("#0000ff")
	s.Click("↺")
	s.shows("#336699")
	s.Press("u", "down")
	s.enter("gold")
	s.Press("r", "backspace")
	s.WantNot("gold")
	s.shows("#0000ff")
	s.Click("Reset all")
	s.shows("#336699")
	s.WantNot("unsaved")
}

func TestLeavingAsksBeforeDiscarding(t *testing.T) {
	s := edit(t, "sea")
	s.enter("red")
	s.Press("tab", "tab", "tab", "tab", "enter") // past Save, Delete and Close
	s.Type("nord\n")
	s.Click("Cancel")
	s.shows("#ff0000")
	s.Click("sea")
	s.Click("nord")
	s.Click(" Discard  ")
	s.shows("#88c0d0")

	s.enter("red")
	s.Click("Close")
	s.Press("enter") // is Cancel
	s.Press("esc", "y")
	s.WantNot("Theme editor")
	if s.shows("#336699"); s.chosen != "sea" {
		t.Errorf("editing chose %s", s.chosen)
	}
}

func TestSavingAndDeleting(t *testing.T) {
	s := edit(t, "chrys")
	s.Click("Delete")
	s.WantNot("Delete theme")
	s.Press("shift+tab")
	s.enter("red")
	s.Press("s")
	s.Golden("save")
	for name, refusal := range map[string]string{"chrys": "built-in", "CON.dark": "device", "sea": "exists already"} {
		s.Press("ctrl+u")
		s.Type(name + "\n")
		s.Want("✗", refusal)
	}
	s.Press("ctrl+u")
	s.Type("mine\n")
	s.WantNot("unsaved")
	s.Press("esc")
	if s.shows("#ff0000"); s.chosen != "mine" || fmt.Sprint(s.Toasts) != "[The theme mine is saved.]" {
		t.Errorf("%s is chosen after %v", s.chosen, s.Toasts)
	}

	s.switcher.Pick()
	s.Click("F9 edit")
	s.Press("tab", "right", "enter")
	s.Want("Delete the theme mine?")
	s.Press("y")
	s.Press("esc")
	if s.shows("#f0b860"); s.index("mine") >= 0 {
		t.Error("the theme is still there")
	}
}

func TestEveryFieldCanBeReachedOnTheSmallestScreen(t *testing.T) {
	s := edit(t, "sea")
	s.Resize(60, 15)
	for _, field := range palette.Fields() {
		s.Want(field.Name[:min(len(field.Name), 20)])
		s.Press("enter", "right", "down", "enter", "down")
	}
	if got := len(s.switcher.editor.draft.values()); got != len(palette.Fields()) {
		t.Errorf("%d fields were set", got)
	}
}
