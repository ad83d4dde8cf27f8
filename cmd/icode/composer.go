package main

import (
	"path/filepath"

	"icode/adapters/osfs"
	"icode/adapters/prompthistory"
	"icode/adapters/search"
	"icode/app/mention"
	"icode/ports"
)

// promptHistory is nil if the user has turned it off.
func promptHistory(w *wiring) ports.PromptHistory {
	if !w.userConfig().Settings().Bool(ports.SavePromptHistory) {
		return nil
	}
	return prompthistory.File(filepath.Join(w.home, "prompt_history.jsonl"))
}

// mentions finds the files and images that a prompt names.
func mentions(w *wiring) ports.Mentions {
	return mention.Service{
		Files:    osfs.Files{},
		Searcher: search.New(w.userHome, w.getenv),
		UserHome: w.userHome,
		Home:     w.home,
		Settings: func(dir string) ports.Settings { return w.config(dir).Settings() },
	}
}
