// Package details shows what a session's agent has loaded.
package details

import (
	"cmp"
	"slices"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// Tab names a page of the dialog.
type Tab int

// The tabs.
const (
	Model Tab = iota
	Tools
	MCP
	Skills
	Hooks
	Memory
)

// State is what is shown.
type State struct {
	Info    ports.SessionInfo
	Usage   ports.UsageTotals
	Runtime ports.Runtime
}

// New makes the dialog, to be opened. It asks for the state with each frame, so
// a server that is starting is seen to come up.
func New(env ui.Env, state func() State, first Tab) *widget.Dialog {
	tabs := &widget.Tabs{}
	add := func(title, empty string, entries func(ui.Env, State) []entry) {
		text := widget.Label(func(width int) []ui.Line { return layOut(entries(env, state()), empty, width) })
		tabs.Pages = append(tabs.Pages, widget.Tab{Title: title, Body: widget.NewForm(text)})
	}
	add(env.T("Model"), "", model)
	add(env.T("Tools"), env.T("This agent has no tools."), tools)
	add(env.T("MCP"), env.T("No MCP server is configured."), servers)
	add(env.T("Skills"), env.T("No skill is loaded."), skills)
	add(env.T("Hooks"), env.T("No hook is loaded."), hooks)
	add(env.T("Memory"), env.T("No instruction file, such as AGENTS.md, is loaded."), memory)
	add(env.T("LSP"), env.T("No language server is in use."), languageServers)
	tabs.Show(int(first))
	d := &widget.Dialog{Title: env.T("Runtime Details"), Width: 96, Body: tabs}
	d.Hints = []widget.Hint{{Key: "←→", Label: env.T("tabs")}, {Key: "↑↓", Label: env.T("scroll")}, d.Escape(env.T("close"))}
	return d
}

// entry is a name, and beside it a value with any notes under that.
type entry struct {
	name, value string
	colour      theme.Token // of the value
	notes       []string
}

func layOut(entries []entry, empty string, width int) (lines []ui.Line) {
	if len(entries) == 0 {
		return widget.Paragraph(theme.Muted, empty)(width)
	}
	column := 0
	for _, e := range entries {
		column = min(max(column, ui.Width(e.name)), width/2)
	}
	for _, e := range entries {
		value := widget.Paragraph(e.colour, cmp.Or(e.value, "-"))(width - column - 2)
		for _, note := range e.notes {
			value = append(value, widget.Paragraph(theme.Muted, note)(width-column-2)...)
		}
		name := widget.Cell(theme.Secondary, e.name, column)
		name.Text += "  "
		lines = append(lines, widget.Indent(name, value)...)
	}
	return lines
}

func model(env ui.Env, s State) []entry {
	images := env.T("no")
	if s.Info.Vision {
		images = env.T("yes")
	}
	return []entry{
		{name: env.T("Model"), value: cmp.Or(s.Info.ModelLabel, s.Info.Model)},
		{name: env.T("Profile"), value: s.Info.Model},
		{name: env.T("Context"), value: env.T("%d of %d tokens", s.Usage.ContextTokens, s.Usage.ContextWindow)},
		{name: env.T("Sees images"), value: images},
		{name: env.T("Agent"), value: cmp.Or(s.Info.AgentLabel, s.Info.Agent)},
		{name: env.T("Approval mode"), value: env.T(ui.Msg(s.Info.Mode))},
		{name: env.T("Sandbox"), value: cmp.Or(s.Runtime.Sandbox, env.T("none"))},
		{name: env.T("Directory"), value: s.Info.Dir},
		{name: env.T("Session"), value: s.Info.ID},
	}
}

// tools groups the tools by kind, the name that agent profiles know them by.
func tools(env ui.Env, s State) (entries []entry) {
	for _, tool := range s.Runtime.Tools {
		kind := cmp.Or(string(tool.Kind), env.T("other"))
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.name == kind }); i >= 0 {
			entries[i].value += ", " + tool.Name
		} else {
			entries = append(entries, entry{name: kind, value: tool.Name})
		}
	}
	return entries
}

func servers(env ui.Env, s State) (entries []entry) {
	for _, server := range s.Runtime.Servers {
		e := entry{name: server.Name, notes: []string{server.Source, strings.Join(server.Tools, ", ")}}
		switch server.State {
		case ports.ServerReady:
			e.colour, e.value = theme.Success, "✓ "+env.N(len(server.Tools), "%d tool", "%d tools")
		case ports.ServerStarting:
			e.colour, e.value = theme.Warning, "○ "+env.T("Starting…")
		case ports.ServerFailed:
			e.colour, e.value = theme.Error, "✗ "+server.Problem
		case ports.ServerIdle, ports.ServerUntrusted: // only language servers are so
		}
		entries = append(entries, e)
	}
	return entries
}

func skills(env ui.Env, s State) (entries []entry) {
	for _, skill := range s.Runtime.Skills {
		entries = append(entries, entry{name: skill.Name, value: skill.Description, notes: []string{skill.Source + "  " + skill.Path}})
	}
	for _, file := range s.Runtime.Skipped {
		entries = append(entries, entry{name: env.T("Not loaded"), value: file.Reason, colour: theme.Warning, notes: []string{file.Path}})
	}
	return entries
}

func hooks(_ ui.Env, s State) (entries []entry) {
	for _, hook := range s.Runtime.Hooks {
		entries = append(entries, entry{name: hook.Event, value: hook.ID, notes: []string{hook.Path}})
	}
	return entries
}

func memory(_ ui.Env, s State) (entries []entry) {
	for _, path := range s.Runtime.InstructionFiles {
		entries = append(entries, entry{name: "✓", value: path})
	}
	return entries
}
