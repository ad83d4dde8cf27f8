package run

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func rateLimited(seconds string) fake.Step {
	return fake.Reply(fake.Header("Retry-After", seconds), fake.Fail(http.StatusTooManyRequests, "rate_limit_error", "Slow down"))
}

func TestBrokenRepliesAreRetriedWithoutTrace(t *testing.T) {
	t.Parallel()
	for name, breakage := range map[string]fake.Step{
		"cut":        fake.Cut(),
		"unfinished": fake.Unfinished(),
		"silent":     fake.Stall(nil),
		"overloaded": fake.Fail(http.StatusOK, "overloaded_error", "Overloaded"),
	} {
		t.Run(name, func(t *testing.T) {
			e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
				model := w.Serve(fake.Reply(fake.Say("Half"), fake.CallText("bash", `{"command":"touch ran`), breakage))
				model.Otherwise(fake.Say("Whole."))
				w.Profile("flaky", model.URL, format, "http_read_timeout: 1")

				run := w.Run(e2e.Task("Go", "-m", "flaky")...).OK()

				harness.Equal(t, "answer", run.Stdout, "Whole.\n")
				harness.Contains(t, run.Stderr, "↻ ", "(attempt 1/")
				harness.Equal(t, "the call ran", w.Exists("ran"), false)
				harness.List(t, "replayed replies", e2e.LastRequest(model).Texts(fake.Assistant))
			})
		})
	}
}

func TestRetriesAreBounded(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(fake.Reply(e2e.Bash("touch ran"), fake.Cut()))
	w.Setenv("CHRYS_MAX_TRANSIENT_RETRIES", "1")

	run := w.Run(e2e.Task("Go", "--json")...)

	run.Fails(ports.CodeTurnFailed)
	harness.Equal(t, "stdout", run.Stdout, "")
	harness.Equal(t, "requests", len(model.Requests()), 2)
	harness.Equal(t, "the call ran", w.Exists("ran"), false)
}

func TestLastingFailuresAreNotRetried(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format)
		for i, failure := range []fake.Step{
			fake.Reply(fake.Say("Half"), fake.Fail(http.StatusOK, "invalid_request_error", "The server's words")),
			fake.Fail(http.StatusBadRequest, "invalid_request_error", "The server's words"),
			fake.Fail(http.StatusUnauthorized, "authentication_error", "The server's words on test-key"),
			fake.Fail(http.StatusTooManyRequests, "insufficient_quota", "The server's words"),
		} {
			model.Then(failure)

			run := w.Run(e2e.Task("Go")...).Exits(1)

			harness.Contains(t, run.Stderr, "Error: ", "detail: ", "The server's words")
			harness.Lacks(t, run.Stderr, "test-key")
			harness.Equal(t, "requests", len(model.Requests()), i+1)
		}
	})
}

func TestShortRetryAfterIsShownAndHonoured(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, rateLimited("2"), fake.Say("Done."))

	run := w.Run(e2e.Task("Go", "--events")...).OK()

	wait, took := harness.EventsOf[ports.Retrying](run)[0].WaitMS, harness.EventsOf[ports.TurnEnded](run)[0].DurationMS
	if wait < 2000 || took < 2000 {
		t.Errorf("announced a wait of %d ms and took %d ms, want 2000 or more", wait, took)
	}
}

func TestLongRetryAfterFailsAtOnceWithTheResetTime(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Messages, rateLimited("10800"))

	failure := w.Run(e2e.Task("Go", "--json")...).Fails(ports.CodeTurnFailed)

	requireMatch(t, failure.Error, `\d\d:\d\d`)
}

func TestPromptCutByTheServerIsWarnedOf(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Reply(fake.Usage(2050, 5), fake.Say("Eh?")))

	run := w.Run(e2e.Task(strings.Repeat("word ", 6400), "--quiet")...).OK()

	harness.Contains(t, run.Stderr, "Warning: ", "OLLAMA_CONTEXT_LENGTH")
}

func TestSlowServerIsShownAsAwaitedAndItsUsageEstimated(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	w.Model(fake.Chat, fake.Reply(fake.Stall(release), fake.Usage(0, 0), fake.Say("At last.")))

	process := w.Start(e2e.Task("Go", "--events")...)
	process.AwaitOutput(`"type":"waiting"`)
	close(release)

	if usage := harness.EventsOf[ports.TurnEnded](process.Wait().OK())[0].Usage; !usage.Estimated || usage.Input == 0 {
		t.Errorf("want an estimate, got %+v", usage)
	}
}

func TestRepeatingModelIsToldAndThenStopped(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat)
	model.Otherwise(e2e.Bash("echo same"))

	w.Run(e2e.Task("Go", "--json")...).Fails(ports.CodeToolLoop)

	harness.Lacks(t, string(model.Requests()[2].Body), "same call")
	harness.Contains(t, string(model.Requests()[3].Body), "same call")
}

func TestServerThatNeverAnswersEndsInATimeout(t *testing.T) {
	w := harness.New(t)
	w.Profile("mute", w.Serve(fake.Stall(nil)).URL, fake.Chat, "http_read_timeout: 1")
	w.Setenv("CHRYS_MAX_TRANSIENT_RETRIES", "0")

	harness.Contains(t, w.Run(e2e.Task("Go", "-m", "mute", "--json")...).Fails(ports.CodeTimeout).Error, "http_read_timeout")
}

func TestPacedStreamOutlastsTheReadTimeout(t *testing.T) {
	w := harness.New(t)
	text := strings.Repeat("word ", 120)
	w.Profile("slow", w.Serve(fake.Reply(fake.Pace(50*time.Millisecond), fake.Say(text))).URL, fake.Chat, "http_read_timeout: 2")

	harness.Equal(t, "answer", w.Run(e2e.Task("Go", "-m", "slow", "--json")...).Answer().Result, text)
}

func TestProxyErrorPageIsRetriedSilently(t *testing.T) {
	w := harness.New(t)
	page := fake.Reply(fake.Status(http.StatusBadGateway), fake.Header("Content-Type", "text/html"), fake.Raw("<h1>Bad Gateway</h1>"))
	w.Profile("proxied", w.Serve(page, fake.Say("Done.")).URL, fake.Chat, "http_max_retries: 1")

	harness.Lacks(t, w.Run(e2e.Task("Go", "-m", "proxied")...).OK().Stderr, "Retrying")
}
