package goal

import (
	rules "icode/domain/goal"
	"icode/ports"
)

// Allowance is the goal's budget if the running turn works on the goal, and else nil.
// It goes on binding the sessions that the turn wakes, even once the goal is gone.
func (k *Keeper) Allowance() ports.Allowance {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.shift == nil {
		return nil
	}
	if k.budget == nil {
		k.budget = &budget{keeper: k}
	}
	return k.budget
}

// closeBudget comes, with the lock held, just before the current goal is dropped or replaced.
func (k *Keeper) closeBudget() {
	if k.budget != nil {
		k.budget.closed, k.budget = new(*k.goals.Current), nil
	}
}

// budget is that of one goal. Its keeper's lock guards it.
type budget struct {
	keeper *Keeper
	closed *ports.Goal // nil while the goal is the keeper's current one
}

func (b *budget) Permit(model ports.ModelProfile) error {
	g, _ := b.charge(ports.Usage{})
	if g.Budget.Cost > 0 && !model.Priced() {
		return ports.Errorf(ports.CodeInvalidInput, "No price is known for the model, so a budget of cost cannot "+
			"be kept. Set price in its model profile, or lift the budget with /goal resume --cost 0.")
	}
	if reason := rules.Overspent(g); reason != "" {
		g.Status, g.Reason = ports.GoalBlocked, reason
		return rules.Failure(&g)
	}
	return nil
}

func (b *budget) Spend(usage ports.Usage) {
	if _, current := b.charge(usage); current {
		b.keeper.changed()
	}
}

func (b *budget) charge(usage ports.Usage) (_ ports.Goal, current bool) {
	k := b.keeper
	k.mu.Lock()
	defer k.mu.Unlock()
	if b.closed != nil {
		addUsage(b.closed, usage)
		return *b.closed, false
	}
	k.charge(usage)
	return *k.goals.Current, true
}

func addUsage(g *ports.Goal, usage ports.Usage) {
	g.Spent.Tokens += usage.Input + usage.Output
	g.Spent.Cost += usage.Cost
}
