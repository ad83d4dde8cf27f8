package memory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/clock"
	"icode/adapters/osfs"
	"icode/adapters/yamldoc"
	"icode/app/memory"
	rules "icode/domain/memory"
	"icode/ports"
)

// BenchmarkBrief times what four full scopes cost a session as it opens.
func BenchmarkBrief(b *testing.B) {
	store := memory.Store{
		Files: osfs.Files{}, YAML: yamldoc.YAML{}, Clock: clock.System{}, Root: b.TempDir(), Mask: strings.Clone,
	}
	persona := ports.Persona{ID: "scribe", Shared: []ports.MemoryScope{ports.ScopeGlobal, ports.ScopeWorkspace}}
	for _, place := range rules.Places(rules.WorkspaceID("/project"), persona) {
		dir := filepath.Join(store.Root, place.Folder(), "entries")
		if err := os.MkdirAll(dir, 0o700); err != nil {
			b.Fatal(err)
		}
		for i := range rules.MaxActive {
			text := fmt.Appendf(nil, "---\ntitle: What is known of matter %d\n---\n%s", i, strings.Repeat("Text. ", 100))
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("m_20270101_%010d.md", i)), text, 0o600); err != nil {
				b.Fatal(err)
			}
		}
	}
	view := store.For("/project", persona)
	view.Brief(2000)
	for b.Loop() {
		if briefing := view.Brief(2000); briefing.Active != 4*rules.MaxActive {
			b.Fatalf("got %+v", briefing)
		}
	}
}
