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

// SettingsEditor shows and changes settings. It lists the values as it first
// read them, so take a new one after a change.
type SettingsEditor interface {
	// List returns every setting with its source, in the order of the schema.
	List() []Setting
	Get(key string) (Setting, error)
	// Set checks a value, as it would be typed, and saves it in the user's file.
	// It returns the setting now in force, which a stronger layer may still decide.
	Set(ctx context.Context, key, text string) (Setting, error)
	// Unset removes a setting from the user's file, and returns it as Set does.
	Unset(ctx context.Context, key string) (Setting, error)
	// Warnings returns what is wrong in the settings files.
	Warnings() []Warning
}
