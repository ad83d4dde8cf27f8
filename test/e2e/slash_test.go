package e2e

import (
	"strings"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestRunAnswersSlashCommandsWithoutTheModel(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("write_file", fake.Args{"path": "a.txt", "content": "one\n"}), fake.Say("Written."))
	w.Profile("other", model.URL, fake.Chat)
	id := w.Run(task("Write it", "--json")...).Answer().SessionID

	for _, c := range []struct{ command, want string }{
		{"/usage", "Context: "},
		{"/COST", "Session: "},
		{"/runtime", "Tools: `"},
		{"/prompt", "write_file"},
		{"/approval", "Approval: `bypass`"},
		{"/agent", "`QA`"},
		{"/effort", "Effort: `default`"},
		{"/model other", "Model: `other`"},
		{"/model", "Model: `other`"},
		{"/rename Chores", "Title: Chores"},
		{"/rebuild", "read again"},
		{"/export out.md", "out.md"},
		{"/fork", "Forked as"},
		{"/diff", "+one"},
		{"/rollback", "1  Write it"},
		{"/rollback 1", "a.txt"},
	} {
		harness.Contains(t, w.Run(task(c.command, "-s", id)...).OK().Stdout, c.want)
	}
	harness.Equal(t, "requests", len(model.Requests()), 2)
	harness.Equal(t, "a.txt is there", w.Exists("a.txt"), false)
	harness.Contains(t, w.Read("out.md"), "Chores")
	harness.Contains(t, w.Run(task("/usage", "-s", id, "--json")...).Answer().Result, "Context: ")
	harness.Contains(t, harness.EventsOf[ports.Delta](w.Run(task("/usage", "--events")...).OK())[0].Text, "Context: 0 ")
}

func TestRunRefusesSlashCommandsThatWouldComeToNothing(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Fail(400, "invalid_request_error", "No."), fake.Say("Now it works."),
		fake.Say("It is not."))
	for command, want := range map[string]string{"/rename A": "-s", "/model fake": "-s",
		"/approval auto": "--approval"} {
		harness.Contains(t, w.Run(task(command, "--json")...).Fails(ports.CodeInvalidInput).Error, want)
	}

	id := w.Run(task("Go", "--json")...).Fails(ports.CodeTurnFailed).SessionID
	harness.Equal(t, "retried", w.Run(task("/retry", "-s", id)...).OK().Stdout, "Now it works.\n")
	harness.Equal(t, "a message", w.Run(task("/usage of this is wrong")...).OK().Stdout, "It is not.\n")
	harness.Equal(t, "requests", len(model.Requests()), 3)
}

// BenchmarkACPPromptAfterCompaction times a tiny prompt in a long session: just after
// its compaction, and after it was opened again. The two should cost the same.
func BenchmarkACPPromptAfterCompaction(b *testing.B) {
	for _, name := range []string{"compacted", "reopened"} {
		b.Run(name, func(b *testing.B) {
			w := harness.New(b)
			model, long := w.Serve(), strings.Repeat("word ", 6000)
			w.Profile("wide", model.URL, fake.Chat, "max_context_tokens: 2000000")
			w.Activate("wide")
			e := w.ACP(nil)
			session := e.NewSession()
			model.Otherwise(fake.Say("Noted."))
			for range 60 {
				e.Prompt(session, long+long)
			}
			e.Prompt(session, "/compact")
			if name == "reopened" {
				e.Call("session/close", of(session))
				e.Call("session/resume", in(w.Dir, session))
			}
			for b.Loop() {
				e.Prompt(session, "Hi")
			}
		})
	}
}
