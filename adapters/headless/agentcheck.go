package headless

import (
	"fmt"
	"slices"
	"strings"

	"icode/domain/profile"
	"icode/domain/termtext"
	"icode/ports"
)

// PrintPreview shows an agent's prompt.
func PrintPreview(p Printer, preview ports.PromptPreview) {
	if p.JSON {
		writeJSON(p.Out, preview)
	} else {
		fmt.Fprint(p.Out, termtext.Safe(profile.PreviewText(preview)))
	}
}

// PrintAgentChecks shows what a check found, file by file.
func PrintAgentChecks(p Printer, checks []ports.AgentCheck) {
	if p.JSON {
		writeJSON(p.Out, map[string][]ports.AgentCheck{"files": checks})
		return
	}
	if len(checks) == 0 {
		fmt.Fprintln(p.Out, "There are no agent files.")
	}
	for _, check := range checks {
		verdict, findings := "ok", slices.Concat(check.Problems, check.Notes)
		if len(check.Problems) > 0 {
			verdict = "error"
		} else if len(check.Notes) > 0 {
			verdict = "note"
		}
		if check.BeatenBy != "" {
			findings = append(findings, check.BeatenBy+" has the same name, and wins")
		}
		fmt.Fprintf(p.Out, "%-5s  %s\n", verdict, termtext.Safe(check.Path))
		for _, finding := range findings {
			if rest, placed := strings.CutPrefix(finding, check.Path+":"); placed && !strings.HasPrefix(rest, " ") {
				finding = "line " + rest
			} else if placed {
				finding = rest[1:]
			}
			fmt.Fprintf(p.Out, "         %s\n", termtext.Safe(finding))
		}
	}
}
