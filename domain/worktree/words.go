package worktree

import (
	"cmp"
	"fmt"
	"strings"

	"icode/ports"
)

// ParseApply reads the words after /apply: at most one id, and any of undo, skip and overwrite.
func ParseApply(argument string) (selector string, options ports.ApplyOptions, err error) {
	for word := range strings.FieldsSeq(strings.ToLower(argument)) {
		switch way := ports.OnConflict(word); {
		case word == "undo":
			options.Undo = true
		case (way == ports.ConflictsSkip || way == ports.ConflictsOverwrite) && options.Conflicts == "":
			options.Conflicts = way
		case selector == "" && strings.Trim(word, "0123456789abcdef-") == "":
			selector = word
		default:
			return "", options, ports.Errorf(ports.CodeInvalidInput,
				"/apply does not know %.40q. It takes an id, undo, and skip or overwrite.", word)
		}
	}
	return selector, options, nil
}

// Summary is an apply's outcome in one sentence.
func Summary(report ports.ApplyReport) string {
	files, origin := ports.Counted(len(report.Files), "file"), report.Worktree.Origin
	conflicts := ports.Counted(len(report.Conflicts), "file")
	var text string
	switch {
	case report.Stopped && len(report.Files) > 0:
		return fmt.Sprintf("An interrupted apply was finished. No more was changed: %s cannot be merged.", conflicts)
	case report.Stopped:
		return fmt.Sprintf("Nothing was changed: %s cannot be merged.", conflicts)
	case len(report.Files)+len(report.Conflicts) == 0 && !report.Undone:
		return fmt.Sprintf("Worktree %s has no changes that %s lacks.", report.Worktree.ID, origin)
	case report.DryRun:
		text = fmt.Sprintf("This would change %s in %s", files, origin)
	case report.Undone:
		text = fmt.Sprintf("The apply is undone: %s restored in %s", files, origin)
	default:
		text = fmt.Sprintf("Applied %s to %s", files, origin)
	}
	if len(report.Conflicts) > 0 {
		text += ", with " + conflicts + " left out"
	}
	return text + "."
}

// Details is a line for each file.
func Details(report ports.ApplyReport) (lines []string) {
	for _, file := range report.Files {
		verb := string(file.Operation)
		if file.Merged {
			verb = "merge"
		}
		lines = append(lines, fmt.Sprintf("%-8s  %s", verb, file.Name))
	}
	for _, conflict := range report.Conflicts {
		lines = append(lines, fmt.Sprintf("conflict  %s: %s", conflict.Name, conflict.Reason))
	}
	if len(report.Ignored) > 0 {
		lines = append(lines, "ignored   "+Some(report.Ignored)+" (left in the worktree)")
	}
	return lines
}

// Patterns takes the comments and blank lines out of a text in the syntax of .gitignore.
func Patterns(text string) (patterns []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, line)
		}
	}
	return patterns
}

// State says in a few words how a worktree stands.
func State(status ports.WorktreeStatus) string {
	work := cmp.Or(status.Work, "nothing to apply")
	switch {
	case status.InUse:
		return "in use; " + work
	case !status.Ready:
		return "unfinished"
	}
	return work
}
