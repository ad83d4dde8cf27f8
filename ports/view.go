package ports

import (
	"cmp"
	"strings"
)

// View is how a call looks to people. At most one field is set; with none, the
// result's text is shown. Front ends switch on this, never on a tool's name.
type View struct {
	Diff      *DiffView      `json:"diff,omitempty"`
	Patch     *PatchView     `json:"patch,omitempty"`
	Terminal  *TerminalView  `json:"terminal,omitempty"`
	Locations *LocationsView `json:"locations,omitempty"`
	Todo      *TodoView      `json:"todo,omitempty"`
	Countdown *CountdownView `json:"countdown,omitempty"`
	Agent     *AgentView     `json:"agent,omitempty"`
	Message   *MessageView   `json:"message,omitempty"`
}

// Diffs lists the changes to files that a view holds.
func (v View) Diffs() []DiffView {
	switch {
	case v.Diff != nil:
		return []DiffView{*v.Diff}
	case v.Patch != nil:
		return v.Patch.Files
	}
	return nil
}

// Unified joins a view's diffs as text. Those of a patch come under their files' names.
func (v View) Unified() string {
	var text strings.Builder
	for _, diff := range v.Diffs() {
		if v.Patch != nil {
			text.WriteString("--- " + cmp.Or(diff.MovedFrom, diff.Path) + "\n+++ " + diff.Path + "\n")
		}
		text.WriteString(diff.Unified)
	}
	return text.String()
}

// PatchView is a change to several files.
type PatchView struct {
	Files []DiffView `json:"files"`
}

// DiffView is a change to one file.
type DiffView struct {
	Path      string `json:"path"` // absolute
	Created   bool   `json:"created,omitempty"`
	Deleted   bool   `json:"deleted,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"` // absolute
	// Unified holds the hunks of a unified diff, without the two header lines.
	// It is empty when the change is too large to show.
	Unified string `json:"unified"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Whole is set only in a preview, which is never stored, and only for a file
	// of moderate size.
	Whole *FileChange `json:"-"`
}

// FileChange is all of a file's text, before and after a change.
type FileChange struct{ Before, After string }

// TerminalView is a command; what it printed is the result's text.
type TerminalView struct {
	Command  string `json:"command"`
	Dir      string `json:"dir"`
	ExitCode *int   `json:"exit_code,omitempty"` // nil until it exits by itself
}

// LocationsView lists the places that a call read or found.
type LocationsView struct {
	Summary   string     `json:"summary"` // such as "3 matches in 2 files"
	Locations []Location `json:"locations,omitempty"`
}

// Location is a file, and a line in it from 1 if one matters.
type Location struct {
	Path string `json:"path"` // absolute
	Line int    `json:"line,omitempty"`
}

// TodoView is the whole todo list after a change.
type TodoView struct {
	Todos []Todo `json:"todos"`
}

// Completed counts the steps that are done.
func (v TodoView) Completed() int {
	count := 0
	for _, todo := range v.Todos {
		if todo.Status == TodoCompleted {
			count++
		}
	}
	return count
}

// Todo is one step of the agent's plan.
type Todo struct {
	Content    string     `json:"content"`
	Status     TodoStatus `json:"status"`
	ActiveForm string     `json:"active_form,omitempty"`
}

// TodoStatus is how far a step has come.
type TodoStatus string

// The todo statuses.
const (
	TodoPending    TodoStatus = "pending"
	TodoInProgress TodoStatus = "in_progress"
	TodoCompleted  TodoStatus = "completed"
)

// CountdownView is a pause, which Skip cuts short.
type CountdownView struct {
	Seconds float64 `json:"seconds"`
}
