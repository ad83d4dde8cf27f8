package ports

// Quirks is what a service or a family of models wants done differently from
// the rest of its wire format. The zero value wants nothing special. The values
// are the rows of domain/models, where a field that a later row sets wins.
type Quirks struct {
	// ThinksByBudget marks Claude up to 4.5, which refuses adaptive thinking.
	ThinksByBudget bool
	// Patches marks the models that are trained to change files with apply_patch.
	Patches bool
}
