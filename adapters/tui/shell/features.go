package shell

import (
	"slices"

	"icode/adapters/tui/action"
	"icode/adapters/tui/chat"
)

// actionsFor joins the shell's actions to those of a chat. A new screen adds its feature here.
func (s *Shell) actionsFor(p *pane) action.Table {
	c := p.Chat
	settings := s.settingsFor(c)
	return inOrder(slices.Concat(
		c.Actions(),
		sessions{opener: s.openerFor(p), userHome: s.deps.Chat.UserHome}.actions(),
		s.board.actions(),
		s.workflowsFor(p),
		s.editorsFor(c).actions(),
		themePicker{themes: s.themes}.actions(),
		settings.actions(),
		languagePicker{env: s.env, settings: c.Config.Settings, save: settings.saveSetting}.actions(),
		s.buddy.actions(),
		guidePages{env: s.env, pages: s.deps.Manual}.actions(),
		manPages{env: s.env, table: c.Actions}.actions(),
		s.quitter.actions(),
	))
}

// inOrder puts the everyday actions first, for completion and /man. The others keep their order.
func inOrder(table action.Table) action.Table {
	first := []string{
		"new", "dashboard", "sessions", "resume", "rename", "clear", "compact", "fork", "export", "usage", "rollback", "diff",
		"shift+tab", "approval", "model", "effort", "agent", "rebuild", "prompt", "setup", "chdir", "runtime",
		"agents", "models",
	}
	place := func(a action.Action) int {
		for i, word := range first {
			if a.Name == word || slices.Contains(a.Keys, word) {
				return i
			}
		}
		return len(first)
	}
	slices.SortStableFunc(table, func(a, b action.Action) int { return place(a) - place(b) })
	return table
}

func (s *Shell) openerFor(p *pane) opener {
	return opener{
		SessionDeps: s.deps.Sessions,
		env:         s.env,
		roster:      s.roster,
		chat:        p,
		setUp:       s.editorsFor(p.Chat).setUp,
		exit:        s.terminal.Exit,
	}
}

func (s *Shell) editorsFor(c *chat.Chat) profileEditors {
	return profileEditors{
		EditorDeps:  s.deps.Editors,
		env:         s.env,
		state:       c.State,
		config:      c.Config,
		switchModel: c.Pickers.SwitchModel,
		note:        c.Note,
		userHome:    s.deps.Chat.UserHome,
	}
}

func (s *Shell) settingsFor(c *chat.Chat) settingsScreen {
	return settingsScreen{
		SettingsDeps: s.deps.Settings,
		env:          s.env,
		state:        c.State,
		conn:         c.Conn,
		config:       c.Config,
		reload:       s.roster.reload,
		read:         s.deps.Chat.Settings,
		profiles:     s.deps.Chat.Profiles,
		themes:       s.themes,
		notifier:     s.deps.Notifier,
		launched:     s.launched,
		userHome:     s.deps.Chat.UserHome,
	}
}
