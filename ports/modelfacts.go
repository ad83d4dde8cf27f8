package ports

import (
	"cmp"
	"slices"
)

// ModelFacts is what is known of a model on one service. A zero value is unknown.
type ModelFacts struct {
	ModelID          string
	MaxContextTokens int
	MaxOutputTokens  int
	Vision           bool
	Price            Price
	// Efforts is nil if they are unknown, and empty for a model that does not reason.
	Efforts       []string
	DefaultEffort string
	Quirks        Quirks
	// Listed marks facts that the catalogue has for this very model, and not for a relative.
	Listed bool
	// Stated marks a window that comes from the server, where the catalogue has none or another.
	Stated bool
	// Held marks a window that stops at a price step, short of the model's own.
	Held bool
}

// ModelCatalog knows the hosted models, and contacts nobody.
type ModelCatalog interface {
	// Describe says what is known of a model on the server with that host name.
	Describe(provider Provider, host, modelID string) ModelFacts
	// Suggest names a provider's usual model for coding, if it has one.
	Suggest(provider Provider) string
	// IDs lists the models that a provider is known to serve.
	IDs(provider Provider) []string
}

// Price is in US dollars per million tokens.
type Price struct {
	Input, Output, CacheRead, CacheWrite float64
	// Long, if set, prices the whole of a request whose input is above Step tokens.
	Step int
	Long *Price
}

// Cost prices the usage of one request. Cached tokens with no price of their own cost as input.
func (p Price) Cost(u Usage) float64 {
	if p.Long != nil && u.Input > p.Step {
		return p.Long.Cost(u)
	}
	fresh := max(0, u.Input-u.CacheRead-u.CacheWrite)
	return (float64(fresh)*p.Input + float64(u.Output)*p.Output +
		float64(u.CacheRead)*cmp.Or(p.CacheRead, p.Input) + float64(u.CacheWrite)*cmp.Or(p.CacheWrite, p.Input)) / 1e6
}

// NearestEffort is the least effort that the model supports at or above the one
// asked for, or else its highest. It is empty for a model that does not reason.
// A word that is not a known level comes back as it is.
func (p ModelProfile) NearestEffort(effort string) string {
	levels := []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	asked := slices.Index(levels, effort)
	if asked < 0 || p.Efforts == nil {
		return effort
	}
	nearest := ""
	for i, level := range levels {
		if !slices.Contains(p.Efforts, level) {
			continue
		}
		if i >= asked {
			return level
		}
		nearest = level
	}
	return nearest
}
