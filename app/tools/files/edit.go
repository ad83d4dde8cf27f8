package files

import (
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/text/unicode/norm"

	"icode/app/textdiff"
	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/edit"
	"icode/domain/lookalike"
	"icode/ports"
)

//go:embed edit_file.md
var editDescription string

// maxEchoBytes is how much of an edit's diff the model is shown.
const maxEchoBytes = 1500

type editArgs struct {
	Path       string `json:"path" jsonschema:"Relative to the working directory"`
	OldString  string `json:"old_string" jsonschema:"Text in it now"`
	NewString  string `json:"new_string" jsonschema:"Its replacement"`
	ReplaceAll bool   `json:"replace_all,omitempty" jsonschema:"Replace every match"`
}

func (s *set) editTool() ports.Tool {
	spec := ports.ToolSpec{Name: "edit_file", Kind: ports.KindWrite, Description: editDescription}
	return tools.Define(spec, editArgs{}, func(ctx context.Context, args editArgs) (ports.Plan, error) {
		return s.planChange(ctx, "edit", args.Path, args.revise)
	})
}

func (a editArgs) revise(file current) (revision, error) {
	if !file.exists {
		return revision{}, fs.ErrNotExist
	}
	request := edit.Request{Old: a.OldString, New: a.NewString, All: a.ReplaceAll, Looks: looks}
	result, err := file.apply(func(text string) (edit.Result, error) { return edit.Apply(text, request) })
	return revision{result.Text, func(diff *ports.DiffView) string { return a.report(result, diff.Unified) }}, err
}

// looks splits an accent from its letter, so that either form of it matches the other.
func looks(r rune) string { return norm.NFD.String(strings.Map(lookalike.Plain, string(r))) }

func (a editArgs) report(result edited, diff string) string {
	text := fmt.Sprintf("Edited %s (%s).", a.Path, ports.Counted(result.Count, "replacement"))
	switch {
	case result.Loose:
		text += " old_string matched only with whitespace ignored, so new_string was indented in the file's style."
	case result.Lookalike:
		text += " old_string matched only with trailing spaces, invisible characters and the form of spaces, " +
			"quotes and accents ignored."
	case result.Left > 0:
		text += fmt.Sprintf(" Not replaced: %d more that look the same but have other characters.", result.Left)
	}
	if result.cells != nil {
		text, diff = text+" "+outputsNote, textdiff.View(result.cells.Before, result.cells.After).Unified
	}
	head, tail := clip.Ends(diff, maxEchoBytes)
	if tail != "" {
		head = strings.TrimSuffix(head, "\n") + "\n…\n" + tail
	}
	return strings.TrimSuffix(text+"\n"+head, "\n")
}
