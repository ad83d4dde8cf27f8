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
	// Shared are further limits, which it spends together with other sessions. They are set before any turn.
	Shared []ports.CostMeter
	// Allowance, if set, has a say too. No Reset touches it.
	Allowance Allowance

	own Meter
}

// Meter implements ports.CostMeter. The zero value has no limit.
type Meter struct {
	mu           sync.Mutex
	limit, spent float64
}

// NewMeter has a limit in US dollars; 0 is none.
func NewMeter(limit float64) *Meter { return &Meter{limit: limit} }

// Spend implements ports.CostMeter.
func (m *Meter) Spend(cost float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.spent += cost
}

// Spent implements ports.CostMeter.
func (m *Meter) Spent() (total, limit float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.spent, m.limit
}

// Allowance is a limit that outlasts a task, such as a goal's.
type Allowance interface {
	// Permit says why no request may be sent, if none may. Priced says whether its cost will be known.
	Permit(priced bool) error
	Spend(ports.Usage)
}

// Reset begins a task that may spend limit US dollars; 0 is no limit.
func (b *Budget) Reset(limit float64) {
	b.own.mu.Lock()
	defer b.own.mu.Unlock()
	b.own.limit, b.own.spent = limit, 0
}

func (b *Budget) meters() []ports.CostMeter { return append([]ports.CostMeter{&b.own}, b.Shared...) }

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
	for _, meter := range b.meters() {
		meter.Spend(usage.Cost)
	}
}

// permit says why another request may not be sent, if it may not.
func (b *Budget) permit(model ports.ModelProfile) error {
	priced := model.Price != ports.Price{} || model.Provider == ports.ProviderOpenRouter // it reports each reply's cost
	if b.Allowance != nil {
		if err := b.Allowance.Permit(priced); err != nil {
			return err
		}
	}
	for _, meter := range b.meters() {
		switch spent, limit := meter.Spent(); {
		case limit <= 0:
		case !priced:
			return ports.Errorf(ports.CodeInvalidInput, "No price is known for %s, so a cost limit cannot be kept. "+
				"Set price in its model profile, or drop the limit.", model.Name)
		case spent >= limit:
			return ports.Errorf(ports.CodeMaxCost,
				"The task has cost $%.4f, and its limit is $%g. Continue the session to let it go on.", spent, limit)
		}
	}
	return nil
}
