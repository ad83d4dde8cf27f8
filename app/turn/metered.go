package turn

import (
	"cmp"
	"context"
	"errors"

	"icode/domain/history"
	"icode/ports"
)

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
