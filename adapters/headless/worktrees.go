package headless

import (
	"cmp"
	"fmt"

	"icode/domain/clip"
	"icode/domain/termtext"
	"icode/domain/worktree"
	"icode/ports"
)

const listedPurposeChars = 40

// PrintWorktrees lists worktrees, with their origins if those may differ.
func PrintWorktrees(p Printer, statuses []ports.WorktreeStatus, origins bool) {
	switch {
	case p.JSON:
		writeJSON(p.Out, statuses)
		return
	case len(statuses) == 0 && origins:
		writeLine(p.Out, "No worktrees.")
		return
	case len(statuses) == 0:
		writeLine(p.Out, "This project has no worktrees. --all lists those of every project.")
		return
	}
	rows := [][]string{{"ID", "Session", "Created", "For", "Path", "State"}}
	for _, status := range statuses {
		session := "-"
		if len(status.Sessions) > 0 {
			session = ports.ShortID(status.Sessions[0])
		}
		rows = append(rows, []string{
			status.ID, session, localMinute(status.Created), cmp.Or(clip.Line(status.Purpose, listedPurposeChars), "-"),
			status.Dir, worktree.State(status),
		})
	}
	p.table(rows)
}

// PrintWorktreesRemoved says what became of each.
func PrintWorktreesRemoved(p Printer, removals []ports.WorktreeRemoval) {
	if p.JSON {
		writeJSON(p.Out, removals)
		return
	}
	if len(removals) == 0 {
		writeLine(p.Out, "No worktrees.")
	}
	for _, removal := range removals {
		text := fmt.Sprintf("Removed worktree %s.", removal.ID)
		if !removal.Removed {
			text = fmt.Sprintf("Kept worktree %s: %s.", removal.ID, removal.Reason)
		} else if removal.KeptBranch != "" {
			text += fmt.Sprintf(" Its commits stay on the branch %s.", removal.KeptBranch)
		}
		writeLine(p.Out, termtext.SafeLine(text))
	}
}

// PrintApplied prints what an apply did or, in a dry run, would do.
func PrintApplied(p Printer, report ports.ApplyReport) {
	if p.JSON {
		writeJSON(p.Out, report)
		return
	}
	writeLine(p.Out, worktree.Summary(report))
	for _, line := range worktree.Details(report) {
		writeLine(p.Out, "  "+termtext.SafeLine(line))
	}
}
