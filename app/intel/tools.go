package intel

import (
	"context"
	"encoding/json"

	"icode/ports"
)

// Reviewing adds the errors that an edit introduced to the results of the tools that write.
func (c *Client) Reviewing(tools []ports.Tool) []ports.Tool {
	list := make([]ports.Tool, len(tools))
	for i, tool := range tools {
		list[i] = reviewed{tool, c}
	}
	return list
}

type reviewed struct {
	ports.Tool
	client *Client
}

func (t reviewed) Prepare(ctx context.Context, arguments json.RawMessage) (ports.Plan, error) {
	plan, err := t.Tool.Prepare(ctx, arguments)
	run := plan.Run
	plan.Run = func(ctx context.Context, progress func(string)) (ports.Output, error) {
		output, err := run(ctx, progress)
		if len(output.Revisions) == 0 {
			return output, err
		}
		if found := t.client.review(ctx, output.Revisions); found != "" {
			output.Text += "\n\n" + found
		}
		output.Revisions = nil
		return output, err
	}
	return plan, err
}
