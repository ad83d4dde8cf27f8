package turn

import (
	"cmp"
	"context"
	"sync"

	"icode/domain/history"
	"icode/ports"
)

// allowance is the money that a task may spend. It travels in the context, so
// that the turns of sub-agents draw on it too.
type allowance struct {
	limit float64

	mu    sync.Mutex
	spent float64
}

type allowanceKey struct{}

// WithMaxCost limits, in US dollars, what the turns that run in a context spend together.
func WithMaxCost(ctx context.Context, limit float64) context.Context {
	return context.WithValue(ctx, allowanceKey{}, &allowance{limit: limit})
}

// allowanceOf is nil where there is no limit.
func allowanceOf(ctx context.Context) *allowance {
	found, _ := ctx.Value(allowanceKey{}).(*allowance)
	return found
}

// Metered is a model for work beside the conversation, such as a judge's, which the limit of cost covers too.
type Metered struct {
	Model   ports.Model
	Profile ports.ModelProfile
	Spend   func(ports.Usage)
}

// Generate implements ports.Model.
func (m Metered) Generate(ctx context.Context, request ports.Request, onDelta func(ports.Delta)) (ports.Reply, error) {
	allowance := allowanceOf(ctx)
	if err := allowance.permit(m.Profile); err != nil {
		return ports.Reply{}, err
	}
	reply, err := m.Model.Generate(ctx, request, onDelta)
	if err != nil {
		return reply, err
	}
	usage := price(m.Profile, request, reply)
	allowance.spend(usage.Cost)
	m.Spend(usage)
	return reply, nil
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

func (a *allowance) spend(cost float64) {
	if a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.spent += cost
	}
}

// permit says why another request may not be sent, if it may not.
func (a *allowance) permit(model ports.ModelProfile) error {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case model.Price == ports.Price{} && model.Provider != ports.ProviderOpenRouter: // which reports each reply's cost
		return ports.Errorf(ports.CodeInvalidInput,
			"No price is known for %s, so a cost limit cannot be kept. Set price in its model profile, or drop the limit.", model.Name)
	case a.spent >= a.limit:
		return ports.Errorf(ports.CodeMaxCost,
			"The task has cost $%.4f, and its limit is $%g. Continue the session to let it go on.", a.spent, a.limit)
	}
	return nil
}
