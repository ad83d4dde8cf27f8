package settings

import (
	"path/filepath"

	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// indent lines a block up with the labels of fields.
const indent = 2

// extras is what stands under a setting and is not one itself.
func (s *Screen) extras(key string) []widget.Block {
	switch key {
	case string(ports.SessionRoot):
		return []widget.Block{widget.Label(s.inUse), widget.Blank(), s.button("Migrate sessions…", s.migrate)}
	case string(ports.QuietWhenFocused):
		return []widget.Block{widget.Blank(), s.button("Test", func() { s.deps.TestNotification(s.env.Toast) })}
	}
	return nil
}

func (s *Screen) inUse(width int) []ui.Line {
	folder := filepath.Join(s.deps.Launched.Text(ports.SessionRoot), "sessions")
	text := s.env.T("In use: %s", widget.ShortPath(folder, s.deps.UserHome, 2*width))
	return widget.Indent(widget.Cell(theme.Text, "", indent), widget.Paragraph(theme.Muted, text)(width-indent))
}

// button is one button among the fields.
type button struct {
	*widget.Buttons
	label func() string
}

func (s *Screen) button(label ui.Msg, press func()) *button {
	return &button{widget.NewButtons(widget.Button{Press: press}), func() string { return s.env.T(label) }}
}

func (b *button) Draw(c ui.Canvas) {
	b.Items[0].Label = b.label()
	b.Buttons.Draw(c.Inset(indent, 0))
}
