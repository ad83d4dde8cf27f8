package goal

import (
	rules "icode/domain/goal"
	"icode/ports"
)

// Allowance is the goal's budget if the running turn works on the goal, and else nil. It goes on
// binding the sessions that the turn wakes for as long as there is a goal, even a stopped one.
func (k *Keeper) Allowance() ports.Allowance {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.shift == nil {
		return nil
	}
	return budget{k}
}

type budget struct{ *Keeper }

func (b budget) Permit(model ports.ModelProfile) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.goals.Current == nil {
		return nil
	}
	b.charge(ports.Usage{})
	g := *b.goals.Current
	if g.Budget.Cost > 0 && !model.Priced() {
		return ports.Errorf(ports.CodeInvalidInput, "No price is known for the model, so a budget of cost cannot "+
			"be kept. Set price in its model profile, or lift the budget with /goal resume --cost 0.")
	}
	if g.Status, g.Reason = ports.GoalBlocked, rules.Overspent(g); g.Reason != "" {
		return rules.Failure(&g)
	}
	return nil
}

func (b budget) Spend(usage ports.Usage) {
	b.mu.Lock()
	charged := b.goals.Current != nil
	if charged {
		b.charge(usage)
	}
	b.mu.Unlock()
	if charged {
		b.changed()
	}
}
