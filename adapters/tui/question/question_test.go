package question_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"icode/adapters/tui/question"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/uitest"
	"icode/ports"
)

const pause = 350 * time.Millisecond

// chat stands in for the screen under the dialogs.
type chat struct {
	*uitest.Screen
	t       *testing.T
	queue   *question.Queue
	on      map[ports.BoolKey]bool
	answers []ports.Answer
	draft   string
}

func newChat(t *testing.T, width, height int) *chat {
	c := &chat{Screen: uitest.New(t, width, height), t: t, on: map[ports.BoolKey]bool{}}
	c.queue = question.NewQueue(c.Env, question.Deps{
		Answer:    func(a ports.Answer) { c.answers = append(c.answers, a) },
		Interrupt: func() { c.queue.Clear() },
		TypeAhead: func(input ui.Input) { c.draft += input.(ui.Key).Text },
		Settings:  func() ports.Settings { return switches{on: c.on} },
	})
	c.Show(c)
	return c
}

type switches struct {
	ports.Settings
	on map[ports.BoolKey]bool
}

func (s switches) Bool(key ports.BoolKey) bool { return s.on[key] }

func (c *chat) Draw(canvas ui.Canvas) {
	canvas.Line(0, 0, ui.Span{Text: "the conversation"})
	if card := c.queue.Inline(); card != nil {
		width, height := canvas.Size()
		card.Draw(canvas.Sub(0, height-card.Height(width), width, card.Height(width)))
	}
}

func (c *chat) Handle(input ui.Input) bool { return c.queue.Asking() && c.queue.Inline().Handle(input) }

func (c *chat) open(q ports.Question) {
	c.queue.Apply(ports.QuestionOpened{Question: q})
	c.Paint()
}

// ask opens a question and lets the keyboard rest.
func (c *chat) ask(q ports.Question) {
	c.open(q)
	c.Advance(pause)
}

func (c *chat) wantAnswers(want ...ports.Answer) {
	c.t.Helper()
	for i := range want {
		want[i].QuestionID = "q"
	}
	if !reflect.DeepEqual(c.answers, want) {
		c.t.Errorf("the answers are %+v, want %+v", c.answers, want)
	}
}

func command(review ports.Review) ports.Question {
	return ports.Question{ID: "q", Agent: "Code", Approval: &ports.Approval{
		Call:      ports.CallInfo{Tool: "shell", Title: ports.Title{Verb: "run", Subject: "go test ./..."}},
		Arguments: `{"command":"go test ./...","reason":"Check the fix"}`,
		Preview:   ports.View{Terminal: &ports.TerminalView{Command: "go test ./...", Dir: "/src/shop"}},
		Reason:    "go is not known to be read-only", Rules: []string{"go test *"}, Subjects: []string{"go test ./..."},
		Review: review, ReviewNote: "It runs code that was just downloaded.",
	}}
}

func TestApprovalScreens(t *testing.T) {
	edit := ports.Question{ID: "q", Agent: "Code", Approval: &ports.Approval{
		Call:   ports.CallInfo{Tool: "edit_file", Title: ports.Title{Verb: "edit", Subject: "cart.go"}},
		Reason: "it is outside the repository",
		Preview: ports.View{Diff: &ports.DiffView{Path: "/src/cart.go", Added: 30, Removed: 1,
			Unified: "@@ -7,2 +7,31 @@\n func total() int {\n-\treturn 0\n" + strings.Repeat("+\tsum += price // with tax\n", 30)}},
	}}
	for _, c := range []struct {
		name          string
		width, height int
		question      ports.Question
	}{
		{"command", 80, 24, command("")},
		{"flagged-small", 60, 15, command(ports.ReviewFlagged)},
		{"diff", 80, 24, edit},
	} {
		chat := newChat(t, c.width, c.height)
		chat.ask(c.question)
		chat.Golden(c.name)
	}
}

func TestALongVerdictLeavesTheCommandInSight(t *testing.T) {
	c, q := newChat(t, 60, 15), command(ports.ReviewFlagged)
	q.Approval.ReviewNote = strings.Repeat("It looks risky. ", 200) + "END"
	c.ask(q)
	c.Want("$ go test ./...", "It looks risky.", "Decline")
	c.Press("end")
	c.Want("END", "Until this session ends")
}

func TestApprovalByKeyboard(t *testing.T) {
	for keys, want := range map[string]ports.Answer{
		"y":                   {Verdict: ports.AllowOnce},
		"esc Y":               {Verdict: ports.AllowOnce},
		"N":                   {},
		"right enter":         {Verdict: ports.AllowForSession},
		"tab tab enter":       {Verdict: ports.AllowForProject},
		"r n a y enter":       {Reason: "nay"},
		"r n o shift+tab y n": {Reason: "no"},
		"right right right enter space - v enter": {Verdict: ports.AllowOnce, Arguments: `{"command":"go test ./... -v","reason":"Check the fix"}`},
		"tab tab tab enter x esc enter enter":     {Verdict: ports.AllowOnce},
	} {
		t.Run(keys, func(t *testing.T) {
			c := newChat(t, 80, 24)
			c.ask(command(""))
			c.Press(strings.Fields(keys)...)
			c.wantAnswers(want)
		})
	}
}

func TestAnEditedRuleMustCoverTheCall(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(command(""))
	c.Click("Edit rule")
	c.Press("backspace", "x", "enter")
	c.Want("does not cover this call")
	c.Press("backspace")
	c.Type("./...\n\n")
	c.Want("exactly `go test ./...`")
	c.wantAnswers()
	c.Advance(pause)
	c.Press("down", "enter")
	c.wantAnswers(ports.Answer{Verdict: ports.AllowForProject, Rules: []string{"go test ./..."}})
}

func TestAnApprovalSetAsideComesBackAsItWasOrGoesWithItsQuestion(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(command(""))
	c.Press("r", "n", "o", "ctrl+l")
	if c.Depth() != 0 || c.queue.Inline() != nil || !c.queue.Asking() {
		t.Fatal("the chat cannot be used")
	}
	c.queue.BringBack()
	c.Advance(pause)
	c.Press("enter")
	c.wantAnswers(ports.Answer{Reason: "no"})

	c.queue.Clear()
	c.ask(command(""))
	c.Press("ctrl+l")
	c.queue.Apply(ports.QuestionClosed{ID: "q"})
	if c.queue.BringBack(); c.Depth() != 0 {
		t.Error("a closed question came back")
	}
}

func TestOtherCallsShowTheirArgumentsAndEditThemAsJSON(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(ports.Question{ID: "q", Approval: &ports.Approval{Reason: "it is remote", Arguments: `{"url":"a\u001b[2Jb","depth":2}`}})
	c.Want("depth: 2", "url: a")
	c.WantNot("\x1b", "For session")
	c.Click("Edit")
	c.Press("backspace", "enter")
	c.Want("not a JSON object")
	c.wantAnswers()
}

func TestTypeAheadNeverAnswersAndIsKept(t *testing.T) {
	c := newChat(t, 80, 24)
	c.open(command(""))
	c.Click("Allow")
	for _, key := range []string{"y", "e", "s", "enter", "enter"} {
		c.Advance(pause - time.Millisecond)
		c.Press(key)
	}
	c.Advance(time.Second)
	c.Type("ever\n") // the writer paused, and went on without looking up
	if c.wantAnswers(); c.draft != "yesever" {
		t.Errorf("the draft is %q", c.draft)
	}
	c.Advance(pause)
	c.Click("For project")
	c.wantAnswers(ports.Answer{Verdict: ports.AllowForProject})
}

func TestADoubleKeyPressAnswersOnlyOneQuestion(t *testing.T) {
	c := newChat(t, 80, 24)
	second := command("")
	second.ID = "second"
	c.ask(command(""))
	c.ask(second)
	c.Want("1 more waiting")
	c.Press("y", "y")
	c.wantAnswers(ports.Answer{Verdict: ports.AllowOnce})
	if c.Press("ctrl+b"); c.Depth() != 0 {
		t.Error("the turn was not interrupted")
	}
}

func TestADeferredApprovalOpensOnlyIfTheJudgeHasDoubts(t *testing.T) {
	for review, shows := range map[ports.Review]string{
		ports.ReviewPassed: "", ports.ReviewFlagged: "Flagged by Auto-Review", ports.ReviewFailed: "Auto-Review failed",
	} {
		c := newChat(t, 80, 24)
		c.on[ports.DeferApproval] = true
		c.open(command(ports.ReviewPending))
		c.on[ports.DeferApproval] = false // too late for this one
		if c.open(command(ports.ReviewPending)); c.Depth() != 0 || !c.queue.Reviewing() {
			t.Error("the review is not deferred")
		}
		if c.open(command(review)); c.queue.Asking() != (shows != "") || !strings.Contains(c.Text(), shows) {
			t.Errorf("%s shows:\n%s", review, c.Text())
		}
	}
}

func TestAKeyOnItsWayDoesNotOverruleAFlag(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(command(ports.ReviewPending))
	c.Want("Evaluating")
	c.open(command(ports.ReviewFlagged))
	c.Press("y")
	c.wantAnswers()
	c.Advance(pause)
	c.Press("enter")
	c.wantAnswers(ports.Answer{Verdict: ports.Decline})
}

func TestADialogClosesWithItsQuestion(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(command(ports.ReviewPending))
	if c.queue.Apply(ports.QuestionClosed{ID: "q"}); c.Depth() != 0 {
		t.Error("the dialog outlived its question")
	}
}

func TestPlanOffer(t *testing.T) {
	for keys, want := range map[string]ports.Answer{
		"y":             {Verdict: ports.AllowOnce},
		"right enter":   {Verdict: ports.AllowOnce, Mode: ports.ModeAuto},
		"esc":           {},
		"r t r y enter": {Reason: "try"},
	} {
		c := newChat(t, 80, 24)
		c.ask(ports.Question{ID: "q", Agent: "Code", Plan: &ports.PlanOffer{Text: "## Fix the total\n\n1. Add tax in `cart.go`.\n2. Run the tests."}})
		c.Golden("plan")
		c.Press(strings.Fields(keys)...)
		c.wantAnswers(want)
	}
}

func form(count int) ports.Question {
	return ports.Question{ID: "q", Agent: "Code", Form: &ports.Form{Fields: []ports.FormField{
		{Question: "Which database should it use?", Header: "Database", Options: []ports.FormOption{
			{Label: "SQLite", Description: "One file, no server"}, {Label: "Postgres", Description: "For many writers"}}},
		{Question: "Which platforms matter?", Header: "Platforms", MultiSelect: true, Options: []ports.FormOption{
			{Label: "Linux"}, {Label: "macOS"}, {Label: "Windows"}}},
		{Question: "Anything else?"},
	}[:count]}}
}

func submitted(choices ...ports.Choice) ports.Answer {
	return ports.Answer{Verdict: ports.AllowOnce, Choices: choices}
}

func TestSeveralQuestionsEndInASummary(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(form(3))
	c.Golden("form")
	c.Type("2\n 3mostly\n\n")
	c.Golden("summary")
	c.wantAnswers()
	c.Click("Database")
	c.Click("SQLite")
	c.Click("Summary")
	c.Click("Submit answers")
	c.wantAnswers(submitted(ports.Choice{Values: []string{"SQLite"}}, ports.Choice{Values: []string{"Linux", "Windows"}, Note: "mostly"}, ports.Choice{}))
}

func TestOneQuestionIsSentAtOnce(t *testing.T) {
	for typed, want := range map[string]string{"\n": "SQLite", "2\n": "Postgres", "MySQL 8\n": "MySQL 8", "\t\t\nx\n": "x"} {
		c := newChat(t, 60, 15)
		c.ask(form(1))
		c.Type(typed)
		c.wantAnswers(submitted(ports.Choice{Values: []string{want}}))
	}
}

func TestEscAsksAgainBeforeDiscardingAnswers(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(form(2))
	c.Press("1", "esc")
	c.Want("again to discard")
	c.wantAnswers()
	c.Press("esc")
	c.wantAnswers(ports.Answer{})
}

func TestAnswerInlineKeepsTheAnswersAndHoldsForOneQuestion(t *testing.T) {
	c := newChat(t, 80, 24)
	c.ask(form(1))
	c.Press("2")
	c.Click("Answer Inline")
	c.Golden("inline")
	if c.Depth() != 0 || c.queue.Inline().Handle(ui.Key{Name: "pgup"}) {
		t.Error("the conversation cannot be scrolled")
	}
	c.Press("enter")
	c.wantAnswers(submitted(ports.Choice{Values: []string{"Postgres"}}))
	for _, inline := range []bool{false, true} {
		c.queue.Clear()
		c.on[ports.AskInline] = inline
		if c.ask(form(1)); (c.queue.Inline() != nil) != inline {
			t.Errorf("the setting, at %v, is not followed", inline)
		}
	}
}

func TestTheTimeLeftCountsDownAndThenNothingPaints(t *testing.T) {
	c := newChat(t, 80, 24)
	q := form(1)
	q.Deadline = c.Env.Now().Add(2 * time.Minute)
	c.open(q)
	c.Want("2 min left")
	c.Advance(90 * time.Second)
	c.Want("30 s left")
	c.queue.Apply(ports.QuestionClosed{ID: "q"})
	if c.Advance(time.Second); !c.Idle() || c.Depth() != 0 {
		t.Error("the countdown outlived its question")
	}
}
