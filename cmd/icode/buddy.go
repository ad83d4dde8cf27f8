package main

import (
	"path/filepath"

	"icode/adapters/osfs"
	"icode/app/buddy"
	"icode/ports"
)

// buddyKeeper leaves buddy.json alone, which is iCode's and which it signs.
func buddyKeeper(w *wiring, connector ports.Connector) *buddy.Keeper {
	return &buddy.Keeper{
		Clock: w.clock,
		Path:  filepath.Join(w.home, "extras", "buddy", "companion.json"), Files: osfs.Files{},
		Config: func() ports.Config { return w.freshUserConfig() }, Connector: connector,
	}
}
