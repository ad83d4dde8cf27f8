package main

import (
	"icode/adapters/osfs"
	"icode/app/config"
	"icode/app/profiles"
	"icode/ports"
)

// modelProfiles reads and changes the user's model profiles.
func (w *wiring) modelProfiles() ports.ModelProfiles {
	return profiles.Models{Config: w.freshUserConfig, Private: osfs.ConfigWriter{}}
}

// modelProbe tries out a profile before it is saved.
func (w *wiring) modelProbe() ports.ModelProbe {
	servers := w.modelServers(nil)
	return profiles.Probe{Config: w.freshUserConfig, Connector: servers, Lister: servers}
}

func (w *wiring) freshUserConfig() *config.Config { return w.config(w.home) }

type modelsCmd struct {
	configFlags
	List modelsListCmd `cmd:"" default:"1" help:"List the model profiles."`
}

type modelsListCmd struct{}

func (modelsListCmd) Perform(w *wiring, parent *modelsCmd) error {
	return parent.use(w, func(cfg *config.Config) error {
		list, warnings := cfg.Catalog.List()
		w.printer.Models(list)
		w.printer.Warn(warnings...)
		return nil
	})
}
