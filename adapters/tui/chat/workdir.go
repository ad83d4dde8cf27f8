package chat

import (
	"cmp"
	"strings"

	"icode/adapters/tui/action"
	"icode/adapters/tui/folders"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/ports"
)

// Workdir changes the working directory, and adds folders beside it.
type Workdir struct {
	env      ui.Env
	state    *State
	config   *Config
	shared   *sharedCommands
	files    ports.Files
	store    ports.SessionStore
	userHome string
}

func (w *Workdir) actions() action.Table {
	return action.Table{
		{
			Name:    "chdir",
			Aliases: []string{"cd"},
			Usage:   "[path]",
			Help:    "Change the working directory",
			More: "The conversation is kept, and instructions and skills are read again. " +
				"Without a path it offers recent directories.",
			Disabled: w.state.NeedsIdle,
			Run:      w.chdir,
		},
		{
			Name: "add-dir",
			Run:  w.addDir,
		},
	}
}

// Ask lets the user choose a directory.
func (w *Workdir) Ask(chosen func(dir string)) { w.picker(chosen).Open(w.env) }

func (w *Workdir) picker(chosen func(dir string)) *widget.Dialog {
	return folders.New(w.env, folders.Deps{
		Files:    w.files,
		Sessions: w.store,
		UserHome: w.userHome,
		Dir:      cmp.Or(w.state.Dir(), w.userHome),
		Chosen:   chosen,
	})
}

func (w *Workdir) chdir(path string) {
	if path == "" {
		w.Ask(w.moveTo)
	} else {
		w.moveTo(w.resolve(path))
	}
}

func (w *Workdir) addDir(path string) {
	if path == "" {
		picker := w.picker(w.addDir)
		picker.Title = w.env.T("Add a folder")
		picker.Open(w.env)
	} else {
		w.shared.run("add-dir", w.resolve(path))
	}
}

func (w *Workdir) moveTo(dir string) { w.config.Reconfigure(ports.Reconfigure{Dir: dir}) }

// resolve makes a typed path absolute. Terminals put quotes around a dropped folder.
func (w *Workdir) resolve(path string) string {
	if len(path) > 2 && strings.ContainsRune(`"'`, rune(path[0])) && path[0] == path[len(path)-1] {
		path = path[1 : len(path)-1]
	}
	return ports.AbsPath(w.state.Dir(), w.userHome, path)
}
