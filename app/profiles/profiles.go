// Package profiles saves changes to the user's agent and model profiles, and tries a model out.
package profiles

import (
	"icode/app/config"
	"icode/app/preferences"
)

func settingsOf(c *config.Config) preferences.Editor { return preferences.Editor{Config: c} }
