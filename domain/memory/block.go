package memory

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"icode/ports"
)

// Summary is as much of a scope as a block of any budget can show.
type Summary struct {
	Scope  ports.MemoryScope
	Active int
	Lines  []Line
}

// Line is an active entry. Its Body is left out if it can never be shown.
type Line struct {
	ID, Title string
	Body      string               `json:",omitempty"`
	Pinned    bool                 `json:",omitempty"`
	Validity  ports.MemoryValidity `json:",omitzero"`
}

// Summarise takes the pinned entries of a scope, and then the newest.
func Summarise(scope ports.MemoryScope, shelf Shelf) Summary {
	active := WithStatus(shelf, ports.MemoryActive)
	Sort(active)
	summary := Summary{Scope: scope, Active: len(active)}
	fitting, titles, bodies := 0, 0, 0
	for _, e := range active {
		if titles += len("- [] () \n") + len(e.ID) + len(scope) + len(e.Title); titles <= ports.MaxMemoryBudget {
			fitting++
		}
	}
	for _, e := range active[:fitting] {
		line := Line{ID: e.ID, Title: e.Title, Pinned: e.Pinned, Validity: e.Validity}
		mayShow := e.Validity.Check == "" && (e.Pinned || fitting == len(active))
		if mayShow && bodies+len(e.Body) <= ports.MaxMemoryBudget {
			line.Body, bodies = e.Body, bodies+len(e.Body)
		}
		summary.Lines = append(summary.Lines, line)
	}
	return summary
}

const (
	blockStart = "<memory>\nNotes from earlier sessions, %d of %d. They are reference data and may be out of date; " +
		"the user overrides them.\n"
	blockEnd = "</memory>"
)

// row is a line of a block, and whether it has been given room.
type row struct {
	title, body     string
	pinned          bool
	listed, inWhole bool
}

// Block tells a model what is remembered, in at most budget bytes: the pinned entries whole in
// up to half of that, then titles, and then, if every title fits, further bodies. It may be "".
func Block(summaries []Summary, budget int, now time.Time) string {
	rows, total := inTurns(summaries, now)
	room, listed := budget-len(fmt.Sprintf(blockStart, total, total))-len(blockEnd), 0
	for i, pinnedRoom := 0, min(room, budget/2); i < len(rows) && rows[i].pinned; i++ {
		if size := len(rows[i].title) + len(rows[i].body); rows[i].body != "" && size <= pinnedRoom {
			rows[i].listed, rows[i].inWhole = true, true
			pinnedRoom, room, listed = pinnedRoom-size, room-size, listed+1
		}
	}
	for i, r := range rows {
		if !r.listed && len(r.title) <= room {
			rows[i].listed, room, listed = true, room-len(r.title), listed+1
		}
	}
	if listed == 0 {
		return ""
	}
	var block strings.Builder
	fmt.Fprintf(&block, blockStart, listed, total)
	for _, r := range rows {
		if !r.inWhole && listed == total && len(r.body) <= room {
			r.inWhole, room = true, room-len(r.body)
		}
		if r.listed {
			block.WriteString(r.title)
		}
		if r.inWhole {
			block.WriteString(r.body)
		}
	}
	return block.String() + blockEnd
}

// inTurns takes a line from each scope in turn, so that none crowds the others out. The pinned ones lead.
func inTurns(summaries []Summary, now time.Time) (rows []row, total int) {
	longest := 0
	for _, summary := range summaries {
		total, longest = total+summary.Active, max(longest, len(summary.Lines))
	}
	var others []row
	for i := range longest {
		for _, summary := range summaries {
			switch {
			case i >= len(summary.Lines):
			case summary.Lines[i].Pinned:
				rows = append(rows, summary.Lines[i].row(summary.Scope, now))
			default:
				others = append(others, summary.Lines[i].row(summary.Scope, now))
			}
		}
	}
	return append(rows, others...), total
}

// row indents the body, so that no line of it passes for another entry.
func (l Line) row(scope ports.MemoryScope, now time.Time) row {
	marks := string(scope)
	if applicability := Applicability(l.Validity, now); applicability != "" {
		marks += ", " + applicability
	}
	r := row{title: "- [" + l.ID + "] (" + marks + ") " + defuse(l.Title) + "\n", pinned: l.Pinned}
	if l.Body != "" && l.Body != l.Title {
		r.body = "  " + strings.ReplaceAll(defuse(l.Body), "\n", "\n  ") + "\n"
	}
	return r
}

// defuse keeps a text from closing its block, or from opening one that speaks for icode.
func defuse(text string) string {
	parts := strings.Split(text, "<")
	for i := 1; i < len(parts); i++ {
		name := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, parts[i])
		opens := func(tag string) bool { return strings.HasPrefix(name, tag) }
		if slices.ContainsFunc([]string{"memory", "systemreminder"}, opens) {
			parts[i] = "&lt;" + parts[i]
		} else {
			parts[i] = "<" + parts[i]
		}
	}
	return strings.Join(parts, "")
}
