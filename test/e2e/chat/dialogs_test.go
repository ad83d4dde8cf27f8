//go:build unix

package chat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/e2e"
	"icode/test/fakemodel"
	"icode/test/harness"
)

func TestDialogOfTheFirstRunLeadsToAnAnswer(t *testing.T) {
	w := harness.New(t)
	server := w.Serve(fakemodel.Say("OK"), fakemodel.Say("Hello from the lab."), fakemodel.Say("Still here."))
	server.Offer("tiny", "coder")
	chat := w.Chat()
	chat.See("Where does your model run?")
	chat.Click("Another server")
	chat.See("Address")
	chat.Type(server.URL, harness.Enter, "sk-lab-secret", harness.Enter)
	chat.See("Which model?")
	chat.Type("cod", harness.Enter)
	chat.SeeNo("Choose a model")
	chat.See("coder")
	chat.Type("hi", harness.Enter)
	chat.See("Hello from the lab.")

	harness.Lacks(t, chat.Raw(), "sk-lab-secret")
	harness.Contains(t, server.Requests()[1].Header.Get("Authorization"), "sk-lab-secret")
	harness.Contains(t, w.Run("run", "again", "-a", "Code").OK().Stdout, "Still here.")
	files, err := filepath.Glob(filepath.Join(w.Config, "models", "*"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the profiles are %v: %v", files, err)
	}
	if info, err := os.Stat(files[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the profile is not private: %v, %v", info, err)
	}
}

func askDatabase() fakemodel.Step {
	return fakemodel.Call("ask_user", fakemodel.Args{"questions": []fakemodel.Args{
		{"question": "Which database?", "options": []fakemodel.Args{{"label": "SQLite"}, {"label": "Postgres"}}},
		{"question": "What is it called?"},
	}})
}

func TestDialogAnswersReachTheModel(t *testing.T) {
	w := harness.New(t)
	server := w.Model(fakemodel.Chat, askDatabase(), fakemodel.Say("Noted."))
	chat := w.Chat()
	chat.See("context")
	chat.Type("set it up", harness.Enter)
	chat.See("Which database?", "Answer Inline")
	chat.Type("2", harness.Enter, harness.Ctrl('l'), "shop", harness.Enter)
	chat.See("set it up", "Submit answers")
	chat.Type(harness.Enter)
	chat.See("Noted.")
	harness.Contains(t, string(e2e.LastRequest(server).Body), "A: Postgres", "A: shop")
}

func TestDialogClosesWhenTheTimeIsUp(t *testing.T) {
	w := harness.New(t)
	w.Setenv("CHRYS_ASK_USER_TIMEOUT_SECONDS", "1")
	server := w.Model(fakemodel.Chat, askDatabase(), fakemodel.Say("I assume SQLite."))
	chat := w.Chat()
	chat.See("context")
	chat.Type("set it up", harness.Enter)
	chat.See("I assume SQLite.")
	chat.SeeNo("Summary")
	harness.Contains(t, string(e2e.LastRequest(server).Body), "ask_user_timeout")
}

func TestDialogForApprovalDeclinesAndEdits(t *testing.T) {
	w := harness.New(t)
	touch := e2e.Bash("touch made")
	server := w.Model(fakemodel.Chat, touch, fakemodel.Say("Understood."), touch, fakemodel.Say("Finished."))
	chat := w.Chat()
	chat.See("context")
	chat.Type("make it", harness.Enter)
	chat.See("Approval Required", "$ touch made", "y allow")
	chat.Type("r", "not that name", harness.Enter)
	chat.See("Understood.")
	harness.Contains(t, string(e2e.LastRequest(server).Body), "not that name")

	chat.Type("again", harness.Enter)
	chat.See("y allow")
	chat.Type(strings.Repeat(harness.Right, 5), harness.Left, harness.Left, harness.Enter, ".txt", harness.Enter)
	chat.See("Finished.")
	if w.Exists("made") || !w.Exists("made.txt") {
		t.Error("what ran is not the command as edited")
	}
}
