package config

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"icode/domain/settings"
	"icode/ports"
)

// Settings is the values in force, from every layer, and the home's .env.
type Settings struct {
	config *Config
	dotenv func() (map[string]string, error)
	loaded func() loadedSettings
}

// loadedSettings has usable values even with a fault, so that the file can be mended.
type loadedSettings struct {
	values   settings.Values
	warnings []ports.Warning
	fault    error // a mistake that may have lost a guard
}

func newSettings(config *Config) *Settings {
	s := &Settings{config: config}
	s.dotenv, s.loaded = sync.OnceValues(s.loadDotenv), sync.OnceValue(s.load)
	return s
}

// All is every value.
func (s *Settings) All() settings.Values { return s.loaded().values }

// Warnings says what is wrong in the settings files and the variables.
func (s *Settings) Warnings() []ports.Warning { return s.loaded().warnings }

// CheckGuards fails if a mistake may have lost a limit on the agent.
func (s *Settings) CheckGuards() error {
	if fault := s.loaded().fault; fault != nil {
		return ports.Errorf(ports.CodeInvalidInput,
			"No agent starts while a mistake in the settings may lift one of your limits: %w", fault)
	}
	return nil
}

// Getenv reads a variable from the environment, or else from the home's .env.
func (s *Settings) Getenv(name string) string {
	return cmp.Or(s.config.Deps.Getenv(name), s.Dotenv(name))
}

// Dotenv reads a variable from the home's .env alone.
func (s *Settings) Dotenv(name string) string {
	variables, _ := s.dotenv() // Warnings has the fault
	return variables[name]
}

// UserFile is the path of the user's own settings.
func (s *Settings) UserFile() string { return filepath.Join(s.config.Deps.Home, "settings.yaml") }

func (s *Settings) dotenvFile() string { return filepath.Join(s.config.Deps.Home, ".env") }

// loadDotenv reads the home's .env. A project's is never read.
func (s *Settings) loadDotenv() (map[string]string, error) {
	content, err := s.config.Files.Read(s.dotenvFile())
	if len(content) == 0 {
		return nil, err
	}
	return s.config.Deps.Store.ParseDotenv(s.dotenvFile(), content)
}

func (s *Settings) load() (loaded loadedSettings) {
	layers := []settings.Layer{settings.Defaults(), s.fileLayer(s.UserFile(), settings.FromUser)}
	layers = append(layers, s.projectLayers(layers)...)
	if variables, _ := s.dotenv(); len(variables) > 0 {
		layers = append(layers, settings.FromVariables(s.Dotenv, s.dotenvFile()))
	}
	layers = append(layers, settings.FromVariables(s.config.Deps.Getenv, ""))
	loaded.values = s.merge(layers)
	for _, layer := range layers {
		loaded.warnings, loaded.fault = append(loaded.warnings, layer.Warnings...), cmp.Or(loaded.fault, layer.Fault)
	}
	if _, err := s.dotenv(); err != nil {
		loaded.warnings = append(loaded.warnings, ports.Warnf("invalid_file", "The .env file is skipped: %v", err))
	}
	root, warnings := s.sessionRoot(loaded.values[string(ports.SessionRoot)])
	loaded.values[string(ports.SessionRoot)] = root
	loaded.warnings = distinct(loaded.warnings, warnings)
	return loaded
}

func (s *Settings) merge(layers []settings.Layer) settings.Values {
	valid := make([][]ports.Setting, len(layers))
	for i, layer := range layers {
		valid[i] = layer.Settings
	}
	return s.config.Deps.Store.Merge(valid...)
}

// projectLayers reads the project's files that the user trusts, from the top of the checkout
// down. Each may do to the values before it only what a project may do to the user's.
func (s *Settings) projectLayers(own []settings.Layer) (layers []settings.Layer) {
	for _, path := range s.config.Places(".chrys/settings.yaml") {
		if _, err := s.config.Files.Files.Stat(path); err != nil {
			continue
		}
		before := s.merge(slices.Concat(own, layers))
		allowed, notices := s.config.Trust.Allows(s.config.Project, ports.PartSettings, path, before)
		layer := settings.Layer{Warnings: notices}
		if allowed {
			layer = s.fileLayer(path, func(document ports.Node) settings.Layer {
				return settings.FromProject(document, before)
			})
		}
		if p := s.config.Project; allowed && !s.config.Trust.Granted(p, p.FolderOf(path)) {
			layer = layer.WithoutCheck() // a setting let the file in, which is no leave to run programs
		}
		layers = append(layers, layer)
	}
	return layers
}

func (s *Settings) sessionRoot(setting ports.Setting) (ports.Setting, []ports.Warning) {
	home := ports.Setting{Key: setting.Key, Value: ports.TextNode(s.config.Deps.Home), Source: ports.FromDefault}
	if setting.Value.Kind == ports.NodeNull {
		return home, nil
	}
	setting.Value = s.ExpandHome(setting.Value)
	if err := s.CheckFolder(setting.Value); err != nil {
		return home, []ports.Warning{ports.Warnf("invalid_value", "Sessions are kept in %s: %v", home.Value.Text, err)}
	}
	return setting, nil
}

// blame names the setting that chose a missing profile, if the caller chose none.
func (s *Settings) blame(err error, selector string, key ports.TextKey) error {
	setting := s.All()[string(key)]
	if selector != "" || setting.Source == ports.FromDefault {
		return err
	}
	return ports.Errorf(ports.AsError(err).Code, "%w (%s chooses it, as %s.)", err, setting.Value.File, key)
}

// List returns every setting with its source, in the order of the schema.
func (s *Settings) List() []ports.Setting {
	var list []ports.Setting
	for _, field := range settings.Schema() {
		list = append(list, s.All()[field.Key])
	}
	return list
}

// Get returns one setting with its source.
func (s *Settings) Get(key string) (ports.Setting, error) {
	if _, err := settings.Lookup(key); err != nil {
		return ports.Setting{}, err
	}
	return s.All()[key], nil
}

// fileLayer skips a broken file. That is a fault unless the file is known to mention no guard.
func (s *Settings) fileLayer(path string, from func(ports.Node) settings.Layer) settings.Layer {
	content, err := s.config.Files.Read(path)
	if content == nil {
		if _, err := s.config.Files.Files.Lstat(path); err != nil && !errors.Is(err, fs.ErrPermission) {
			return settings.Layer{}
		}
		if _, gone := s.config.Files.Files.Stat(path); errors.Is(gone, fs.ErrNotExist) {
			err = ports.Node{File: path}.Errorf("the link leads nowhere; restore its target or remove it")
		}
	}
	if err != nil {
		return skippedLayer(err, true)
	}
	document, err := s.config.Files.YAML.Parse(path, content)
	if err == nil && document.Kind != ports.NodeMap && document.Kind != ports.NodeNull {
		err = document.Errorf(`write lines of "key: value"`)
	}
	if err != nil {
		return skippedLayer(err, settings.MentionsGuard(string(content)))
	}
	return from(document)
}

func skippedLayer(cause error, guards bool) settings.Layer {
	layer := settings.Layer{
		Warnings: []ports.Warning{ports.Warnf("invalid_file", "A settings file is skipped: %v", cause)},
	}
	if guards {
		layer.Fault = cause
	}
	return layer
}

// ExpandHome fills in a leading ~.
func (s *Settings) ExpandHome(folder ports.Node) ports.Node {
	if rest, found := strings.CutPrefix(folder.Text, "~"); found {
		folder.Text = filepath.Join(s.config.Deps.UserHome, rest)
	}
	return folder
}

// CheckFolder accepts a folder that does not exist yet.
func (s *Settings) CheckFolder(folder ports.Node) error {
	info, err := s.config.Files.Files.Stat(folder.Text)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && info.IsDir()) {
		return nil
	}
	return folder.Errorf("%s is not a folder that can be used; choose another for %s", folder.Text, ports.SessionRoot)
}
