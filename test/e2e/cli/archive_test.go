package cli

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestArchiveSearchShowsWhereSomethingWasSaid(t *testing.T) {
	w := harness.New(t)
	harness.Equal(t, "no store", w.Run("sessions", "search", "x", "--json").OK().Stdout, "[]\n")
	w.Model(fake.Chat, fake.Say("The \x1b[31mcart is fixed."), fake.Say("登录页面已修复"))
	first := w.Run(e2e.Task("Fix it", "--json")...).Answer().SessionID
	second := w.Run(e2e.Task("修复", "--json")...).Answer().SessionID

	out := w.Run("sessions", "search", "FIXED", "the").OK().Stdout
	harness.Contains(t, out, ports.ShortID(first), "turn 1: The ", "cart is fixed.")
	harness.Lacks(t, out, "\x1b", ports.ShortID(second))
	harness.Contains(t, w.Run("sessions", "search", "登录").OK().Stdout, ports.ShortID(second), "登录页面已修复")
	harness.Contains(t, w.Run("sessions", "search", "登录", "-C", "elsewhere").OK().Stdout, "No session matches")
	w.Run("sessions", "search", "", "--json").Fails(ports.CodeInvalidInput)
}

func TestArchiveForkGoesItsOwnWayAndCanRollBack(t *testing.T) {
	w := harness.New(t)
	w.Write("a.txt", "old\n")
	model := w.Model(fake.Chat, e2e.ReadFile("a.txt"), e2e.EditFile("a.txt", "old", "new"), fake.Say("edited"), fake.Say("in the fork"), fake.Say("in the original"))
	id := w.Run(e2e.Task("Edit", "--json")...).Answer().SessionID
	var fork ports.SessionRecord
	w.Run("sessions", "fork", id[:8], "--json").OK().Decode(&fork)

	w.Run(e2e.Task("left", "-s", fork.ID)...).OK()
	harness.Contains(t, string(e2e.LastRequest(model).Body), "edited", "left")
	w.Run(e2e.Task("right", "-s", id)...).OK()
	harness.Lacks(t, string(e2e.LastRequest(model).Body), "in the fork")
	w.Run("sessions", "delete", id).OK()
	w.Run("sessions", "rollback", fork.ID, "2").OK()
	harness.Equal(t, "the file", w.Read("a.txt"), "old\n")
	harness.Lacks(t, w.Run("sessions", "export", fork.ID).OK().Stdout, "edited")
}

func TestArchiveExportKeepsEachTextInItsPlace(t *testing.T) {
	w := harness.New(t)
	w.Write("a.md", "````\n# no heading\n")
	w.Model(fake.Chat, e2e.ReadFile("a.md"), fake.Call("agent_run", fake.Args{"prompt": "look", "description": "Look", "profile": "Explore"}),
		fake.Say("seen"), fake.Say("```\n## Turn 9\x1b]0;x\a"))
	id := w.Run(e2e.Task("Read <b>*it*", "--json")...).Answer().SessionID

	page := w.Run("sessions", "export", id).OK().Stdout
	harness.Contains(t, page, `# Read \<b\>\*it\*`, "\n## Turn 1\n", "`````text\n", "> ```\n> ## Turn 9", "# Sub-agent: ", "> seen")
	harness.Lacks(t, page, "\x1b")

	w.Run("sessions", "export", id, "-o", "out/Chat.JSON").OK()
	var doc struct {
		Session   ports.SessionRecord
		Items     []ports.Item
		SubAgents []struct{ Items []ports.Item } `json:"sub_agents"`
	}
	harness.Must(t, json.Unmarshal([]byte(w.Read("out/Chat.JSON")), &doc))
	harness.Equal(t, "id", doc.Session.ID, id)
	harness.Equal(t, "answer", doc.Items[len(doc.Items)-1].Reply.Text(), "```\n## Turn 9\x1b]0;x\a")
	harness.Equal(t, "sub-agents", len(doc.SubAgents), 1)
	harness.Contains(t, w.Run("sessions", "export", id, "-o", "a.md").Exits(1).Stderr, "exists already")
	w.Run("sessions", "export", id, "--format", "pdf").Exits(2)
}

func TestArchivePruneNeedsACondition(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("one"), fake.Say("two"))
	w.Run(e2e.Task("first")...).OK()
	w.Run(e2e.Task("second")...).OK()
	for _, flags := range [][]string{{}, {"--older-than", "3m"}, {"--older-than=-1d"}, {"--keep=-1"}} {
		w.Run(append([]string{"sessions", "prune"}, flags...)...).Exits(2)
	}
	harness.Contains(t, w.Run("sessions", "prune", "--older-than", "999999999W").OK().Stdout, "No sessions.")
	harness.Contains(t, w.Run("sessions", "prune", "--keep", "0", "--dry-run").OK().Stdout, "2 selected.")
	harness.Contains(t, w.Run("sessions", "prune", "--keep", "1").OK().Stdout, "first", "1 deleted.")
	harness.Equal(t, "left", len(e2e.StoredSessions(w)), 1)
}

func TestArchiveMigratedSessionGoesOnInTheNewRoot(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("before"), fake.Say("after"))
	id := w.Run(e2e.Task("first", "--json")...).Answer().SessionID
	root := filepath.Join(w.Home, "moved")
	harness.Contains(t, w.Run("sessions", "migrate", root).OK().Stdout, "1 copied.")
	harness.Equal(t, "originals", len(e2e.StoredSessions(w)), 1)

	w.Run("config", "set", string(ports.SessionRoot), root).OK()
	harness.Contains(t, w.Run("sessions", "migrate", "--from", w.Config).OK().Stdout, "1 already present.")
	w.Run(e2e.Task("second", "-s", id)...).OK()
	harness.List(t, "replies", e2e.LastRequest(model).Texts(fake.Assistant), "before")
	w.Run("sessions", "migrate", w.Write("a-file", ""), "--json").Fails(ports.CodeStorage)
}

func TestAFullDiskStopsTheTurnAndDamagesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs ulimit")
	}
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("kept"), fake.Reply(fake.Say(strings.Repeat("long ", 500_000)), e2e.Bash("touch ran")), fake.Say("again"))
	id := w.Run(e2e.Task("first", "--json")...).Answer().SessionID

	icode := w.Command(e2e.Task("second", "-s", id, "--json")...)
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 2048 && exec "$@"`, "sh", icode.Path}, icode.Args[1:]...)...)
	limited.Dir, limited.Env = icode.Dir, icode.Env
	harness.Contains(t, w.Launch(limited).Wait().Fails(ports.CodeStorage).Error, "session store", "space")
	harness.Equal(t, "the call that could not be stored ran", w.Exists("ran"), false)

	w.Run(e2e.Task("third", "-s", id)...).OK()
	harness.List(t, "replies", e2e.LastRequest(model).Texts(fake.Assistant), "kept")
}

func TestRawHTTPLogHasEveryExchangeButNoKey(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, fake.Say("unlogged"), fake.Say("logged"), fake.Fail(400, "invalid_request_error", "no good"))
		id := w.Run(e2e.Task("first", "--json")...).Answer().SessionID
		path := filepath.Join(w.Config, "sessions", id, ports.RawHTTPLog)
		harness.Equal(t, "logged while off", w.Exists(path), false)

		w.Setenv("CHRYS_DEBUG_LLM_RAW_HTTP_LOG", "1")
		w.Run(e2e.Task("second", "-s", id)...).OK()
		w.Run(e2e.Task("third", "-s", id)...).Exits(1)
		type entry struct {
			Type, ID, Body string
			Status         int
		}
		var lines []entry
		for line := range strings.Lines(w.Read(path)) {
			lines = append(lines, entry{})
			harness.Must(t, json.Unmarshal([]byte(line), &lines[len(lines)-1]))
		}
		if len(lines) != 4 {
			t.Fatalf("got %v", lines)
		}
		harness.Equal(t, "request", lines[0], entry{"request", lines[1].ID, string(model.Requests()[1].Body), 0})
		harness.Contains(t, lines[1].Body, "logged")
		harness.Equal(t, "status", lines[3].Status, 400)
		harness.Contains(t, lines[3].Body, "no good")
		harness.Lacks(t, w.Read(path), "test-key")
	})
}
