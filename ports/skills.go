package ports

// SkillOptions is a profile's say over skills. The zero value is the default.
type SkillOptions struct {
	// Paths are more folders to look in, strongest first, as written.
	Paths            []string      `json:"paths,omitempty"`
	NoShared         bool          `json:"no_shared,omitempty"`         // leaves out ~/.agents/skills
	NoProject        bool          `json:"no_project,omitempty"`        // leaves out the project's .agents/skills
	ScriptTimeout    int           `json:"script_timeout,omitempty"`    // seconds
	ScriptExtensions *[]string     `json:"script_extensions,omitempty"` // an empty list allows no script
	Inline           []InlineSkill `json:"inline,omitempty"`
}

// InlineSkill is a skill that is written in a profile.
type InlineSkill struct {
	Name         string           `json:"name"`
	Description  string           `json:"description"`
	Instructions string           `json:"instructions,omitempty"`
	Resources    []InlineResource `json:"resources,omitempty"`
}

// InlineResource is a text that belongs to an inline skill.
type InlineResource struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Content     string `json:"content"`
}

// SkillListing is a loaded skill with the optional fields of its file.
type SkillListing struct {
	SkillInfo
	Compatibility string            `json:"compatibility,omitempty"`
	License       string            `json:"license,omitempty"`
	AllowedTools  string            `json:"allowed_tools,omitempty"` // kept, and grants nothing
	Metadata      map[string]string `json:"metadata,omitempty"`
}
