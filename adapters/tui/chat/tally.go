package chat

import (
	"icode/adapters/tui/theme"
	"icode/adapters/tui/ui"
)

// Tally counts sessions by what they are at.
type Tally struct {
	Waiting, Working, Done, Failed int

	cost float64
}

// Add counts a chat.
func (t *Tally) Add(c *Chat) {
	t.cost += c.State.usage.Session.Cost
	switch c.Outline.Status() {
	case Waiting:
		t.Waiting++
	case Working:
		t.Working++
	case Done:
		t.Done++
	case Failed:
		t.Failed++
	default:
	}
}

// Cost is what they have spent together, or "".
func (t Tally) Cost() string { return costIfAny(t.cost) }

func costIfAny(cost float64) string {
	if cost == 0 {
		return ""
	}
	return dollars(cost)
}

// Busy names those that wait or work, and is empty if none does.
func (t Tally) Busy(words ui.Catalogue) (line ui.Line) {
	if t.Waiting > 0 {
		line = append(line, ui.Strong(theme.Warning, "● "+words.T("%d waiting", t.Waiting)))
	}
	if t.Waiting > 0 && t.Working > 0 {
		line = append(line, ui.Ink(theme.Faint, " · "))
	}
	if t.Working > 0 {
		line = append(line, ui.Ink(theme.Secondary, words.T("%d working", t.Working)))
	}
	return line
}
