// Package mention finds the files that a prompt may name: paths to complete,
// and images to attach.
package mention

import (
	"context"
	"path/filepath"
	"strings"

	"icode/app/picture"
	"icode/app/tools"
	"icode/domain/approval"
	"icode/ports"
)

const maxFiles = 200_000

// Service implements ports.Mentions.
type Service struct {
	Files    ports.Files
	Searcher ports.Searcher
	UserHome string
	Home     string // icode's own folder
	// Settings are those in force in a directory.
	Settings func(dir string) ports.Settings
}

// Index lists what the agent's own searches would see under dir.
func (s Service) Index(ctx context.Context, dir string) (ports.PathIndex, error) {
	found, err := s.Searcher.Files(ctx, ports.FileQuery{
		Root: dir, RespectGitignore: s.Settings(dir).Bool(ports.RespectGitignore), Limit: maxFiles,
	})
	if err != nil {
		return nil, err
	}
	x := &index{files: s.Files, workspace: tools.Workspace{Dir: dir, Home: s.UserHome}, partial: found.More}
	previous := ""
	for _, file := range found.Files {
		path := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(file.Path, dir)), "/")
		for i := range len(path) { // files come in path order, so a folder's are together
			if path[i] == '/' && !strings.HasPrefix(previous, path[:i+1]) {
				x.add(path[:i+1])
			}
		}
		x.add(path)
		previous = path
	}
	x.sort()
	return x, nil
}

// Image loads a picture, ready to send.
func (s Service) Image(ctx context.Context, dir, path string) (ports.Image, error) {
	path = ports.AbsPath(dir, s.UserHome, path)
	if _, err := s.Files.Stat(path); err != nil { // a word that names no file deserves no refusal
		return ports.Image{}, err
	}
	rule := approval.Policy{DenyPaths: s.Settings(dir).List(ports.DenyPaths), Dir: dir, UserHome: s.UserHome, Home: s.Home}
	file, err := rule.Unasked(s.Files).Open(ctx, path)
	if err != nil {
		return ports.Image{}, err
	}
	defer file.Close()
	return picture.Read(file)
}
