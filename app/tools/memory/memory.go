// Package memory is the tools with which an agent saves, searches and reads what it remembers.
package memory

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"icode/app/memory"
	"icode/ports"
)

// Deps is what one agent's tools work with.
type Deps struct {
	// View gives the scopes of the session. It is nil where memory is off.
	View  func() memory.View
	Clock ports.Clock
	// Stocked says that there were entries when the prompt was built. Without any, all that
	// serves only to read or change one is left out of the request, though it works.
	Stocked bool
	// ReadOnly says that the agent may change nothing.
	ReadOnly bool
	// Author says who writes now, and why that is only a proposal, if it is.
	Author func(context.Context) (source ports.MemorySource, whyProposed string)
	Warn   func(ports.Warning)
}

// plan is for a call that touches only the memory, which needs neither approval nor a snapshot.
func plan(title ports.Title, run func(context.Context) (ports.Output, error)) ports.Plan {
	return ports.Plan{
		Title: title, Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			output, err := run(ctx)
			return output, withCode(err)
		},
	}
}

func withCode(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w [%s]", err, ports.AsError(err).Code)
}

// jsonLines keeps the text of an entry from passing for anything else in a result.
func jsonLines(values ...any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		_ = encoder.Encode(value) // it is plain data
	}
	return text.String()
}

func summary(text string) ports.View {
	return ports.View{Locations: &ports.LocationsView{Summary: text}}
}

func counted(entries int) ports.View {
	if entries == 1 {
		return summary("1 entry")
	}
	return summary(fmt.Sprintf("%d entries", entries))
}
