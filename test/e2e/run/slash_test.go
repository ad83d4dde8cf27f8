package run

import (
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestRunAnswersSlashCommandsWithoutTheModel(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("write_file", fake.Args{"path": "a.txt", "content": "one\n"}), fake.Say("Written."))
	w.Profile("other", model.URL, fake.Chat)
	id := w.Run(e2e.Task("Write it", "--json")...).Answer().SessionID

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
		harness.Contains(t, w.Run(e2e.Task(c.command, "-s", id)...).OK().Stdout, c.want)
	}
	harness.Equal(t, "requests", len(model.Requests()), 2)
	harness.Equal(t, "a.txt is there", w.Exists("a.txt"), false)
	harness.Contains(t, w.Read("out.md"), "Chores")
	harness.Contains(t, w.Run(e2e.Task("/usage", "-s", id, "--json")...).Answer().Result, "Context: ")
	harness.Contains(t, harness.EventsOf[ports.Delta](w.Run(e2e.Task("/usage", "--events")...).OK())[0].Text, "Context: 0 ")
}

func TestRunRefusesSlashCommandsThatWouldComeToNothing(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Fail(400, "invalid_request_error", "No."), fake.Say("Now it works."),
		fake.Say("It is not."))
	for command, want := range map[string]string{"/rename A": "-s", "/model fake": "-s",
		"/approval auto": "--approval"} {
		harness.Contains(t, w.Run(e2e.Task(command, "--json")...).Fails(ports.CodeInvalidInput).Error, want)
	}

	id := w.Run(e2e.Task("Go", "--json")...).Fails(ports.CodeTurnFailed).SessionID
	harness.Equal(t, "retried", w.Run(e2e.Task("/retry", "-s", id)...).OK().Stdout, "Now it works.\n")
	harness.Equal(t, "a message", w.Run(e2e.Task("/usage of this is wrong")...).OK().Stdout, "It is not.\n")
	harness.Equal(t, "requests", len(model.Requests()), 3)
}
