//go:build unix

package run

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestRollbackRestoresFilesAroundTheUsersEditsAndCanBeUndone(t *testing.T) {
	w := harness.New(t)
	model := e2e.TwoTurns(w)
	id := e2e.RunTwoTurns(w)
	mine := strings.Replace(w.Read("poem.txt"), "three", "mine", 1)
	w.Write("poem.txt", mine)
	w.Write("new.txt", "old, and mine\n")

	harness.Contains(t, w.Run("sessions", "diff", id).OK().Stdout, "--- a/poem.txt\n+++ b/poem.txt\n", "+ONE", "+six", "--- a/old.txt\n+++ /dev/null")
	harness.Lacks(t, w.Run("sessions", "diff", id, "--turn", "2").OK().Stdout, "+ONE", "mine")
	harness.Contains(t, w.Run("sessions", "rollback", id, "2", "--dry-run").OK().Stdout, "dry run", "merged    poem.txt")
	harness.Equal(t, "after a dry run", w.Read("poem.txt"), mine)

	harness.Contains(t, w.Run("sessions", "rollback", id, "2").Exits(1).Stdout,
		"as they were before this rollback are in", "2 turns dropped, 2 files restored, 1 not restored", "left      new.txt: it has been changed since")
	harness.Equal(t, "files", w.Read("poem.txt")+w.Read("old.txt")+w.Read("new.txt"), "one\ntwo\nmine\nfour\nfive\nold\nold, and mine\n")
	harness.Lacks(t, w.Run("sessions", "show", id).OK().Stdout, "Edited.")

	harness.Contains(t, w.Run("sessions", "rollback", id, "undo").OK().Stdout, "2 turns back")
	harness.Equal(t, "after the undo", w.Read("poem.txt"), mine)

	var report ports.RollbackReport
	w.Run("sessions", "--json", "rollback", id, "to", "1").Exits(1).Decode(&report)
	harness.Equal(t, "prompt", report.Prompt, "Move it")
	next := harness.EventsOf[ports.ItemStored](w.Run(e2e.Task("Next", "-s", id, "--events")...).OK())[0].Item
	harness.Equal(t, "turn, and a Seq never used", fmt.Sprint(next.Turn, next.Seq > 10), "2 true")
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "Edited.")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "Move it")
	harness.Contains(t, w.Run("sessions", "rollback", id, "undo").Exits(1).Stderr, "no rollback to undo")
	if objects, _ := filepath.Glob(w.Path(".git/objects/??")); len(objects) > 0 || w.Exists(".git/index") {
		t.Error("the repository was written to")
	}
}

func TestRollbackRefusesWhatMakesNoSense(t *testing.T) {
	w := harness.New(t)
	e2e.TwoTurns(w)
	id := e2e.RunTwoTurns(w)
	for args, want := range map[string]string{
		"3": "from 1 to 2", "0": "no place", "to 2": "from 0 to 1", "soon": "no place", "1 --path other": `did not change "other"`,
		"undo --path poem.txt": "go with neither",
	} {
		harness.Contains(t, w.Run(append([]string{"sessions", "rollback", id}, strings.Fields(args)...)...).Exits(1).Stderr, want)
	}
	harness.Contains(t, w.Run("sessions", "diff", id, "--turn", "3").Exits(1).Stderr, "no turn 3")
	harness.Contains(t, w.Read("poem.txt"), "ONE", "six")
}

func TestRollingBackOnlySomeFilesKeepsTheConversationAndTellsTheModel(t *testing.T) {
	w := harness.New(t)
	harness.Must(t, os.RemoveAll(w.Path(".git")))
	model := e2e.TwoTurns(w)
	id := e2e.RunTwoTurns(w)

	w.Run("sessions", "rollback", id, "2", "--only", "files", "--path", "poem.txt").OK()
	harness.Equal(t, "files", w.Read("poem.txt")+w.Read("new.txt"), e2e.Poem+"old\n")
	w.Run(e2e.Task("Next", "-s", id)...).OK()
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "Moved.", "taken back your latest changes to these files:\n- restored poem.txt")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "another program")
}

func TestTheModelIsNeverToldOfDeniedPaths(t *testing.T) {
	w := harness.New(t)
	w.Write("make.sh", "mkdir -p vault; echo 1 > vault/made; echo 1 > open-made")
	model := w.Model(fake.Chat, e2e.Bash("sh make.sh"))
	model.Otherwise(fake.Say("Noted."))
	w.Run("config", "set", "approval.deny_paths", "vault/**").OK()
	id := e2e.StoreSession(w, "Make")
	w.Write("vault/mine", "")
	w.Run(e2e.Task("Next", "-s", id)...).OK()
	w.Run("sessions", "rollback", id, "2", "--only", "files").Exits(1)
	w.Run(e2e.Task("Again", "-s", id)...).OK()

	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "- create open-made", "- removed open-made")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "vault")
}

func TestRollbackCoversWhatASubAgentChanged(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("agent_run", fake.Args{"profile": "General", "description": "Make a file", "prompt": "Make it"}),
		e2e.Bash("echo made > made.txt"), fake.Say("Made."), fake.Say("Done."))
	id := e2e.StoreSession(w, "Delegate")
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "Made.")

	harness.Contains(t, w.Run("sessions", "rollback", id, "1").OK().Stdout, "removed   made.txt")
}

func TestARunWithNoCallLeavesTheWorkspaceUnread(t *testing.T) {
	w := harness.New(t)
	w.Write("file", "text")
	model := w.Model(fake.Chat, fake.Say("Hello."), e2e.Bash("rm file"), fake.Say("Done."))
	store := filepath.Join(w.Config, "sessions", "workspaces")
	e2e.StoreSession(w, "Greet")
	harness.Equal(t, "a store without a call", w.Exists(store), false)

	id := e2e.StoreSession(w, "Remove")
	harness.Equal(t, "requests", len(model.Requests()), 3)
	kept, _ := os.ReadDir(store)
	w.Run("sessions", "delete", id).OK()
	left, _ := os.ReadDir(store)
	harness.Equal(t, "stores before and after its session is deleted", fmt.Sprint(len(kept), len(left)), "1 0")
}

func TestRollbackCoversJobsAndFailsForWhatIsLost(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "mine\n")
	w.Write("node_modules/lib.js", "")
	w.Model(fake.Chat,
		fake.Call("bash", fake.Args{"command": "echo up; until [ -e ~/go ]; do sleep 0.01; done; rm -r a.txt node_modules", "background": true}),
		fake.From(func(fake.Request) fake.Step {
			w.Write(filepath.Join(w.Home, "go"), "")
			return fake.Call("shell_job", fake.Args{"action": "read", "job": 1, "wait": 60})
		}), fake.Say("Done."))

	harness.Contains(t, w.Run("sessions", "rollback", e2e.StoreSession(w, "Serve"), "1").Exits(1).Stdout, "restored  a.txt", "not restored: node_modules")
}
