package rollback

import (
	"context"
	"path/filepath"
	"slices"

	rules "icode/domain/rollback"
	"icode/ports"
)

// call is one that may be changing files.
type call struct {
	paths, operands []string
	command, moves  bool
	// job is set once the call has ended, while a program that it started runs on.
	job bool
}

// Record implements toolrun.Recorder. What has changed before a call is
// someone else's doing, and what has changed after it the agent's.
func (t *Tracker) Record(ctx context.Context, effects []ports.Effect, operands ...string) (done func(gone <-chan struct{})) {
	t.warmUp()
	c := t.service.reach(effects)
	if len(c.paths) == 0 && !c.command {
		return func(<-chan struct{}) {}
	}
	if c.command {
		t.awaitCopies(ctx)
		c.operands = t.inBuildFolders(operands)
	}
	ready := await(ctx, t.update(func() { t.calls, t.working = append(t.calls, c), true }), patience)
	if !ready && ctx.Err() == nil {
		t.miss("The disk did not answer in time, so some changes were not recorded.")
	}
	forget := func() { t.calls = slices.DeleteFunc(t.calls, func(other *call) bool { return other == c }) }
	return func(gone <-chan struct{}) {
		next := forget
		if gone != nil && !closed(gone) {
			next = func() { c.paths, c.job = nil, true }
			defer t.background.Go(func() {
				select {
				case <-gone:
					t.update(forget)
				case <-t.ctx.Done():
				}
			})
		}
		// A slow scan runs while the model thinks about the result.
		if after := t.update(next); ready && !t.slow.Load() {
			await(t.ctx, after, patience)
		}
	}
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// reach gives the files that a call names, with the folders that it would have to make for them.
func (v *Service) reach(effects []ports.Effect) *call {
	c := &call{}
	for _, effect := range effects {
		if effect.Kind == ports.EffectExec {
			c.command, c.moves = true, c.moves || rules.Moves(effect.Target)
		}
		if effect.Kind == ports.EffectWrite {
			path := v.resolve(effect.Target)
			for c.paths = append(c.paths, path); v.missing(filepath.Dir(path)) && path != filepath.Dir(path); {
				path = filepath.Dir(path)
				c.paths = append(c.paths, path)
			}
		}
	}
	return c
}

func (v *Service) missing(path string) bool {
	_, err := v.Files.Lstat(path)
	return err != nil
}

// update changes what is running, and has the claim follow.
func (t *Tracker) update(change func()) (done chan struct{}) {
	t.mu.Lock()
	change()
	t.mu.Unlock()
	return t.owe(t.publish)
}

func (t *Tracker) claim() ports.Claim {
	t.mu.Lock()
	defer t.mu.Unlock()
	claim := ports.Claim{Turn: t.turn}
	if t.paused {
		return claim
	}
	for _, c := range t.calls {
		claim.Paths, claim.Moves = append(claim.Paths, c.paths...), claim.Moves || c.moves
		claim.Operands = append(claim.Operands, c.operands...)
		if c.job && !t.working {
			claim.Activity = max(claim.Activity, ports.JobRuns)
		} else if c.command || c.job {
			claim.Activity = ports.CommandRuns
		}
	}
	return claim
}

func (t *Tracker) publish() {
	if t.ctx.Err() != nil {
		return // the watcher withdraws its claim as it closes
	}
	claim := t.claim()
	coverage, err := t.watcher.Claim(t.ctx, claim)
	t.slow.Store(coverage.Slow)
	if t.complain(err); err != nil && t.ctx.Err() == nil {
		t.noteGap("The snapshots could not be written, so some changes may not be on record.")
	}
	if claim.Activity == ports.NothingRuns {
		return
	}
	if coverage.Failure != nil {
		t.warn(
			"snapshot_off",
			"What commands change is not recorded: %v. Changes by the file tools can still be rolled back. "+
				"To cover commands too, work in a smaller folder.",
			coverage.Failure,
		)
	}
	if n := coverage.Uncopied; n > 0 {
		t.warn("snapshot_partial", "The workspace is too large to copy whole in time. "+
			"If a command changes one of its %d largest or oldest files, a rollback cannot restore it.", n)
	}
	if n := coverage.Unreadable; n > 0 {
		t.warn("snapshot_unreadable", "Snapshots leave out the workspace's folders that cannot be read (%d).", n)
	}
}

// miss tells the user, now and at a rollback, that a call runs unseen.
func (t *Tracker) miss(gap string) {
	t.warn("snapshot_slow", "%s", gap)
	t.noteGap(gap)
}

func (t *Tracker) noteGap(gap string) {
	t.complain(t.store.Append(ports.Footprint{Turn: t.claim().Turn, Gap: gap}))
}

// alone runs work that replaces the file history. Whoever finds a change adds to the
// file history for as long as a claim stands, so that of the session's jobs is lifted meanwhile.
func (t *Tracker) alone(work func()) {
	if !t.claim().Empty() {
		t.update(func() { t.paused = true })
		defer t.update(func() { t.paused = false })
	}
	t.catchUp()
	work()
}
