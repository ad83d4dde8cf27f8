package toolrun

import (
	"context"

	"icode/ports"
)

// handOver turns the call into one of another tool, so that whatever guards that tool guards it.
func (c *call) handOver(ctx context.Context, title ports.Title, to ports.Handover) error {
	c.Tool, c.Kind, c.Title = to.Tool, c.gate.Spec(to.Tool).Kind, title
	if err := c.prepare(ctx, to.Arguments); err != nil {
		return err
	}
	run := c.plan.Run
	c.Title = title
	c.plan.Run = func(ctx context.Context, progress func(string)) (ports.Output, error) {
		output, err := run(ctx, progress)
		if err == nil {
			output.Text = to.Note + "\n" + output.Text
		}
		return output, err
	}
	return nil
}
