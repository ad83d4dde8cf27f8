package setup

import (
	"errors"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/modelprofile"
	"icode/ports"
)

// start is a way to begin.
type start struct {
	label  string
	detail ui.Span
	take   func()
}

func (w *wizard) chooseService(profiles []ports.ModelListing, services []ports.ModelService) {
	env, p := w.env, &page{hints: w.enterTo(w.env.T("choose"))}
	var starts []start
	for _, profile := range profiles {
		if profile.ModelID != "" {
			starts = append(starts, start{profile.Name, ui.Ink(theme.Success, "✓ "+env.T("your profile")),
				func() { w.activate(p, profile.ID) }})
		}
	}
	for _, service := range services {
		starts = append(starts, w.startWith(p, service))
	}
	list := widget.NewList(env, starts, widget.ListOptions[start]{
		Row: func(s start, width int) ui.Line {
			return widget.Spread(ui.Line{{Text: s.label}}, ui.Line{s.detail}, width)
		},
		Keywords:    func(s start) string { return s.label },
		Placeholder: env.T("Type to filter"),
		Choose:      func(s start) { s.take() },
	})
	p.body = widget.NewForm(widget.Paragraph(theme.Text, env.T("Welcome to icode. Where does your model run?")),
		widget.Gap{}, list)
	w.show(p)
}

func (w *wizard) startWith(before *page, service ports.ModelService) start {
	env := w.env
	s := start{label: service.Label, take: func() { w.show(w.connection(before, service)) }}
	switch {
	case service.URL == "":
		s.label, s.detail = env.T("Another server"), ui.Ink(theme.Muted, env.T("any OpenAI-compatible URL"))
	case service.KeyFound:
		s.detail = ui.Ink(theme.Success, "✓ "+env.T("%s found", service.KeyVariable))
	case service.URLFound:
		s.detail = ui.Ink(theme.Success, "✓ "+env.T("address found"))
	case service.URLPattern:
		s.detail = ui.Ink(theme.Muted, env.T("needs its address"))
	case service.NeedsKey:
		s.detail = ui.Ink(theme.Muted, env.T("needs an API key"))
	default:
		s.detail = ui.Ink(theme.Muted, env.T("on this machine"))
	}
	if (service.KeyFound || service.URLFound) && !service.URLPattern {
		// The form is skipped, and is still there to go back to.
		s.take = func() { w.fetch(w.connection(before, service), modelprofile.NewDraft(service, service.URL, "")) }
	}
	return s
}

// connection is the page for a service's address and key.
func (w *wizard) connection(before *page, service ports.ModelService) *page {
	env, p := w.env, &page{before: before, hints: w.enterTo(w.env.T("continue"))}
	address := widget.NewInput(env, env.T("Address"), editor.Options{Placeholder: "http://localhost:8000/v1"})
	address.SetText(service.URL)
	address.Check = func(text string) error {
		if !modelprofile.IsAddress(strings.TrimSpace(text)) {
			return errors.New(env.T("Write an address that starts with http:// or https://."))
		}
		if service.URLPattern && strings.TrimSpace(text) == service.URL {
			return errors.New(env.T("Replace the word in capitals with your own."))
		}
		return nil
	}
	key := widget.NewInput(env, env.T("API key"), editor.Options{Masked: true})
	needsKey := service.NeedsKey && !service.KeyFound && !service.URLFound
	switch {
	case service.KeyFound:
		key.Help = env.T("Leave it empty to use %s.", service.KeyVariable)
	case needsKey:
		key.Help = env.T("It is kept in a file that only you can read. Or set %s and start again.", service.KeyVariable)
	case service.Provider == ports.ProviderVertex:
		key.Help = env.T("Leave it empty to use the account that gcloud is signed in to.")
	default:
		key.Help = env.T("Leave it empty if the server needs none.")
	}
	proceed := func() {
		switch {
		case !address.Commit():
			p.body.MoveTo(address)
		case needsKey && (address.Text() == service.URL || service.URLPattern) && strings.TrimSpace(key.Text()) == "":
			key.Problem = env.T("Paste your key for %s.", service.Label)
			p.body.MoveTo(key)
		default:
			w.fetch(p, modelprofile.NewDraft(service, address.Text(), key.Text()))
		}
	}
	key.Entered = func(string) { proceed() }
	heading := service.Label
	if service.URL == "" {
		heading = env.T("Another server")
	} else {
		address.Entered = key.Entered
	}
	p.body = widget.NewForm(widget.Heading(heading), widget.Gap{}, address, widget.Gap{}, key, widget.Gap{},
		widget.NewButtons(widget.Button{Label: env.T("Continue"), Press: proceed}))
	if needsKey && !service.URLPattern {
		p.body.MoveTo(key)
	}
	return p
}
