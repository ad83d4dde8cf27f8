// Package project says which project a working directory belongs to. A project
// is a repository, whichever of its folders or worktrees one starts in.
package project

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"icode/ports"
)

// maxPointerBytes bounds the small files by which git points from one folder to another.
const maxPointerBytes = 4096

// Project is where a working directory lies. Only Dir may hold links.
type Project struct {
	Dir string
	// Checkout is the top of the working tree, or else the working directory.
	Checkout string
	// ID is the main checkout, which all worktrees of a repository share.
	ID string
	// Folders leads from Checkout down to Dir. Each may hold files of the project's own.
	Folders []string
}

// Find locates a working directory. A repository that keeps the user's dotfiles
// does not make everything in their home one project.
func Find(files ports.Files, dir, userHome string) Project {
	disk := disk{files}
	start := disk.real(dir)
	p := Project{Dir: dir, Checkout: start, ID: start, Folders: []string{dir}}
	root := Root(files, start)
	if root == "" || userHome != "" && ports.Within(root, disk.real(userHome)) {
		return p
	}
	p.Checkout, p.ID = root, disk.mainCheckout(root)
	for folder := start; folder != root; {
		folder = filepath.Dir(folder)
		p.Folders = append(p.Folders, folder)
	}
	slices.Reverse(p.Folders)
	return p
}

// Root is the top of the working tree that holds dir, or "".
func Root(files ports.Files, dir string) string {
	return ports.RepositoryRoot(dir, func(path string) bool {
		_, err := files.Stat(path)
		return err == nil
	})
}

// FolderOf is the innermost of Folders that holds a path, or else Dir.
func (p Project) FolderOf(path string) string {
	for _, folder := range slices.Backward(p.Folders) {
		if ports.Within(folder, path) {
			return folder
		}
	}
	return p.Dir
}

// Places joins a slash path to each of Folders, outermost first.
func (p Project) Places(place string) (paths []string) {
	for _, folder := range p.Folders {
		paths = append(paths, filepath.Join(folder, place))
	}
	return paths
}

type disk struct{ files ports.Files }

// mainCheckout believes that a checkout is a linked worktree only if the
// repository says so too. Any folder can claim it.
func (d disk) mainCheckout(checkout string) string {
	gitDir := d.follow(filepath.Join(checkout, ".git"), "gitdir: ")
	if gitDir == "" {
		return checkout
	}
	common := d.follow(filepath.Join(gitDir, "commondir"), "")
	back := d.pointer(filepath.Join(gitDir, "gitdir"), "")
	switch {
	case common == "", back == "":
		return checkout
	case filepath.Dir(gitDir) != filepath.Join(common, "worktrees"), d.real(filepath.Dir(back)) != checkout:
		return checkout
	case filepath.Base(common) == ".git":
		return filepath.Dir(common)
	}
	return common // a bare repository
}

func (d disk) follow(file, prefix string) string {
	if path := d.pointer(file, prefix); path != "" {
		return d.real(path)
	}
	return ""
}

// pointer is the path that a file holds after a prefix, or "".
func (d disk) pointer(file, prefix string) string {
	reader, err := d.files.Open(context.Background(), file)
	if err != nil {
		return ""
	}
	defer reader.Close()
	content, _ := io.ReadAll(io.LimitReader(reader, maxPointerBytes)) // what cannot be read points nowhere
	path, found := strings.CutPrefix(strings.TrimRight(string(content), "\r\n"), prefix)
	switch {
	case !found || path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

func (d disk) real(path string) string {
	if resolved, err := d.files.Resolve(path); err == nil {
		return resolved
	}
	return path
}

// InMainCheckout is where one of the Folders lies in the main checkout, and so is the same in every worktree.
func (p Project) InMainCheckout(folder string) string {
	below, _ := filepath.Rel(p.Checkout, folder) // both are absolute
	return filepath.Join(p.ID, below)
}
