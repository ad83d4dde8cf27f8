package main

import (
	"context"

	"icode/adapters/headless"
	"icode/adapters/koanf"
	"icode/adapters/osfs"
	"icode/adapters/web"
	"icode/adapters/yamldoc"
	"icode/app/config"
	"icode/app/preferences"
	"icode/app/prompt"
	"icode/domain/models"
	"icode/domain/settings"
	"icode/ports"
)

// config is the settings and profiles that apply in a directory.
func (m *machine) config(dir string) *config.Config { return m.configWith(dir, "") }

// configWith is config with the profile of --agent-file.
func (m *machine) configWith(dir, agentFile string) *config.Config {
	files := osfs.Files{}
	return config.New(config.Deps{
		Home: m.home, UserHome: m.userHome, Dir: dir, Getenv: m.getenv,
		Builtins: prompt.Builtins(), AgentFile: agentFile, Reloader: m.reloader,
		Files:     files,
		YAML:      yamldoc.YAML{},
		Store:     koanf.Store{},
		Writer:    osfs.ConfigWriter{},
		Catalog:   models.Catalog{},
		ASCIIHost: web.New().ASCIIHost,
	})
}

// settingsEditor shows the settings of a directory, and changes the user's.
func (m *machine) settingsEditor(dir string) ports.SettingsEditor {
	return preferences.Editor{Config: m.config(dir)}
}

// configFlags are the flags of every command that reads the configuration.
type configFlags struct {
	JSON    bool   `help:"Write JSON."`
	Workdir string `short:"C" placeholder:"DIR" help:"Act as if started in this directory."`
}

// use runs a command on the configuration, then reports what was wrong in the settings.
func (f configFlags) use(w *wiring, command func(*config.Config) error) error {
	w.printer.JSON = f.JSON
	dir, err := workDir(f.Workdir)
	if err != nil {
		return err
	}
	cfg := w.config(dir)
	err = command(cfg)
	w.printer.Warn(cfg.Values.Warnings()...)
	return err
}

type configCmd struct {
	configFlags
	List  configListCmd  `cmd:"" default:"1" help:"List every setting, with its value and source."`
	Get   configGetCmd   `cmd:"" help:"Print the value of a setting."`
	Set   configSetCmd   `cmd:"" help:"Check a value and save it in your settings."`
	Unset configUnsetCmd `cmd:"" help:"Remove a setting from your settings."`
}

type configListCmd struct{}

func (configListCmd) Perform(w *wiring, parent *configCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		headless.PrintSettings(w.printer, cfg.Values.List())
		return nil
	})
}

type configGetCmd struct {
	Key string `arg:"" help:"A setting, such as model.profile.active."`
}

func (c configGetCmd) Perform(w *wiring, parent *configCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		setting, err := cfg.Values.Get(c.Key)
		if err == nil {
			headless.PrintSettingValue(w.printer, setting)
		}
		return err
	})
}

type configSetCmd struct {
	Key   string `arg:"" help:"A setting, such as model.profile.active."`
	Value string `arg:"" help:"Its new value."`
}

func (c configSetCmd) Perform(ctx context.Context, w *wiring, parent *configCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		setting, err := preferences.Editor{Config: cfg}.Set(ctx, c.Key, c.Value)
		if err == nil {
			headless.PrintSettingSaved(w.printer, setting)
			w.printer.Warn(settings.Overridden(setting)...)
		}
		return err
	})
}

type configUnsetCmd struct {
	Key string `arg:"" help:"A setting, such as model.profile.active."`
}

func (c configUnsetCmd) Perform(ctx context.Context, w *wiring, parent *configCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		setting, err := preferences.Editor{Config: cfg}.Unset(ctx, c.Key)
		if err == nil {
			headless.PrintSettingSaved(w.printer, setting)
			w.printer.Warn(settings.Overridden(setting)...)
		}
		return err
	})
}
