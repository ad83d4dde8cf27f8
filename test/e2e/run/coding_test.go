package run

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAgentFixesAFailingTestAndTheSessionContinues(t *testing.T) {
	e2e.EachWire(t, func(t *testing.T, w *harness.World, model *fake.Server) {
		w.Write("lib/math.sh", "add() { echo $(($1 - $2)); }\n")
		w.Write("test.sh", ". lib/math.sh\n[ $(add 2 3) = 5 ] && echo PASS || { echo FAIL; exit 1; }\n")
		w.Write("AGENTS.md", "Run test.sh before you finish.\n")
		w.Git("add", ".")
		w.Git("commit", "-m", "Add a sum")
		model.Then(
			fake.Reply(fake.Think("See it fail first."), fake.Say("I'll run the test."), e2e.Bash("sh test.sh")),
			fake.Reply(fake.Call("grep", fake.Args{"pattern": `add\(\)`}), fake.Call("glob", fake.Args{"pattern": "*.sh"}), e2e.ReadFile("lib/math.sh")),
			e2e.EditFile("lib/math.sh", "$1 - $2", "$1 + $2"),
			e2e.Bash("sh test.sh"),
			fake.Say("Fixed: add subtracted."),
			e2e.Bash("git commit -qam 'Fix the sum'"),
			fake.Say("Committed."))

		first := w.Run(e2e.Task("Fix the failing test", "--json")...).Answer()

		harness.Equal(t, "answer", first.Result, "Fixed: add subtracted.")
		harness.Equal(t, "changes", w.Git("status", "--porcelain"), " M lib/math.sh\n")
		harness.Contains(t, e2e.LastRequest(model).System, "Run test.sh before you finish.", w.Dir)
		results := e2e.ToolResults(t, model, 6)
		harness.Contains(t, results[0], "FAIL", "[exit_code: 1]")
		harness.Contains(t, results[1], "lib/math.sh")
		harness.Contains(t, results[2], "lib/math.sh", "test.sh")
		harness.Contains(t, results[3], "1|add()")
		harness.Contains(t, results[5], "PASS", "[exit_code: 0]")

		second := w.Run(e2e.Task("Commit it", "--json", "-s", first.SessionID)...).Answer()

		harness.Equal(t, "session", second.SessionID, first.SessionID)
		harness.Equal(t, "commit", w.Git("log", "-1", "--format=%s"), "Fix the sum\n")
		harness.Contains(t, string(e2e.LastRequest(model).Body), "Fixed: add subtracted.", "Commit it")
		e2e.RequireStablePrefix(t, model.Requests())
	})
}

func TestPrefixSurvivesANewDayAndNewInstructions(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Messages, fake.Say("One."), fake.Say("Two."))
	w.Write("AGENTS.md", "Indent with tabs.\n")
	w.Setenv("TZ", "Etc/GMT+12")
	id := w.Run(e2e.Task("First", "--json")...).Answer().SessionID

	w.Write("AGENTS.md", "Indent with spaces.\n")
	w.Setenv("TZ", "Etc/GMT-14") // 26 hours ahead, so always another date
	w.Run(e2e.Task("Second", "-s", id)...).OK()

	e2e.RequireStablePrefix(t, model.Requests())
	harness.Contains(t, string(e2e.LastRequest(model).Body), "Indent with spaces.", "cache_control")
}

func TestSessionMovesBetweenProviders(t *testing.T) {
	w := harness.New(t)
	w.Write("note.txt", "lemons\n")
	model := w.Serve()
	var resume []string
	for turn, format := range slices.Concat(fake.Formats(), fake.Formats()) {
		w.Profile(string(format), model.URL, format)
		model.Then(fake.Reply(fake.Think("by "+string(format)), e2e.ReadFile("note.txt")), fake.Say("Read it."))

		answer := w.Run(append(e2e.Task("Read the note", "--json", "-m", string(format)), resume...)...).Answer()

		resume = []string{"-s", answer.SessionID}
		harness.Equal(t, "format", e2e.LastRequest(model).Format, format)
		harness.Contains(t, e2e.ToolResults(t, model, turn+1)[0], "lemons")
		for _, reasoning := range e2e.LastRequest(model).Reasoning() {
			harness.Equal(t, "replayed reasoning", reasoning, "by "+string(format))
		}
	}
}

func TestModelWithVisionIsShownAnImage(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		var picture bytes.Buffer
		harness.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
		w.Write("shot.png", picture.String())
		model := w.Serve(fake.Reply(fake.Call("view_image", fake.Args{"path": "shot.png"}), e2e.Bash("true")), fake.Say("It is black."))
		w.Profile("eyes", model.URL, format, "vision: true")

		w.Run(e2e.Task("Look", "-m", "eyes")...).OK()

		var images []string
		for _, message := range e2e.LastRequest(model).Messages {
			images = append(images, message.Images...)
		}
		harness.List(t, "images", images, "image/png")
	})
}
