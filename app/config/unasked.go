package config

import (
	"icode/domain/approval"
	"icode/ports"
)

// unasked is the disk for the files whose text goes to the model.
func (c *Config) unasked() approval.Unasked {
	return approval.Policy{
		DenyPaths: c.Settings().List(ports.DenyPaths), Dir: c.Deps.Dir, UserHome: c.Deps.UserHome, Home: c.Deps.Home,
	}.Unasked(c.Deps.Files)
}
