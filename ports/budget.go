package ports

// CostMeter counts what several sessions spend together, in US dollars. It is safe for concurrent use.
type CostMeter interface {
	Spend(cost float64)
	// Spent gives the total so far and its limit, which is 0 for none.
	Spent() (total, limit float64)
}

// Allowance is one limit on spending, such as a goal's budget. It is safe for concurrent use,
// and two values of the same limit are equal.
type Allowance interface {
	// Permit says why the model may be sent no further request, if it may not.
	Permit(ModelProfile) error
	Spend(Usage)
}

// Priced reports whether the cost of a reply will be known. OpenRouter states it with each.
func (p ModelProfile) Priced() bool { return p.Price != Price{} || p.Provider == ProviderOpenRouter }
