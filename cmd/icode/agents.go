package main

import (
	"icode/adapters/osfs"
	"icode/app/config"
	"icode/app/profiles"
	"icode/ports"
)

// agentProfiles reads and changes the user's agents.
func (w *wiring) agentProfiles() ports.AgentProfiles { return w.agentProfilesIn(w.home) }

// agentProfilesIn takes in those of a directory's project, if it is trusted.
func (w *wiring) agentProfilesIn(dir string) ports.AgentProfiles {
	return profiles.Agents{Config: func() *config.Config { return w.config(dir) }, Private: osfs.ConfigWriter{}}
}
