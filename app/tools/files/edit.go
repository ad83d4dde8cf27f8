package files

import (
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"strings"

	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/edit"
	"icode/ports"
)

//go:embed edit_file.md
var editDescription string

// maxEchoBytes is how much of an edit's diff the model is shown.
const maxEchoBytes = 1500

type editArgs struct {
	Path       string `json:"path" jsonschema:"The file"`
	OldString  string `json:"old_string" jsonschema:"Text that is in it now"`
	NewString  string `json:"new_string" jsonschema:"Text to put in its place"`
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
	result, err := edit.Apply(file.text, edit.Request{Old: a.OldString, New: a.NewString, All: a.ReplaceAll})
	return revision{result.Text, func(diff *ports.DiffView) string { return a.report(result, diff) }}, err
}

func (a editArgs) report(result edit.Result, diff *ports.DiffView) string {
	text := fmt.Sprintf("Edited %s (%s).", a.Path, ports.Counted(result.Count, "replacement"))
	if result.Loose {
		text += " old_string matched only with whitespace ignored, so new_string was indented in the file's style."
	}
	head, tail := clip.Ends(diff.Unified, maxEchoBytes)
	if tail != "" {
		head = strings.TrimSuffix(head, "\n") + "\n…\n" + tail
	}
	return strings.TrimSuffix(text+"\n"+head, "\n")
}
