package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/app/textfile"
	"icode/domain/clip"
	"icode/domain/termtext"
	rules "icode/domain/worktree"
	"icode/ports"
)

const (
	includeFile = ".worktreeinclude"
	setupFile   = ".chrys/worktree-setup"
	// maxRecipeBytes lets either file fit a command line on every system.
	maxRecipeBytes = 16 << 10
	setupLimit     = 10 * time.Minute
	setupTailBytes = 2000
)

// recipe is what a project asks for in each new worktree.
type recipe struct {
	include []string // lines of .gitignore syntax
	setup   string   // a shell command
}

func (v *Service) readRecipe(ctx context.Context, dir, origin string) (r recipe, err error) {
	include, err := v.readText(ctx, filepath.Join(origin, includeFile))
	if err != nil {
		return r, err
	}
	r.include = rules.Patterns(include)
	// A file that is not trusted gets its warning from the session, as hooks do.
	if path := filepath.Join(origin, setupFile); v.Trusts(dir, path) {
		r.setup, err = v.readText(ctx, path)
	}
	return r, err
}

func (v *Service) readText(ctx context.Context, path string) (string, error) {
	text, err := textfile.ReadProse(ctx, v.Files, path, maxRecipeBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", ports.Errorf(ports.CodeWorktreeSetup, "%s cannot be used: %w.", path, err)
	}
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)), nil
}

// setUp runs the project's command. What that changes is no work of the session's, and so joins the base.
func (v *Service) setUp(ctx context.Context, tree ports.Worktree, command string, record *ports.WorktreeRecord) error {
	if err := v.runSetup(ctx, tree, command); err != nil {
		return err
	}
	now, err := v.Disk.Checkout(tree).Scan(ctx, record.Base)
	if err != nil {
		return err
	}
	record.Ignored = now.Ignored
	for _, change := range rules.Changes(record.Base, now.Files) {
		rules.SetBase(record, change.Name, ports.BaseFile{FileState: change.To})
		if _, content := v.read(tree.Dir, change.Name, rules.MaxTextBytes); content != nil {
			if _, err := v.Disk.Store(tree).Keep(content); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *Service) runSetup(ctx context.Context, tree ports.Worktree, command string) error {
	output := &clip.Last{Limit: setupTailBytes}
	process, err := v.Processes.Start(ports.ProcessSpec{
		Argv: append(slices.Clone(v.Shell().Argv), command), Dir: tree.Dir,
		Env: []string{"ICODE_ORIGIN=" + tree.Origin}, Stdout: output,
	})
	if err != nil {
		return err
	}
	defer process.Stop()
	var problem string
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(setupLimit):
		problem = fmt.Sprintf("had not ended after %s", setupLimit)
	case <-process.Exited():
		if process.Exit().Code == 0 {
			return nil
		}
		problem = fmt.Sprintf("exited with %d", process.Exit().Code)
	}
	failure := ports.Errorf(ports.CodeWorktreeSetup, "%s %s, so no worktree was made. Mend it, and try again.",
		filepath.Join(tree.Origin, setupFile), problem)
	failure.Detail = strings.TrimSpace(termtext.Plain(output.String()))
	return failure
}
