// Package toolrun is the one gate that every tool call passes. It orders the
// calls of a reply, gives each exactly one result whatever goes wrong, and caps
// what the model is sent.
package toolrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"icode/app/crash"
	"icode/ports"
)

// maxConcurrent bounds the calls of one reply that run at once.
const maxConcurrent = 16

// Journal is where calls are announced and their results kept. It is safe for concurrent use.
type Journal interface {
	Emit(ports.Event)
	// Store writes an item, then announces it.
	Store(ports.Item) error
}

// Gate runs calls: hooks, prepare, approve, run, cap the output, hooks.
type Gate struct {
	// Tools lists the tools on offer now, in a stable order.
	Tools func() []ports.Tool
	// Offer, if set, narrows what the model is told of them. Calls are not held to it.
	Offer func([]ports.ToolSpec) []ports.ToolSpec
	// Hooks and Approver may be nil.
	Hooks    Hooks
	Approver Approver
	// Recorder is required: without one no call runs.
	Recorder Recorder
	Clock    ports.Clock
	// MayWrite, if set, spares a command that changes nothing the scans of a Recorder, and tells it what another names.
	MayWrite func(ports.CallInfo) (operands []string, changes bool)
	// CeilingTokens caps the text of one result; 0 is no cap.
	CeilingTokens int
	// Window, if set, is the model's window as now known. It lowers the cap when a server turns out to have less.
	Window  func() int
	Spiller ports.Spiller
	Tracer  ports.Tracer // may be nil
}

// Specs describes the tools on offer, always in the same order.
func (g *Gate) Specs() []ports.ToolSpec {
	var specs []ports.ToolSpec
	for _, tool := range g.Tools() {
		if spec := tool.Spec(); !spec.Unlisted {
			specs = append(specs, spec)
		}
	}
	if g.Offer != nil {
		return g.Offer(specs)
	}
	return specs
}

// Spec describes the named tool. For an unknown name it is the zero value.
func (g *Gate) Spec(name string) ports.ToolSpec {
	if tool := g.find(name); tool != nil {
		return tool.Spec()
	}
	return ports.ToolSpec{}
}

func (g *Gate) find(name string) ports.Tool {
	for _, tool := range g.Tools() {
		if tool.Spec().Name == name {
			return tool
		}
	}
	return nil
}

// Run carries out the calls of a reply and returns their results in order.
// Neighbouring concurrent calls run side by side; any other is prepared only
// when all before it are done. The error is the journal's, or a panic's:
// after either, nothing more runs.
func (g *Gate) Run(ctx context.Context, reply *ports.Reply, journal Journal) ([]ports.ToolResult, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	calls := reply.Calls()
	for i := range calls {
		calls[i] = g.asPatch(calls[i])
	}
	results := make([]ports.ToolResult, len(calls))
	errs := make([]error, len(calls))
	slots := make(chan struct{}, maxConcurrent)
	var running sync.WaitGroup
	for i, toolCall := range calls {
		concurrent := g.Spec(toolCall.Name).Concurrent
		if !concurrent {
			running.Wait()
		}
		slots <- struct{}{}
		call := g.begin(ctx, toolCall, g.refusal(reply, calls, toolCall), journal)
		finish := func() {
			defer func() { <-slots }()
			crashed := crash.Catch("The turn", func() { results[i] = call.traced(ctx, toolCall.Arguments) })
			if crashed != nil {
				call.err = errors.New("icode crashed around this call, which may or may not have run")
				results[i] = call.settle(ctx, ports.ToolResult{CallInfo: call.CallInfo})
			}
			errs[i] = cmp.Or(journal.Store(ports.Item{Result: &results[i]}), crashed)
			if errs[i] != nil {
				abort(errs[i])
			}
		}
		if concurrent {
			running.Go(finish)
		} else {
			finish()
		}
	}
	running.Wait()
	return results, errors.Join(errs...)
}

// refusal is the reason, if there is one, why the reply as a whole rules out a call.
func (g *Gate) refusal(reply *ports.Reply, calls []ports.ToolCall, call ports.ToolCall) error {
	if g.Recorder == nil {
		return errors.New("nothing records this call for a rollback, so it did not run. This is a bug in icode")
	}
	if reply.Stop == ports.StopLength {
		return errors.New("your reply was cut off at the output limit, so none of its calls ran. Send them again, in smaller pieces")
	}
	twin := func(other ports.ToolCall) bool { return other.Name == call.Name && other.ID != call.ID }
	if g.Spec(call.Name).OncePerReply && slices.ContainsFunc(calls, twin) {
		return fmt.Errorf("%s may be called only once in a reply, so none of those calls ran. Send one", call.Name)
	}
	return nil
}
