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

// store is a folder, as names, and the patterns of the copies in it.
type store struct{ folder, parts []string }

// stores lists the folders of sessions and of workflows' runs.
// Those in the home count even if they are not in use, as moving leaves them full.
func (p Policy) stores() (stores []store) {
	for _, root := range slices.Compact([]string{p.Home, p.SessionRoot}) {
		if root != "" {
			stores = append(stores,
				store{names(p.resolve(filepath.Join(root, "sessions"))), storeParts()},
				store{names(p.resolve(filepath.Join(root, ports.WorkflowRuns))), []string{"*"}})
		}
	}
	return stores
}

func (at places) isStored(parts []string) bool {
	return below(at.home, ports.WorktreeRecords, parts) || slices.ContainsFunc(at.stores, func(s store) bool {
		holds := func(part string) bool { return leadsTo(names(part), parts[len(s.folder):]) }
		return len(parts) > len(s.folder) && slices.Equal(s.folder, parts[:len(s.folder)]) &&
			slices.ContainsFunc(s.parts, holds)
	})
}
