package shell

import (
	"io/fs"

	"icode/adapters/tui/action"
	"icode/adapters/tui/guide"
	"icode/adapters/tui/ui"
)

// guidePages opens the manual.
type guidePages struct {
	env   ui.Env
	pages fs.FS
}

func (g guidePages) actions() action.Table {
	return action.Table{
		{
			Name:    "help",
			Aliases: []string{"guide"},
			Usage:   "[topic]",
			Keys:    []string{"f8"},
			Footer:  "Help",
			Help:    "Read or search the guide",
			More:    "A page's name opens it, as in /help hooks. Other words are searched for.",
			Run:     func(topic string) { guide.Open(g.env, g.pages, topic) },
		},
	}
}
