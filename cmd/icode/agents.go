package main

import (
	"icode/adapters/osfs"
	"icode/app/config"
	"icode/app/profiles"
	"icode/ports"
)

// agentProfiles reads and changes the user's agents.
func (m *machine) agentProfiles() ports.AgentProfiles { return m.agentProfilesIn(m.home) }

// agentProfilesIn takes in those of a directory's project, if it is trusted.
func (m *machine) agentProfilesIn(dir string) ports.AgentProfiles {
	return profiles.Agents{Config: func() *config.Config { return m.config(dir) }, Private: osfs.ConfigWriter{}}
}
