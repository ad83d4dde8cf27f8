package run

import (
	"os"
	"testing"

	"icode/test/e2e"
	"icode/test/harness"
)

func TestAPatchWritesOnlyInsideTheSandbox(t *testing.T) {
	w := e2e.SandboxWorld(t)
	e2e.WritePatchable(w)
	w.Write("../notes.txt", "mine\n")
	harness.Must(t, os.Symlink(w.Home, w.Path("link")))

	results := sandboxed(t, w, "", e2e.InWorkspace(),
		e2e.ApplyPatch(e2e.EveryChange+"\n*** Add File: ../out.txt\n+x"),
		e2e.ApplyPatch("*** Update File: from.txt\n*** Move to: link/out.txt"),
		typedPatch("*** Delete File: ../notes.txt"),
		e2e.ApplyPatch("*** Add File: .git/hooks/pre-commit\n+x"),
		e2e.ApplyPatch(e2e.EveryChange))

	for _, result := range results[:4] {
		harness.Contains(t, result, "sandbox")
	}
	harness.Equal(t, "files", patchable(w), patched)
	harness.List(t, "outside",
		[]bool{w.Exists("../out.txt"), w.Exists(".git/hooks/pre-commit"), w.Exists("../notes.txt")}, false, false, true)
}
