package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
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

// persist sends a request until it is answered, or fails in a way that asking again
// does not cure. Partial is the text that arrived on the last try.
func (t *turn) persist(
	ctx context.Context, request ports.Request, show func(ports.Delta),
) (reply ports.Reply, partial string, err error) {
	reply, partial, err = t.retry(ctx, request, show)
	failure, refused := errors.AsType[*ports.ModelError](err)
	if !refused || !t.blamesHistory(request, failure) {
		return reply, partial, err
	}
	request.Messages = history.Retell(request.Messages)
	reply, partial, err = t.retry(ctx, request, show)
	if err != nil { // nothing is given up for a cure that did not work
		return reply, partial, cmp.Or(ctx.Err(), error(failure))
	}
	t.journal.Emit(ports.Warnf("content_omitted",
		"The server refused this conversation, so its earlier steps are now sent as plain text. It said: %s",
		failure.Detail))
	return reply, partial, t.journal.Store(ports.Item{Notice: &ports.Notice{Omit: ports.OmitStructure}})
}

// blamesHistory reports whether a refusal that nothing else can cure may be of the earlier steps:
// it points into them, or it has come twice running.
func (t *turn) blamesHistory(request ports.Request, failure *ports.ModelError) bool {
	kind, known := omissionFor(failure)
	if !known && failure.Failure != ports.FailureRejected || known && history.Holds(request.Messages, kind) {
		return false
	}
	place := regexp.MustCompile(`(?i)\b(?:messages|input|contents)(?:\.|\[|",)\d|\btool.?(?:call|use|result)`)
	return history.Holds(request.Messages, ports.OmitStructure) &&
		(known || place.MatchString(failure.Detail) || history.Stuck(t.journal.Items(), failure.Message))
}

// retry sends one request again for as long as its failures are passing ones.
func (t *turn) retry(ctx context.Context, request ports.Request, show func(ports.Delta)) (ports.Reply, string, error) {
	for attempt := 1; ; attempt++ {
		if err := t.Budget.permit(t.Profile); err != nil {
			return ports.Reply{}, "", err
		}
		reply, partial, err := t.generate(ctx, request, show)
		for _, warning := range reply.Warnings {
			t.journal.Emit(warning)
		}
		failure, failed := errors.AsType[*ports.ModelError](err)
		if !failed || ctx.Err() != nil {
			return reply, partial, err
		}
		if err := t.accountLost(request, failure.Usage); err != nil {
			return ports.Reply{}, "", err
		}
		if !failure.Failure.Passing() {
			return reply, partial, err
		}
		if err := t.backOff(ctx, failure, attempt); err != nil {
			return ports.Reply{}, "", err
		}
	}
}

// accountLost counts a reply that failed, if the server charged for it.
func (t *turn) accountLost(request ports.Request, usage ports.Usage) error {
	if usage.Input == 0 {
		return nil
	}
	usage = t.account(request, ports.Reply{Usage: usage})
	t.end.Usage = t.end.Usage.Plus(usage)
	return t.journal.Store(ports.Item{Notice: &ports.Notice{Lost: usage}})
}

// backOff waits before a retry, or returns the error that ends the turn.
func (t *turn) backOff(ctx context.Context, failure *ports.ModelError, attempt int) error {
	limit := t.MaxRetries
	if failure.Failure == ports.FailureUnreachable && t.end.Usage.Input == 0 {
		limit = min(limit, unreachableRetries)
	}
	if failure.Failure == ports.FailureMalformed {
		limit = min(limit, malformedRetries)
	}
	switch {
	case failure.RetryAfter > longestWait:
		return turnError(failure, fmt.Sprintf(" The limit resets at %s, in %s, which is too long to wait for.",
			t.Clock.Now().Add(failure.RetryAfter).Format("15:04 MST on 2 Jan"), failure.RetryAfter.Round(time.Minute)))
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
	t.journal.Emit(ports.Retrying{
		Attempt: attempt, Max: limit, WaitMS: wait.Milliseconds(), Reason: failure.Message, Detail: failure.Detail,
	})
	_, err := t.journal.Pause(ctx, wait)
	return err
}

// omitRefused leaves out, for good, the kind of content that a server refused,
// so that one bad item cannot end a session. With none to leave out it returns
// the error that ends the turn.
func (t *turn) omitRefused(request ports.Request, failure *ports.ModelError) error {
	kind, known := omissionFor(failure)
	if !known || !history.Holds(request.Messages, kind) {
		return turnError(failure, "")
	}
	t.journal.Emit(ports.Warnf("content_omitted",
		"The server refused the %s in this conversation; going on without. It said: %s", kind, failure.Detail))
	return t.journal.Store(ports.Item{Notice: &ports.Notice{Omit: kind}})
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
