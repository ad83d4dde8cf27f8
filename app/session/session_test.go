package session_test

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"icode/app/session"
	"icode/ports"
	"icode/test/core"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// bench is an attended session on real adapters, as a front end sees it.
type bench struct {
	t       *testing.T
	session ports.Session
	model   *fake.Server
	dir     string
	next    func() (ports.Event, bool)
}

func open(t *testing.T, options ports.OpenOptions, script ...fake.Step) *bench {
	return openAltered(t, options, func(*session.Service) {}, script...)
}

func openAltered(t *testing.T, options ports.OpenOptions, alter func(*session.Service), script ...fake.Step) *bench {
	t.Parallel()
	c := core.New(t, script...)
	alter(c.Service)
	options.Dir, options.Model, options.Attended = c.Options.Dir, c.Options.Model, true
	s, err := c.Service.Open(t.Context(), options)
	harness.Must(t, err)
	_, events := s.Watch(t.Context())
	next, stop := iter.Pull(events)
	t.Cleanup(func() {
		stop()
		harness.Must(t, s.Close())
	})
	return &bench{t: t, session: s, model: c.Model, dir: options.Dir, next: next}
}

func (b *bench) do(command ports.Command) ports.Receipt {
	b.t.Helper()
	receipt, err := b.session.Do(b.t.Context(), command)
	harness.Must(b.t, err)
	return receipt
}

func (b *bench) refuses(command ports.Command, code ports.Code) {
	b.t.Helper()
	if _, err := b.session.Do(b.t.Context(), command); err == nil || ports.AsError(err).Code != code {
		b.t.Errorf("%#v: got %v, want %s", command, err, code)
	}
}

// await skips to the next event of a type. It fails at the end of a turn that had none.
func await[E ports.Event](b *bench) E {
	b.t.Helper()
	for {
		event, ok := b.next()
		if wanted, found := event.(E); found {
			return wanted
		}
		if _, ended := event.(ports.TurnEnded); ended || !ok {
			b.t.Fatalf("no %T before %+v", *new(E), event)
		}
	}
}

// sent is all that the last request said in one role.
func (b *bench) sent(role fake.Role) string {
	requests := b.model.Requests()
	return strings.Join(requests[len(requests)-1].Texts(role), "\n")
}

func TestSteeringJoinsTheTurnUnlessWithdrawn(t *testing.T) {
	release := make(chan struct{})
	b := open(t, ports.OpenOptions{}, fake.Reply(fake.Say("Working"), fake.Stall(release)), fake.Say("Noted"))
	b.refuses(ports.Steer{Text: "early"}, ports.CodeNoTurn)
	b.do(ports.Prompt{Text: "go"})
	await[ports.Delta](b)
	b.refuses(ports.Prompt{Text: "another"}, ports.CodeTurnRunning)
	b.refuses(ports.Reconfigure{}, ports.CodeTurnRunning)
	b.do(ports.Steer{Text: "second thoughts"})
	harness.Equal(t, "withdrawn", b.do(ports.Withdraw{}).Withdrawn[0].Text, "second thoughts")
	b.do(ports.Steer{Text: "use tabs"})
	close(release)
	end := await[ports.TurnEnded](b)
	harness.Equal(t, "answer", end.Answer, "Noted")
	harness.Equal(t, "sent", b.sent(fake.User), "go\nuse tabs")
}

func TestACancelKeepsTheTextSoFarAndHandsBackTheQueue(t *testing.T) {
	b := open(t, ports.OpenOptions{}, fake.Reply(fake.Say("Half an ans"), fake.Stall(nil)), fake.Say("wer"))
	b.do(ports.Prompt{Text: "go"})
	for text := ""; text != "Half an ans"; {
		text += await[ports.Delta](b).Text
	}
	b.do(ports.Steer{Text: "too late"})

	snapshot, _ := b.session.Watch(t.Context())
	if len(snapshot.Running) != 3 || snapshot.Running[1] != (ports.Delta{Kind: ports.PartText, Text: "Half an ans"}) {
		t.Errorf("a new watcher gets %+v", snapshot.Running)
	}
	b.do(ports.Cancel{})
	end := await[ports.TurnEnded](b)
	if end.Outcome != ports.TurnInterrupted || len(end.Unsent) != 1 {
		t.Fatalf("ended with %+v", end)
	}
	harness.Equal(t, "the retried turn", b.do(ports.Retry{}).Turn, 1)
	harness.Equal(t, "outcome", await[ports.TurnEnded](b).Outcome, ports.TurnOK)
	harness.Equal(t, "replayed", b.sent(fake.Assistant), "Half an ans")
}

func TestSkipEndsASleepAndTheWaitForARetry(t *testing.T) {
	b := open(t, ports.OpenOptions{}, fake.Call("sleep", fake.Args{"seconds": 3600}),
		fake.Reply(fake.Header("Retry-After", "500"), fake.Fail(429, "rate_limit_error", "slow down")), fake.Say("done"))
	b.do(ports.Skip{}) // with nothing to skip, it must not linger
	b.do(ports.Prompt{Text: "wait"})
	await[ports.CallStarted](b)
	b.do(ports.Skip{})
	await[ports.Retrying](b)
	b.do(ports.Skip{})
	harness.Equal(t, "answer", await[ports.TurnEnded](b).Answer, "done")
	harness.Contains(t, b.sent(fake.Tool), "The user ended the sleep")
}

func askPort() fake.Step {
	return fake.Call("ask_user", fake.Args{"questions": []fake.Args{{"question": "Which port?", "options": []fake.Args{{"label": "80"}, {"label": "443"}}}}})
}

func TestTheAgentsQuestions(t *testing.T) {
	for name, c := range map[string]struct {
		choice ports.Choice
		want   string
	}{
		"a label and a note":      {ports.Choice{Values: []string{"443"}, Note: "TLS"}, "A: 443 (note: TLS)"},
		"free text":               {ports.Choice{Values: []string{"any"}}, "A: any"},
		"left open":               {ports.Choice{}, "(not answered)"},
		"two where one was asked": {ports.Choice{Values: []string{"80", "443"}}, "ask_user_no_response"},
		"a note on free text":     {ports.Choice{Values: []string{"any"}, Note: "x"}, "ask_user_no_response"},
	} {
		t.Run(name, func(t *testing.T) {
			b := open(t, ports.OpenOptions{}, askPort(), fake.Say("ok"))
			b.do(ports.Prompt{Text: "serve"})
			answer := ports.Answer{QuestionID: await[ports.QuestionOpened](b).ID, Verdict: ports.AllowOnce, Choices: []ports.Choice{c.choice}}
			b.do(answer)
			b.refuses(answer, ports.CodeInvalidInput)
			await[ports.QuestionClosed](b)
			await[ports.TurnEnded](b)
			harness.Contains(t, b.sent(fake.Tool), c.want)
		})
	}
}

func TestAQuestionClosesWhenItTimesOut(t *testing.T) {
	b := open(t, ports.OpenOptions{AskTimeout: new(time.Millisecond)}, askPort(), fake.Say("ok"))
	b.do(ports.Prompt{Text: "serve"})
	await[ports.QuestionClosed](b)
	await[ports.TurnEnded](b)
	harness.Contains(t, b.sent(fake.Tool), "ask_user_timeout")
}

func TestClosingEndsTheQuestionTheCallAndTheTurn(t *testing.T) {
	b := open(t, ports.OpenOptions{}, askPort())
	b.do(ports.Prompt{Text: "serve"})
	await[ports.QuestionOpened](b)
	harness.Must(t, b.session.Close())
	await[ports.QuestionClosed](b)
	harness.Equal(t, "call", await[ports.ItemStored](b).Item.Result.Status, ports.CallInterrupted)
	harness.Equal(t, "turn", await[ports.TurnEnded](b).Outcome, ports.TurnInterrupted)
	b.refuses(ports.Prompt{Text: "again"}, ports.CodeSessionClosed)
}

func TestAPlanIsOfferedChangedAndCarriedOut(t *testing.T) {
	b := open(t, ports.OpenOptions{Mode: ports.ModeAuto},
		fake.Say("# Proposed plan\nPlan A"), fake.Say("Smaller.\n# Proposed plan\nPlan B"), fake.Say("Done"))
	b.do(ports.SetMode{Mode: ports.ModePlan})
	b.do(ports.Prompt{Text: "refactor"})
	b.do(ports.Answer{QuestionID: await[ports.QuestionOpened](b).ID, Reason: "smaller, please"})
	offer := await[ports.QuestionOpened](b)
	harness.Equal(t, "plan", offer.Plan.Text, "Plan B")
	b.do(ports.Answer{QuestionID: offer.ID, Verdict: ports.AllowOnce})
	harness.Equal(t, "mode", await[ports.SessionInfo](b).Mode, ports.ModeAuto)
	harness.Equal(t, "answer", await[ports.TurnEnded](b).Answer, "Done")
	harness.Contains(t, b.sent(fake.User), "Plan mode is on", "smaller, please", "accepted the plan", "Plan mode is off")

	requests := b.model.Requests()
	if first, last := requests[0], requests[2]; first.System != last.System || !slices.Equal(first.Tools, last.Tools) {
		t.Error("switching modes changed the start of the request")
	}
}

func TestTheUsersOwnCommandJoinsTheConversation(t *testing.T) {
	b := open(t, ports.OpenOptions{}, fake.Say("Seen"))
	b.do(ports.RunShell{Command: "echo marker-$((6*7))"})
	harness.Contains(t, await[ports.ItemStored](b).Item.Ran.Text, "marker-42")
	await[ports.TurnEnded](b)
	harness.Equal(t, "requests", len(b.model.Requests()), 0)
	b.do(ports.Prompt{Text: "what was that?"})
	await[ports.TurnEnded](b)
	harness.Contains(t, b.sent(fake.User), "$ echo marker-", "marker-42")
}

func TestReconfiguringKeepsTheConversationAndAFailureChangesNothing(t *testing.T) {
	b := open(t, ports.OpenOptions{}, fake.Say("one"), fake.Say("two"))
	b.do(ports.Prompt{Text: "first"})
	await[ports.TurnEnded](b)
	other := t.TempDir()
	harness.Must(t, os.WriteFile(filepath.Join(other, "AGENTS.md"), []byte("Use spaces."), 0o644))

	b.refuses(ports.Reconfigure{Agent: "QA", Dir: filepath.Join(other, "absent")}, ports.CodeWorkingDirMissing)
	b.refuses(ports.Reconfigure{Agent: "QA", Dir: other, Model: "absent"}, ports.CodeModelNotFound)
	if snapshot, _ := b.session.Watch(t.Context()); snapshot.Info.Agent != "Code" || snapshot.Info.Dir != b.dir {
		t.Errorf("after two failures: %+v", snapshot.Info)
	}
	b.do(ports.Reconfigure{Agent: "QA", Dir: other, Model: "openai/second"})
	b.do(ports.Prompt{Text: "again"})
	await[ports.TurnEnded](b)
	request := b.model.Requests()[1]
	if request.Model != "second" || slices.Contains(request.Tools, "edit_file") {
		t.Errorf("sent to %s with %v", request.Model, request.Tools)
	}
	harness.Contains(t, request.System, "read-only", "Use spaces.")
	harness.Contains(t, b.sent(fake.User), "first", "working directory has changed")
}

func TestRenamingAndGoingBackToTheAutomaticTitle(t *testing.T) {
	b := open(t, ports.OpenOptions{}, fake.Say("ok"))
	b.do(ports.Prompt{Text: "fix the build"})
	await[ports.TurnEnded](b)
	b.do(ports.Rename{Title: "Release blocker"})
	harness.Equal(t, "title", await[ports.SessionInfo](b).Title, "Release blocker")
	b.do(ports.Rename{})
	harness.Equal(t, "title", await[ports.SessionInfo](b).Title, "fix the build")
}

func TestASlowWatcherStallsNobodyAndLosesNothing(t *testing.T) {
	words := slices.Repeat([]fake.Step{fake.Say("word ")}, 2000)
	b := open(t, ports.OpenOptions{}, fake.Reply(words...))
	_, slow := b.session.Watch(t.Context())
	b.do(ports.Prompt{Text: "talk"})
	answer := await[ports.TurnEnded](b).Answer
	harness.Must(t, b.session.Close())

	var deltas []string
	var last ports.Event
	for last = range slow {
		if delta, ok := last.(ports.Delta); ok {
			deltas = append(deltas, delta.Text)
		}
	}
	if len(deltas) != 1 || deltas[0] != answer || ports.EventName(last) != "turn_ended" {
		t.Errorf("%d deltas, then %s", len(deltas), ports.EventName(last))
	}
}
