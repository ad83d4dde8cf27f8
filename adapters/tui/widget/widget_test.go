package widget_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/uitest"
	"icode/adapters/tui/widget"
)

func screen(t testing.TB, width, height int) *uitest.Screen {
	s := uitest.New(t, width, height)
	s.ShowLines(nil)
	return s
}

func want(t *testing.T, got []string, wanted ...string) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("got %q, want %q", got, wanted)
	}
}

// settings opens an editor with each kind of field, and records what it saves.
func settings(s *uitest.Screen) *[]string {
	saved := new([]string)
	save := func(value string) { *saved = append(*saved, value) }
	retries := widget.NewInput(s.Env, "Retries", editor.Options{Placeholder: "10"})
	retries.Help, retries.Committed = "How often a request is tried again.", save
	retries.Check = func(text string) error {
		if _, err := strconv.Atoi(text); err != nil {
			return errors.New("write a whole number")
		}
		return nil
	}
	key := widget.NewInput(s.Env, "API key", editor.Options{Masked: true})
	key.Committed = save
	var many []widget.Block
	for i := range 30 {
		many = append(many, &widget.Toggle{Field: widget.Field{Label: fmt.Sprintf("Tool %02d", i)}})
	}
	d := &widget.Dialog{Title: "Settings", Rows: 14, Body: &widget.Tabs{Pages: []widget.Tab{
		{Title: "General", Body: widget.NewForm(widget.Heading("Requests"), retries, key,
			&widget.Choice{Field: widget.Field{Label: "Default mode"}, Env: s.Env, Value: "manual", Changed: save,
				Options: []widget.Option{{Value: "manual"}, {Value: "auto", Detail: "a judge decides"}}},
			widget.Gap{},
			&widget.Toggle{Field: widget.Field{Label: "Stream", Help: "Show text as it comes."},
				Changed: func(on bool) { save(fmt.Sprint(on)) }},
			&widget.Toggle{Field: widget.Field{Label: "Locked", ReadOnly: true}, On: true,
				Changed: func(bool) { save("locked") }})},
		{Title: "Tools", Body: widget.NewForm(many...)},
	}}}
	d.Hints = []widget.Hint{d.Escape("close")}
	d.Open(s.Env)
	s.Paint()
	return saved
}

func TestAFormByKeyboard(t *testing.T) {
	s := screen(t, 80, 24)
	saved := settings(s)
	s.Type("x\n")
	s.Golden("form")
	s.Press("backspace")
	s.Type("3\nsecret\t\naut\n\t \t ")
	s.WantNot("secret", "whole number")
	want(t, *saved, "3", "secret", "auto", "true")
}

func TestAFormByMouse(t *testing.T) {
	s := screen(t, 80, 24)
	saved := settings(s)
	for _, text := range []string{"Stream", "Locked", "manual", "a judge decides", "API key"} {
		s.Click(text)
	}
	s.Type("typed")
	s.Click("Esc close")
	want(t, *saved, "true", "auto", "typed")
	if s.Depth() != 0 {
		t.Error("the dialog is still open")
	}
}

func TestALongFormFollowsTheFocusUntilTheWheelTurns(t *testing.T) {
	s := screen(t, 60, 15)
	settings(s)
	s.Press("up", "right", "down", "shift+tab")
	s.Want("› [ ] Tool 29")
	x, y := s.Find("Tool 29")
	s.Wheel(x, y, -20)
	s.Want("Tool 00")
	s.Press("space")
	s.Want("› [✓] Tool 29")
}

func TestNoInputOrSizeBreaksADialog(t *testing.T) {
	keys := []string{"up", "down", "left", "right", "tab", "shift+tab", "enter", "space", "pgdn", "pgup", "ctrl+pgdn",
		"end", "你", "7"}
	rapid.Check(t, func(r *rapid.T) {
		width, height := rapid.IntRange(1, 70).Draw(r, "width"), rapid.IntRange(1, 24).Draw(r, "height")
		s := screen(t, width, height)
		settings(s)
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 0, 8).Draw(r, "keys") {
			s.Press(key)
			s.Paint()
		}
		if s.Press("esc", "esc"); s.Depth() != 0 {
			r.Fatal("Esc does not lead out")
		}
	})
}

func TestPickPreviewsAndTakesItBack(t *testing.T) {
	s := screen(t, 80, 24)
	var seen []string
	widget.Pick(s.Env, widget.Picking{
		Title: "Theme", Current: "dusk",
		Options: []widget.Option{{Value: "dawn", Detail: "light"}, {Value: "dusk"}, {Value: "night"}},
		Preview: func(value string) { seen = append(seen, value) },
		Chosen:  func(string) { t.Error("something was chosen") },
	})
	s.Press("down")
	s.Golden("pick")
	s.Type("LIGHTx\n")
	s.Want("Nothing matches.")
	s.Press("esc")
	want(t, slices.Compact(seen), "dusk", "night", "dawn", "dusk")
}

func TestEnterDoesNotConfirmARisk(t *testing.T) {
	for key, confirms := range map[string]bool{"enter": false, "esc": false, "n": false, "y": true, "Y": true} {
		s, confirmed := screen(t, 60, 15), false
		widget.Confirm(s.Env, widget.Confirmation{Title: "Delete?", Action: "Delete", Risky: true,
			Confirmed: func() { confirmed = true }})
		if s.Press(key); confirmed != confirms || s.Depth() != 0 {
			t.Errorf("%s: confirmed %v, with %d dialogs open", key, confirmed, s.Depth())
		}
	}
}

func TestAskTextGivesTheTextOnlyOnEnter(t *testing.T) {
	s := screen(t, 60, 15)
	var got []string
	for _, key := range []string{"esc", "enter"} {
		widget.AskText(s.Env,
			widget.Asking{Title: "Rename", Text: "old", Entered: func(text string) { got = append(got, text) }})
		s.Press("!", key)
	}
	want(t, got, "old!")
}

func TestLongTextScrolls(t *testing.T) {
	s := screen(t, 60, 15)
	widget.ShowText(s.Env, "Manual", func(int) (lines []ui.Line) {
		for i := range 100 {
			lines = append(lines, ui.Line{ui.Ink(theme.Text, fmt.Sprintf("line %02d", i))})
		}
		return lines
	})
	s.Paint()
	s.Press("end")
	s.Want("line 99")
	x, y := s.Find("┃")
	s.Drag(x, y, x, 0)
	s.Want("line 00")
}

// counter is a body that puts the number of each frame into itself and its dialog's border.
type counter struct {
	widget.Control
	dialog *widget.Dialog
	frames int
}

func (b *counter) Draw(c ui.Canvas) {
	b.frames++
	b.dialog.Title = fmt.Sprint("title ", b.frames)
	b.dialog.Hints = []widget.Hint{{Key: "x", Label: fmt.Sprint("hint ", b.frames)}}
	c.Line(0, 0, ui.Span{Text: fmt.Sprint("body ", b.frames)})
}

func TestADialogsBorderIsAsNewAsItsBody(t *testing.T) {
	s, dialog := screen(t, 80, 24), &widget.Dialog{Rows: 3}
	dialog.Body = &counter{Control: widget.NewList(s.Env, nil, widget.ListOptions[string]{}), dialog: dialog}
	dialog.Open(s.Env)
	shown := s.Text()
	for _, text := range []string{"title 1", "body 1", "hint 1"} {
		if !strings.Contains(shown, text) {
			t.Errorf("the first frame lacks %q:\n%s", text, shown)
		}
	}
}
