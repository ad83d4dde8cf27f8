package agent

import (
	"context"

	"icode/app/check"
	"icode/app/hooks"
	"icode/app/masking"
	"icode/app/toolrun"
	checkrules "icode/domain/check"
	"icode/domain/history"
	"icode/ports"
)

// checkTokens is less than a command gets, since every round adds as much again.
const checkTokens = 4000

// verifier is nil for a turn without a check.
func (r *run) verifier(input Input) *check.Verifier {
	request := input.Check
	if request.Command == "" {
		return nil
	}
	if request.MaxRounds == nil {
		rounds, _ := r.Config.Settings().Int(ports.CheckMaxRounds)
		request.MaxRounds = &rounds
	}
	host := r.kit.Host
	if request.Since == 0 {
		announcement := checkrules.Announcement(request.Command, request.Standing)
		request.Since = checkrules.UncheckedSince(host.Items(), announcement, input.Turn)
	}
	// A person may only be asking why it failed, but a script takes the turn's success for the task's.
	request.Owed = request.Owed || !r.kit.Options.Attended
	return &check.Verifier{
		Request: request, Turn: input.Turn, Run: r.runCheck, Notify: r.notify, Changes: host.ChangedSince,
		Planning: func() bool { return host.Mode() == ports.ModePlan },
	}
}

// lastWord holds an answer to the turn's check, if it has one, and then to the plugins' Stop hooks.
func (r *run) lastWord(verifier *check.Verifier, stopping *hooks.Stopping) func(context.Context, string) (bool, error) {
	return func(ctx context.Context, answer string) (bool, error) {
		if verifier != nil {
			if again, err := verifier.Verify(ctx); again || err != nil {
				return again, err
			}
		}
		if r.kit.Host.Mode() == ports.ModePlan { // the model could mend nothing
			return false, nil
		}
		objections := stopping.Ask(ctx, answer)
		return len(objections) > 0, r.notify(objections...)
	}
}

// checkNotice tells the model of the turn's check, or that the last one holds no more.
func (r *run) checkNotice(verifier *check.Verifier) []ports.Notice {
	switch {
	case verifier != nil:
		text := checkrules.Announcement(verifier.Command, verifier.Standing)
		return []ports.Notice{{Topic: checkrules.Topic, Text: text}}
	case history.Standing(r.kit.Host.Items(), checkrules.Topic) != "":
		return []ports.Notice{{Topic: checkrules.Topic, Text: "icode no longer runs a check when you answer."}}
	}
	return nil
}

// reportCheck gives the check's result, and warns of the tests that were changed on the way to it.
func (r *run) reportCheck(verifier *check.Verifier) *ports.CheckResult {
	result := verifier.Result()
	if result == nil {
		return nil
	}
	if warning, due := checkrules.Caution(*result); due {
		r.kit.Host.Emit(warning)
	}
	return result
}

// runCheck runs a check as a command of the agent's: confined, masked and on record for a rollback.
// The user's own needs no shell in the profile, and passes no hook or approval.
func (a *Agent) runCheck(ctx context.Context, c ports.Check) (ports.ToolResult, error) {
	shell, gate := a.toolbox.shellTools()[0], *a.gate
	if c.FromUser {
		gate.Tools = func() []ports.Tool { return masking.Guard([]ports.Tool{shell}, a.toolbox.masker) }
		gate.Hooks, gate.Approver = nil, nil
	}
	seconds, _ := a.Config.Settings().Int(ports.CheckTimeout)
	arguments := map[string]any{
		"command": c.Command, "reason": "Check the work", "timeout": seconds, "max_tokens": checkTokens,
	}
	results, err := gate.Run(ctx, shellCall("check_", shell, arguments), checkJournal{a.kit.Host})
	return results[0], err
}

// checkJournal files a command as a check, since no model called for it.
type checkJournal struct{ toolrun.Journal }

func (j checkJournal) Emit(event ports.Event) {
	if started, ok := event.(ports.CallStarted); ok {
		started.Tool, started.Title.Verb = ports.CheckTool, ports.CheckTool
		event = started
	}
	j.Journal.Emit(event)
}

func (j checkJournal) Store(item ports.Item) error {
	run := *item.Result
	run.Tool, run.Title.Verb = ports.CheckTool, ports.CheckTool
	return j.Journal.Store(ports.Item{Ran: &run})
}
