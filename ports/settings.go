package ports

// The keys of settings carry the type of their value.
type (
	// BoolKey names a setting that is on or off.
	BoolKey string
	// IntKey names a whole-number setting.
	IntKey string
	// TextKey names a text setting.
	TextKey string
	// ListKey names a setting that is a list of texts.
	ListKey string
)

// The settings. Their defaults, limits and help are in domain/settings.
const (
	DefaultAgent        TextKey = "agent.default_profile"
	ActiveModel         TextKey = "model.profile.active"
	MaxTransientRetries IntKey  = "llm.retry.max_transient" // unset: each front end has its own default
	JudgeModel          TextKey = "model.role.approval_judge"
	DefaultApprovalMode TextKey = "approval.default_mode"
	ApprovalTimeout     IntKey  = "approval.timeout_seconds" // 0: no limit
	DenyCommands        ListKey = "approval.deny_commands"
	DenyPaths           ListKey = "approval.deny_paths"
	PassEnv             ListKey = "approval.pass_env"
	ProjectSettings     BoolKey = "project.config_enabled"
	ProjectHooks        BoolKey = "project.hooks_enabled"
	ProjectSkills       BoolKey = "project.skills_enabled"
	ProjectAgents       BoolKey = "project.agents_enabled"
	ProjectMCP          BoolKey = "project.mcp_enabled"
	SavePromptHistory   BoolKey = "history.prompt.enabled"
	SessionRoot         TextKey = "storage.session_root_dir"
	RespectGitignore    BoolKey = "tools.search.respect_gitignore"
	AskTimeout          IntKey  = "tools.ask_user.timeout_seconds" // 0: no limit
	AskInline           BoolKey = "tools.ask_user.inline"
	DeferApproval       BoolKey = "ui.approval.defer_while_judging"
	ExpandToolGroups    BoolKey = "ui.chat.tool_groups_expanded"
	ShowDiffs           BoolKey = "ui.chat.show_diffs"
	ResultCeiling       IntKey  = "tools.result.ceiling_tokens"
)

// Settings is the value in force of every setting, for one working directory.
type Settings interface {
	Bool(BoolKey) bool
	// Int reports false for a setting that is unset and has no default.
	Int(IntKey) (int, bool)
	Text(TextKey) string
	List(ListKey) []string
}
