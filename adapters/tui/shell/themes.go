package shell

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/themeedit"
	"icode/adapters/tui/ui"
)

// themePicker opens the list of themes, and their editor.
type themePicker struct {
	themes *themeedit.Switcher
}

func (t themePicker) actions() action.Table {
	return action.Table{
		{
			Keys:   []string{"f9"},
			Footer: "Themes",
			Spare:  4,
			Help:   "Choose a theme; in its editor, go to the chat and back",
			Run:    action.Plain(t.pressThemes),
		},
		{
			Name:      "theme",
			Usage:     "[name]",
			Help:      "Choose or edit the colours",
			More:      "Without a name it lists the themes, and previews each. The last entry opens the editor.",
			Arguments: t.themeArguments,
			Disabled:  t.themes.WhyNot,
			Run:       t.chooseTheme,
		},
	}
}

func (t themePicker) pressThemes() {
	if open, _ := t.themes.Editing(); open {
		t.themes.ToggleFocus()
	} else {
		t.themes.Pick()
	}
}

func (t themePicker) chooseTheme(name string) {
	if name == "" {
		t.themes.Pick()
	} else {
		t.themes.Choose(name)
	}
}

func (t themePicker) themeArguments() (arguments []action.Argument) {
	for _, option := range t.themes.Options() {
		arguments = append(arguments, action.Argument{Value: option.Value, Help: ui.Msg(option.Detail)})
	}
	return arguments
}
