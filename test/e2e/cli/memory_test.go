//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"icode/domain/memory"
	"icode/ports"
	"icode/test/e2e"
	"icode/test/harness"
)

func TestMemoryIsEditedForgottenAndBroughtBack(t *testing.T) {
	w := harness.New(t)
	path := w.WriteConfig("memory/global/entries/m_style.md",
		"\ufeff---\r\n# mine\r\ntitle: Style \r\ncolour: red\r\n---\r\nShort lines.\r\n")

	w.Run("memory", "edit", "m_style", "Long lines.", "--pin").OK()
	harness.Contains(t, w.Read(path), "# mine", "colour: red", "pinned: true", "Long lines.")
	harness.Contains(t, w.Read(w.Config+"/memory/global/MEMORY.md"), "- [Style](entries/m_style.md)")
	w.Setenv("EDITOR", "sh "+w.Write("editor.sh", `printf 'Manner\n\nNo lines.\n' > "$1"`))
	w.Run("memory", "edit", "m_style").OK()
	harness.Contains(t, w.Run("memory", "show", "m_style").OK().Stdout, "Manner", "pinned", "No lines.")
	w.Write("editor.sh", `echo 'Only a title' > "$1"`)
	harness.Contains(t, w.Run("memory", "edit", "m_style").Exits(1).Stderr, "body is missing", "Only a title")

	w.Run("memory", "forget", "m_style").OK()
	w.Run("memory", "show", "m_style", "--json").Fails(memory.CodeNotFound)
	w.Run("memory", "undo").OK()
	w.Run("memory", "undo", "m_style").OK()
	harness.Equal(t, "two steps back", e2e.Memories(w)[0].Body, "Long lines.")
	w.Write(path, w.Read(path)+"By hand.\n")
	w.Run("memory", "undo", "--json").Fails(memory.CodeRevisionConflict)
	harness.Contains(t, w.Read(path), "By hand.")
	info, err := os.Stat(e2e.AddMemory(w, "Private").Path)
	harness.Must(t, err)
	harness.Equal(t, "mode", info.Mode().Perm(), 0o600)
}

func TestATitleTakenFromTheTextFollowsItInMemory(t *testing.T) {
	w := harness.New(t)
	w.Run("memory", "edit", e2e.AddMemory(w, "Deploy on\nMondays").ID, "Deploy on\U000E0041 Fridays").OK()
	harness.Equal(t, "title", e2e.Memories(w)[0].Title, "Deploy on Fridays")
}

func TestProcessesThatWriteMemoryAtOnceLoseNothing(t *testing.T) {
	w := harness.New(t)
	var writers []*harness.Process
	for i := range 12 {
		writers = append(writers, w.Start("memory", "add", fmt.Sprint("Note ", i%8)))
	}
	for _, writer := range writers {
		writer.Wait().OK()
	}
	harness.Equal(t, "entries", len(e2e.Memories(w)), 8)
	for range 8 {
		w.Run("memory", "undo").OK()
	}
	harness.Equal(t, "entries after every undo", len(e2e.Memories(w)), 0)
}

func TestKikisMemoryIsImportedOnceAndLeftAsItWas(t *testing.T) {
	w := harness.New(t)
	write := func(folder, id, more, body string) string {
		return w.Write(filepath.Join(w.Home, ".kiki/memory", folder, id+".md"), fmt.Sprintf(`---
{
  "id": %q, "type": "user", "title": "Of %[1]s", "pinned": false, "created": "2027-01-02T03:04:05.678Z",
  "source": {"writer": "consolidator", "turn": 3}, %s
}
---
%s
`, id, more, body))
	}
	const active = `"status": "active"`
	target := write("global/entries", "m_global", active, "Tea.")
	write("global/inbox", "m_proposal", `"status": "pending", "pending_action": "update", "supersedes": "m_global", `+
		`"supersedes_revision": "`+memory.Revision(w.Read(target))+`"`, "Coffee.")
	write("global/personas/scribe/entries", "m_private", active, "Mine.")
	w.Write("sub/file", "")
	leaky := write("workspaces/"+memory.WorkspaceID(w.Path("sub"))+"/entries", "m_here", active, "password=hunter2")
	broken := write("global/entries", "m_broken", `"status": "dozing"`, "Text.")

	harness.Contains(t, w.Run("memory", "import", "-C", "sub").OK().Stdout, "Added: 4.", broken+": line 4: the status")
	var again ports.MemoryImported
	w.Run("memory", "import", "-C", "sub", "--json").OK().Decode(&again)
	harness.Equal(t, "again", fmt.Sprint(again.Added, again.Present), "0 4")
	harness.Contains(t, w.Read(leaky), "hunter2")
	harness.Lacks(t, w.Read(e2e.Memories(w, "--scope", "workspace")[0].Path), "hunter2")
	harness.Contains(t, w.Run("memory").OK().Stdout, "persona scribe")
	harness.Contains(t, w.Run("memory", "review").OK().Stdout, "proposed: update m_global", "Coffee.", "Tea.")
	w.Run("memory", "review", "--keep", "m_proposal").OK()
	harness.Contains(t, w.Run("memory", "show", "m_global").OK().Stdout, "Coffee.")
	w.Run("memory", "import", w.Dir, "--json").Fails(memory.CodeNotFound)
}
