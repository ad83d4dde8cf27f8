package rollback

import (
	"path/filepath"
	"time"

	rules "icode/domain/rollback"
)

// maxEntriesSearched is how far a folder is searched for an older file. After that it counts as holding one.
const maxEntriesSearched = 1000

// inBuildFolders picks the operands of a command that snapshots may not cover otherwise.
// It passes over a folder with nothing from before the turn, whose removal is no loss.
func (t *Tracker) inBuildFolders(operands []string) (paths []string) {
	t.mu.Lock()
	turnStart := t.turnStart
	t.mu.Unlock()
	for _, operand := range operands {
		if !rules.MayBeInBuildFolder(operand) {
			continue
		}
		info, err := t.service.Files.Lstat(operand)
		if err != nil || !info.IsDir() || t.service.holdsOlder(operand, turnStart) {
			paths = append(paths, filepath.Join(t.service.resolve(filepath.Dir(operand)), filepath.Base(operand)))
		}
	}
	return paths
}

func (v *Service) holdsOlder(folder string, than time.Time) bool {
	for waiting, searched := []string{folder}, 0; len(waiting) > 0; waiting = waiting[1:] {
		entries, _ := v.Files.ReadDir(waiting[0]) // what cannot be listed cannot be removed
		for _, entry := range entries {
			searched++
			if searched > maxEntriesSearched {
				return true
			}
			if entry.IsDir() {
				waiting = append(waiting, filepath.Join(waiting[0], entry.Name()))
			} else if info, err := entry.Info(); err == nil && info.ModTime().Before(than) {
				return true
			}
		}
	}
	return false
}
