package session

import (
	"path/filepath"
	"slices"

	"icode/ports"
)

// addDir makes a folder, unless it is "", part of the workspace of a session that works in dir.
func (b *binder) addDir(files ports.Files, dir, added string) error {
	if added == "" {
		return nil
	}
	if info, err := files.Stat(added); err != nil || !info.IsDir() {
		return ports.Errorf(ports.CodeInvalidInput, "%s is not a folder. Name one that exists.", added)
	}
	if filepath.Dir(added) == added {
		return ports.Errorf(ports.CodeInvalidInput, "%s is the whole disk. Name a folder on it.", added)
	}
	for _, held := range append([]string{dir}, b.extraDirs...) {
		if below, err := filepath.Rel(held, added); err == nil && filepath.IsLocal(below) {
			return ports.Errorf(ports.CodeInvalidInput, "%s is in the workspace already.", added)
		}
	}
	b.extraDirs = append(slices.Clip(b.extraDirs), added)
	return nil
}
