// Package approval carries out the decisions of domain/approval: it asks the
// person or the judge model, and remembers what was allowed.
package approval

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"icode/app/toolrun"
	policy "icode/domain/approval"
	"icode/domain/clip"
	"icode/ports"
)

// Host is the session as approval sees it.
type Host interface {
	ports.Person
	Mode() ports.ApprovalMode
	Cause() ports.Cause
	Emit(ports.Event)
}

// Approver decides on the calls of one agent. It implements toolrun.Approver.
// A sub-agent's is a copy with its own Agent and Policy.Filter.
type Approver struct {
	SessionID, Agent string
	Policy           policy.Policy
	Host             Host
	// Conversation is what the judge finds the user's requests in.
	Conversation func() []ports.Item
	Clock        ports.Clock
	State        *State
	Saved        Store
	// Judge connects to the model that reviews calls in auto mode.
	Judge func() (ports.Model, error)
	// Timeout limits the wait for a person; 0 is no limit.
	Timeout time.Duration
}

// Approve implements toolrun.Approver.
func (a *Approver) Approve(ctx context.Context, call toolrun.Call) (json.RawMessage, error) {
	decision := a.decide(ctx, call)
	if !needsAnswer(decision) || call.Edited {
		return nil, refusal(decision)
	}
	if err := a.State.beginAsking(ctx); err != nil {
		return nil, err
	}
	defer a.State.endAsking()
	for {
		// While the call waited, the mode may have changed, or an answer left a rule that covers it.
		decision = a.decide(ctx, call)
		if !needsAnswer(decision) {
			return nil, refusal(decision)
		}
		edited, err := a.ask(ctx, call, decision)
		if !errors.Is(err, errJudgeDismissed) {
			return edited, err
		}
	}
}

// refusal is nil unless the decision is to deny.
func refusal(decision policy.Decision) error {
	if decision.Verdict != policy.Deny {
		return nil
	}
	advice := "Do not try to get the same done another way."
	if decision.OnlyReading {
		advice = "Change nothing. " + waysToRead
	}
	return &toolrun.Denial{
		Problem: "denied",
		Message: "The call was refused: " + decision.Reason + ". It did not run. " + advice,
	}
}

// waysToRead is for a call that may have been harmless, but is not known to be.
const waysToRead = "If you only meant to read, use read_file, grep or glob, " +
	"or a plain command such as ls, cat, head, wc, git log or git diff."

// Withheld returns the test for the files that a search below root must pass over, or nil.
func (a *Approver) Withheld(root string) func(path string) bool {
	return a.Policy.Withheld(root, a.Host.Mode())
}

func needsAnswer(d policy.Decision) bool { return d.Verdict == policy.Ask || d.Verdict == policy.Judge }

func (a *Approver) decide(ctx context.Context, call toolrun.Call) policy.Decision {
	rules, senders := a.Policy, a.Host.Cause().Dirs
	rules.Visiting = a.anyElsewhere(senders)
	return rules.Decide(call.CallInfo, a.Host.Mode(), func() []string {
		project := a.Saved.projectOf(a.Policy.Dir, a.Policy.UserHome)
		saved, err := a.Saved.rulesIn(ctx, project)
		if err != nil && a.State.firstComplaint() {
			a.Host.Emit(ports.Warnf("approval_rules", "%v", err))
		}
		all := slices.Concat(saved, a.State.rulesOf(project.ID))
		switch {
		case len(senders) == 0:
			return all
		case rules.Visiting:
			return a.State.confirmedOf(all)
		}
		return append(saved, a.State.confirmedOf(all)...) // the senders have the project's rules too
	})
}

// anyElsewhere reports whether a directory belongs to another project than the agent's.
func (a *Approver) anyElsewhere(dirs []string) bool {
	project := func(dir string) string { return a.Saved.projectOf(dir, a.Policy.UserHome).ID }
	return slices.ContainsFunc(dirs, func(dir string) bool { return project(dir) != project(a.Policy.Dir) })
}

func (a *Approver) ask(ctx context.Context, call toolrun.Call, decision policy.Decision) (json.RawMessage, error) {
	question := ports.Question{ID: call.ID, Agent: a.Agent, Approval: &ports.Approval{
		Call: call.CallInfo, Arguments: string(call.Arguments), Preview: call.Preview,
		Reason: decision.Reason, Rules: decision.Rules, Subjects: decision.Subjects,
	}}
	if a.Timeout > 0 {
		question.Deadline = a.Clock.Now().Add(a.Timeout)
	}
	var answer ports.Answer
	var err error
	if decision.Verdict == policy.Judge {
		answer, err = a.askWithJudge(ctx, &question)
	} else {
		answer, err = a.Host.Ask(ctx, question)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, ports.ErrNobodyToAsk) && decision.OnlyReading:
		decision.Verdict = policy.Deny
		return nil, refusal(decision)
	case errors.Is(err, ports.ErrNobodyToAsk):
		return nil, a.unattended(question.Approval)
	case errors.Is(err, context.DeadlineExceeded):
		return nil, &toolrun.Denial{Problem: "no answer", Message: "The user did not answer in time, so the call did not run."}
	case err != nil:
		return nil, err
	}
	return a.obey(ctx, question.Approval, answer)
}

func (a *Approver) unattended(approval *ports.Approval) error {
	why := approval.Reason
	if approval.ReviewNote != "" {
		why += "; review " + string(approval.Review) + ": " + strings.TrimRight(approval.ReviewNote, ".")
	}
	title := clip.Line(strings.TrimSpace(approval.Call.Title.Verb+" "+approval.Call.Title.Subject), 160)
	a.Host.Emit(ports.Warnf("approval_required", "Denied %s: it needs approval (%s), and nobody is there to give it.", title, why))
	message := "The call needs approval (" + why +
		") and nobody is there to give it, so it did not run. Do what you can without it, and say what is left."
	if approval.Call.Kind == ports.KindShell && len(approval.Rules) > 0 { // no rule covers what is sensitive
		message += " " + waysToRead
	}
	return &toolrun.Denial{Problem: "needs approval", Message: message}
}

func (a *Approver) obey(ctx context.Context, approval *ports.Approval, answer ports.Answer) (json.RawMessage, error) {
	switch answer.Verdict {
	case ports.AllowOnce, ports.AllowForSession, ports.AllowForProject:
	default:
		message := "The user declined the call, so it did not run."
		if reason := strings.TrimSpace(answer.Reason); reason != "" {
			return nil, &toolrun.Denial{Problem: "declined", Message: message + " They said: " + reason}
		}
		return nil, &toolrun.Denial{Problem: "declined", Message: message + " Do not try to get the same done another way; ask what they want."}
	}
	if answer.Arguments != "" && answer.Arguments != approval.Arguments {
		return json.RawMessage(answer.Arguments), nil // the rules were for other arguments
	}
	rules := approval.Rules
	if len(answer.Rules) > 0 { // the session has checked them
		rules = answer.Rules
	}
	if answer.Verdict == ports.AllowOnce || len(rules) == 0 {
		return nil, nil
	}
	if len(a.Host.Cause().Dirs) > 0 {
		a.State.confirm(rules)
	}
	project := a.Saved.projectOf(a.Policy.Dir, a.Policy.UserHome).ID
	if answer.Verdict == ports.AllowForProject {
		err := a.Saved.Add(ctx, project, rules)
		if err == nil {
			return nil, nil
		}
		a.Host.Emit(ports.Warnf("approval_rules", "The approval holds for this session only. %v", err))
	}
	a.State.remember(project, rules)
	return nil, nil
}
