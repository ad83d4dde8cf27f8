package main

import (
	"context"

	"icode/app/config"
	"icode/app/hub"
	"icode/app/slash"
	"icode/app/worktree"
	"icode/ports"
)

// hub owns the command's live sessions, and ends those that are left when it ends.
func (w *wiring) hub() *hub.Hub {
	if w.liveSessions == nil {
		service := w.sessions()
		opener := worktree.Opener{Worktrees: worktrees(w), Sessions: service}
		w.liveSessions = hub.New(opener, w.store(), func(warning ports.Warning) { w.warn(warning) })
		w.onClose(w.liveSessions.Close)
		w.messaging = newMessaging(w, w.liveSessions)
		service.Workspaces.Messaging = w.messaging
	}
	return w.liveSessions
}

func (w *wiring) slash() slash.Table {
	return slash.Table{
		Bots:     w.messaging.Bots,
		Rooms:    w.messaging.Rooms,
		Attempts: attemptRunner(w),
		Archive:  w.store(),
		Exporter: w.exporter(),
		Changes:  w.changes(),
		Profiles: func(dir string) slash.Profiles { return w.config(dir) },
		Trust:    func(dir string) slash.Trust { return projectTrust{w.config(dir)} },
		Timeline: trajectories(w),
		Memory:   slashMemory(w),
		Git:      func(dir string, args ...string) (string, bool) { return w.approval().AskGit(dir, args...) },
	}
}

// projectTrust implements slash.Trust.
type projectTrust struct{ *config.Config }

func (p projectTrust) Review() (ports.TrustReview, error) { return p.Trust.Review(p.Project) }

func (p projectTrust) Grant(ctx context.Context) error {
	_, err := p.Trust.Grant(ctx, p.Project)
	return err
}

func (p projectTrust) Revoke(ctx context.Context) error {
	_, err := p.Trust.Revoke(ctx, p.Dir())
	return err
}
