package turn

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"icode/app/compaction"
	"icode/domain/history"
	"icode/ports"
)

// Gauge is what has been learned of a model's window. It outlives a turn.
type Gauge struct {
	// limit is the window as the server has shown it to be, or 0. The session reads it during a turn.
	limit atomic.Int64
	// output is the longest reply as the server states it, or 0.
	output  int
	inquiry inquiry
	ceiling ceiling
	// extra is how much more the server counts than we estimate, as a fraction.
	extra float64
	scale history.Scale
}

// Window is a model's window, as far as it is known now. Any goroutine may ask.
func (g *Gauge) Window(model ports.ModelProfile) int {
	return cmp.Or(int(g.limit.Load()), model.MaxContextTokens)
}

func (g *Gauge) observe(request ports.Request, counted ports.Usage) {
	const (
		enough = 1000 // tokens; below that a server's fixed overhead would mislead
		most   = 3
	)
	if estimate := g.scale.Tokens(request); estimate >= enough && !counted.Estimated {
		g.extra = min(max(float64(counted.Input)/float64(estimate)-1, 0), most)
	}
}

func (g *Gauge) tokens(request ports.Request) int {
	return int(float64(g.scale.Tokens(request)) * (1 + g.extra))
}

func (t *turn) planner() compaction.Planner {
	return compaction.Planner{
		Budget: t.limits.budget(),
		Items:  t.journal.Items(),
		Size:   func(items []ports.Item) int { return t.Gauge.tokens(t.request(items)) },
	}
}

// request is what the model is sent for a conversation.
func (t *turn) request(items []ports.Item) ports.Request {
	return t.requestOf(history.Messages(items, t.target()))
}

// nextRequest is the request for the conversation so far, built on the one before.
func (t *turn) nextRequest() ports.Request {
	return t.requestOf(t.sent.Messages(t.journal.Items(), t.target()))
}

func (t *turn) target() history.Target {
	return history.Target{Origin: t.Profile.Origin(), Vision: t.Profile.Vision}
}

func (t *turn) requestOf(messages []ports.Message) ports.Request {
	request := ports.Request{
		SessionID:       t.SessionID,
		ParentSessionID: t.ParentID,
		System:          t.System,
		Messages:        messages,
		Tools:           t.Gate.Specs(),
	}
	if t.AnchorSteps > 0 {
		request.System = t.Anchor
	}
	request.MaxOutputTokens = cmp.Or(t.limits.budget().OutputCap(t.Gauge.tokens(request)), t.Gauge.output)
	return request
}

// fittingRequest compacts the conversation first if it has grown too long. One
// that cannot shrink is sent all the same: only the server knows for sure.
func (t *turn) fittingRequest(ctx context.Context) (ports.Request, error) {
	t.limits.askServerIfUnderWay()
	request := t.nextRequest()
	if t.Gauge.tokens(request) <= max(t.limits.budget().Trigger(), t.postponedTo) {
		return request, nil
	}
	planner := t.planner()
	if plan, ok := planner.Next(); ok {
		_, err := t.compact(ctx, planner, plan, "")
		return t.nextRequest(), err
	}
	return request, nil
}

// overflowed learns from a request that did not fit, and compacts for the one resend.
func (t *turn) overflowed(ctx context.Context, request ports.Request, failure *ports.ModelError) error {
	if limit := failure.ContextLimit; limit > 0 && limit < t.limits.budget().Window {
		t.limits.lowerWindow(limit)
	}
	// Whatever was estimated, this request was too much: plan as if it filled the window.
	planner := t.planner()
	planner.Window = min(planner.Window, t.Gauge.tokens(request))
	if plan, ok := planner.Next(); ok {
		applied, err := t.compact(ctx, planner, plan, "")
		if applied || err != nil {
			return err
		}
	}
	if t.request(planner.Items).MaxOutputTokens != request.MaxOutputTokens {
		return nil // it may be only the room for the reply that did not fit
	}
	return t.stillTooLong(failure)
}

func (t *turn) stillTooLong(failure *ports.ModelError) error {
	return turnError(failure, fmt.Sprintf(" Compacting did not bring it within %d tokens.", t.limits.budget().Window))
}
