//go:build unix

package e2e

import (
	"path/filepath"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func LoadNotes() fake.Step { return fake.Call("load_skill", fake.Args{"skill_name": "notes"}) }

func NotesWorld(t *testing.T) *harness.World {
	w := harness.New(t)
	dir := WriteSkill(w, filepath.Join(w.Config, "skills"), "notes", "Drafts release notes")
	w.Write(filepath.Join(dir, "guide.md"), "the guide")
	w.Write(filepath.Join(dir, "make.sh"), "echo x >> made")
	return w
}
