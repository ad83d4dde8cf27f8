package gittree

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"icode/domain/clip"
	"icode/domain/safegit"
	"icode/ports"
)

const (
	complaintBytes = 1000
	submoduleMode  = "160000"
)

// git runs, at the top of a checkout, commands that read no working file.
type git struct {
	processes ports.Processes
	top       string
}

func (g git) run(ctx context.Context, args ...string) ([]byte, error) {
	var output bytes.Buffer
	complaint := &clip.Last{Limit: complaintBytes}
	process, err := g.processes.Start(ports.ProcessSpec{
		Argv: safegit.Argv(args...), Dir: g.top, Env: g.environment(), OwnEnv: true,
		Stdout: &output, Stderr: complaint,
		Brief: args[0] == "worktree" || args[0] == "branch", // killed, these leave locks in the user's repository
	})
	if err != nil {
		return nil, fmt.Errorf("git cannot be run: %w", err)
	}
	defer process.Stop()
	select {
	case <-process.Exited():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if code := process.Exit().Code; code != 0 {
		return nil, fmt.Errorf("git %s failed: %s",
			args[0], cmp.Or(strings.TrimSpace(complaint.String()), fmt.Sprint("exit ", code)))
	}
	return output.Bytes(), nil
}

// environment keeps git to this checkout, also when icode was started by a hook or an alias of git's.
func (g git) environment() []string {
	own := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG_")
	})
	return slices.Concat(own, safegit.Env(), []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(g.top)})
}

func (g git) line(ctx context.Context, args ...string) (string, error) {
	output, err := g.run(ctx, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// list runs a command that ends each record with a zero byte.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := g.run(ctx, args...)
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 }), err
}

// objects runs ls-tree or ls-files, and gives the object that each file has in a column.
func (g git) objects(ctx context.Context, column int, args ...string) (map[string]string, error) {
	records, err := g.list(ctx, args...)
	objects := make(map[string]string, len(records))
	for _, record := range records {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) > column && fields[0] != submoduleMode {
			objects[name] = fields[column]
		}
	}
	return objects, err
}

// committed gives the objects of a commit's files, and staged those of the index that differ.
func (g git) committed(ctx context.Context, commit string) (committed, staged map[string]string, err error) {
	if committed, err = g.objects(ctx, 2, "ls-tree", "-r", "-z", commit); err != nil {
		return nil, nil, err
	}
	staged, err = g.objects(ctx, 1, "ls-files", "--stage", "-z")
	for name, object := range staged {
		if committed[name] == object {
			delete(staged, name)
		}
	}
	return committed, staged, err
}

// path is where one of git's own files is for this checkout.
func (g git) path(ctx context.Context, name string) (string, error) {
	path, err := g.line(ctx, "rev-parse", "--git-path", name)
	return ports.AbsPath(g.top, "", path), err
}

// unshared reports whether a revision has commits since a start that no tag has, and no branch but icode's.
func (g git) unshared(ctx context.Context, revision, start string) (bool, error) {
	commit, err := g.line(ctx, "rev-list", "--max-count=1", revision, "--not", start,
		"--exclude="+branchPrefix+"*", "--branches", "--remotes", "--tags", "--")
	return commit != "", err
}
