package turn

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"icode/domain/history"
	"icode/ports"
)

// Budget is the money that a task may spend, with its judge and its sub-agents.
// The zero value has no limit. It is safe for concurrent use.
type Budget struct {
	// Shared, if set, counts in its place, together with other sessions. It is set before any turn.
	Shared ports.CostMeter
	// Allowance, if set, has a say too. No Reset touches it.
	Allowance Allowance

	mu           sync.Mutex
	limit, spent float64
}

// Allowance is a limit that outlasts a task, such as a goal's.
type Allowance interface {
	// Permit says why no request may be sent, if none may. Priced says whether its cost will be known.
	Permit(priced bool) error
	Spend(ports.Usage)
}

// Reset begins a task that may spend limit US dollars; 0 is no limit.
func (b *Budget) Reset(limit float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.limit, b.spent = limit, 0
}

// Metered is a model for work beside the conversation, such as a judge's, which the limit of cost covers too.
type Metered struct {
	Model   ports.Model
	Profile ports.ModelProfile
	Budget  *Budget
	Spend   func(ports.Usage)
}

// Generate implements ports.Model.
func (m Metered) Generate(ctx context.Context, request ports.Request, onDelta func(ports.Delta)) (ports.Reply, error) {
	if err := m.Budget.permit(m.Profile); err != nil {
		return ports.Reply{}, err
	}
	reply, err := m.Model.Generate(ctx, request, onDelta)
	switch failure, failed := errors.AsType[*ports.ModelError](err); {
	case err == nil:
		m.pay(price(m.Profile, request, reply))
	case failed && failure.Usage.Input > 0: // the server charged for it all the same
		m.pay(price(m.Profile, request, ports.Reply{Usage: failure.Usage}))
	}
	return reply, err
}

func (m Metered) pay(usage ports.Usage) {
	m.Budget.spend(usage)
	m.Spend(usage)
}

// price is what an exchange used and cost, estimated where the server did not say.
func price(model ports.ModelProfile, request ports.Request, reply ports.Reply) ports.Usage {
	usage := reply.Usage
	if usage.Input == 0 {
		usage = history.EstimateUsage(request, reply)
		usage.Output, usage.Cost = cmp.Or(reply.Usage.Output, usage.Output), reply.Usage.Cost
	}
	if usage.Cost == 0 {
		usage.Cost = model.Price.Cost(usage)
	}
	return usage
}

func (b *Budget) spend(usage ports.Usage) {
	if b.Allowance != nil {
		b.Allowance.Spend(usage)
	}
	if b.Shared != nil {
		b.Shared.Spend(usage.Cost)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent += usage.Cost
}

// permit says why another request may not be sent, if it may not.
func (b *Budget) permit(model ports.ModelProfile) error {
	priced := model.Price != ports.Price{} || model.Provider == ports.ProviderOpenRouter // it reports each reply's cost
	if b.Allowance != nil {
		if err := b.Allowance.Permit(priced); err != nil {
			return err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.Shared != nil {
		b.spent, b.limit = b.Shared.Spent()
	}
	switch {
	case b.limit <= 0:
	case !priced:
		return ports.Errorf(ports.CodeInvalidInput,
			"No price is known for %s, so a cost limit cannot be kept. Set price in its model profile, or drop the limit.", model.Name)
	case b.spent >= b.limit:
		return ports.Errorf(ports.CodeMaxCost,
			"The task has cost $%.4f, and its limit is $%g. Continue the session to let it go on.", b.spent, b.limit)
	}
	return nil
}
