package transcript

import "icode/adapters/tui/ui"

// DrawEnd paints the last rows on a screen other than the chat's, and leaves the
// user's place in the conversation as it is.
func (v *View) DrawEnd(c ui.Canvas) {
	width, height := c.Size()
	own, search, cursor := v.viewport, v.search, v.cursor
	if v.glimpsedAt != width {
		v.forgetRows()
	}
	v.viewport, v.search, v.cursor, v.glimpsedAt = viewport{width: width, height: height}, nil, nil, 0
	v.Draw(c)
	v.viewport, v.search, v.cursor, v.glimpsedAt = own, search, cursor, width
}

// Rest gives up the rows that are laid out, while nobody looks.
func (v *View) Rest() {
	v.forgetRows()
	v.glimpsedAt = 0
}
