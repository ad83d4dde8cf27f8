package e2e

import (
	"path/filepath"
	"testing"

	"icode/adapters/sandbox"
	"icode/ports"
	"icode/test/harness"
)

// SandboxWorld has a temporary folder of its own, so that its home is outside the sandbox.
func SandboxWorld(t *testing.T) *harness.World {
	w := harness.New(t)
	if _, err := (sandbox.Sandbox{}).Confine(ports.Limits{}); err != nil {
		t.Skip(err)
	}
	w.Setenv("TMPDIR", filepath.Dir(w.Write("../tmp/keep", "")))
	return w
}

func InWorkspace() []string { return []string{"--sandbox", "workspace"} }
