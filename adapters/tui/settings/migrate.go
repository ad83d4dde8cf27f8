package settings

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	schema "icode/domain/settings"
	"icode/ports"
)

// migration is the dialog that copies sessions from one storage root to another.
type migration struct {
	*Screen
	from, to *widget.Input
	buttons  *widget.Buttons
	outcome  string
	colour   theme.Token
}

// migrate offers to copy from the root in use to the saved one.
func (s *Screen) migrate() {
	m := &migration{Screen: s}
	m.from, m.to = m.rootInput(s.env.T("From")), m.rootInput(s.env.T("To"))
	inUse, saved := s.deps.Launched.Text(ports.SessionRoot), s.rows[string(ports.SessionRoot)].setting.Value.Text
	if m.from.SetText(inUse); saved != inUse {
		m.to.SetText(saved)
	}
	d := &widget.Dialog{Title: s.env.T("Migrate sessions")}
	m.buttons = widget.NewButtons(widget.Button{Label: s.env.T("Copy"), Press: m.start},
		widget.Button{Label: s.env.T("Close"), Press: d.Close})
	d.Body = widget.NewForm(
		widget.Paragraph(theme.Text, s.env.T("Sessions are copied from one storage root to another. "+
			"Nothing is removed or replaced, so it can be repeated.")),
		widget.Gap{}, m.from, widget.Gap{}, m.to, widget.Gap{}, m.buttons,
		widget.Label(func(width int) []ui.Line { return widget.Paragraph(m.colour, m.outcome)(width) }))
	d.Hints = []widget.Hint{{Key: "tab", Label: s.env.T("next")}, d.Escape(s.env.T("close"))}
	d.Open(s.env)
}

func (m *migration) rootInput(label string) *widget.Input {
	input := widget.NewInput(m.env, label, editor.Options{})
	input.Check = func(text string) error {
		if _, err := (schema.Field{Type: schema.Folder}).Parse(text); err != nil {
			return errors.New(m.env.T("Write an absolute path, or one that starts with ~/."))
		}
		return nil
	}
	return input
}

func (m *migration) root(input *widget.Input) string {
	path := strings.TrimSpace(input.Text())
	if rest, found := strings.CutPrefix(path, "~"); found {
		return filepath.Join(m.deps.UserHome, rest)
	}
	return path
}

func (m *migration) start() {
	if !m.from.Commit() || !m.to.Commit() {
		return
	}
	roots := ports.Migration{From: m.root(m.from), To: m.root(m.to)}
	m.buttons.Items[0].Disabled, m.outcome, m.colour = true, m.env.T("Copying…"), theme.Muted
	m.env.Go(func(ctx context.Context) func() {
		var outcomes []ports.SessionOutcome
		err := m.deps.Migrate(ctx, roots, func(outcome ports.SessionOutcome) { outcomes = append(outcomes, outcome) })
		return func() { m.report(outcomes, err) }
	})
}

func (m *migration) report(outcomes []ports.SessionOutcome, err error) {
	var left []string
	count := map[ports.Fate]int{}
	for _, o := range outcomes {
		switch count[o.Fate]++; o.Fate {
		case ports.FateFailed:
			left = append(left, ports.ShortID(o.ID)+": "+o.Note)
		case ports.FateActive, ports.FateBusy:
			left = append(left, m.env.T("%s is open. Close it, and migrate again.", ports.ShortID(o.ID)))
		default:
		}
	}
	summary := m.env.T("Copied: %d. Already there: %d. Left out: %d.", count[ports.FateCopied],
		count[ports.FatePresent], len(left))
	m.buttons.Items[0].Disabled, m.colour = false, theme.Success
	if len(left) > 0 {
		m.colour = theme.Warning
	}
	if err != nil {
		summary, m.colour = ports.AsError(err).Message, theme.Error
	}
	m.outcome = strings.Join(append([]string{summary}, left...), "\n")
}
