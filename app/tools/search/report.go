package search

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"icode/app/tools"
	"icode/domain/lookalike"
	"icode/ports"
)

const narrow = "Narrow the search with a deeper path or a stricter pattern"

// result is a search that has ended.
type result struct {
	ports.Found
	workspace tools.Workspace
	query     ports.FileQuery
	mode      string // grep's output_mode; empty for glob
	stopped   error  // that of a context which ended the search
}

// report puts the totals before the results, and after them each reason why they may not be all.
func (r result) report() ports.Output {
	view := ports.LocationsView{Summary: r.totals()}
	var text strings.Builder
	text.WriteString("Found " + view.Summary)
	if r.TotalFiles == 0 {
		text.WriteString(" in " + r.query.Root)
	}
	for _, file := range r.Files {
		text.WriteString(r.list(file))
		view.Locations = append(view.Locations, locations(file)...)
	}
	notes := []string{r.page(len(view.Locations))}
	switch {
	case errors.Is(r.stopped, context.DeadlineExceeded):
		view.Summary += ", timed out"
		notes = append(notes, fmt.Sprintf("Incomplete: the search ran out of time (limit %s). %s.", timeLimit, narrow))
	case r.stopped != nil:
		view.Summary += ", interrupted"
		notes = append(notes, "Incomplete: the search was interrupted.")
	}
	for _, note := range append(notes, r.selection(), r.hiddenMatches(), r.skipped(), r.withheld()) {
		if note != "" {
			text.WriteString("\n\n[" + note + "]")
		}
	}
	return ports.Output{Text: text.String(), View: ports.View{Locations: &view}}
}

func (r result) totals() string {
	text := count(r.TotalFiles, "file", "files")
	switch {
	case r.query.Everything && r.TotalFiles > 0:
		text = count(r.TotalFiles, "path", "paths")
	case r.mode != "" && r.TotalFiles == 0:
		text = "no matches"
	case r.mode != "":
		text = count(r.TotalMatches, "match", "matches") + " in " + text
	}
	if r.Partial && r.TotalFiles > 0 {
		return "at least " + text
	}
	return text
}

// list uses the layouts of ripgrep, which models know well.
func (r result) list(file ports.FoundFile) string {
	name := r.spell(file.Path)
	if r.mode == modeCount {
		return fmt.Sprintf("\n%s:%d", name, file.Matches)
	} else if r.mode != modeContent {
		return "\n" + name
	}
	var text strings.Builder
	text.WriteString("\n\n" + name)
	hasContext := slices.ContainsFunc(file.Lines, func(line ports.FoundLine) bool { return !line.Match })
	for i, line := range file.Lines {
		if hasContext && i > 0 && line.Number > file.Lines[i-1].Number+1 {
			text.WriteString("\n--")
		}
		mark := '-'
		if line.Match {
			mark = ':'
		}
		fmt.Fprintf(&text, "\n%d%c%s", line.Number, mark, line.Text)
	}
	return text.String()
}

func locations(file ports.FoundFile) (places []ports.Location) {
	if len(file.Lines) == 0 {
		return []ports.Location{{Path: file.Path}}
	}
	for _, line := range file.Lines {
		if line.Match {
			places = append(places, ports.Location{Path: file.Path, Line: line.Number})
		}
	}
	return places
}

// page says which of the results are shown, unless that is all of them.
func (r result) page(shown int) string {
	first, last := r.query.Offset+1, r.query.Offset+shown
	switch {
	case shown == 0 && r.TotalFiles > 0:
		return fmt.Sprintf("Offset %d is past the last of them.", r.query.Offset)
	case r.More && last > maxOffset:
		return fmt.Sprintf("These are %d-%d by path. %s.", first, last, narrow)
	case r.More:
		return fmt.Sprintf("These are %d-%d by path. Continue with offset %d, or narrow the search.", first, last, last)
	case first > 1 && shown > 0:
		return fmt.Sprintf("These are %d-%d by path.", first, last)
	}
	return ""
}

func (r result) selection() string {
	switch {
	case r.query.Everything && r.TotalFiles > 0:
		return "No ordinary file matches. These are folders, links, and hidden or ignored paths."
	case r.mode != "" && r.Searched == 0 && r.query.Glob != "" && !r.Partial:
		return "The glob selected no file to search."
	}
	return ""
}

func (r result) hiddenMatches() string {
	if r.HiddenTotal == 0 {
		return ""
	}
	var names []string
	for _, path := range r.Hidden {
		names = append(names, r.spell(path))
	}
	if more := r.HiddenTotal - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return "Tracked hidden files also match: " + strings.Join(names, ", ") + ". Set hidden: true to include them."
}

// skipped leaves out ignored and binary files while there are results, since nearly every search passes some.
func (r result) skipped() string {
	s := r.Skipped
	if r.TotalFiles > 0 {
		s.Ignored, s.Binary = 0, 0
	}
	var parts []string
	add := func(n int, kind string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kind))
		}
	}
	add(s.Hidden, "hidden")
	add(s.Ignored, "ignored")
	add(s.Links, "linked")
	add(s.Binary, "binary")
	add(s.Unreadable, "unreadable")
	if parts == nil {
		return ""
	}
	text := "Paths skipped: " + strings.Join(parts, ", ") + "."
	if s.Hidden > 0 {
		text += " Set hidden: true for hidden ones."
	}
	if s.Ignored+s.Links > 0 {
		text += " To search an ignored or linked one, give it as path."
	}
	return text
}

func (r result) withheld() string {
	if r.Skipped.Withheld == 0 {
		return ""
	}
	return count(r.Skipped.Withheld, "file", "files") +
		" withheld, as denied by the user or likely to hold secrets. To ask for one, give it as path."
}

func (r result) spell(path string) string {
	name := r.workspace.Rel(filepath.Clean(path))
	if strings.HasSuffix(path, string(filepath.Separator)) {
		name += "/"
	}
	return lookalike.Spell(name)
}

func count(n int, one, many string) string {
	switch n {
	case 0:
		return "no " + many
	case 1:
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
