package agent

import (
	"context"
	"errors"
	"strings"

	"icode/domain/history"
	"icode/ports"
)

const (
	modeTopic   = "mode"
	planModeOn  = "Plan mode is on: you may read and search, and any call that could change something is refused. Investigate, then end your turn with a concrete plan: the files, the changes and how you will verify them. The user will be asked to accept it."
	planModeSub = "Plan mode is on: you may read and search, and any call that could change something is refused."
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

// offerPlan puts an answer given in plan mode to the user, and reports whether
// the turn goes on: to carry the plan out, or to change it.
func (r *run) offerPlan(ctx context.Context, plan string) (bool, error) {
	host := r.kit.Host
	if host.Mode() != ports.ModePlan || strings.TrimSpace(plan) == "" {
		return false, nil
	}
	answer, err := host.Ask(ctx, ports.Question{ID: "plan", Agent: r.Profile.Name, Plan: &ports.PlanOffer{Text: plan}})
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
