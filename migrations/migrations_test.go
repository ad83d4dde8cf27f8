package migrations

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

// A database that has run a migration never runs it again, so an edit would leave
// users with different schemas. Add a file, and its checksum here.
func TestMigrationsAreNumberedAndNeverChange(t *testing.T) {
	checksums := []string{
		"36215ac5421299f4d7f45dcf0c05b0cde77122ac6b927fb5ef996899f114f669",
		"a475b7d6ca74227312952a10cfb80480cddb3aff5a46dd4c7dcf0fa10f372656",
		"5084aae2b476a4089c8864a77cd4c72855294692cb361bb2743c560adf463f15",
		"2670c154b98b6ebc86be3900e31c080fbf9a6a026b3595ca132a1106b5930646",
		"628e45e52c11ad3e8601669d99aae3692534aef90f63588b52af748dad7b33bf",
		"93365802855f23371fbca25d9890cbab5f28bf6bbdaf76b9710433d069991dcc",
	}
	scripts, err := Scripts()
	if err != nil || len(scripts) != len(checksums) {
		t.Fatalf("%d migrations for %d checksums, error %v", len(scripts), len(checksums), err)
	}
	entries, err := files.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for i, script := range scripts {
		name := entries[i].Name()
		if prefix := fmt.Sprintf("%04d_", i+1); !strings.HasPrefix(name, prefix) {
			t.Errorf("%s should start with %s", name, prefix)
		}
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(script))); got != checksums[i] {
			t.Errorf("%s has changed: its checksum is %s", name, got)
		}
	}
}
