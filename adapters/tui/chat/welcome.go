package chat

import (
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// drawWelcome fills an empty conversation.
func drawWelcome(env ui.Env, c ui.Canvas) {
	width, height := c.Size()
	title := ui.Strong(theme.Text, env.T("What shall we work on?"))
	tips := []struct {
		keys string
		help ui.Msg
	}{
		{"/", "Commands and skills"},
		{"@", "Mention a file"},
		{"!", "Run a shell command"},
		{"$", "Switch model"},
		{"#", "Switch agent"},
		{"Shift+Tab", "Manual, auto or plan mode"},
		{"Ctrl+Q", "Leave icode"},
	}
	top := max(0, height-len(tips)-2) / 2
	c.Line(max(0, width-ui.Width(title.Text))/2, top, title)
	keysEnd := width/2 - 7
	for _, t := range tips {
		keysEnd = max(keysEnd, ui.Width(t.keys))
	}
	for y, t := range tips {
		line := ui.Line{ui.Strong(theme.Primary, t.keys+"  "), ui.Ink(theme.Muted, env.T(t.help))}
		c.Line(keysEnd-ui.Width(t.keys), top+2+y, line...)
	}
}
