package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"

	"icode/domain/history"
	"icode/ports"
)

const (
	firstWait   = 500 * time.Millisecond
	longestWait = 10 * time.Minute
	// unreachableRetries bounds the retries while no request of the turn has got
	// through: a wrong address should not take an hour to say so.
	unreachableRetries = 3
	// malformedRetries is low because each try is charged for, and waiting does not help.
	malformedRetries = 3
)

// silenceInterval is how often people hear that the model is still silent.
const silenceInterval = 15 * time.Second

// sender gets one request through to the model: it retries, mends what the server refuses, and pays.
type sender struct {
	model      ports.Model
	profile    ports.ModelProfile
	budget     *Budget
	clock      ports.Clock
	maxRetries int
	journal    Journal
	limits     *limits
	// used is the turn's total so far.
	used *ports.Usage
}

// persist sends a request until it is answered, or fails in a way that asking again
// does not cure. Partial is the text that arrived on the last try.
func (s *sender) persist(
	ctx context.Context, request ports.Request, show func(ports.Delta),
) (reply ports.Reply, partial string, err error) {
	reply, partial, err = s.retry(ctx, request, show)
	failure, refused := errors.AsType[*ports.ModelError](err)
	if !refused || !s.blamesHistory(request, failure) {
		return reply, partial, err
	}
	request.Messages = history.Retell(request.Messages)
	reply, partial, err = s.retry(ctx, request, show)
	if err != nil { // nothing is given up for a cure that did not work
		return reply, partial, cmp.Or(ctx.Err(), error(failure))
	}
	s.journal.Emit(ports.Warnf("content_omitted",
		"The server refused this conversation, so its earlier steps are now sent as plain text. It said: %s",
		failure.Detail))
	return reply, partial, s.journal.Store(ports.Item{Notice: &ports.Notice{Omit: ports.OmitStructure}})
}

// blamesHistory reports whether a refusal that nothing else can cure may be of the earlier steps:
// it points into them, or it has come twice running.
func (s *sender) blamesHistory(request ports.Request, failure *ports.ModelError) bool {
	kind, known := omissionFor(failure)
	if !known && failure.Failure != ports.FailureRejected || known && history.Holds(request.Messages, kind) {
		return false
	}
	place := regexp.MustCompile(`(?i)\b(?:messages|input|contents)(?:\.|\[|",)\d|\btool.?(?:call|use|result)`)
	return history.Holds(request.Messages, ports.OmitStructure) &&
		(known || place.MatchString(failure.Detail) || history.Stuck(s.journal.Items(), failure.Message))
}

// retry sends one request again for as long as its failures are passing ones.
func (s *sender) retry(ctx context.Context, request ports.Request, show func(ports.Delta)) (ports.Reply, string, error) {
	for attempt := 1; ; attempt++ {
		if err := s.budget.permit(s.profile); err != nil {
			return ports.Reply{}, "", err
		}
		reply, partial, err := s.generate(ctx, request, show)
		for _, warning := range reply.Warnings {
			s.journal.Emit(warning)
		}
		failure, failed := errors.AsType[*ports.ModelError](err)
		if !failed || ctx.Err() != nil {
			return reply, partial, err
		}
		if err := s.accountLost(request, failure.Usage); err != nil {
			return ports.Reply{}, "", err
		}
		if !failure.Failure.Passing() {
			return reply, partial, err
		}
		if err := s.backOff(ctx, failure, attempt); err != nil {
			return ports.Reply{}, "", err
		}
	}
}

// generate makes one request, passing on its deltas and reporting long silences.
func (s *sender) generate(ctx context.Context, request ports.Request, show func(ports.Delta)) (reply ports.Reply, partial string, err error) {
	silence := watchSilence(s.clock, silenceInterval, func(silent time.Duration) {
		s.journal.Emit(ports.Waiting{SilentMS: silent.Milliseconds()})
	})
	defer silence.stop()
	var text strings.Builder
	reply, err = s.model.Generate(ctx, request, func(delta ports.Delta) {
		silence.broken()
		if delta.Kind == ports.PartText {
			text.WriteString(delta.Text)
		}
		show(delta)
	})
	return reply, text.String(), err
}

// account learns from what an exchange used, and pays for it.
func (s *sender) account(request ports.Request, reply ports.Reply) ports.Usage {
	if reply.Usage.Input > 0 {
		s.limits.checkWindow(request, reply.Usage)
		s.limits.gauge.observe(request, reply.Usage)
	}
	usage := price(s.profile, request, reply)
	s.budget.spend(usage)
	return usage
}

// accountLost counts a reply that failed, if the server charged for it.
func (s *sender) accountLost(request ports.Request, usage ports.Usage) error {
	if usage.Input == 0 {
		return nil
	}
	usage = s.account(request, ports.Reply{Usage: usage})
	*s.used = s.used.Plus(usage)
	return s.journal.Store(ports.Item{Notice: &ports.Notice{Lost: usage}})
}

// backOff waits before a retry, or returns the error that ends the turn.
func (s *sender) backOff(ctx context.Context, failure *ports.ModelError, attempt int) error {
	limit := s.maxRetries
	if failure.Failure == ports.FailureUnreachable && s.used.Input == 0 {
		limit = min(limit, unreachableRetries)
	}
	if failure.Failure == ports.FailureMalformed {
		limit = min(limit, malformedRetries)
	}
	switch {
	case failure.RetryAfter > longestWait:
		return turnError(failure, fmt.Sprintf(" The limit resets at %s, in %s, which is too long to wait for.",
			s.clock.Now().Add(failure.RetryAfter).Format("15:04 MST on 2 Jan"), failure.RetryAfter.Round(time.Minute)))
	case attempt > limit && limit > 0:
		return turnError(failure, fmt.Sprintf(" Gave up after %d attempts.", attempt))
	case attempt > limit:
		return turnError(failure, "")
	}
	wait := failure.RetryAfter
	if wait == 0 {
		wait = firstWait << min(attempt-1, 20)
		wait = min(wait+rand.N(wait/10), longestWait) // jitter keeps parallel runs out of step
	}
	s.journal.Emit(ports.Retrying{
		Attempt: attempt, Max: limit, WaitMS: wait.Milliseconds(), Reason: failure.Message, Detail: failure.Detail,
	})
	_, err := s.journal.Pause(ctx, wait)
	return err
}

// omitRefused leaves out, for good, the kind of content that a server refused,
// so that one bad item cannot end a session. With none to leave out it returns
// the error that ends the turn.
func (s *sender) omitRefused(request ports.Request, failure *ports.ModelError) error {
	kind, known := omissionFor(failure)
	if !known || !history.Holds(request.Messages, kind) {
		return turnError(failure, "")
	}
	s.journal.Emit(ports.Warnf("content_omitted",
		"The server refused the %s in this conversation; going on without. It said: %s", kind, failure.Detail))
	return s.journal.Store(ports.Item{Notice: &ports.Notice{Omit: kind}})
}

// omissionFor is the kind of content that a failure blames, if it blames one.
func omissionFor(failure *ports.ModelError) (kind ports.Omission, known bool) {
	switch failure.Failure {
	case ports.FailureReasoning:
		return ports.OmitReasoning, true
	case ports.FailureImage:
		return ports.OmitImages, true
	default:
		return "", false
	}
}

func turnError(failure *ports.ModelError, more string) *ports.Error {
	code := ports.CodeTurnFailed
	if failure.Failure == ports.FailureTimeout {
		code = ports.CodeTimeout
	}
	return &ports.Error{Code: code, Message: failure.Message + more, Detail: failure.Detail, Failure: failure.Failure}
}
