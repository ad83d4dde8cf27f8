// Package agentedit is the screen on which agent profiles, YAML and Markdown, are made and changed.
package agentedit

import (
	"context"
	"slices"
	"strings"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/adapters/tui/workbench"
	"icode/domain/profile"
	"icode/ports"
)

// Deps is what the screen works with.
type Deps struct {
	Profiles ports.AgentProfiles
	Models   func() []ports.ModelListing
	// Builtins are reset instead of deleted.
	Builtins []ports.AgentProfile
	UserHome string
	// Current names the agent to start at.
	Current string
	// Locked says why nothing may be changed now, or "".
	Locked func() ui.Msg
	// Changed hears that an agent was saved, renamed or deleted, and which one now stands for it.
	Changed func(name, successor string)
}

type screen struct {
	env   ui.Env
	deps  Deps
	bench *workbench.Bench

	listed []ports.AgentListing
	models []ports.ModelListing
	// draft has no After while there is no profile to show.
	draft ports.AgentDraft
	start ports.Node // After, as it was before the user's edits
}

// Open shows the screen at a tab.
func Open(env ui.Env, deps Deps, tab Tab) {
	s := &screen{env: env, deps: deps}
	s.bench = workbench.New(env, env.T("Agents"), s, deps.Locked)
	s.bench.Open(deps.Current, int(tab))
}

func (s *screen) List() (items []workbench.Item, read workbench.Reader) {
	listed, models := s.deps.Profiles.List(), s.deps.Models()
	for _, agent := range listed {
		items = append(items, workbench.Item{ID: agent.Name, Label: agent.Label(), Marked: agent.Default})
	}
	return items, func(name string) (func(), error) {
		document, err := s.deps.Profiles.Read(name)
		if err != nil {
			document = ports.Node{}
		}
		return func() {
			s.listed, s.models = listed, models
			s.edit(ports.AgentDraft{From: name, Before: document, After: document})
		}, err
	}
}

func (s *screen) edit(draft ports.AgentDraft) { s.draft, s.start = draft, draft.After }

func (s *screen) Dirty() bool { return !s.start.Equal(s.draft.After) }

func (s *screen) isBuiltin() bool {
	return !s.draft.New && slices.ContainsFunc(s.deps.Builtins, func(agent ports.AgentProfile) bool {
		return agent.Name == s.draft.From
	})
}

// path is that of the draft's file, if it has one.
func (s *screen) path() string {
	for _, agent := range s.listed {
		if agent.Name == s.draft.From && !s.draft.New {
			return widget.ShortPath(agent.Path, s.deps.UserHome, 52)
		}
	}
	return ""
}

func (s *screen) Buttons() []widget.Button {
	env, unsaved := s.env, s.draft.New || s.start.Kind == ports.NodeNull
	last := widget.Button{Label: env.T("Delete"), Key: "d", Press: s.remove, Disabled: unsaved}
	if s.isBuiltin() {
		last = widget.Button{Label: env.T("Reset"), Key: "r", Press: s.reset, Disabled: s.path() == ""}
	}
	return []widget.Button{
		{Label: env.T("New"), Key: "n", Press: func() { s.bench.Leave(s.add) }},
		{Label: env.T("Clone"), Key: "c", Press: func() { s.bench.Leave(s.clone) }, Disabled: unsaved},
		last,
	}
}

func (s *screen) Save() {
	draft := s.draft
	if !draft.New && !s.Dirty() { // a built-in that is saved stops following new releases
		s.bench.Say(s.env.T("Nothing has changed."))
		s.deps.Changed(draft.From, draft.From) // what it depends on may have, such as a key in .env
		return
	}
	s.bench.Write(func(ctx context.Context) (string, error) {
		agent, err := s.deps.Profiles.Apply(ctx, draft)
		return agent.Name, err
	}, func(name string) {
		if s.bench.Say(s.env.T("Saved. It applies from the next request.")); !draft.New {
			s.deps.Changed(draft.From, name)
		}
	})
}

func (s *screen) begin(draft ports.AgentDraft, name string) {
	name = workbench.FreeName(name, "-", func(name string) bool {
		return slices.ContainsFunc(s.listed, func(agent ports.AgentListing) bool {
			return strings.EqualFold(agent.Name, name)
		})
	})
	draft.New, draft.After = true, draft.After.With("name", ports.TextNode(name))
	s.edit(draft)
	s.bench.Begin(name)
}

func (s *screen) add() {
	env := s.env
	widget.Pick(env, widget.Picking{Title: env.T("New agent"), Options: []widget.Option{
		{Value: "YAML", Detail: env.T("with its own skills, MCP servers and memory")},
		{
			Value: ports.AgentMarkdown, Label: "Markdown",
			Detail: env.T("a prompt, in a file that other programs read too"),
		},
	}, Chosen: func(format string) {
		document := ports.Node{}.With("name", ports.Node{})
		if format == ports.AgentMarkdown {
			document = document.With(ports.AgentKeyFormat, ports.TextNode(format)).With("main", ports.BoolNode(true))
		} else {
			for _, kind := range []ports.ToolKind{ports.KindRead, ports.KindSearch} {
				document = profile.WithKind(s.deps.Profiles.Tools(), document, kind, true)
			}
		}
		s.begin(ports.AgentDraft{After: document}, "new-agent")
	}})
}

// clone leaves the display name behind, since that selects an agent too.
func (s *screen) clone() {
	draft := s.draft
	draft.After = draft.Before.Without("display_name")
	s.begin(draft, strings.ReplaceAll(draft.From, " ", "-")+"-copy")
}

func (s *screen) remove() {
	env, name := s.env, s.draft.From
	remove := func(ctx context.Context) (successor string, err error) {
		_, err = s.deps.Profiles.Delete(ctx, name)
		for _, agent := range s.deps.Profiles.List() { // a weaker file of the name may have come to light
			if agent.Name == name || agent.Default && successor == "" {
				successor = agent.Name
			}
		}
		return successor, err
	}
	widget.Confirm(env, widget.Confirmation{
		Title: env.T("Delete agent"), Text: env.T("Delete %s, and its file %s?", name, s.path()),
		Action: env.T("Delete"), Risky: true,
		Confirmed: func() {
			s.bench.Write(remove, func(successor string) {
				s.bench.Say(env.T("%s is deleted.", name))
				s.deps.Changed(name, successor)
			})
		},
	})
}

func (s *screen) reset() {
	env, name := s.env, s.draft.From
	text := env.T("Give %s its built-in profile back? Your skills, MCP servers and memory stay.", name)
	if profile.IsMarkdown(s.start) {
		text = env.T("Reset %s by deleting %s?", name, s.path())
	}
	reset := func(ctx context.Context) (string, error) {
		_, _, err := s.deps.Profiles.Reset(ctx, name)
		return name, err
	}
	widget.Confirm(env, widget.Confirmation{
		Title: env.T("Reset agent"), Text: text, Action: env.T("Reset"), Risky: true,
		Confirmed: func() {
			s.bench.Write(reset, func(string) {
				s.bench.Say(env.T("%s is reset.", name))
				s.deps.Changed(name, name)
			})
		},
	})
}
