package ports

import "encoding/json"

// The settings of model menus.
const (
	SubAgentDenyModels ListKey = "subagent.deny_models"
	AgentRoutes        BoolKey = "experimental.agent-profile-routes"
)

// CodeConstraint is the refusal to bind a model or an effort that a hard rule forbids.
const CodeConstraint Code = "profile.constraint_violation"

// DefaultEffort is the user's choice to leave the effort to the agent and the model.
const DefaultEffort = "default"

// Models finds models.
type Models interface {
	// Model finds and resolves a profile by id, name or "provider/model-id"; ""
	// is the active one. It fails with CodeModelNotFound or CodeModelNotConfigured.
	Model(selector string) (ModelProfile, error)
	// Identify says which model a selector means, even if it cannot be used.
	Identify(selector string) (ModelProfile, bool)
}

// BindingConfig is what binding an agent to a model reads.
type BindingConfig interface {
	Models
	// Prompting reads the prompt files that an agent needs on a model, and no others.
	Prompting(agent AgentProfile, model ModelProfile, position Position) (Prompting, error)
	// Routes lists the routes by id. There are none unless AgentRoutes is on.
	Routes() []Route
	// Leased reads the profile that a lease's Source names.
	Leased(Lease) (AgentProfile, error)
}

// Tuning is the parameters of a model's requests. A zero value sets nothing.
type Tuning struct {
	Effort string                     `json:"effort,omitempty"`
	Tier   string                     `json:"tier,omitempty"`
	Params map[string]json.RawMessage `json:"params,omitempty"`
	// These are in tokens.
	ContextBudget int `json:"context_budget,omitempty"`
	MaxOutput     int `json:"max_output,omitempty"`
	AutoCompact   int `json:"auto_compact,omitempty"`
}

// ModelRules limits models and efforts, and advises on them. An allow list is nil
// for all, and empty for none.
type ModelRules struct {
	// Origin says where they were written, for messages.
	Origin string `json:"origin"`
	// For limits the rules to one model: that of the menu entry that holds them.
	For string `json:"for,omitempty"`
	// Menu marks Allowed as a profile's menu.
	Menu bool `json:"menu,omitempty"`

	Allowed        []string `json:"allowed,omitzero"`
	AllowedEfforts []string `json:"allowed_efforts,omitzero"`
	Denied         []string `json:"denied,omitempty"`

	Preferred        []string `json:"preferred,omitempty"`
	PreferredEfforts []string `json:"preferred_efforts,omitempty"`
	Discouraged      []string `json:"discouraged,omitempty"`
}

// Menu is what a profile says of the models that it runs on.
type Menu struct {
	// Restrict permits only the profile's pin and the models of Entries.
	Restrict bool         `json:"restrict,omitempty"`
	Entries  []MenuEntry  `json:"entries,omitempty"`
	Rules    []ModelRules `json:"rules,omitempty"`
	Tuning   Tuning       `json:"tuning,omitzero"`
	// Supplanted holds the lists of entries that leases have replaced, for their prompts.
	Supplanted [][]MenuEntry `json:"supplanted,omitempty"`
}

// MenuEntry adapts a profile to one model.
type MenuEntry struct {
	Alias string `json:"alias"`
	// When is advice for whoever picks the model.
	When      string                    `json:"when,omitempty"`
	Tuning    Tuning                    `json:"tuning,omitzero"`
	Rules     []ModelRules              `json:"rules,omitempty"`
	Prompt    Branched[PromptLayer]     `json:"prompt,omitzero"`
	Overrides Branched[PromptOverrides] `json:"overrides,omitzero"`
}

// SpawnRules binds all the agents below one.
type SpawnRules struct {
	Models    []ModelRules `json:"models,omitempty"`
	DenyTools []string     `json:"deny_tools,omitempty"`
}

// Amendment is what a route or a lease changes in a sub-agent's profile.
type Amendment struct {
	Description string      `json:"description,omitempty"`
	WhenToUse   string      `json:"when_to_use,omitempty"`
	Pin         ModelPin    `json:"pin,omitzero"`
	Tuning      Tuning      `json:"tuning,omitzero"`
	Prompt      PromptLayer `json:"prompt,omitzero"`
	// Tools sets Allow unless that is nil, and adds to Deny unless ReplacesDeny is set.
	Tools        ToolSelection `json:"tools,omitzero"`
	ReplacesDeny bool          `json:"replaces_deny,omitempty"`
	Delegation   Delegation    `json:"delegation,omitzero"`
}

// Lease is a caller's terms for one of its sub-agents.
type Lease struct {
	Amendment
	Name string `json:"name"`
	// Source is the absolute path of a profile that only this caller has, if any.
	Source string       `json:"source,omitempty"`
	Rules  []ModelRules `json:"rules,omitempty"`
	// Entries replaces those of the sub-agent's menu, unless it is nil.
	Entries []MenuEntry `json:"entries,omitzero"`
	// DropsPrompts drops the prompts of the replaced entries too.
	DropsPrompts bool  `json:"drops_prompts,omitempty"`
	NoNotice     *bool `json:"no_notice,omitempty"`
}

// Route is a named variant of a profile.
type Route struct {
	Amendment
	ID, Profile, Path string
	// Err is why the file cannot be used.
	Err error
}

// Terms is what a sub-agent was bound under. Nothing on disk changes them.
type Terms struct {
	Route string `json:"route,omitempty"`
	// Limits name models by id.
	Limits []ModelRules `json:"limits,omitempty"`
	Effort string       `json:"effort,omitempty"`
	// PinnedEffort is the route's or a lease's, which also holds for another model.
	PinnedEffort string `json:"pinned_effort,omitempty"`
}
