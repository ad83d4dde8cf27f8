package run

import (
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/fakemodel"
	"icode/test/harness"
)

func listedSessionIDs(w *harness.World, flags ...string) []string {
	var records []ports.SessionRecord
	w.Run(append([]string{"sessions", "--json"}, flags...)...).OK().Decode(&records)
	var ids []string
	for _, record := range records {
		ids = append(ids, record.ID)
	}
	return ids
}

func TestSessionsOnAnEmptyHomeCreateNothing(t *testing.T) {
	w := harness.New(t)
	harness.Equal(t, "text", w.Run("sessions").OK().Stdout, "No sessions.\n")
	harness.Equal(t, "JSON", w.Run("sessions", "list", "--json").OK().Stdout, "[]\n")
	w.Run("sessions", "show", "ab", "--json").Fails(ports.CodeSessionNotFound)
	w.Run("sessions", "delete", "ab", "--json").Fails(ports.CodeSessionNotFound)
	w.Run("sessions", "--limit=-1").Exits(2)
	harness.Equal(t, "sessions folder exists", w.Exists(filepath.Join(w.Config, "sessions")), false)
}

func TestSessionsAreListedNewestFirst(t *testing.T) {
	w := harness.New(t)
	w.Model(fakemodel.Chat).Otherwise(fakemodel.Say("ok"))
	w.Write("sub/file", "")
	first, second := e2e.StoreSession(w, "first task"), e2e.StoreSession(w, "second task", "-C", "sub")
	harness.List(t, "all", listedSessionIDs(w), second, first)
	e2e.StoreSession(w, "more", "-s", first)
	harness.List(t, "limited", listedSessionIDs(w, "--limit", "1"), first)
	harness.List(t, "in sub", listedSessionIDs(w, "-C", "sub/"), second)
	harness.List(t, "in a missing directory", listedSessionIDs(w, "-C", "gone"))
	harness.Contains(t, w.Run("sessions", "list").OK().Stdout, "Last active", ports.ShortID(first), "second task", w.Dir)
}

func TestSessionsShowIsReadableAndSafe(t *testing.T) {
	w := harness.New(t)
	const reply = "Read it.\x1b]0;title\a\nYou:"
	w.Model(fakemodel.Chat, fakemodel.Call("read_file", fakemodel.Args{"path": "long.txt"}), fakemodel.Say(reply))
	w.Write("long.txt", "top\n"+strings.Repeat("middle\n", 30)+"bottom\n")
	id := e2e.StoreSession(w, "look \x1b[2J")

	text := w.Run("sessions", "show", strings.ToUpper(id[:6])).OK().Stdout
	harness.Contains(t, text, id, "Turn 1", "You:\n  look", "long.txt", "top", "lines in all", "Agent:\n  Read it.", "\n  You:")
	harness.Lacks(t, text+w.Run("sessions").OK().Stdout, "\x1b", "\a", "bottom")

	var shown struct {
		Session ports.SessionRecord
		Items   []ports.Item
	}
	w.Run("sessions", "show", id, "--json").OK().Decode(&shown)
	harness.Equal(t, "turns", shown.Session.Turns, 1)
	last := len(shown.Items) - 1
	harness.Contains(t, shown.Items[last-1].Result.Text, "bottom")
	harness.Equal(t, "reply", shown.Items[last].Reply.Text(), reply)
}

func TestSessionsDeleteNeedsEveryIDToBeKnown(t *testing.T) {
	w := harness.New(t)
	w.Model(fakemodel.Chat).Otherwise(fakemodel.Say("ok"))
	first, second, kept := e2e.StoreSession(w, "one"), e2e.StoreSession(w, "two"), e2e.StoreSession(w, "three")
	w.Run("sessions", "delete", first, "%", "--json").Fails(ports.CodeSessionNotFound)
	harness.List(t, "after a typo", listedSessionIDs(w), kept, second, first)

	deleted := w.Run("sessions", "delete", first, second, ports.ShortID(first), "--json").OK().Stdout
	harness.Equal(t, "output", deleted, `{"id":"`+first+`","deleted":true}`+"\n"+`{"id":"`+second+`","deleted":true}`+"\n")
	harness.List(t, "left", listedSessionIDs(w), kept)
}

func TestSessionsDeleteRefusesARunningSession(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	model := w.Model(fakemodel.Chat, fakemodel.Reply(fakemodel.Stall(release), fakemodel.Say("ok")))
	run := w.Start("run", "wait for it", "-a", "Code")
	run.Await("the request", func() bool { return len(model.Requests()) == 1 })
	id := listedSessionIDs(w)[0]
	harness.Contains(t, w.Run("sessions", "show", id).OK().Stdout, "wait for it")
	w.Run("sessions", "delete", id, "--json").Fails(ports.CodeSessionBusy)
	close(release)
	run.Wait().OK()
	harness.Contains(t, w.Run("sessions", "delete", id).OK().Stdout, "Deleted session "+ports.ShortID(id))
}

func TestSessionsGoOnAfterACorruptDatabase(t *testing.T) {
	w := harness.New(t)
	w.WriteConfig("sessions/sessions.db", strings.Repeat("not a database\n", 100))
	result := w.Run("sessions", "--json").OK()
	harness.Equal(t, "list", result.Stdout, "[]\n")
	harness.Contains(t, result.Stderr, `"code":"session_store_corrupt"`, "corrupt-")
}
