package agentedit

import (
	"slices"
	"strings"

	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/profile"
	"icode/ports"
)

func (s *screen) tools(f form) { s.kinds(f) }

// kinds adds a box for each kind. The boxes show what the document gives, which refresh reads again.
func (s *screen) kinds(f form) (refresh func()) {
	tools := s.deps.Profiles.Tools()
	boxes := map[ports.ToolKind]*widget.Toggle{}
	refresh = func() {
		given := profile.Kinds(tools, *f.document)
		for kind, box := range boxes {
			box.On = slices.Contains(given, kind)
		}
	}
	for _, family := range tools.Selectable() {
		boxes[family.Kind] = f.Toggle(s.env.T(ui.Msg(family.Label)), false, func(on bool) {
			changed := profile.WithKind(tools, *f.document, family.Kind, on)
			if slices.Contains(profile.Kinds(tools, changed), family.Kind) != on {
				refresh()
				boxes[family.Kind].Problem = s.env.T("Another entry or key of the file decides this.")
				return
			}
			*f.document = changed
			s.bench.Refresh()
		})
		boxes[family.Kind].Help = s.env.T(ui.Msg(family.Help))
	}
	refresh()
	return refresh
}

func (s *screen) markdownTools(f form) {
	env, refresh := s.env, s.kinds(f)
	names := commas()
	names.parse = func(text string) ports.Node {
		if strings.Count(text, "(") != strings.Count(text, ")") {
			return ports.TextNode(text) // as typed, for saving to judge
		}
		return ports.ListNode(profile.ToolEntries(ports.TextNode(text)))
	}
	byName := func(key, label, fallback string) {
		input := f.field(key, label, names, fallback)
		edited := input.Edited
		input.Edited = func(text string) { edited(text); refresh() }
	}
	f.Heading(env.T("By name"))
	if f.get("tools").Kind != ports.NodeMap {
		byName("tools", env.T("Only"), env.T("all but the web tools"))
	}
	byName("disallowedTools", env.T("Never"), "")
}
