package main

import (
	"icode/adapters/headless"
	"icode/adapters/osfs"
	"icode/app/config"
	"icode/app/profiles"
	"icode/ports"
)

// modelProfiles reads and changes the user's model profiles.
func (m *machine) modelProfiles() ports.ModelProfiles {
	return profiles.Models{Config: m.freshUserConfig, Private: osfs.ConfigWriter{}}
}

// modelProbe tries out a profile before it is saved.
func (m *machine) modelProbe() ports.ModelProbe {
	servers := m.modelServers(nil)
	return profiles.Probe{Config: m.freshUserConfig, Connector: servers, Lister: servers}
}

func (m *machine) freshUserConfig() *config.Config { return m.config(m.home) }

type modelsCmd struct {
	configFlags
	List modelsListCmd `cmd:"" default:"1" help:"List the model profiles."`
}

type modelsListCmd struct{}

func (modelsListCmd) Perform(w *wiring, parent *modelsCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		list, warnings := cfg.Catalog.List()
		headless.PrintModels(w.printer, list)
		w.printer.Warn(warnings...)
		return nil
	})
}
