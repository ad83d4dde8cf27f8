package setup

import (
	"context"
	"errors"
	"slices"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/modelprofile"
	"icode/ports"
)

func (w *wizard) fetch(before *page, draft ports.ModelDraft) {
	env := w.env
	w.wait(before, env.T("Asking the server for its models…"), func(ctx context.Context) func() {
		models, err := w.deps.Probe.Offered(ctx, draft)
		return func() {
			if err == nil && len(models) == 0 {
				err = errors.New(env.T("The server lists no models. Download or load one there, then try again."))
			}
			if err == nil {
				w.chooseModel(before, draft, models)
				return
			}
			w.fail(before, env.T("No models were found."), err,
				widget.Button{Label: env.T("Try again"), Press: func() { w.fetch(before, draft) }},
				widget.Button{Label: env.T("Type a model's name"), Press: func() { w.chooseModel(before, draft, nil) }})
		}
	})
}

func (w *wizard) chooseModel(before *page, draft ports.ModelDraft, models []ports.ModelFacts) {
	env, p := w.env, &page{before: before, hints: w.enterTo(w.env.T("test and save"))}
	listed := func(id string) bool {
		return slices.ContainsFunc(models, func(m ports.ModelFacts) bool { return m.ModelID == id })
	}
	list := widget.NewList(env, models, widget.ListOptions[ports.ModelFacts]{
		Row: func(m ports.ModelFacts, width int) ui.Line {
			facts := widget.DescribeModel(env, m)
			if !listed(m.ModelID) {
				facts = env.T("as typed")
			}
			return widget.Spread(ui.Line{{Text: m.ModelID}}, ui.Line{ui.Ink(theme.Muted, facts)}, width)
		},
		Keywords:    func(m ports.ModelFacts) string { return m.ModelID },
		Placeholder: env.T("Type to filter, or type a model's name"),
		Typed:       func(id string) (ports.ModelFacts, bool) { return ports.ModelFacts{ModelID: id}, !listed(id) },
		Choose:      func(m ports.ModelFacts) { w.test(p, modelprofile.WithModel(draft, m)) },
	})
	p.body = widget.NewForm(widget.Paragraph(theme.Text, env.T("Which model? It must be able to call tools.")),
		widget.Gap{}, list)
	w.show(p)
}
