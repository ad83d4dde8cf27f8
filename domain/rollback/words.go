package rollback

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"icode/ports"
)

// Parse reads what follows /rollback: "N", "to N" or "undo", the first two
// perhaps with "files" or "conversation" after them.
func Parse(text string) (ports.Rollback, error) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 1 && words[0] == "undo" {
		return ports.Rollback{Undo: true}, nil
	}
	command := ports.Rollback{Conversation: true, Files: true}
	if last := len(words) - 1; last > 0 && (words[last] == "files" || words[last] == "conversation") {
		command.Files, command.Conversation, words = words[last] == "files", words[last] == "conversation", words[:last]
	}
	number, to := strings.CutPrefix(strings.Join(words, " "), "to ")
	switch n, err := strconv.Atoi(number); {
	case err == nil && to && n >= 0:
		command.Keep = n
	case err == nil && n > 0:
		command.Drop = n
	default:
		return command, ports.Errorf(ports.CodeInvalidInput,
			"%.40q is no place to go back to. Give the number of turns to drop, or \"to N\" to keep the first N, or \"undo\".", text)
	}
	return command, nil
}

// Summary says in a sentence or two what a rollback did.
func Summary(report ports.RollbackReport) string {
	text, turns := fmt.Sprintf("Rolled back to the end of turn %d", report.Turn), "dropped"
	switch {
	case report.Undone:
		text, turns = "Undid the rollback", "back"
	case report.Turns == 0:
		text = "Rolled back the files"
	case report.Turn == 0:
		text = "Rolled back to the start"
	}
	left := report.Left()
	text += fmt.Sprintf(": %s %s, %s restored", ports.Counted(report.Turns, "turn"), turns, ports.Counted(len(report.Files)-left, "file"))
	if left > 0 {
		text += fmt.Sprintf(", %d not restored", left)
	}
	if report.Finished {
		return "Finished an interrupted rollback. " + text + "."
	}
	return text + "."
}

// Entry is one line of a notice.
type Entry struct{ What, Name string }

// Section is a heading of a notice, and its lines.
type Section struct {
	Heading string
	Entries []Entry
}

// Notice writes the sections that have entries for the model, with at most limit entries in all.
func Notice(limit int, sections ...Section) string {
	var lines []string
	for _, section := range sections {
		if len(section.Entries) == 0 {
			continue
		}
		lines = append(lines, section.Heading)
		shown := min(limit, len(section.Entries))
		for _, entry := range section.Entries[:shown] {
			lines = append(lines, "- "+entry.What+" "+plainName(entry.Name))
		}
		if limit -= shown; shown < len(section.Entries) {
			lines = append(lines, fmt.Sprintf("- and %d more", len(section.Entries)-shown))
		}
	}
	return strings.Join(lines, "\n")
}

// Patch is a file's part of a unified diff, line by line.
func Patch(file ports.ChangedFile) (lines []string) {
	name := plainName(file.Name)
	if file.Note != "" || file.Unified == "" {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("# %s %s: %s", file.Operation, name, plainName(file.Note)), ": "))
	}
	if file.Unified == "" {
		return lines
	}
	before, after := "a/"+name, "b/"+name
	switch file.Operation {
	case ports.OpCreate:
		before = "/dev/null"
	case ports.OpDelete:
		after = "/dev/null"
	case ports.OpModify:
	}
	return append(append(lines, "--- "+before, "+++ "+after), strings.Split(strings.TrimSuffix(file.Unified, "\n"), "\n")...)
}

// plainName quotes a name that could pass for more than one.
func plainName(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == '<' }) {
		return strings.ReplaceAll(strconv.Quote(name), "<", `\x3c`)
	}
	return name
}

// Details is a line for each file of a rollback, and for each gap and for the copies.
func Details(report ports.RollbackReport) (lines []string) {
	for _, file := range report.Files {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%-8s  %s: %s", file.Outcome, plainName(file.Name), file.Reason), ": "))
	}
	lines = append(lines, report.Gaps...)
	if len(report.Uncovered) > 0 {
		lines = append(lines, UncoveredNote(report))
	}
	if report.SetAside != "" {
		lines = append(lines, "The files as they were before this rollback are in "+report.SetAside)
	}
	return lines
}

// UncoveredNote says what a report's Uncovered means.
func UncoveredNote(report ports.RollbackReport) string {
	return "Snapshots leave out these folders, so other changes in them stay: " + ListNames(report.Uncovered)
}

// ignoredGap names the paths that commands have destroyed, and that snapshots leave out.
func ignoredGap(dir string, paths []string) string {
	slices.Sort(paths)
	var names []string
	for _, path := range slices.Compact(paths) {
		names = append(names, ports.RelPath(dir, path))
	}
	return "Commands destroyed what snapshots leave out, so it is not restored: " + ListNames(names)
}

// ListNames lists the first few names, and counts the rest.
func ListNames(names []string) string {
	const named = 10
	var shown []string
	for _, name := range names[:min(len(names), named)] {
		shown = append(shown, plainName(name))
	}
	if len(names) > named {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-named))
	}
	return strings.Join(shown, ", ")
}
