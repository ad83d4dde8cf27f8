// Package gitinfo finds out where a Git repository stands, without starting any program that it names.
package gitinfo

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"icode/domain/project"
	"icode/ports"
)

const (
	maxPointer  = 4096
	shortCommit = 7
)

// Branch names what is checked out at a directory: a branch, the start of a
// commit's id, or "" if that cannot be told.
func Branch(ctx context.Context, files ports.Files, dir string) string {
	root := project.Root(files, dir)
	if root == "" {
		return ""
	}
	gitDir, _ := ports.GitFolders(root, func(path string) string { return read(ctx, files, path) })
	head := read(ctx, files, filepath.Join(gitDir, "HEAD"))
	if branch, found := strings.CutPrefix(head, "ref: "); found {
		return strings.TrimSuffix(strings.TrimPrefix(branch, "refs/heads/"), ".invalid") // the reftable format keeps it elsewhere
	}
	return head[:min(shortCommit, len(head))]
}

func read(ctx context.Context, files ports.Files, path string) string {
	file, err := files.Open(ctx, path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxPointer)) // what cannot be read names no branch
	return strings.TrimSpace(string(content))
}
