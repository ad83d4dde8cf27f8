// Package sleep is the tool that pauses a turn.
package sleep

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"icode/app/tools"
	"icode/ports"
)

//go:embed sleep.md
var description string

const maxSeconds = 3600

type arguments struct {
	Seconds float64 `json:"seconds" jsonschema:"How long"`
	Reason  string  `json:"reason,omitempty" jsonschema:"What for"`
}

// Pause waits, and reports whether the user cut the wait short.
type Pause func(ctx context.Context, d time.Duration) (skipped bool, err error)

// New returns the tool.
func New(pause Pause, clock ports.Clock) ports.Tool {
	spec := ports.ToolSpec{Name: "sleep", Kind: ports.KindSleep, Description: description, Polls: true}
	return tools.Define(spec, arguments{}, sleeper{pause, clock}.prepare)
}

type sleeper struct {
	pause Pause
	clock ports.Clock
}

func (s sleeper) prepare(_ context.Context, args arguments) (ports.Plan, error) {
	if args.Seconds < 0 || args.Seconds > maxSeconds {
		return ports.Plan{}, fmt.Errorf("seconds must be from 0 to %d, not %g", maxSeconds, args.Seconds)
	}
	subject := fmt.Sprintf("%gs", args.Seconds)
	if args.Reason != "" {
		subject += " · " + args.Reason
	}
	return ports.Plan{
		Title:   ports.Title{Verb: "sleep", Subject: subject},
		Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Preview: ports.View{Countdown: &ports.CountdownView{Seconds: args.Seconds}},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			started := s.clock.Now()
			switch skipped, err := s.pause(ctx, time.Duration(args.Seconds*float64(time.Second))); {
			case err != nil:
				return ports.Output{}, err
			case skipped:
				slept := s.clock.Now().Sub(started).Seconds()
				return ports.Output{Text: fmt.Sprintf("The user ended the sleep after %.0f seconds.", slept)}, nil
			}
			return ports.Output{Text: fmt.Sprintf("Slept for %g seconds.", args.Seconds)}, nil
		},
	}, nil
}
