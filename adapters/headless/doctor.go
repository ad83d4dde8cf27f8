package headless

import (
	"fmt"

	"icode/domain/termtext"
	"icode/ports"
)

// PrintCheckup is the doctor's report on one build.
type Checkup struct {
	Version  string          `json:"version"`
	Platform string          `json:"platform"`
	OK       bool            `json:"ok"`
	Findings []ports.Finding `json:"findings"`
}

// PrintCheckup shows each finding, with its fix below it.
func PrintCheckup(p Printer, checkup Checkup) {
	if p.JSON {
		writeJSON(p.Out, checkup)
		return
	}
	fmt.Fprintf(p.Out, "icode %s on %s\n\n", checkup.Version, checkup.Platform)
	const row = "%-7s  %-8s  %s\n"
	for _, finding := range checkup.Findings {
		fmt.Fprintf(p.Out, row, finding.Status, finding.Check, termtext.SafeLine(finding.Message))
		if finding.Fix != "" {
			fmt.Fprintf(p.Out, row, "", "", "Fix: "+termtext.SafeLine(finding.Fix))
		}
	}
}
