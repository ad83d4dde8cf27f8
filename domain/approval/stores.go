package approval

import (
	"path/filepath"
	"slices"

	"icode/ports"
)

// storeParts is what, in the sessions' folder, holds files and conversations whole and unmasked.
// The output that is saved there for the model is not among them.
func storeParts() []string {
	return []string{"workspaces", "*/snapshots", "sessions.db*", "corrupt-*", "*/llm_raw_http.jsonl", "*/otel"}
}

// stores lists the sessions' folders. That in the home counts even if it is not in use, as moving leaves it full.
func (p Policy) stores() (folders [][]string) {
	for _, root := range slices.Compact([]string{p.Home, p.SessionRoot}) {
		if root != "" {
			folders = append(folders, names(p.resolve(filepath.Join(root, "sessions"))))
		}
	}
	return folders
}

func (at places) isStored(parts []string) bool {
	return below(at.home, ports.WorktreeRecords, parts) || slices.ContainsFunc(at.stores, func(folder []string) bool {
		holds := func(part string) bool { return leadsTo(names(part), parts[len(folder):]) }
		return len(parts) > len(folder) && slices.Equal(folder, parts[:len(folder)]) &&
			slices.ContainsFunc(storeParts(), holds)
	})
}
