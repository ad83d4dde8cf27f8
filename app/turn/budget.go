package turn

import (
	"slices"
	"sync"

	"icode/ports"
)

// Budget is what a task may spend, with its judge and its sub-agents.
// The zero value has no limit. It is safe for concurrent use.
type Budget struct {
	// Shared are limits that it spends together with other sessions. They are set before any turn.
	Shared []ports.CostMeter
	// Goal, if set, gives the budget of the goal that the running turn works on, or nil.
	Goal func() ports.Allowance

	mu     sync.Mutex
	own    *Meter
	payers []ports.Allowance
}

// Reset begins a task that may spend limit US dollars; 0 is no limit.
func (b *Budget) Reset(limit float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.own, b.payers = NewMeter(limit), nil
}

// WorkFor makes the limits of a message's sender bind the turn that the message starts.
func (b *Budget) WorkFor(message ports.UserMessage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.payers = nil
	if message.Envelope != nil {
		b.payers = message.Envelope.Payers
	}
}

// Allowances lists all that binds the work now. Each is there once, though a message may come full circle.
func (b *Budget) Allowances() (all []ports.Allowance) {
	add := func(allowance ports.Allowance) {
		if allowance != nil && !slices.Contains(all, allowance) {
			all = append(all, allowance)
		}
	}
	if b.Goal != nil {
		add(b.Goal())
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.own != nil {
		add(costLimit{b.own})
	}
	for _, meter := range b.Shared {
		add(costLimit{meter})
	}
	for _, payer := range b.payers {
		add(payer)
	}
	return all
}

func (b *Budget) spend(usage ports.Usage) {
	for _, allowance := range b.Allowances() {
		allowance.Spend(usage)
	}
}

// permit says why another request may not be sent, if it may not.
func (b *Budget) permit(model ports.ModelProfile) error {
	for _, allowance := range b.Allowances() {
		if err := allowance.Permit(model); err != nil {
			return err
		}
	}
	return nil
}

// costLimit is a meter as a ports.Allowance.
type costLimit struct{ meter ports.CostMeter }

func (l costLimit) Spend(usage ports.Usage) { l.meter.Spend(usage.Cost) }

func (l costLimit) Permit(model ports.ModelProfile) error {
	switch spent, limit := l.meter.Spent(); {
	case limit <= 0:
	case !model.Priced():
		return ports.Errorf(ports.CodeInvalidInput, "No price is known for %s, so a cost limit cannot be kept. "+
			"Set price in its model profile, or drop the limit.", model.Name)
	case spent >= limit:
		return ports.Errorf(ports.CodeMaxCost,
			"The task has cost $%.4f, and its limit is $%g. Continue the session to let it go on.", spent, limit)
	}
	return nil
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
