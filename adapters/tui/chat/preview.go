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
func previewLayout(env ui.Env, p ports.PromptPreview) widget.Label {
	changes := env.T("None.")
	if len(p.Changes) > 0 {
		changes = strings.Join(p.Changes, "\n") + "\n" + env.T("Use /rebuild to take the changes up.") + "\n\n" + p.Diff
	}
	last := env.T("None has been sent.")
	if sent := p.Last; sent != nil {
		tools := cmp.Or(strings.Join(sent.Tools, ", "), env.T("None."))
		last = env.T("Model: %s", sent.Model) + "\n" + env.T("Tools: %s", tools) + "\n"
		if sent.System == p.System {
			last += env.T("It had the bound prompt.")
		} else {
			last += env.T("It had this prompt:") + "\n\n" + sent.System
		}
	}
	sections := [][2]string{
		{env.T("Changes on disk"), changes},
		{env.T("Last request"), last},
		{env.T("Bound prompt, from %s", cmp.Or(p.Agent.Path, p.Agent.Label())), p.System},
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
