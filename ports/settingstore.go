package ports

import "context"

// SettingSource names the layer that a setting's value comes from.
type SettingSource string

// The layers, weakest first.
const (
	FromDefault SettingSource = "default"
	FromUser    SettingSource = "user"
	FromProject SettingSource = "project"
	FromDotenv  SettingSource = "dotenv"
	FromEnv     SettingSource = "env"
)

// Setting is a checked value of one setting, and where it comes from.
type Setting struct {
	Key    string
	Value  Node // null if unset; its File is the file or variable that sets it
	Source SettingSource
}

// SettingsStore merges layers of settings and keeps the files that they live in.
type SettingsStore interface {
	// Merge lays each layer over those before it, and returns the result by key.
	Merge(layers ...[]Setting) map[string]Setting
	// ParseDotenv reads the variables of a .env file.
	ParseDotenv(file string, content []byte) (map[string]string, error)
}

// FileUpdater changes files that several processes share.
type FileUpdater interface {
	// Update replaces a file with what change returns, unless that is nil. The
	// write is atomic, and no other Update of the file runs meanwhile, in any
	// process, so change can read the file and lose nothing.
	Update(ctx context.Context, path string, change func() ([]byte, error)) error
}

// AgentListing is an agent profile as a list shows it.
type AgentListing struct {
	AgentProfile
	Default bool
	// ModelName names the model that the agent is bound to; "" if that is missing.
	ModelName string
}

// ModelListing is a model profile as a list shows it: as written, not resolved.
type ModelListing struct {
	ModelProfile
	Active bool
}
