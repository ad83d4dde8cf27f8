package run

import (
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func refusals(model *fake.Server) (count int) {
	for _, request := range model.Requests() {
		if request.Refused {
			count++
		}
	}
	return count
}

func TestARefusalIsMendedAndRememberedByTheNextRun(t *testing.T) {
	capped := func(message string) fake.Habit { return fake.CapOutput(16384, http.StatusBadRequest, message) }
	for name, c := range map[string]struct {
		format        fake.Format
		profile       string
		habit         fake.Habit
		sent, warning string
	}{
		"Mistral":        {fake.Chat, "", fake.Mistral, `"max_tokens":32000`, ""},
		"chat template":  {fake.Chat, "", fake.StrictTemplate, `"messages":[{"role":"user"`, ""},
		"GPT on Chat":    {fake.Chat, "", fake.ReasoningGPT, `"input":[`, "uses the Responses API"},
		"effort":         {fake.Responses, "default_effort: minimal", fake.OnlyEfforts("low", "high"), `"effort":"low"`, "effort low"},
		"always thinks":  {fake.Messages, "default_effort: off", fake.AlwaysThinks, `"effort":"low"`, "effort low"},
		"Groq's cap":     {fake.Chat, "", capped("`max_completion_tokens` of %d must be less than or equal to `%d`"), `:16384`, "shorter"},
		"vLLM's cap":     {fake.Chat, "", capped("max_tokens=%d cannot be greater than max_model_len=%d."), `:4096`, "shorter"},
		"Claude's cap":   {fake.Messages, "", capped("max_tokens: %d > %d, which is the maximum for m-20250219"), `:16384`, "shorter"},
		"stream options": {fake.Chat, "", fake.RefuseField("stream_options", "Unknown field stream_options"), `"stream":true,"tools"`, "estimated"},
		"temperature": {
			fake.Messages, "chat_options: {temperature: 0.2, top_k: 5}",
			fake.RefuseField("temperature", "`temperature` is deprecated for this model."), `"top_k":5`, "refuses temperature",
		},
		"summary": {
			fake.Responses, "model_id: gpt-5.4",
			fake.RefuseField("summary", "Your organization must be verified to generate reasoning summaries."),
			`"reasoning":{"effort":"medium"}`, "may not show",
		},
		"binding": {
			fake.Messages, "model_id: claude-opus-5-5",
			fake.RefuseField("block_binding", "thinking.adaptive.block_binding: Extra inputs are not permitted"),
			`"thinking":{"display":"summarized","type":"adaptive"}`, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(c.format, e2e.Bash("true"), fake.Say("One."), fake.Say("Two."))
			w.Profile("fake", model.URL, c.format, c.profile)
			model.Adopt(c.habit)

			first := w.Run(e2e.Task("Go", "--events")...).OK()
			refused := refusals(model)
			w.Run(e2e.Task("Again", "-s", first.Session().ID)...).OK()

			harness.Contains(t, first.Stdout, c.warning)
			harness.Contains(t, string(e2e.LastRequest(model).Body), c.sent)
			harness.Equal(t, "some were refused", refused > 0, true)
			harness.Equal(t, "refusals after both runs", refusals(model), refused)
		})
	}
}

func TestAStoppedTurnCanBeContinuedOnMistral(t *testing.T) {
	for modelID, want := range map[string]int{"unknown": 3, "devstral-latest": 1} { // the cap, the ids, the order
		t.Run(modelID, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, e2e.Bash("true"), fake.Say("Done."))
			w.Profile("fake", model.URL, fake.Chat, "model_id: "+modelID)
			model.Adopt(fake.Mistral)

			id := w.Run(e2e.Task("Go", "--events", "--max-steps", "1")...).Session().ID
			w.Run(e2e.Task("Go on", "-s", id)...).OK()

			harness.Equal(t, "refusals for "+modelID, refusals(model), want)
		})
	}
}

func TestALowBalanceLowersTheCapOnlyWhileItLasts(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		fake.Fail(http.StatusPaymentRequired, "", "You requested up to 32000 tokens, but can only afford 27342."),
		fake.Say("One."), fake.Say("Two."),
		fake.Fail(http.StatusPaymentRequired, "", "You requested up to 32000 tokens, but can only afford 12."))

	w.Run(e2e.Task("Go")...).OK()
	harness.Contains(t, string(e2e.LastRequest(model).Body), ":27342")
	w.Run(e2e.Task("Go")...).OK()
	harness.Contains(t, string(e2e.LastRequest(model).Body), ":32000")
	harness.Contains(t, w.Run(e2e.Task("Go")...).Exits(1).Stderr, "out of credit")
}

func TestAnOptionThatIsMoreThanSamplingIsNeverLeftOut(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	w.Profile("fake", model.URL, fake.Chat, "chat_options: {reasoning_effort: low}")
	model.Adopt(fake.RefuseField("reasoning_effort", "Unknown field reasoning_effort"))

	harness.Contains(t, w.Run(e2e.Task("Go")...).Exits(1).Stderr, "Unknown field reasoning_effort", "chat_options")
	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestAHistoryThatIsRefusedIsRetoldAsText(t *testing.T) {
	for message, failedRuns := range map[string]int{"messages.1.content.0: no good": 0, "No good": 1} {
		t.Run(message, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Messages, e2e.Bash("echo lemons"), fake.Say("One."), fake.Say("Two."))
			model.Adopt(func(request fake.Request) fake.Step {
				if len(request.Calls()) == 0 {
					return nil
				}
				return fake.Fail(http.StatusBadRequest, "invalid_request_error", message)
			})

			id := w.Run(e2e.Task("Go", "--events")...).Exits(failedRuns).Session().ID
			w.Run(e2e.Task("Again", "-s", id)...).OK()

			harness.Contains(
				t,
				strings.Join(e2e.LastRequest(model).Texts(fake.User), "\n"),
				"Your call of bash",
				"lemons\n",
			)
			harness.Equal(t, "refusals", refusals(model), 1+failedRuns)
		})
	}
}

func TestAReplyThatTheServerCouldNotParseIsAskedForAgain(t *testing.T) {
	w := harness.New(t)
	w.Model(
		fake.Chat,
		fake.Fail(http.StatusBadRequest, "tool_use_failed", "Failed to call a function."),
		fake.Say("Done."),
	)

	harness.Contains(t, w.Run(e2e.Task("Go", "--events")...).OK().Stdout, `"max":3`, "Done.")
}

func TestNoRetriesMeansOneRequest(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Fail(http.StatusServiceUnavailable, "overloaded_error", "Busy"))
	w.Profile("fake", model.URL, fake.Chat, "http_max_retries: 2")
	w.Run("config", "set", "llm.retry.max_transient", "0").OK()

	w.Run(e2e.Task("Go")...).Exits(1)

	harness.Equal(t, "requests", len(model.Requests()), 1)
}

func TestARefusedReplyIsCounted(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Messages, fake.Raw(`{"stop_reason":"refusal","usage":{"input_tokens":777,"output_tokens":5}}`))

	lines := strings.Split(strings.TrimSpace(w.Run(e2e.Task("Go", "--events")...).Exits(1).Stdout), "\n")

	harness.Contains(t, lines[len(lines)-1], `"input_tokens":777`)
}

func TestThinkTagsAreReasoningInEveryFormat(t *testing.T) {
	e2e.EachWire(t, func(t *testing.T, w *harness.World, model *fake.Server) {
		model.Then(
			fake.Reply(fake.Say("<think>\nLook first.\n</think>\n\n"), e2e.Bash("true")),
			fake.Say("<think>Add them up.</think>4"),
		)

		harness.Equal(t, "stdout", w.Run(e2e.Task("Go")...).OK().Stdout, "4\n")
	})
}

func TestImagesPastAServersLimitAreLeftOutOldestFirst(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 300, 300)) // 120 KB in a request
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var file strings.Builder
	harness.Must(t, png.Encode(&file, noise))
	for name, habit := range map[string]fake.Habit{"bytes": fake.LimitBytes(200_000), "number": fake.LimitImages(1)} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Write("shot.png", file.String())
			view := fake.Call("view_image", fake.Args{"path": "shot.png"})
			model := w.Model(fake.Chat, view, view, fake.Say("Seen."))
			w.Profile("fake", model.URL, fake.Chat, "vision: true")
			model.Adopt(habit)

			harness.Contains(t, w.Run(e2e.Task("Look")...).OK().Stderr, "the oldest are left out")

			messages := e2e.LastRequest(model).Messages
			harness.Equal(t, "images", e2e.LastRequest(model).Images(), 1)
			harness.List(t, "the newest", messages[len(messages)-1].Images, "image/png")
		})
	}
}
