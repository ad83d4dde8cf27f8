//go:build unix

package run

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestPromptCommandFilesLoadOrWarnWithTheCause(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("commands/a-old.md", "---\rarguments: [file]\r---\rOpen $file.\rMend it.\r")
	w.WriteConfig("commands/a-blank.md", "\ufeff\n")
	w.WriteConfig("commands/a-head.md", "---\ndescription: Only a head\n---\n")
	for i := range 1000 {
		w.WriteConfig(fmt.Sprintf("commands/c%d.md", i), "Text")
	}
	model := w.Model(fake.Chat, fake.Say("Done."))
	harness.Contains(t, w.Run("run", "/a-old x.go", "-a", "Code").OK().Stderr,
		"a-blank.md: the file is empty", "a-head.md: it has no prompt", "only its first 1000 commands")
	harness.Contains(t, strings.Join(e2e.LastRequest(model).Texts(fake.User), "\n"), "Open x.go.\nMend it.")
}

func TestKikisSkillRootsHoldFoldersAndSingleFiles(t *testing.T) {
	w := harness.New(t)
	shared := filepath.Join(w.Home, ".kiki", "skills")
	e2e.WriteSkill(w, shared, "notes", "From the folder")
	w.Write(filepath.Join(shared, "notes.md"), "From the file")
	w.Write(filepath.Join(shared, "Tidy.md"), "# Put things away\nOne by one.")
	w.Write(filepath.Join(shared, "README.md"), "About these")
	w.Write(filepath.Join(shared, "blank.md"), "")
	w.Write(filepath.Join(w.Home, ".agents", "skills", "loose.md"), "Not in Kiki's")
	e2e.WriteSkill(w, ".kiki/skills", "local", "Project folder")
	w.Write(".kiki/skills/single.md", "---\ndescription: Project file\n---\nText")

	listed := w.Run("skills").OK().Stdout
	harness.Contains(t, listed, "From the folder", "has priority", "Put things away", "blank.md", "description is missing", "icode trust")
	harness.Lacks(t, listed, "From the file", "About these", "loose", "Project f")
	w.Run("trust").OK()
	harness.Contains(t, w.Run("skills").OK().Stdout, "Project folder", "Project file")

	results := e2e.SkillResults(w, "Code", fake.Call("load_skill", fake.Args{"skill_name": "tidy"}), e2e.ReadResource("tidy", "notes.md"))
	harness.Contains(t, results[0], "One by one.")
	harness.Lacks(t, results[0]+results[1], "Resources", "From the file")
}
