package modeledit

import (
	"context"
	"errors"

	"icode/adapters/tui/widget"
	"icode/domain/modelprofile"
	"icode/ports"
)

func (s *screen) test() {
	if !s.hasModel() {
		return
	}
	draft, model := s.pending(), s.draft.Values[ports.ModelKeyModelID]
	s.bench.Ask(s.env.T("Testing %s with one short request…", model), func(ctx context.Context) func() {
		if err := s.deps.Probe.Test(ctx, draft); err != nil {
			return func() { s.bench.Fail(err) }
		}
		return func() { s.bench.Say(s.env.T("%s answered.", model)) }
	})
}

func (s *screen) browse() {
	draft := s.pending()
	s.bench.Ask(s.env.T("Asking the server for its models…"), func(ctx context.Context) func() {
		models, err := s.deps.Probe.Offered(ctx, draft)
		return func() {
			switch {
			case err != nil:
				s.bench.Fail(err)
			case len(models) == 0:
				s.bench.Fail(errors.New(
					s.env.T("The server lists no models. Download or load one there, then try again.")))
			default:
				s.pick(models)
			}
		}
	})
}

func (s *screen) pick(models []ports.ModelFacts) {
	options, byID := make([]widget.Option, len(models)), map[string]ports.ModelFacts{}
	for i, model := range models {
		options[i] = widget.Option{Value: model.ModelID, Detail: widget.DescribeModel(s.env, model)}
		byID[model.ModelID] = model
	}
	widget.Pick(s.env, widget.Picking{
		Title: s.env.T("The server's models"), Options: options, Current: s.draft.Values[ports.ModelKeyModelID],
		Chosen: func(id string) { s.take(byID[id]) },
	})
}

func (s *screen) take(model ports.ModelFacts) {
	s.draft = modelprofile.WithModel(s.draft, model)
	if facts := widget.DescribeModel(s.env, model); facts != "" {
		s.bench.Say(s.env.T("Filled in: %s", facts))
	} else {
		s.bench.Say(s.env.T("The window of %s is not known. Check it under Limits.", model.ModelID))
	}
	s.bench.Refresh()
}
