package agent

import (
	"context"

	"icode/app/turn"
	"icode/domain/profile"
	"icode/ports"
)

// described is a tool as the user's prompt fields describe it.
type described struct {
	ports.Tool
	catalog ports.ToolCatalog
	fields  map[string]string
}

func (t described) Spec() ports.ToolSpec {
	spec := t.Tool.Spec()
	spec.Description = profile.DescribeTool(t.catalog, spec, t.fields)
	return spec
}

func (b *basis) describe(list []ports.Tool) {
	if fields := b.Prompting.Fields; len(fields) > 0 {
		for i, tool := range list {
			list[i] = described{tool, b.catalog, fields}
		}
	}
}

// anchor gives a turn what is left of its anchored steps, since it may be one that is taken up again.
func (r *run) anchor(loop *turn.Loop, number int) {
	anchor := r.Prompting.Anchor
	if anchor.Text == "" || number > 1 && !anchor.EachTurn {
		return
	}
	loop.Anchor, loop.AnchorSteps = anchor.Text, anchor.Steps
	for _, item := range r.kit.Host.Items() {
		if item.Turn == number && item.Reply != nil {
			loop.AnchorSteps--
		}
	}
}

// steer follows a user's message with the model's steering text, if it has any.
func (r *run) steer() error {
	if text := r.Prompting.Steering; text != "" {
		return r.notify(ports.Notice{Text: text, Bare: true})
	}
	return nil
}

// announcedModel reports its requests as they go out.
type announcedModel struct {
	ports.Model
	id       string
	requests Requests
}

func (m announcedModel) Generate(
	ctx context.Context, request ports.Request, onDelta func(ports.Delta),
) (ports.Reply, error) {
	m.requests.Sending(m.id, request)
	return m.Model.Generate(ctx, request, onDelta)
}
