package chat

import (
	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/ui"
)

// composerKeys makes actions of some keys that the composer handles itself, so that they can be given others.
func composerKeys(c *composer.Composer) action.Table {
	pass := func(id string, help ui.Msg, keys ...string) action.Action {
		press := func(string) { c.Handle(ui.Key{Name: keys[0]}) }
		return action.Action{ID: id, Keys: keys, Yields: true, Help: help, Run: press}
	}
	return action.Table{
		pass("newline", "New line", "ctrl+j", "alt+enter"),
		pass("history", "Earlier prompts", "ctrl+r"),
		pass("editor", "Write in your editor", "ctrl+o"),
	}
}
