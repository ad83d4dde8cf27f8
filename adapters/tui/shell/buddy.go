package shell

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/buddy"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// companion is the buddy, which every chat shows in its sidebar.
type companion struct {
	pet     *buddy.Pet
	showing bool
}

func (b *companion) actions() action.Table {
	return action.Table{
		{
			Name:      "buddy",
			Usage:     "[command]",
			Help:      "Hatch or pet a little companion",
			More:      "It lives in the sidebar, and grows with your successful turns. Only petting it asks a model.",
			Arguments: buddy.Arguments,
			Run:       b.pet.Run,
		},
	}
}

func newCompanion(env ui.Env, buddies ports.Buddies, voice func() (model, language string)) *companion {
	b := &companion{}
	b.pet = &buddy.Pet{Env: env, Buddies: buddies, Voice: voice, Visible: func() bool { return b.showing }}
	return b
}

// draw puts the buddy at the foot of the sidebar if it fits, and returns the room above it.
func (b *companion) draw(c ui.Canvas) ui.Canvas {
	const leastAbove = 7
	width, height := c.Size()
	b.showing = width > 0 && b.pet.Exists()
	if !b.showing {
		return c
	}
	lines := b.pet.Lines(width)
	top := height - len(lines)
	b.showing = top > leastAbove
	if !b.showing {
		return c
	}
	c.Sub(0, top, width, len(lines)).OnClick(b.pet.Stroke)
	for y, line := range lines {
		c.Line(0, top+y, line...)
	}
	return c.Sub(0, 0, width, top-1)
}
