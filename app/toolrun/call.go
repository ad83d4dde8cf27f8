package toolrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"icode/app/crash"
	"icode/domain/clip"
	"icode/domain/history"
	"icode/ports"
)

const (
	// stopGrace is how long an interrupted tool may take to hand over what it has.
	stopGrace    = 5 * time.Second
	problemChars = 120
	editedBytes  = 2000
	notStarted   = "The turn was interrupted before this call started. It did not run."
)

// call is one call on its way through the gate.
type call struct {
	Call
	gate    *Gate
	journal Journal
	plan    ports.Plan
	err     error // why it cannot run
}

// begin prepares a call and announces it, even if it cannot run.
func (g *Gate) begin(ctx context.Context, toolCall ports.ToolCall, refusal error, journal Journal) *call {
	c := &call{gate: g, journal: journal, err: refusal}
	c.CallInfo = ports.CallInfo{
		ID:    toolCall.ID,
		Tool:  toolCall.Name,
		Kind:  g.Spec(toolCall.Name).Kind,
		Title: ports.Title{Verb: clip.Line(toolCall.Name, problemChars)},
	}
	if c.err == nil && ctx.Err() == nil {
		c.err = crash.Guard("The call", func() error { return c.prepare(ctx, toolCall.Arguments) })
	}
	if c.err != nil && c.Title.Subject == "" {
		c.Title.Subject = c.failedSubject()
	}
	journal.Emit(ports.CallStarted{CallInfo: c.CallInfo, Arguments: cmp.Or(string(c.Arguments), toolCall.Arguments), Preview: c.Preview})
	return c
}

func (c *call) prepare(ctx context.Context, written string) (err error) {
	tool := c.gate.find(c.Tool)
	if tool == nil {
		return c.gate.unknown(c.Tool)
	}
	arguments, ok := history.Arguments(ports.ToolCall{Arguments: written})
	if !ok {
		return notAnObject(written)
	}
	arguments = respell(arguments, tool.Spec())
	c.Arguments, c.Qualified = arguments, tool.Spec().Qualified
	if c.gate.Hooks != nil {
		if arguments, err = c.gate.Hooks.BeforeCall(ctx, c.Call); err != nil {
			return err
		}
		c.Arguments = arguments
	}
	plan, err := guarded(ctx, func() (ports.Plan, error) { return tool.Prepare(ctx, arguments) })
	if err != nil {
		return err
	}
	if plan.Handover != nil {
		return c.handOver(ctx, plan.Title, *plan.Handover)
	}
	c.Title, c.Effects, c.Preview, c.plan = plan.Title, plan.Effects, plan.Preview, plan
	if len(c.Effects) == 0 {
		c.Effects = []ports.Effect{{Kind: ports.EffectExec}}
	}
	if c.gate.Hooks != nil {
		return c.gate.Hooks.AfterPrepare(ctx, c.Call)
	}
	return nil
}

func (g *Gate) unknown(name string) error {
	var names []string
	for _, spec := range g.Specs() {
		names = append(names, spec.Name)
	}
	if len(names) == 0 {
		return errors.New("you have no tools. Answer in text")
	}
	return fmt.Errorf("unknown tool %q. The tools are: %s", clip.Line(name, problemChars), strings.Join(names, ", "))
}

// approve returns once the call may run, with the arguments that were approved.
func (c *call) approve(ctx context.Context) error {
	for c.gate.Approver != nil {
		edited, err := c.gate.Approver.Approve(ctx, c.Call)
		if err != nil || edited == nil {
			return err
		}
		if err := c.prepare(ctx, string(edited)); err != nil {
			return err
		}
		c.Edited = true
	}
	return nil
}

// traced is finish inside a span, if there is a tracer.
func (c *call) traced(ctx context.Context, written string) ports.ToolResult {
	if c.gate.Tracer == nil {
		return c.finish(ctx)
	}
	ctx, end := c.gate.Tracer.Call(ctx, c.CallInfo, cmp.Or(string(c.Arguments), written))
	result := c.finish(ctx)
	end(result)
	return result
}

// finish takes a call to its result.
func (c *call) finish(ctx context.Context) ports.ToolResult {
	if c.err == nil && ctx.Err() == nil {
		c.err = c.approve(ctx)
	}
	c.err = c.disclosed(ctx, c.err)
	var gone <-chan struct{}
	if c.err == nil && ctx.Err() == nil {
		recorded := c.record(ctx)
		defer func() { recorded(gone) }() // after the hooks, so that a formatter's changes count as the call's
	}
	result := ports.ToolResult{CallInfo: c.CallInfo}
	if ctx.Err() != nil {
		result.Status, result.Text, result.Problem = ports.CallInterrupted, notStarted, "interrupted"
		return result
	}
	if c.err == nil {
		started := c.gate.Clock.Now()
		result.Output, c.err = c.execute(ctx)
		gone, result.Gone = result.Gone, nil
		result.DurationMS = c.gate.Clock.Now().Sub(started).Milliseconds()
	}
	result = c.gate.capped(c.settle(ctx, result))
	if c.Edited {
		result.Text = fmt.Sprintf("[The user changed the arguments to %s]\n%s", clip.Head(string(c.Arguments), editedBytes), result.Text)
	}
	if c.gate.Hooks != nil && c.Arguments != nil {
		if extra := c.gate.Hooks.AfterCall(ctx, c.Call, result, c.err); extra != "" {
			result.Text += "\n\n" + extra
		}
	}
	return result
}

// settle gives a result its status, and a failure its words.
func (c *call) settle(ctx context.Context, result ports.ToolResult) ports.ToolResult {
	denial, denied := errors.AsType[*Denial](c.err)
	switch failed := c.err != nil || result.Problem != ""; {
	case denied:
		result.Status, result.Text, result.Problem = ports.CallDenied, denial.Message, denial.Problem
	case failed && ctx.Err() != nil:
		result.Status, result.Problem = ports.CallInterrupted, "interrupted"
		result.Text = strings.TrimLeft(result.Text+"\n"+history.InterruptedText, "\n")
	case c.err != nil:
		result.Status, result.Text, result.Problem = ports.CallFailed, "Error: "+c.err.Error(), firstSentence(c.err.Error())
	case failed:
		result.Status = ports.CallFailed
	default:
		result.Status = ports.CallOK
	}
	return result
}

func (c *call) execute(ctx context.Context) (ports.Output, error) {
	var over atomic.Bool // an abandoned tool must not speak after its result
	defer over.Store(true)
	progress := func(text string) {
		if !over.Load() {
			c.journal.Emit(ports.CallOutput{CallID: c.ID, Text: text})
		}
	}
	if c.plan.Identify != nil {
		c.plan.Identify(c.ID)
	}
	return guarded(ctx, func() (ports.Output, error) { return c.plan.Run(ctx, progress) })
}

// guarded runs a tool's code so that neither a panic nor deafness to
// cancellation can take the turn with it.
func guarded[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("the tool crashed (%v). This is a bug in icode; try another way", cause)
			}
			done <- o
		}()
		o.value, o.err = work()
	}()

	var o outcome
	select {
	case o = <-done:
	case <-ctx.Done():
		select {
		case o = <-done:
		case <-time.After(stopGrace):
			o.err = ctx.Err()
		}
	}
	return o.value, o.err
}

func firstSentence(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return clip.Line(strings.TrimRight(sentence, ".:"), problemChars)
}
