package files

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"icode/app/tools"
	"icode/domain/edit"
	"icode/ports"
)

//go:embed write_file.md
var writeDescription string

type writeArgs struct {
	Path      string `json:"path" jsonschema:"Relative to the working directory"`
	Content   string `json:"content" jsonschema:"Its whole text"`
	Overwrite bool   `json:"overwrite,omitempty" jsonschema:"Replace a file that exists"`
}

func (s *set) writeTool() ports.Tool {
	spec := ports.ToolSpec{Name: "write_file", Kind: ports.KindWrite, Description: writeDescription}
	return tools.Define(spec, writeArgs{}, func(ctx context.Context, args writeArgs) (ports.Plan, error) {
		if strings.HasSuffix(filepath.ToSlash(args.Path), "/") {
			return ports.Plan{}, fmt.Errorf("%s names a directory; give the path of a file, and its folders are created", args.Path)
		}
		return s.planChange(ctx, "write", args.Path, args.revise)
	})
}

func (a writeArgs) revise(file current) (revision, error) {
	switch {
	case !file.exists:
		return revision{a.Content, a.report}, nil
	case !a.Overwrite:
		return revision{}, errors.New("already exists; change it with edit_file, or set overwrite to replace all of it")
	case file.stale:
		return revision{}, errors.New("has changed since you last saw it, so nothing was written; read it again first")
	}
	text, err := edit.Overwrite(file.text, strings.TrimPrefix(a.Content, byteOrderMark))
	return revision{text, a.report}, err
}

func (a writeArgs) report(diff *ports.DiffView) string {
	switch {
	case diff.Created:
		return fmt.Sprintf("Created %s (%s).", a.Path, ports.Counted(diff.Added, "line"))
	case diff.Added+diff.Removed == 0:
		return fmt.Sprintf("%s already has this content. Its line endings and encoding are always kept.", a.Path)
	}
	return fmt.Sprintf("Overwrote %s (+%d -%d lines).", a.Path, diff.Added, diff.Removed)
}
