package run

import (
	"encoding/json"
	"fmt"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestUsageCountsTheJudgeAlsoAfterAResume(t *testing.T) {
	w := harness.New(t)
	passes := fake.From(func(request fake.Request) fake.Step {
		var dossier struct{ Check string }
		_ = json.Unmarshal([]byte(request.Texts(fake.User)[0]), &dossier)
		return fake.Reply(fake.Say(fmt.Sprintf(`{"check":%q,"safe":true}`, dossier.Check)), fake.Usage(30, 3))
	})
	done := fake.Reply(fake.Say("Done."), fake.Usage(100, 10))
	w.Model(fake.Chat, fake.Reply(e2e.Bash("touch made"), fake.Usage(100, 10)), passes, done, done)
	id := w.Run(e2e.Task("first", "--approval", "auto", "--json")...).Answer().SessionID
	totals := harness.EventsOf[ports.UsageTotals](w.Run(e2e.Task("second", "-s", id, "--events")...).OK())
	harness.Equal(t, "usage", totals[len(totals)-1].Session, ports.Usage{Input: 330, Output: 33})
}

func TestUsageCountsAVerdictThatWasRefused(t *testing.T) {
	w := harness.New(t)
	refused := fake.Raw(`data: {"choices":[{"delta":{},"finish_reason":"content_filter"}],` +
		`"usage":{"prompt_tokens":30,"completion_tokens":3}}` + "\n\ndata: [DONE]\n\n")
	w.Model(fake.Chat, fake.Reply(e2e.Bash("touch made"), fake.Usage(100, 10)), refused,
		fake.Reply(fake.Say("Done."), fake.Usage(100, 10)))
	totals := harness.EventsOf[ports.UsageTotals](w.Run(e2e.Task("Go", "--approval", "auto", "--events")...).OK())
	harness.Equal(t, "usage", totals[len(totals)-1].Session, ports.Usage{Input: 230, Output: 23})
}
