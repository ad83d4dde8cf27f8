package chat

import (
	"strings"

	"icode/ports"
)

func (s *Screen) chdir(path string) {
	if path == "" {
		s.askForDir(s.moveTo)
	} else {
		s.moveTo(s.resolve(path))
	}
}

func (s *Screen) moveTo(dir string) { s.reconfigure(ports.Reconfigure{Dir: dir}) }

// resolve makes a typed path absolute. Terminals put quotes around a dropped folder.
func (s *Screen) resolve(path string) string {
	if len(path) > 2 && strings.ContainsRune(`"'`, rune(path[0])) && path[0] == path[len(path)-1] {
		path = path[1 : len(path)-1]
	}
	return ports.AbsPath(s.dir(), s.deps.UserHome, path)
}
