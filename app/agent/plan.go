package agent

import (
	"context"
	"errors"
	"strings"

	"icode/domain/history"
	"icode/domain/plan"
	"icode/ports"
)

const (
	modeTopic   = "mode"
	planModeSub = "Plan mode is on: you may read and search. A call that changes something is refused, " +
		"and a command that is not known to only read needs the user's approval."
	planModeOn = planModeSub + " Investigate, and answer or ask questions as usual. When you have a whole plan, " +
		"submit it: end your turn with the line `" + plan.Heading + "`, in these very words, and below it the files, " +
		"the changes and how you will verify them. Only then is the user asked to accept it."
	planModeOff = "Plan mode is off: you may make changes again."
)

// modeNotice tells the model of plan mode, once it has been on. The other modes
// change only who approves, which is not its business.
func (r *run) modeNotice() []ports.Notice {
	switch planning := r.kit.Host.Mode() == ports.ModePlan; {
	case planning && r.isSubAgent():
		return []ports.Notice{{Topic: modeTopic, Text: planModeSub}}
	case planning:
		return []ports.Notice{{Topic: modeTopic, Text: planModeOn}}
	case history.Standing(r.kit.Host.Items(), modeTopic) != "":
		return []ports.Notice{{Topic: modeTopic, Text: planModeOff}}
	}
	return nil
}

// offerPlan puts a plan that an answer submits to the user, and reports whether
// the turn goes on: to carry the plan out, or to change it.
func (r *run) offerPlan(ctx context.Context, reply string) (bool, error) {
	host := r.kit.Host
	text, submitted := plan.Submitted(reply)
	if host.Mode() != ports.ModePlan || !submitted {
		return false, nil
	}
	answer, err := host.Ask(ctx, ports.Question{ID: "plan", Agent: r.Profile.Name, Plan: &ports.PlanOffer{Text: text}})
	switch {
	case errors.Is(err, ports.ErrNobodyToAsk):
		return false, nil
	case err != nil:
		return false, err
	case answer.Verdict != ports.Decline:
		host.LeavePlan(answer.Mode)
		return true, r.notify(ports.Notice{Text: "The user accepted the plan. Carry it out."})
	case strings.TrimSpace(answer.Reason) != "":
		return true, r.receive(ctx, ports.UserMessage{Text: answer.Reason, Injected: true})
	}
	return false, nil
}
