// Package config reads the user's settings, agents and models as they apply in one
// working directory. It changes no file, and returns its warnings as values.
package config

import (
	"slices"

	"icode/app/tools/catalog"
	"icode/app/trust"
	"icode/app/userfile"
	"icode/domain/project"
	"icode/ports"
)

// Deps is what a Config is made from.
type Deps struct {
	Home     string // the icode home
	UserHome string // what ~ stands for
	Dir      string // the working directory
	Getenv   func(string) string
	Builtins []ports.AgentProfile
	// AgentFile is the absolute path of a profile that beats all others, and is the default.
	AgentFile string
	Reloader  *Reloader // nil where agents are read once

	Files   ports.Files
	YAML    ports.YAML
	Store   ports.SettingsStore
	Writer  ports.FileUpdater
	Catalog ports.ModelCatalog
	// ASCIIHost spells an international host name as DNS does.
	ASCIIHost func(string) (string, error)
}

// Config is one reading of the configuration, in parts. It implements
// ports.Config, and is safe for concurrent use.
type Config struct {
	Deps     Deps
	Tools    ports.ToolCatalog
	Project  project.Project
	Files    userfile.Reader
	Trust    trust.Store
	Values   *Settings
	Profiles *Agents
	Catalog  *Models
	Prompts  Prompts
	AddOns   *AddOns
}

// New opens no file of the configuration: each is read when first needed, and once.
func New(deps Deps) *Config {
	files := userfile.Reader{Files: deps.Files, YAML: deps.YAML}
	c := &Config{
		Deps:    deps,
		Tools:   catalog.Tools(),
		Project: project.Find(deps.Files, deps.Dir, deps.UserHome),
		Files:   files,
		Trust:   trust.Store{Home: deps.Home, UserHome: deps.UserHome, Files: files, Writer: deps.Writer},
	}
	c.Values = newSettings(c)
	c.Catalog = newModels(c)
	c.AddOns = newAddOns(c)
	c.Profiles = newAgents(c)
	c.Prompts = Prompts{c}
	return c
}

// Warnings implements ports.Config.
func (c *Config) Warnings() []ports.Warning {
	_, withheld := c.Trust.Withheld(c.Project, c.Settings())
	return distinct(c.Values.Warnings(), withheld,
		c.AddOns.Warnings(), c.Profiles.Warnings(), c.Catalog.Warnings(), c.Prompts.Warnings())
}

// Trusts implements ports.Config.
func (c *Config) Trusts(part ports.ProjectPart, path string) bool {
	allowed, _ := c.Trust.Allows(c.Project, part, path, c.Settings()) // Warnings has the notice
	return allowed
}

// Dir is the working directory.
func (c *Config) Dir() string { return c.Deps.Dir }

// Places implements ports.Config.
func (c *Config) Places(place string) []string { return c.Project.Places(place) }

// Settings implements ports.Config. ports.SessionRoot is always an absolute path.
func (c *Config) Settings() ports.Settings { return c.Values.All() }

// CheckGuards implements ports.Config.
func (c *Config) CheckGuards() error { return c.Values.CheckGuards() }

// Agent implements ports.Config.
func (c *Config) Agent(selector string) (ports.AgentProfile, error) { return c.Profiles.Find(selector) }

// Agents implements ports.Config.
func (c *Config) Agents() []ports.AgentListing { return c.Profiles.List() }

// Routes implements ports.BindingConfig.
func (c *Config) Routes() []ports.Route { return c.Profiles.Routes() }

// Leased implements ports.BindingConfig.
func (c *Config) Leased(lease ports.Lease) (ports.AgentProfile, error) {
	return c.Profiles.Leased(lease)
}

// Model implements ports.Models.
func (c *Config) Model(selector string) (ports.ModelProfile, error) {
	return c.Catalog.Resolve(selector)
}

// Identify implements ports.Models.
func (c *Config) Identify(selector string) (ports.ModelProfile, bool) {
	entry, err := c.Catalog.Entry(selector)
	return entry.Profile, err == nil
}

// Models lists the usable model profiles.
func (c *Config) Models() []ports.ModelListing {
	list, _ := c.Catalog.List() // they are for a command that lists the models
	return list
}

// Prompting implements ports.BindingConfig.
func (c *Config) Prompting(
	agent ports.AgentProfile, model ports.ModelProfile, position ports.Position,
) (ports.Prompting, error) {
	return c.Prompts.For(agent, model, position)
}

// Plugins implements ports.Config.
func (c *Config) Plugins() []ports.Plugin { return c.AddOns.Plugins() }

// Commands implements ports.Config.
func (c *Config) Commands() ([]ports.PromptCommand, []ports.Warning) { return c.AddOns.Commands() }

func distinct(lists ...[]ports.Warning) (all []ports.Warning) {
	for _, warning := range slices.Concat(lists...) {
		if !slices.Contains(all, warning) {
			all = append(all, warning)
		}
	}
	return all
}
