//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const poem = "one\ntwo\nthree\nfour\nfive\n"

// twoTurns scripts an edit by a file tool, and then changes by a command.
func twoTurns(w *harness.World) *fake.Server {
	w.Write("poem.txt", poem)
	w.Write("old.txt", "old\n")
	model := w.Model(fake.Chat,
		readFile("poem.txt"), editFile("poem.txt", "one", "ONE"), fake.Say("Edited."),
		bash("mv old.txt new.txt; echo six >> poem.txt"), fake.Say("Moved."))
	model.Otherwise(fake.Say("Noted."))
	return model
}

func runTwoTurns(w *harness.World) (id string) {
	id = storeSession(w, "Edit it")
	w.Run(task("Move it", "-s", id)...).OK()
	return id
}

func TestRollbackRestoresFilesAroundTheUsersEditsAndCanBeUndone(t *testing.T) {
	w := harness.New(t)
	model := twoTurns(w)
	id := runTwoTurns(w)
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
	next := harness.EventsOf[ports.ItemStored](w.Run(task("Next", "-s", id, "--events")...).OK())[0].Item
	harness.Equal(t, "turn, and a Seq never used", fmt.Sprint(next.Turn, next.Seq > 10), "2 true")
	harness.Contains(t, allText(lastRequest(model)), "Edited.")
	harness.Lacks(t, allText(lastRequest(model)), "Move it")
	harness.Contains(t, w.Run("sessions", "rollback", id, "undo").Exits(1).Stderr, "no rollback to undo")
	if objects, _ := filepath.Glob(w.Path(".git/objects/??")); len(objects) > 0 || w.Exists(".git/index") {
		t.Error("the repository was written to")
	}
}

func TestRollbackRefusesWhatMakesNoSense(t *testing.T) {
	w := harness.New(t)
	twoTurns(w)
	id := runTwoTurns(w)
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
	model := twoTurns(w)
	id := runTwoTurns(w)

	w.Run("sessions", "rollback", id, "2", "--only", "files", "--path", "poem.txt").OK()
	harness.Equal(t, "files", w.Read("poem.txt")+w.Read("new.txt"), poem+"old\n")
	w.Run(task("Next", "-s", id)...).OK()
	harness.Contains(t, allText(lastRequest(model)), "Moved.", "taken back your latest changes to these files:\n- restored poem.txt")
	harness.Lacks(t, allText(lastRequest(model)), "another program")
}

func TestTheModelIsToldWhatChangedSinceThePreviousMessage(t *testing.T) {
	w := harness.New(t)
	model := twoTurns(w)
	w.Write(".gitignore", "*.log\n")
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	e.Prompt(session, "Edit it")
	harness.Lacks(t, allText(lastRequest(model)), "Since the previous")
	w.Write("mine.txt", "mine\n")
	w.Write("ignored.log", "noise\n")

	e.Prompt(session, "Move it")
	harness.Contains(t, allText(lastRequest(model)),
		"another program has changed these files:\n- create mine.txt\nSince the previous message, you have changed these files:\n- modify poem.txt")
	requireStablePrefix(t, model.Requests())
	e.Quit()

	w.Setenv("CHRYS_WORKSPACE_CHANGE_NOTICE_MAX_ENTRIES", "1")
	w.Run(task("Third", "-s", session)...).OK()
	harness.Contains(t, allText(lastRequest(model)), "- create new.txt\n- and 2 more")

	w.Setenv("CHRYS_WORKSPACE_CHANGE_NOTICE", "off")
	w.Write("unsaid.txt", "")
	w.Run(task("Fourth", "-s", session)...).OK()
	harness.Lacks(t, allText(lastRequest(model)), "unsaid.txt")
}

func TestTheModelIsNeverToldOfDeniedPaths(t *testing.T) {
	w := harness.New(t)
	w.Write("make.sh", "mkdir -p vault; echo 1 > vault/made; echo 1 > open-made")
	model := w.Model(fake.Chat, bash("sh make.sh"))
	model.Otherwise(fake.Say("Noted."))
	w.Run("config", "set", "approval.deny_paths", "vault/**").OK()
	id := storeSession(w, "Make")
	w.Write("vault/mine", "")
	w.Run(task("Next", "-s", id)...).OK()
	w.Run("sessions", "rollback", id, "2", "--only", "files").Exits(1)
	w.Run(task("Again", "-s", id)...).OK()

	harness.Contains(t, allText(lastRequest(model)), "- create open-made", "- removed open-made")
	harness.Lacks(t, allText(lastRequest(model)), "vault")
}

func TestRollbackCoversWhatASubAgentChanged(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("agent_run", fake.Args{"profile": "General", "description": "Make a file", "prompt": "Make it"}),
		bash("echo made > made.txt"), fake.Say("Made."), fake.Say("Done."))
	id := storeSession(w, "Delegate")
	harness.Contains(t, allText(lastRequest(model)), "Made.")

	harness.Contains(t, w.Run("sessions", "rollback", id, "1").OK().Stdout, "removed   made.txt")
}

func TestRollbackPastACompactionBringsTheTurnsBackWhole(t *testing.T) {
	w := harness.New(t)
	log := w.Home + "/hooks.log"
	userHooks(w, shellHook("start", "session_start", "echo start >> "+log, blockingHook), shellHook("end", "session_end", "echo end >> "+log, blockingHook))
	long := strings.Repeat("At length. ", 500)
	model := w.Model(fake.Chat, fake.Say(long), fake.Say("Second."), fake.Say("In short."))
	model.Otherwise(fake.Say("Noted."))
	e := w.ACP(nil)
	session := e.NewSession()
	for _, prompt := range []string{"One", "Two", "/compact", "/rollback 1", "Again"} {
		e.Prompt(session, prompt)
	}
	harness.List(t, "replies", lastRequest(model).Texts(fake.Assistant), long)

	e.Prompt(session, "/rollback to 0")
	e.Prompt(session, "Afresh")
	harness.List(t, "messages", lastRequest(model).Texts(fake.User), "Afresh")
	harness.Equal(t, "hooks", w.Read(log), "start\nend\nstart\n")
}

func TestACPListsDiffsAndRollsBackChanges(t *testing.T) {
	w := harness.New(t)
	twoTurns(w)
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	harness.Equal(t, "turn", e.Call("_session/mutations", of(session)).Text("currentTurn"), "0")
	e.Prompt(session, "Edit it")
	e.Prompt(session, "Move it")

	mutations := e.Call("_session/mutations", of(session))
	harness.Equal(t, "targets", fmt.Sprint(mutations.Get("availableRollbackTurns").List()), "[0 1]")
	harness.List(t, "files", harness.Texts(mutations.Get("files").List(), "operation"), "create", "delete", "modify")
	entries := e.Call("_session/diff", object{"sessionId": session, "turn": 1, "path": w.Path("poem.txt")}).Get("entries").List()
	harness.List(t, "before", harness.Texts(entries, "beforeText"), poem)
	e.Prompt(session, "/diff 2")
	harness.Contains(t, e.Chunks("agent_message_chunk"), "```diff\n", "+six")
	e.Refused(rpcBadParams, "_session/rollback", of(session))
	e.Refused(rpcBadParams, "_session/rollback", object{"sessionId": session, "targetTurn": 2})

	result := e.Call("_session/rollback", object{"sessionId": session, "targetTurn": 1})
	harness.Equal(t, "by default", result.Text("rolledBackUserText")+result.Text("filesReverted"), "Move it0")
	harness.Equal(t, "replayed", e.Chunks("user_message_chunk"), "Edit it")
	e.Call("_session/rollback", object{"sessionId": session, "undo": true})
	e.Call("_session/rollback", object{"sessionId": session, "targetTurn": 0, "revertChanges": true, "selectedPaths": []string{"poem.txt"}})
	harness.Equal(t, "files", w.Read("poem.txt")+w.Read("new.txt"), poem+"old\n")
	harness.List(t, "notified", harness.Texts(e.Sent("_chrys/rollback_result"), "targetTurn"), "1", "2", "0")
}

func TestChatShowsTheDiffAndRollsBackFromThePicker(t *testing.T) {
	w := harness.New(t)
	twoTurns(w)
	id := runTwoTurns(w)
	chat := openChat(w, "-s", id)
	harness.Contains(t, w.Run("sessions", "rollback", id, "1").Exits(1).Stderr, "open in another icode")

	slash(chat, "/diff")
	chat.See("Changes of all turns", "3 files", "new.txt")
	chat.Type(harness.Right)
	chat.See("Changes of turn 1: Edit it", "ONE")
	chat.Type(harness.Esc)
	chat.SeeNo("Changes of")

	slash(chat, "/rollback")
	chat.See("Roll back to before", "1 turn is dropped.", "remove   new.txt")
	chat.Type(enter)
	chat.See("Take back these changes?", "[✓] remove   new.txt")
	chat.Type(enter)
	chat.See("1 turn dropped, 3 files restored", "Move it")
	chat.SeeNo("Moved.")
	harness.Equal(t, "old.txt", w.Read("old.txt"), "old\n")

	chat.Type(harness.Ctrl('c'))
	slash(chat, "/rollback undo")
	chat.See("1 turn back", "Moved.")
	harness.Equal(t, "old.txt is there", w.Exists("old.txt"), false)

	slash(chat, "/rollback 1")
	chat.See("Take back these changes?")
	chat.Type(" ")
	chat.See("[ ] leave    new.txt")
	chat.Type(enter)
	chat.See("1 turn dropped, 2 files restored")
	harness.Equal(t, "the unticked file", w.Read("new.txt"), "old\n")
}

func TestARunWithNoCallLeavesTheWorkspaceUnread(t *testing.T) {
	w := harness.New(t)
	w.Write("file", "text")
	model := w.Model(fake.Chat, fake.Say("Hello."), bash("rm file"), fake.Say("Done."))
	store := filepath.Join(w.Config, "sessions", "workspaces")
	storeSession(w, "Greet")
	harness.Equal(t, "a store without a call", w.Exists(store), false)

	id := storeSession(w, "Remove")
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

	harness.Contains(t, w.Run("sessions", "rollback", storeSession(w, "Serve"), "1").Exits(1).Stdout, "restored  a.txt", "not restored: node_modules")
}
