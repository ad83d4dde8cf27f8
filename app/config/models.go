package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"icode/domain/modelprofile"
	"icode/domain/profile"
	"icode/ports"
)

// Models is the user's model profiles.
type Models struct {
	config *Config
	loaded func() (modelprofile.Set, []ports.Warning)
}

func newModels(config *Config) *Models {
	m := &Models{config: config}
	m.loaded = sync.OnceValues(m.load)
	return m
}

// Folder is where the files are.
func (m *Models) Folder() string { return filepath.Join(m.config.Deps.Home, "models") }

// Set is every profile, also those that are broken.
func (m *Models) Set() modelprofile.Set {
	set, _ := m.loaded()
	return set
}

// Warnings names the files that are skipped.
func (m *Models) Warnings() []ports.Warning {
	_, warnings := m.loaded()
	return warnings
}

// Entry finds a profile by id, name or "provider/model-id", even a broken one.
func (m *Models) Entry(selector string) (modelprofile.Entry, error) {
	return m.Set().Find(selector)
}

// Find is Entry, but refuses a broken profile.
func (m *Models) Find(selector string) (modelprofile.Entry, error) {
	entry, err := m.Entry(selector)
	if entry.Err != nil {
		return modelprofile.Entry{}, ports.Errorf(ports.CodeModelNotFound,
			"Model profile %s cannot be used: %w", selector, entry.Err)
	}
	return entry, err
}

// Resolve finds a model and completes it; "" is the active one.
func (m *Models) Resolve(selector string) (ports.ModelProfile, error) {
	values := m.config.Values
	chosen := cmp.Or(selector, values.All().Text(ports.ActiveModel))
	if chosen == "" {
		return ports.ModelProfile{}, m.Set().NotConfigured(values.Getenv, m.config.Deps.Catalog)
	}
	entry, err := m.Find(chosen)
	if err != nil {
		return ports.ModelProfile{}, values.blame(err, selector, ports.ActiveModel)
	}
	model, err := m.Complete(entry)
	model.Warnings = append(model.Warnings, entry.Warnings...)
	return model, err
}

// Complete fills a profile in from the environment and the catalogue.
func (m *Models) Complete(entry modelprofile.Entry) (ports.ModelProfile, error) {
	return entry.Resolve(m.config.Values.Getenv, m.config.Deps.Catalog)
}

// List gives the usable profiles by name, then the active model if it has no
// file. The warnings are all that is wrong in any of them.
func (m *Models) List() (list []ports.ModelListing, warnings []ports.Warning) {
	var active modelprofile.Entry
	warnings = slices.Clone(m.Warnings())
	if selector := m.config.Settings().Text(ports.ActiveModel); selector != "" {
		var err error
		if active, err = m.Find(selector); err != nil {
			blamed := m.config.Values.blame(err, "", ports.ActiveModel)
			warnings = append(warnings, ports.Warnf("invalid_value", "%v", blamed))
		}
	}
	for _, entry := range m.Set() {
		warnings = append(warnings, entry.Warnings...)
		if entry.Err == nil {
			list = append(list, m.listing(entry, entry.Profile.Path == active.Profile.Path))
		}
	}
	if active.Profile.ID != "" && active.Profile.Path == "" {
		if _, err := m.Complete(active); err != nil {
			warnings = append(warnings, ports.Warnf("invalid_value", "%v", err))
		}
		list = append(list, m.listing(active, true))
	}
	return list, distinct(warnings)
}

func (m *Models) listing(entry modelprofile.Entry, active bool) ports.ModelListing {
	return ports.ModelListing{ModelProfile: entry.Listed(m.config.Values.Getenv, m.config.Deps.Catalog), Active: active}
}

func (m *Models) load() (modelprofile.Set, []ports.Warning) {
	var files []modelprofile.Entry
	paths, unread := m.config.Files.YAMLFiles(m.Folder())
	for _, path := range paths {
		document, err := m.config.Files.Parse(path)
		file := modelprofile.FromYAML(document)
		d := ports.Decoder{Tools: m.config.Tools}
		profile.ReadModelKeys(&d, document, &file.Profile)
		file.Err, file.Warnings = cmp.Or(err, file.Err, d.Err), append(file.Warnings, d.Warnings...)
		files = append(files, file)
	}
	set, warnings := modelprofile.NewSet(files)
	return set, append(unread, warnings...)
}
