package acp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const permission = "session/request_permission"

func TestACPPermissionOffersANarrowAlways(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, e2e.Bash("git commit --allow-empty -m one"), e2e.Bash("git commit --allow-empty -m two"), fake.Say("Done."),
		e2e.Bash("git tag v1"), fake.Say("Declined."), e2e.Bash("git tag v1"), fake.Say("Declined."), e2e.Bash("git tag v1"), fake.Say("Declined."))
	e := w.ACP(nil)
	session := e.NewSession()
	e.Permit("allow_session")

	e.Prompt(session, "Commit twice")

	harness.Equal(t, "requests", len(e.Sent(permission)), 1)
	options := e.Sent(permission)[0].Get("options").List()
	harness.List(t, "ids", harness.Texts(options, "optionId"), "allow", "allow_project", "allow_session", "reject")
	harness.List(t, "kinds", harness.Texts(options, "kind"), "allow_once", "allow_always", "allow_always", "reject_once")
	harness.Contains(t, options[1].Text("name"), "git commit")
	harness.Equal(t, "commits", w.Git("log", "--format=%s"), "two\none\n")

	for _, answer := range []any{
		e2e.Object{"outcome": e2e.Object{"outcome": "selected", "optionId": "reject"}},
		e2e.Object{"outcome": e2e.Object{"outcome": "selected", "optionId": "not offered"}},
		harness.RPCError{Code: e2e.RPCInternal, Message: "Broken"},
	} {
		e.On(permission, func(harness.Value) any { return answer })
		harness.Equal(t, "stop", e.Prompt(session, "Tag"), "end_turn")
	}
	harness.Equal(t, "tags", w.Git("tag"), "")
	harness.Equal(t, "declined", strings.Count(fmt.Sprint(e2e.ToolResults(t, model, 5)), "did not run"), 3)
}

func TestACPSavesAProjectRuleOnlyForAClientThatMeansIt(t *testing.T) {
	always := func(option harness.Value) bool { return option.Text("kind") == "allow_always" }
	for name, c := range map[string]struct {
		reverse bool
		wanted  func(option harness.Value) bool
		saved   bool
	}{
		"the first always": {wanted: always},
		"the last always":  {wanted: always, reverse: true},
		"the project's":    {wanted: func(o harness.Value) bool { return o.Text("optionId") == "allow_project" }, saved: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat, e2e.Bash("git commit --allow-empty -m one"), fake.Say("Done."))
			e := w.ACP(nil)
			e.On(permission, func(params harness.Value) any {
				options := params.Get("options").List()
				if c.reverse {
					slices.Reverse(options)
				}
				picked := options[slices.IndexFunc(options, c.wanted)]
				return e2e.Object{"outcome": e2e.Object{"outcome": "selected", "optionId": picked.Text("optionId")}}
			})

			e.Prompt(e.NewSession(), "Commit")

			harness.Equal(t, "commits", w.Git("log", "--format=%s"), "one\n")
			harness.Equal(t, "saved", strings.Contains(w.Run("approval", "list").OK().Stdout, "git commit"), c.saved)
		})
	}
}

func TestACPPermissionShowsAllOfALongCommand(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("echo "+strings.Repeat("x", 300)+"\ntouch hidden"), fake.Say("Done."))
	e := w.ACP(nil)
	e.Permit("reject")

	e.Prompt(e.NewSession(), "Go")

	harness.Contains(t, e.Sent(permission)[0].Text("toolCall.content"), "touch hidden")
}

func TestACPCancelEndsAPromptWhereverItIs(t *testing.T) {
	for name, c := range map[string]struct {
		step  fake.Step
		mode  string
		await func(*harness.Editor)
	}{
		"stream":     {fake.Reply(fake.Say("Half"), fake.Stall(nil)), "bypass", func(e *harness.Editor) { e.AwaitUpdate("agent_message_chunk") }},
		"tool":       {e2e.Bash("echo started; sleep 600"), "bypass", func(e *harness.Editor) { e.AwaitUpdate("tool_call_update") }},
		"permission": {e2e.Bash("touch ran"), "manual", func(e *harness.Editor) { e.AwaitSent(permission) }},
		"question":   {askPort(), "manual", func(e *harness.Editor) { e.AwaitSent(requestInput) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat, c.step, fake.Say("Back."))
			e := w.ACP(nil, "--approval", c.mode)
			e.On(permission, never)
			e.On(requestInput, never)
			session := e.NewSession()
			prompt := e.Send("session/prompt", harness.Says(session, "Go"))
			c.await(e)
			harness.Contains(t, e.Refused(e2e.RPCBadParams, "session/prompt", harness.Says(session, "Also")).String(), "turn_running")
			e.Refused(e2e.RPCBadParams, "session/load", in(w.Dir, session))

			e.Notify("session/cancel", of(session))

			harness.Equal(t, "stop", e.Result(prompt).Text("stopReason"), "cancelled")
			harness.List(t, "later updates", updatesBefore(e, e.Send("session/list", nil)), updatesBefore(e, prompt)...)
			harness.Equal(t, "next stop", e.Prompt(session, "Again"), "end_turn")
			harness.Equal(t, "the command ran", w.Exists("ran"), false)
		})
	}
}

func never(harness.Value) any { return nil }

func TestACPCancelNeverOvertakesItsPrompt(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat).Otherwise(fake.Stall(nil))
	e := w.ACP(nil)
	session := e.NewSession()
	for i := range 20 {
		prompt := e.Send("session/prompt", harness.Says(session, "Go"))
		if i%2 == 0 {
			e.Notify("session/cancel", of(session))
		} else {
			e.Notify("$/cancel_request", e2e.Object{"requestId": prompt})
		}
		harness.Equal(t, "stop", e.Result(prompt).Text("stopReason"), "cancelled")
	}
	prompt := e.Send("session/prompt", harness.Says(session, "Go"))
	e.Call("session/close", of(session))
	harness.Equal(t, "stop on close", e.Result(prompt).Text("stopReason"), "cancelled")
}

func TestACPPlanModeAsksToCarryThePlanOut(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say("# Proposed plan\nTouch it."), fake.Say("Doing it."))
	e := w.ACP(nil, "--approval", "plan")
	e.Permit("allow")

	e.Prompt(e.NewSession(), "Plan")

	harness.Equal(t, "kind", e.Sent(permission)[0].Text("toolCall.kind"), "switch_mode")
	harness.List(t, "status", harness.Texts(e.Updates("tool_call_update"), "status"), "completed")
	harness.List(t, "modes", harness.Texts(e.Updates("current_mode_update"), "currentModeId"), "manual")
}

func TestACPAsksOnlyWhenTheJudgeHasNotPassedACall(t *testing.T) {
	w := harness.New(t)
	pass := fake.From(func(request fake.Request) fake.Step {
		var dossier struct{ Check string }
		_ = json.Unmarshal([]byte(request.Texts(fake.User)[0]), &dossier) // without it, the verdict is refused
		return fake.Say(fmt.Sprintf(`{"check":%q,"safe":true,"reason":"Harmless."}`, dossier.Check))
	})
	w.Model(fake.Chat, e2e.Bash("touch passed"), pass, e2e.Bash("touch ran"), fake.Fail(400, "invalid_request_error", "No judge."), fake.Say("Done."))
	e := w.ACP(nil, "--approval", "auto")
	e.Permit("allow")

	e.Prompt(e.NewSession(), "Go")

	harness.Equal(t, "requests", len(e.Sent(permission)), 1)
	harness.Contains(t, e.Sent(permission)[0].Text("toolCall.content"), "No judge.")
	harness.Contains(t, e.AwaitSent("_chrys/approval_reviewed").String(), `"approved":true`, "Harmless.")
	harness.Equal(t, "the commands ran", w.Exists("passed") && w.Exists("ran"), true)
}

const requestInput = "_chrys/request_input"

func askPort() fake.Step {
	return fake.Call("ask_user", fake.Args{"questions": []e2e.Object{
		{"question": "Which port?", "header": "Port", "options": []e2e.Object{{"label": "80"}, {"label": "8080", "description": "Unprivileged"}}},
		{"question": "Which checks?", "multi_select": true, "options": []e2e.Object{{"label": "vet"}, {"label": "lint"}}},
		{"question": "What name?"},
	}})
}

func TestACPQuestionsReachEveryKindOfClient(t *testing.T) {
	answers := func(first ...string) e2e.Object {
		return e2e.Object{"answers": []e2e.Object{{"values": first, "note": "for now"}, {"values": []string{"vet", "lint"}}, {"values": []string{"Ada"}}}}
	}
	forms := e2e.Object{"elicitation": e2e.Object{"form": e2e.Object{}}}
	const answered = "Q: Which port?\nA: 8080 (note: for now)\nQ: Which checks?\nA: vet; lint\nQ: What name?\nA: Ada"
	for name, c := range map[string]struct {
		capabilities e2e.Object
		method       string
		reply        any
		want         string
	}{
		"extension":      {nil, requestInput, answers("8080"), answered},
		"two for one":    {nil, requestInput, answers("80", "8080"), "ask_user_no_response"},
		"cancelled":      {nil, requestInput, e2e.Object{"cancelled": true}, "ask_user_no_response"},
		"wrong shape":    {nil, requestInput, e2e.Object{"answers": "yes"}, "ask_user_no_response"},
		"neither":        {nil, "", nil, "cannot show questions"},
		"form declined":  {forms, "elicitation/create", e2e.Object{"action": "decline"}, "ask_user_no_response"},
		"form own words": {forms, "elicitation/create", e2e.Object{"action": "accept", "content": e2e.Object{"question_1_other": "443"}}, "A: 443\nQ: Which checks?\nA: (not answered)"},
		"form": {forms, "elicitation/create", e2e.Object{"action": "accept", "content": e2e.Object{
			"question_1": "8080", "question_1_other": "for now", "question_2": []string{"vet", "lint"}, "question_3": "Ada",
		}}, answered},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, askPort(), fake.Say("Thanks."))
			e := w.ACP(c.capabilities)
			e.On(c.method, func(harness.Value) any { return c.reply })

			harness.Equal(t, "stop", e.Prompt(e.NewSession(), "Ask me"), "end_turn")

			harness.Contains(t, e2e.ToolResults(t, model, 1)[0], c.want)
		})
	}
}

func TestACPQuestionTimesOutAndIsWithdrawn(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, askPort(), fake.Say("Going on."))
	e := w.ACP(nil, "--ask-user-timeout", "0.2")
	e.On(requestInput, never)

	harness.Equal(t, "stop", e.Prompt(e.NewSession(), "Ask me"), "end_turn")

	asked := e.AwaitSent(requestInput)
	harness.Equal(t, "caller", asked.Text("callerName"), "Code")
	harness.Equal(t, "question", asked.Text("questions.2"), `{"header":"","multiSelect":false,"options":[],"question":"What name?"}`)
	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "ask_user_timeout")
	e.AwaitSent("$/cancel_request")
}

const ping = "_chrys/ping"

func TestACPDoesNotWaitForAClientThatDropsQuestions(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, askPort(), fake.Say("Which port?"))
	e := w.ACP(nil)
	e.On(ping, never)
	e.On(requestInput, never)

	harness.Equal(t, "stop", e.Prompt(e.NewSession(), "Ask me"), "end_turn")

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "cannot show questions", "in your reply")
}

func TestACPGivesAPersonTimeInAClientThatAnswersRequests(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, askPort(), fake.Say("Going on."))
	e := w.ACP(nil, "--ask-user-timeout", "4") // longer than a silent client gets
	e.On(requestInput, never)

	e.Prompt(e.NewSession(), "Ask me")

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "ask_user_timeout")
}

func TestACPQuestionsReachAClientThatAnswersNothingElse(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, askPort(), fake.Say("Thanks."))
	e := w.ACP(nil)
	e.On(ping, never)
	e.On(requestInput, func(harness.Value) any {
		return e2e.Object{"answers": []e2e.Object{{"values": []string{"80"}}, {}, {}}}
	})

	e.Prompt(e.NewSession(), "Ask me")

	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "A: 80")
}
