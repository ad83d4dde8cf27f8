package ports

// Config is the user's settings and profiles as they apply in one working
// directory. Files are read when first needed, and once.
type Config interface {
	Settings() Settings
	// CheckGuards fails if a mistake in a settings file may have lost a limit on
	// the agent, such as a deny rule or the sandbox.
	CheckGuards() error
	// Agent finds a profile by name, display name or id; "" is the default agent.
	// It fails with CodeAgentNotFound.
	Agent(selector string) (AgentProfile, error)
	// Agents lists the usable profiles by name, private ones too. A loose model
	// pin is resolved only by Agent.
	Agents() []AgentListing
	// Models lists the usable model profiles.
	Models() []ModelListing
	Personas() Personas
	BindingConfig
	AddOnConfig
	// Trusts reports whether to load a file or folder of the project, by absolute
	// path. What is missing, empty or part of the user's home gives false.
	Trusts(part ProjectPart, path string) bool
	// Places joins a slash path to each folder from the top of the checkout down to the working directory.
	Places(place string) []string
	// Warnings names the files that are skipped, and what the project holds now and
	// is not trusted with. What is odd in a profile comes with that profile.
	Warnings() []Warning
}
