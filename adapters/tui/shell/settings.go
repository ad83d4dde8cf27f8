package shell

import (
	"context"

	"icode/adapters/tui/action"
	"icode/adapters/tui/chat"
	"icode/adapters/tui/notify"
	"icode/adapters/tui/settings"
	"icode/adapters/tui/themeedit"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	schema "icode/domain/settings"
	"icode/ports"
)

// SettingsDeps is what the Settings screen needs.
type SettingsDeps struct {
	// Editor reads the settings afresh for each call.
	Editor  func(dir string) ports.SettingsEditor
	Archive ports.SessionArchive
}

// settingsScreen shows and saves the settings of a chat's directory.
type settingsScreen struct {
	SettingsDeps
	env      ui.Env
	state    *chat.State
	conn     *chat.Connection
	config   *chat.Config
	reload   func()
	read     func(dir string) ports.Settings
	profiles chat.Profiles
	themes   *themeedit.Switcher
	notifier *notify.Notifier
	launched ports.Settings
	userHome string
}

func (s settingsScreen) actions() action.Table {
	return action.Table{
		{
			Name:      "settings",
			Usage:     "[tab]",
			Keys:      []string{"f10"},
			Footer:    "Settings",
			Help:      "Change the settings",
			More:      "Changes are saved as you make them. Words that name no tab are searched for.",
			Arguments: settingsTabs,
			Disabled:  s.state.NeedsIdle,
			Run:       s.openSettings,
		},
	}
}

func settingsTabs() (arguments []action.Argument) {
	for _, tab := range schema.Tabs() {
		arguments = append(arguments, action.Argument{Value: tab.ID, Help: ui.Msg(tab.Help)})
	}
	return arguments
}

func (s settingsScreen) openSettings(where string) {
	dir, active := s.state.Dir(), s.state.Info.ID
	settings.Open(s.env, settings.Deps{
		Read: func() settings.Reading {
			editor := s.Editor(dir)
			return settings.Reading{
				Settings: editor.List(),
				Warnings: editor.Warnings(),
				Named:    s.namedProfiles(dir),
				Offers:   s.offers(),
			}
		},
		Save:     s.saveSetting,
		Reload:   s.reload,
		Launched: s.launched,
		UserHome: s.userHome,
		Busy:     func() bool { return s.state.Running },
		TestNotification: func(done func(ui.Tone, string)) {
			// Behind any save that is under way.
			s.conn.Queue(func(context.Context) func() {
				return func() { s.notifier.Test(s.config.Settings(), done) }
			})
		},
		Migrate: func(ctx context.Context, migration ports.Migration, report func(ports.SessionOutcome)) error {
			migration.Active = active
			return s.Archive.Migrate(ctx, migration, report)
		},
	}, where)
}

// namedProfiles lists the agents and models that a setting can name.
func (s settingsScreen) namedProfiles(dir string) map[schema.Names][]widget.Option {
	named := map[schema.Names][]widget.Option{}
	for _, agent := range s.profiles.Agents(dir) {
		option := widget.Option{Value: agent.Name, Label: agent.Label(), Detail: agent.Description}
		if agent.Candidate() {
			named[schema.Agents] = append(named[schema.Agents], option)
		}
		if !agent.Private {
			named[schema.SubAgents] = append(named[schema.SubAgents], option)
		}
	}
	for _, model := range s.profiles.Models.List() {
		detail := string(model.Provider) + "/" + model.ModelID
		option := widget.Option{Value: model.ID, Label: model.Name, Detail: detail}
		named[schema.Models] = append(named[schema.Models], option)
	}
	return named
}

// offers lists the values of a setting that neither the schema nor the profiles
// know, for the Settings screen. It runs off the UI's goroutine.
func (s settingsScreen) offers() map[string][]widget.Option {
	return map[string][]widget.Option{
		string(ports.UITheme):  s.themes.ReadOptions(),
		string(ports.UILocale): languageOptions(s.env),
	}
}

// saveSetting saves a value as it would be typed, or removes the setting for an
// empty one, and adopts the result. Saves land in the order asked for.
func (s settingsScreen) saveSetting(key, text string, done func(ports.Setting, error)) {
	if why := s.themes.WhyNot(); why != "" && key == string(ports.UITheme) {
		done(ports.Setting{}, ports.Errorf(ports.CodeInvalidInput, "%s", s.env.T(why)))
		return
	}
	dir := s.state.Dir()
	s.conn.Queue(func(ctx context.Context) func() {
		var setting ports.Setting
		var err error
		if text == "" {
			setting, err = s.Editor(dir).Unset(ctx, key)
		} else {
			setting, err = s.Editor(dir).Set(ctx, key, text)
		}
		settings := s.read(dir)
		return func() {
			s.config.Adopt(settings)
			done(setting, err)
		}
	})
}
