package config

import (
	"icode/app/persona"
	"icode/ports"
)

// Personas implements ports.Config.
func (c *Config) Personas() ports.Personas { return c.PersonaLibrary() }

// PersonaLibrary is the user's cards, and below them Kiki's.
func (c *Config) PersonaLibrary() persona.Library {
	return persona.Library{
		Files: c.Deps.Files, YAML: c.Deps.YAML,
		Home: c.Deps.Home, KikiHome: c.OtherHomes().Kiki, UserHome: c.Deps.UserHome,
	}
}
