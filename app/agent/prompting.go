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

func (a *Agent) describe(list []ports.Tool) {
	if fields := a.spec.Prompting.Fields; len(fields) > 0 {
		for i, tool := range list {
			list[i] = described{tool, a.catalog, fields}
		}
	}
}

// anchor gives a turn what is left of its anchored steps, since it may be one that is taken up again.
func (a *Agent) anchor(loop *turn.Loop, number int) {
	anchor := a.spec.Prompting.Anchor
	if anchor.Text == "" || number > 1 && !anchor.EachTurn {
		return
	}
	loop.Anchor, loop.AnchorSteps = anchor.Text, anchor.Steps
	for _, item := range a.spec.Host.Items() {
		if item.Turn == number && item.Reply != nil {
			loop.AnchorSteps--
		}
	}
}

// steer follows a user's message with the model's steering text, if it has any.
func (a *Agent) steer() error {
	if text := a.spec.Prompting.Steering; text != "" {
		return a.notify(ports.Notice{Text: text, Bare: true})
	}
	return nil
}

// witnessed is a model whose requests are reported as they go out.
type witnessed struct {
	ports.Model
	spec *Spec
}

func (m witnessed) Generate(ctx context.Context, request ports.Request, onDelta func(ports.Delta)) (ports.Reply, error) {
	if m.spec.Sending != nil {
		m.spec.Sending(m.spec.Model.ID, request)
	}
	return m.Model.Generate(ctx, request, onDelta)
}
