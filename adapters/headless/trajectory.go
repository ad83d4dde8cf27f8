package headless

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"icode/ports"
)

// PrintTrajectorySaved confirms the export of a timeline.
func PrintTrajectorySaved(p Printer, format, path string, timeline ports.Timeline) {
	writeLine(p.Out, fmt.Sprintf("Wrote %s export to %s (%s, %s)", format, path,
		english.Plural(len(timeline.Turns), "turn", ""), english.Plural(len(timeline.Findings), "finding", "")))
}
