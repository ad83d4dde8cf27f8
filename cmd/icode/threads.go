package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"icode/app/bot"
	"icode/app/hub"
	"icode/app/room"
	"icode/app/thread"
	"icode/app/workspace"
	"icode/ports"
)

// newMessaging makes the hub's clients that pass messages between its sessions. With threads off it starts nothing.
func newMessaging(w *wiring, h *hub.Hub) workspace.Messaging {
	store := w.store()
	warn := func(warning ports.Warning) { w.warn(warning) }
	settings := func(dir string) ports.Settings { return w.config(dir).Settings() }
	personas := func() ports.Personas { return w.freshUserConfig().Personas() }
	courier := thread.NewCourier(thread.Deps{
		Hub: h, Store: store, Inbox: store.Inbox(), Presence: store.Inbox(), Clock: w.clock,
		Settings: settings, Warn: warn, OneShot: w.reloader == nil,
	})
	messaging := workspace.Messaging{
		Shown: w.inChat,
		Bots: &bot.Bots{
			Courier: courier, Store: store.Inbox(), Personas: personas, Home: filepath.Join(w.home, "bots"),
			MakeDir: func(path string) error { return os.MkdirAll(path, 0o700) },
		},
		Rooms: &room.Rooms{
			Hub: h, Store: store.Rooms(), Personas: personas, Settings: settings, Clock: w.clock, Warn: warn,
		},
	}
	w.onClose(courier.Close)
	w.onClose(messaging.Rooms.Close)
	if w.userConfig().Settings().Bool(ports.ThreadsEnabled) {
		messaging.Threads = &thread.Threads{Courier: courier, Switcher: h}
		courier.Listen()
	}
	return messaging
}

// finishMessages lets the sessions that a task has woken end their turns, since nothing else would run them.
func finishMessages(ctx context.Context, w *wiring) error {
	err := w.messaging.Bots.Courier.Finish(ctx)
	if errors.Is(err, context.Canceled) {
		return ports.Errorf(ports.CodeInterrupted, "Interrupted, while sessions that the task had woken were at work.")
	}
	return err
}
