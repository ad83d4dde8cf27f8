package turn_test

import (
	"testing"

	"icode/app/turn"
	"icode/ports"
	"icode/test/harness"
)

func TestAMessageThatComesFullCircleIsChargedOnce(t *testing.T) {
	attempts, process := turn.NewMeter(0), turn.NewMeter(0)
	first := &turn.Budget{Shared: []ports.CostMeter{attempts, process}}
	second := &turn.Budget{Shared: []ports.CostMeter{process}}
	send := func(from, to *turn.Budget) {
		to.WorkFor(ports.UserMessage{Envelope: &ports.Envelope{Payers: from.Allowances()}})
	}
	spend := func(budget *turn.Budget) {
		for _, allowance := range budget.Allowances() {
			allowance.Spend(ports.Usage{Cost: 1})
		}
	}

	send(first, second)
	spend(second)
	send(second, first)
	spend(first)
	second.WorkFor(ports.UserMessage{Text: "The user's own."})
	spend(second)

	spent, _ := attempts.Spent()
	harness.Equal(t, "for the sender", spent, 2)
	spent, _ = process.Spent()
	harness.Equal(t, "in all", spent, 3)
}
