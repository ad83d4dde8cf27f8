// Package setup guides a new user to a working model: a service, its address and
// key, one of its models, a test, and a saved profile.
package setup

import (
	"context"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// Deps is what setup works with.
type Deps struct {
	Profiles ports.ModelProfiles
	Probe    ports.ModelProbe
	// Done gets the id of the profile that is now active, and Cancelled runs if
	// the user leaves without one. The dialog has closed by then.
	Done      func(id string)
	Cancelled func()
}

type wizard struct {
	env    ui.Env
	deps   Deps
	dialog *widget.Dialog
	// abandon ends the work that the page on show is waiting for.
	abandon context.CancelFunc
}

// page is one step. Esc goes back to the page before, as it was left.
type page struct {
	body   *widget.Form
	hints  []widget.Hint
	before *page
}

// New makes the dialog, to be opened.
func New(env ui.Env, deps Deps) *widget.Dialog {
	w := &wizard{env: env, deps: deps, abandon: func() {}}
	w.dialog = &widget.Dialog{Title: env.T("Choose a model"), Width: 76, Closed: deps.Cancelled}
	w.wait(nil, env.T("Looking for API keys…"), func(context.Context) func() {
		profiles, services := deps.Profiles.List(), deps.Probe.Services()
		return func() { w.chooseService(profiles, services) }
	})
	return w.dialog
}

func (w *wizard) show(p *page) {
	w.abandon()
	back := w.dialog.Escape(w.env.T("not now"))
	if p.before != nil {
		back = widget.Hint{Key: "esc", Label: w.env.T("back"), Do: func() { w.show(p.before) }}
	}
	w.dialog.Body, w.dialog.Hints = p.body, append(p.hints[:len(p.hints):len(p.hints)], back)
	p.body.Focus(true)
}

// wait shows a message until some work is done. Going back cancels the work, and drops its result.
func (w *wizard) wait(before *page, message string, work func(context.Context) (then func())) {
	w.show(&page{before: before, body: widget.NewForm(widget.Paragraph(theme.Muted, message))})
	wanted, abandon := context.WithCancel(context.Background())
	w.abandon = abandon
	w.env.Go(func(program context.Context) func() {
		defer context.AfterFunc(program, abandon)()
		then := work(wanted)
		return func() {
			if wanted.Err() == nil {
				then()
			}
		}
	})
}

// fail explains what went wrong, and offers ways on.
func (w *wizard) fail(before *page, heading string, err error, ways ...widget.Button) {
	back := widget.Button{Label: w.env.T("Back"), Press: func() { w.show(before) }}
	w.show(&page{before: before, hints: w.enterTo(w.env.T("choose")), body: widget.NewForm(
		widget.Paragraph(theme.Error, "✗ "+heading), widget.Gap{},
		widget.NewText(widget.Paragraph(theme.Text, err.Error())), widget.Gap{},
		widget.NewButtons(append(ways, back)...))})
}

func (w *wizard) enterTo(label string) []widget.Hint {
	return []widget.Hint{{Key: "enter", Label: label}}
}

func (w *wizard) test(before *page, draft ports.ModelDraft) {
	env := w.env
	message := env.T("Testing %s with one short request…", draft.Values[ports.ModelKeyModelID])
	w.wait(before, message, func(ctx context.Context) func() {
		err := w.deps.Probe.Test(ctx, draft)
		if err == nil {
			return func() { w.save(before, draft) }
		}
		return func() {
			w.fail(before, env.T("The model did not answer."), err,
				widget.Button{Label: env.T("Try again"), Press: func() { w.test(before, draft) }},
				widget.Button{Label: env.T("Save anyway"), Press: func() { w.save(before, draft) }})
		}
	})
}

func (w *wizard) save(before *page, draft ports.ModelDraft) {
	w.wait(before, w.env.T("Saving…"), func(ctx context.Context) func() {
		id, err := w.deps.Profiles.Save(ctx, draft)
		if err != nil {
			return func() { w.fail(before, w.env.T("The profile was not saved."), err) }
		}
		return func() { w.activate(before, id) }
	})
}

func (w *wizard) activate(before *page, id string) {
	w.wait(before, w.env.T("Saving…"), func(ctx context.Context) func() {
		if err := w.deps.Profiles.Activate(ctx, id); err != nil {
			return func() { w.fail(before, w.env.T("The model could not be made the active one."), err) }
		}
		return func() {
			w.dialog.Closed = nil
			w.dialog.Close()
			w.deps.Done(id)
		}
	})
}
