package main

import (
	"icode/adapters/osfs"
	"icode/adapters/tui"
	"icode/adapters/tui/themeedit"
	"icode/app/themes"
	"icode/ports"
)

// themeDeps finds the applied theme before the first frame, so that no other flashes
// by. The settings have been read by then for the session store.
func themeDeps(w *wiring, program *tui.Program) themeedit.Deps {
	applied, _ := themes.Library{Config: w.userConfig()}.Applied() // the chat hears of faults when it lists the themes
	return themeedit.Deps{
		Store: themes.Store{
			Config:   w.freshUserConfig,
			Settings: func() ports.SettingsEditor { return w.settingsEditor(w.home) },
			Private:  osfs.ConfigWriter{},
		},
		Applied: applied,
		Show:    program.SetTheme,
	}
}
