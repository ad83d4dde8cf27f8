package settings

import (
	"slices"
	"strings"
)

// Tab is a page of the Settings screen.
type Tab struct {
	ID, Title, Help string
	Groups          []Group
}

// Group is the settings under one heading.
type Group struct {
	Title  string
	Fields []Field
	// starts claims the keys that start with one of them. The longest claim wins.
	starts []string
}

func group(title string, starts ...string) Group { return Group{Title: title, starts: starts} }

func layout() []Tab {
	return []Tab{
		{"general", "General", "Appearance and input", []Group{
			group("Appearance", "ui.theme", "ui."),
			group("Input", "history.", "ui.editor."),
			group("Other", ""),
		}},
		{"models", "Models & Agents", "Default agent, model roles and retries", []Group{
			group("Agent", "agent.", "model.profile.", "extra_agent_dirs", "experimental.agent"),
			group("Model roles", "model.role.session_title", "model.role."),
			group("LLM", "llm.", "context."),
			group("Sub-agents", "subagent."),
			group("Threads, Bots and rooms", "thread_communication.", "bot."),
			group("Other agents", "other_agents."),
		}},
		{"security", "Security", "Approval, trust, sandbox, diagnostics and telemetry", []Group{
			group("Approval", "approval.default_mode", "ui.approval.", "approval."),
			group("Project trust", "project."),
			group("Sandbox", "sandbox."),
			group("Diagnostics", "log."),
			group("Telemetry", "otel."),
		}},
		{"sessions", "Sessions", "Titles, storage and rollback", []Group{
			group("Titles", "session."),
			group("Location", "storage."),
			group("Rollback", "rollback.", "mutations."),
			group("Checks", "check.", "trajectory."),
			group("Memory", "memory."),
		}},
		{"tools", "Tools", "Search, the web, questions, display and notices", []Group{
			group("File search", "tools.search."),
			group("Web search", "tools.web_search.mode", "tools.web_search.num",
				"tools.web_fetch.", "tools.web_egress.", "tools.web_search."),
			group("Language servers", "lsp."),
			group("Ask user", "tools.ask_user."),
			group("Display", "ui.chat."),
			group("Workspace notice", "workspace.change_notice."),
			group("Limits", "tools."),
		}},
		{"notifications", "Notifications", "Desktop pop-ups, sound and their events", []Group{
			group("General", "notifications.enabled"),
			group("Delivery", "notifications.delivery.", "notifications."),
			group("Events", "notifications.events."),
		}},
	}
}

// Tabs lays the schema out for the Settings screen. Every setting that is not
// FileOnly has one place, and no group is empty.
func Tabs() []Tab {
	tabs := layout()
	claimed := map[string][]Field{}
	for _, field := range Schema() {
		if !field.FileOnly {
			start := longestClaim(tabs, field.Key)
			claimed[start] = append(claimed[start], field)
		}
	}
	for t, tab := range tabs {
		for g, group := range tab.Groups {
			for _, start := range group.starts {
				tab.Groups[g].Fields = append(tab.Groups[g].Fields, claimed[start]...)
			}
		}
		tabs[t].Groups = slices.DeleteFunc(tab.Groups, func(g Group) bool { return len(g.Fields) == 0 })
	}
	return tabs
}

func longestClaim(tabs []Tab, key string) (longest string) {
	for _, tab := range tabs {
		for _, group := range tab.Groups {
			for _, start := range group.starts {
				if len(start) > len(longest) && strings.HasPrefix(key, start) {
					longest = start
				}
			}
		}
	}
	return longest
}
