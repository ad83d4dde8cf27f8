package run

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const verdictSchema = `{"type": "object", "required": ["ok"], "properties": {"ok": {"type": "boolean"}}}`

func TestAnAnswerIsCorrectedUntilItMatchesItsSchema(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		w.Write("schema.json", "\uFEFF"+verdictSchema+"\r\n")
		model := w.Model(format, fake.Say(`{"ok": "yes"}`), fake.Say("```json\n{\"ok\": true}\n```"), fake.Say(`{"ok": false}`))

		harness.Equal(t, "answer", w.Run(e2e.Task("Judge", "--output-schema", "schema.json")...).OK().Stdout, "{\"ok\":true}\n")
		harness.Contains(t, e2e.AllText(e2e.LastRequest(model)), `"required":["ok"]`, "does not match")
		harness.Contains(t, w.Run(e2e.Task("Judge", "--output-schema", "schema.json", "--json")...).OK().Stdout, `"output":{"ok":false}`)
	})
}

func TestAnAnswerThatNeverMatchesFailsTheRun(t *testing.T) {
	w := harness.New(t)
	w.Write("schema.json", verdictSchema)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Say("Looks fine."))

	run := w.Run(e2e.Task("Judge", "--output-schema", "schema.json", "--json")...)

	run.Fails(ports.CodeInvalidOutput)
	harness.Equal(t, "stdout", run.Stdout, "")
	harness.Equal(t, "requests", len(model.Requests()), 3)
}

func TestBadSchemasAndImagesAreNamedBeforeAnyRequest(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat)
	w.Write("broken", "{\n,}")
	for _, flag := range []string{"--output-schema", "--image"} {
		for _, name := range []string{"broken", "missing", ".git"} {
			harness.Contains(t, w.Run(e2e.Task("Go", flag, name, "--json")...).Fails(ports.CodeInvalidInput).Error, name)
		}
	}
}

func TestImagesGoWithTheTask(t *testing.T) {
	w := harness.New(t)
	var picture bytes.Buffer
	harness.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	w.Write("a,b.png", picture.String())
	model := w.Model(fake.Chat, fake.Say("Grey."))
	w.Profile("fake", model.URL, fake.Chat, "vision: true")

	w.Run(e2e.Task("What is this?", "--image", "a,b.png", "--image", w.Path("a,b.png"))...).OK()

	messages := e2e.LastRequest(model).Messages
	harness.List(t, "images", messages[len(messages)-1].Images, "image/png", "image/png")
}

func TestMaxCostCountsSubAgentsAndStopsBeforeTheNextRequest(t *testing.T) {
	w := harness.New(t)
	costly := func(step fake.Step) fake.Step { return fake.Reply(fake.Usage(1000, 1000), step) }
	model := w.Model(fake.Chat,
		costly(fake.Call("agent_run", fake.Args{"prompt": "Look", "description": "look", "background": false})), costly(e2e.Bash("true")))
	harness.Contains(t, w.Run(e2e.Task("Go", "--max-cost", "1", "--json")...).Fails(ports.CodeInvalidInput).Error, "No price")
	w.Profile("fake", model.URL, fake.Chat, "price: {input: 100, output: 100}")

	failure := w.Run(e2e.Task("Go", "--max-cost", "0.3", "--json")...).Fails(ports.CodeMaxCost)

	harness.Contains(t, failure.Error, "$0.4000")
	harness.Equal(t, "requests", len(model.Requests()), 2)
}

func TestTimeoutExits124AndLeavesASessionThatContinues(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Say("Begun."))
	id := w.Run(e2e.Task("Go", "--json")...).Answer().SessionID
	model.Otherwise(fake.Stall(nil))

	failure := w.Run(e2e.Task("On", "-s", id, "--timeout", "0.5", "--json")...).Exits(124).Fails(ports.CodeTimeout)

	harness.Contains(t, failure.Error, "time limit of 500ms")
	model.Otherwise(fake.Say("Done."))
	w.Run(e2e.Task("Again", "-s", id, "--timeout", "1h")...).OK()
	for _, bad := range []string{"0", "soon", "NaN"} {
		w.Run(e2e.Task("Go", "--timeout", bad)...).Exits(2)
		w.Run(e2e.Task("Go", "--max-cost", bad)...).Exits(2)
	}
}

func TestMaxCostCountsTheJudge(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Reply(fake.Usage(10, 10), e2e.Bash("touch made")))
	judge := w.Serve(fake.Reply(fake.Usage(1000, 1000), fake.Say("Hm.")))
	w.Profile("fake", model.URL, fake.Chat, "price: {input: 100, output: 100}")
	w.Profile("judge", judge.URL, fake.Chat, "price: {input: 100, output: 100}")
	w.Setenv("CHRYS_MODEL_PROFILE_APPROVAL_JUDGE", "judge")

	failure := w.Run(e2e.Task("Go", "--approval", "auto", "--max-cost", "0.1", "--json")...).Fails(ports.CodeMaxCost)

	harness.Contains(t, failure.Error, "$0.2020")
}
