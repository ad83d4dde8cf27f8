package agentedit

import (
	"slices"
	"strings"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/adapters/tui/workbench"
	"icode/domain/profile"
	"icode/domain/skills"
	"icode/ports"
)

// Tab is a place in Tabs. The zero value is the first.
type Tab int

// TabInfo describes a tab.
type TabInfo struct {
	// Name is what /agents takes, and Alias another word for it.
	Name, Alias string
	Title       ui.Msg

	yaml, markdown func(*screen, form)
}

// Tabs lists the tabs in order.
func Tabs() []TabInfo {
	return []TabInfo{
		{"basic", "", "Basic", (*screen).basic, (*screen).markdownBasic},
		{"instructions", "", "Instructions", (*screen).instructions, (*screen).markdownInstructions},
		{"tools", "", "Tools", (*screen).tools, (*screen).markdownTools},
		{"sub-agents", "subagents", "Sub-agents", (*screen).subAgents, (*screen).markdownSubAgents},
		{"skills", "skill", "Skills", (*screen).skills, yamlOnly("It loads skills from the usual folders.")},
		{"mcp", "", "MCP", (*screen).servers,
			yamlOnly("It uses your own and the project's MCP servers, as far as its tools allow.")},
		{"memory", "", "Memory", (*screen).memory, yamlOnly("It reads the AGENTS.md files.")},
		{"compaction", "", "Compaction", (*screen).compaction, yamlOnly("It is compacted in the usual way.")},
	}
}

// TabNamed finds a tab in any letter case; "" is the first.
func TabNamed(name string) (Tab, bool) {
	name = strings.ToLower(name)
	i := slices.IndexFunc(Tabs(), func(tab TabInfo) bool { return name == tab.Name || name == tab.Alias })
	return Tab(i), i >= 0
}

func (s *screen) Pages() (pages []*workbench.Page) {
	for _, tab := range Tabs() {
		f := s.form(s.env.T(tab.Title))
		switch {
		case s.start.Kind == ports.NodeNull:
		case profile.IsMarkdown(s.start):
			tab.markdown(s, f)
		default:
			tab.yaml(s, f)
		}
		pages = append(pages, f.Page)
	}
	return pages
}

func yamlOnly(instead ui.Msg) func(*screen, form) {
	return func(s *screen, f form) {
		f.Note(s.env.T("A Markdown agent has nothing to set here."))
		f.Note(s.env.T(instead))
	}
}

func (s *screen) name(f form) {
	if name := f.field("name", s.env.T("Name"), words(), ""); s.isBuiltin() {
		f.Fix(&name.Field)
	}
}

func (s *screen) modelOptions(none string) []widget.Option {
	options := []widget.Option{{Label: none}}
	for _, model := range s.models {
		options = append(options, widget.Option{Value: model.ID, Label: model.Name, Detail: model.ModelID})
	}
	return options
}

func (s *screen) whereabouts(f form) {
	f.Gap()
	if path := s.path(); path != "" {
		f.Note(path)
	} else if s.isBuiltin() {
		f.Note(s.env.T("Built in. Saving makes your own copy, and Reset undoes that."))
	}
}

func (s *screen) basic(f form) {
	env := s.env
	s.name(f)
	f.field("display_name", env.T("Display name"), words(), "")
	f.area("description", env.T("Description"), words(), "")
	model := "model.profile_id"
	if f.get("model").IsScalar() {
		model = "model"
	}
	f.choice(model, env.T("Model"), s.modelOptions(env.T("The active model")))
	f.Gap()
	f.toggle("sub_agent_only", env.T("Only as a sub-agent"), false)
	f.toggle("read_only", env.T("Refuse calls that could change something"), false)
	s.whereabouts(f)
	if s.start.Has("acp") {
		f.Note(env.T("This agent is another program. Its acp keys are edited in the file."))
	}
}

func (s *screen) markdownBasic(f form) {
	env := s.env
	s.name(f)
	f.area("description", env.T("Description"), words(), "")
	f.area("whenToUse", env.T("When to use"), words(), "")
	unpinned := env.T("The active model")
	if loose := f.get("model").Text; loose != "" {
		unpinned = loose
	}
	f.choice("model_alias", env.T("Model"),
		append(s.modelOptions(unpinned), widget.Option{Value: "inherit", Label: env.T("The caller's model")}))
	f.Gap()
	unset := profile.FromMarkdown(s.deps.Profiles.Tools(), profile.Markdown{Fields: s.start.Without("main")}).Profile
	f.toggle("main", env.T("Offer it as a main agent"), unset.Main || s.isBuiltin() && s.listedAsMain())
	f.toggle("private", env.T("Private: never list it or start it as a sub-agent"), false)
	s.whereabouts(f)
}

func (s *screen) listedAsMain() bool {
	return slices.ContainsFunc(s.listed, func(agent ports.AgentListing) bool {
		return agent.Name == s.draft.From && agent.Candidate()
	})
}

func (s *screen) instructions(f form) {
	f.Fill(f.area("instructions", "", words(), s.env.T("What the agent is for, and how it should work")))
}

func (s *screen) markdownInstructions(f form) {
	env := s.env
	s.instructions(f)
	f.Gap()
	f.choice("system_prompt_mode", env.T("This text"), []widget.Option{
		{Label: env.T("Is the whole prompt")},
		{Value: string(ports.PromptPrepend), Label: env.T("Goes before the prompt of Code")},
		{Value: string(ports.PromptAppend), Label: env.T("Goes after the prompt of Code")},
		{Value: string(ports.PromptInherit), Label: env.T("Is empty: inherit the prompt")},
	})
}

func (s *screen) skills(f form) {
	env := s.env
	own := f.toggle("skills.auto_load_user_agents_skills", env.T("Load skills from user folder (if present)"), true)
	own.Help = "~/.agents/skills"
	f.toggle("skills.auto_load_cwd_agents_skills", env.T("Load skills from working folder (if present)"), true).Help =
		env.T(".agents/skills, while Load project skills is on")
	f.Heading(env.T("More folders, strongest first"))
	f.paths("skills.paths", env.T("Skills Folder"), true)
	f.Heading(env.T("Allowed Script Extensions"))
	usual := ports.ListNode(skills.ScriptExtensions(ports.SkillOptions{}))
	extensions := f.field("skills.script_extensions", "", commas().orElse(usual), commas().show(usual))
	extensions.Help = env.T("Others are .ts, .js and .rb. [] allows none.")
	f.Heading(env.T("Script Execution Timeout (seconds)"))
	f.field("skills.script_timeout", "", number(), "300")
}

func (s *screen) memory(f form) {
	env := s.env
	f.Note(env.T("These .md and .txt files join the instructions. AGENTS.md is always read."))
	f.Heading(env.T("Files"))
	f.paths("memory.files", env.T("Memory File"), false)
	f.Heading(env.T("Folders"))
	f.paths("memory.folders", env.T("Memory Folder"), false)
}

func (s *screen) compaction(f form) {
	env := s.env
	f.field("compaction.last_words_max_output_tokens", env.T("Longest summary"), number(),
		env.T("to suit the window")).Help = env.T("In tokens.")
	f.field("compaction.phase4_side_call_token_budget", env.T("Budget for notes"), number(), env.T("no limit")).Help =
		env.T("Input tokens that a turn may spend on progress notes. 0 allows none.")
	f.Heading(env.T("What a progress note should also hold"))
	f.Fill(f.area("compaction.last_words_template", "", words(), ""))
}
