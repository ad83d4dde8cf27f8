package main

import (
	"icode/app/hub"
	"icode/app/slash"
	"icode/ports"
)

// hub owns the command's live sessions, and ends those that are left when it ends.
func (w *wiring) hub() *hub.Hub {
	h := hub.New(w.sessions(), w.store(), func(warning ports.Warning) { w.warn(warning) })
	w.onClose(h.Close)
	return h
}

func (w *wiring) slash() slash.Table {
	return slash.Table{
		Archive:  w.store(),
		Exporter: w.exporter(),
		Changes:  w.changes(),
		Profiles: func(dir string) slash.Profiles { return w.config(dir) },
	}
}
