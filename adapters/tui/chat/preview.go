package chat

import (
	"cmp"
	"strings"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// previewLayout puts the long part, the bound prompt, last.
func (s *Screen) previewLayout(p ports.PromptPreview) widget.Label {
	changes := s.env.T("None.")
	if len(p.Changes) > 0 {
		changes = strings.Join(p.Changes, "\n") + "\n" + s.env.T("Use /rebuild to take the changes up.") + "\n\n" + p.Diff
	}
	last := s.env.T("None has been sent.")
	if sent := p.Last; sent != nil {
		last = s.env.T("Model: %s", sent.Model) + "\n" + s.env.T("Tools: %s", cmp.Or(strings.Join(sent.Tools, ", "), s.env.T("None."))) + "\n"
		if sent.System == p.System {
			last += s.env.T("It had the bound prompt.")
		} else {
			last += s.env.T("It had this prompt:") + "\n\n" + sent.System
		}
	}
	sections := [][2]string{
		{s.env.T("Changes on disk"), changes},
		{s.env.T("Last request"), last},
		{s.env.T("Bound prompt, from %s", cmp.Or(p.Agent.Path, p.Agent.Label())), p.System},
	}
	return func(width int) (lines []ui.Line) {
		for i, section := range sections {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines = append(lines, widget.Heading(section[0])(width)...)
			lines = append(lines, widget.Paragraph(theme.Text, strings.TrimSpace(section[1]))(width)...)
		}
		return lines
	}
}
