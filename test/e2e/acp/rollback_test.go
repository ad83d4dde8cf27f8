//go:build unix

package acp

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTheModelIsToldWhatChangedSinceThePreviousMessage(t *testing.T) {
	w := harness.New(t)
	model := e2e.TwoTurns(w)
	w.Write(".gitignore", "*.log\n")
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	e.Prompt(session, "Edit it")
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "Since the previous")
	w.Write("mine.txt", "mine\n")
	w.Write("ignored.log", "noise\n")

	e.Prompt(session, "Move it")
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)),
		"another program has changed these files:\n- create mine.txt\nSince the previous message, you have changed these files:\n- modify poem.txt")
	e2e.RequireStablePrefix(t, model.Requests())
	e.Quit()

	w.Setenv("CHRYS_WORKSPACE_CHANGE_NOTICE_MAX_ENTRIES", "1")
	w.Run(e2e.Task("Third", "-s", session)...).OK()
	harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), "- create new.txt\n- and 2 more")

	w.Setenv("CHRYS_WORKSPACE_CHANGE_NOTICE", "off")
	w.Write("unsaid.txt", "")
	w.Run(e2e.Task("Fourth", "-s", session)...).OK()
	harness.Lacks(t, e2e.AllText(e2e.LastRequest(model)), "unsaid.txt")
}

func TestRollbackPastACompactionBringsTheTurnsBackWhole(t *testing.T) {
	w := harness.New(t)
	log := w.Home + "/hooks.log"
	e2e.UserHooks(w, e2e.ShellHook("start", "session_start", "echo start >> "+log, e2e.BlockingHook), e2e.ShellHook("end", "session_end", "echo end >> "+log, e2e.BlockingHook))
	long := strings.Repeat("At length. ", 500)
	model := w.Model(fake.Chat, fake.Say(long), fake.Say("Second."), fake.Say("In short."))
	model.Otherwise(fake.Say("Noted."))
	e := w.ACP(nil)
	session := e.NewSession()
	for _, prompt := range []string{"One", "Two", "/compact", "/rollback 1", "Again"} {
		e.Prompt(session, prompt)
	}
	harness.List(t, "replies", e2e.LastRequest(model).Texts(fake.Assistant), long)

	e.Prompt(session, "/rollback to 0")
	e.Prompt(session, "Afresh")
	harness.List(t, "messages", e2e.LastRequest(model).Texts(fake.User), "Afresh")
	harness.Equal(t, "hooks", w.Read(log), "start\nend\nstart\n")
}

func TestACPListsDiffsAndRollsBackChanges(t *testing.T) {
	w := harness.New(t)
	e2e.TwoTurns(w)
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	harness.Equal(t, "turn", e.Call("_session/mutations", of(session)).Text("currentTurn"), "0")
	e.Prompt(session, "Edit it")
	e.Prompt(session, "Move it")

	mutations := e.Call("_session/mutations", of(session))
	harness.Equal(t, "targets", fmt.Sprint(mutations.Get("availableRollbackTurns").List()), "[0 1]")
	harness.List(t, "files", harness.Texts(mutations.Get("files").List(), "operation"), "create", "delete", "modify")
	hashes := harness.Texts(mutations.Get("turns").List()[0].Get("mutations").List(), "beforeHash")
	harness.Contains(t, strings.Join(hashes, " "), fmt.Sprintf("%x", sha256.Sum256([]byte(e2e.Poem))))
	entries := e.Call("_session/diff", e2e.Object{"sessionId": session, "turn": 1, "path": w.Path("poem.txt")}).Get("entries").List()
	harness.List(t, "before", harness.Texts(entries, "beforeText"), e2e.Poem)
	e.Prompt(session, "/diff 2")
	harness.Contains(t, e.Chunks("agent_message_chunk"), "```diff\n", "+six")
	e.Refused(e2e.RPCBadParams, "_session/rollback", of(session))
	e.Refused(e2e.RPCBadParams, "_session/rollback", e2e.Object{"sessionId": session, "targetTurn": 2})

	result := e.Call("_session/rollback", e2e.Object{"sessionId": session, "targetTurn": 1})
	harness.Equal(t, "by default", result.Text("rolledBackUserText")+result.Text("filesReverted"), "Move it0")
	harness.Equal(t, "replayed", e.Chunks("user_message_chunk"), "Edit it")
	e.Call("_session/rollback", e2e.Object{"sessionId": session, "undo": true})
	e.Call("_session/rollback", e2e.Object{"sessionId": session, "targetTurn": 0, "revertChanges": true, "selectedPaths": []string{"poem.txt"}})
	harness.Equal(t, "files", w.Read("poem.txt")+w.Read("new.txt"), e2e.Poem+"old\n")
	harness.List(t, "notified", harness.Texts(e.Sent("_chrys/rollback_result"), "targetTurn"), "1", "2", "0")
}
