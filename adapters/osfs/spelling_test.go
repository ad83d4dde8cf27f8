package osfs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

func TestAStoredNameCountsOnlyIfItIsTheSameFile(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	harness.Must(t, os.WriteFile(at("stored"), nil, 0o644))
	harness.Must(t, os.WriteFile(at("other"), nil, 0o644))
	harness.Must(t, os.Link(at("stored"), at("typed")))
	for name, want := range map[string]string{"typed": "stored", "other": "other", "missing": "missing"} {
		harness.Equal(t, name, respell(at(name), func(string) string { return "stored" }), at(want))
	}
}

func TestResolveSpellsAPathAsTheDiskDoes(t *testing.T) {
	dir, err := Files{}.Resolve(t.TempDir())
	harness.Must(t, err)
	harness.Must(t, os.Mkdir(filepath.Join(dir, "Source"), 0o755))
	if _, err := os.Stat(strings.ToUpper(dir)); err != nil || !ports.IgnoresCase {
		t.Skip("this disk tells cases apart")
	}
	got, err := Files{}.Resolve(filepath.Join(strings.ToUpper(dir), "SOURCE", "New.go"))
	harness.Must(t, err)
	harness.Equal(t, "path", got, filepath.Join(dir, "Source", "New.go"))
}
