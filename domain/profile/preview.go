package profile

import (
	"cmp"
	"fmt"
	"strings"

	"icode/ports"
)

// PreviewText writes a preview as Markdown that also reads well as plain text.
func PreviewText(p ports.PromptPreview) string {
	var text strings.Builder
	fmt.Fprintf(&text, "## Bound prompt\n\n%s, from %s", p.Agent.Name, cmp.Or(p.Agent.Path, "icode itself"))
	if p.Session == "" {
		text.WriteString(", as a new session would get it")
	} else {
		text.WriteString(", in session " + ports.ShortID(p.Session))
	}
	text.WriteString(":\n\n" + fenced("text", p.System) + "\n## Changes on disk\n\n")
	if len(p.Changes) == 0 {
		text.WriteString("None.\n")
	}
	for _, change := range p.Changes {
		text.WriteString("- " + change + "\n")
	}
	if p.Diff != "" {
		text.WriteString("\n" + fenced("diff", p.Diff))
	}
	text.WriteString("\n## Last request\n\n")
	if p.Last == nil {
		return text.String() + "None has been sent.\n"
	}
	fmt.Fprintf(&text, "- Model: %s\n- Tools: %s\n", p.Last.Model, cmp.Or(strings.Join(p.Last.Tools, ", "), "none"))
	if p.Last.System == p.System {
		return text.String() + "- System prompt: the bound one\n"
	}
	return text.String() + "- System prompt:\n\n" + fenced("text", p.Last.System)
}

func fenced(language, text string) string {
	return ports.Fenced(language, strings.TrimRight(text, "\n")) + "\n"
}
