package shell

import (
	"cmp"
	"slices"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/language"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// languagePicker chooses the language of the interface.
type languagePicker struct {
	env      ui.Env
	settings func() ports.Settings
	save     func(key, text string, done func(ports.Setting, error))
}

func (p languagePicker) actions() action.Table {
	return action.Table{
		{
			Name:      "language",
			Usage:     "[name]",
			Help:      "Choose the language of the interface",
			More:      "It changes neither the conversation nor the language in which the model answers.",
			Arguments: languageArguments,
			Run:       p.chooseLanguage,
		},
	}
}

func languageArguments() []action.Argument {
	return []action.Argument{
		{Value: language.OfSystem, Help: "Follow the system"},
		{Value: language.English, Help: "English"},
		{Value: language.Chinese, Help: "简体中文"},
	}
}

func languageOptions(env ui.Env) (options []widget.Option) {
	for _, argument := range languageArguments() {
		label := env.T(argument.Help)
		options = append(options, widget.Option{Value: argument.Value, Label: label, Detail: argument.Value})
	}
	return options
}

func (p languagePicker) chooseLanguage(name string) {
	options := languageOptions(p.env)
	at := slices.IndexFunc(options, func(o widget.Option) bool { return strings.EqualFold(o.Value, name) })
	switch {
	case name == "":
		widget.Pick(p.env, widget.Picking{
			Title:   p.env.T("UI Language"),
			Options: options,
			Current: p.settings().Text(ports.UILocale),
			Chosen:  p.chooseLanguage,
		})
	case at < 0:
		p.env.Toast(ui.Caution, p.env.T("/language takes system, en or zh-Hans."))
	default:
		p.save(string(ports.UILocale), options[at].Value, func(setting ports.Setting, err error) {
			p.env.Complain(err)
			if err == nil && setting.Value.Text != options[at].Value {
				p.env.Toast(ui.Caution, p.env.T("Saved, but %s overrides it.", setting.Value.File))
			}
		})
	}
}

// locale is the language that the interface is in.
type locale struct {
	catalogue ui.Catalogue
	system    string // what the setting "system" stands for
	current   string
}

// follow switches to the language that the settings name, and reports whether that is a change.
func (l *locale) follow(settings ports.Settings) bool {
	wanted := settings.Text(ports.UILocale)
	if wanted == language.OfSystem {
		wanted = l.system
	}
	wanted = cmp.Or(wanted, language.English)
	if wanted == l.current {
		return false
	}
	l.current = wanted
	l.catalogue.Use(language.Texts(wanted))
	return true
}
