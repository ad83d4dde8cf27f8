package headless

import (
	"fmt"

	"icode/domain/rollback"
	"icode/ports"
)

// PrintRolledBack prints what a rollback did or, in a dry run, would do.
func PrintRolledBack(p Printer, report ports.RollbackReport, dryRun bool) {
	if p.JSON {
		writeJSON(p.Out, report)
		return
	}
	if dryRun {
		writeLine(p.Out, "This is a dry run, and nothing has changed. The result would be:")
	}
	writeLine(p.Out, rollback.Summary(report))
	for _, line := range rollback.Details(report) {
		writeLine(p.Out, "  "+line)
	}
}

// PrintDiff prints changes as a unified diff, or as a table of the files.
func PrintDiff(p Printer, files []ports.ChangedFile, stat bool) {
	switch {
	case p.JSON:
		writeJSON(p.Out, files)
	case len(files) == 0:
		writeLine(p.Err, "No changes to files are on record.")
	case stat:
		rows := [][]string{{"CHANGE", "FILE", "LINES", "NOTE"}}
		for _, file := range files {
			rows = append(rows, []string{string(file.Operation), file.Name, fmt.Sprintf("+%d -%d", file.Added, file.Removed), file.Note})
		}
		p.table(rows)
	default:
		for _, file := range files {
			for _, line := range rollback.Patch(file) {
				writeLine(p.Out, line)
			}
		}
	}
}
