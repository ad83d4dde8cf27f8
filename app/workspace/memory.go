package workspace

import (
	"path/filepath"
	"sync"

	"icode/app/memory"
	"icode/domain/secrets"
	"icode/ports"
)

// Memory is the home's, for one piece of work in a directory. It reads nothing yet.
func (d *Deps) Memory(settings ports.Settings, dir string) memory.Store {
	masker := sync.OnceValue(func() secrets.Masker { return d.Approval.Masker(settings, dir)() })
	return memory.Store{
		Files: d.Files, YAML: d.YAML, Locks: d.Locks, Clock: d.Clock,
		Root: filepath.Join(d.Machine.Home, ports.MemoryFolder),
		Mask: func(text string) string { return masker().Known(text) },
	}
}
