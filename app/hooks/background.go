package hooks

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"icode/domain/hooks"
	"icode/ports"
)

// jobLifetime is how long the outbox keeps a job whose hook no session loads.
const jobLifetime = 30 * 24 * time.Hour

// launch starts a hook that nothing is blocked on.
func (r *Runner) launch(hook hooks.Hook, occasion hooks.Occasion) {
	payload, err := r.payload(hook, occasion)
	switch {
	case err != nil:
	case hook.Detach:
		err = r.detach(hook, payload)
	default:
		err = r.enqueue(hook, ports.HookJob{
			ID: rand.Text(), File: hook.File, Hook: hook.ID, Payload: payload,
			SessionID: r.scope.SessionID, Profile: r.scope.Profile, Dir: r.scope.Dir,
		})
	}
	if err != nil {
		r.failed(hook, err)
	}
}

func (r *Runner) detach(hook hooks.Hook, payload []byte) error {
	spec, exchange, err := r.prepare(hook, payload)
	if err != nil {
		return err
	}
	if err = r.Machine.Detach(spec, hook.ID, exchange); err != nil {
		exchange.Remove()
	}
	return err
}

func (r *Runner) enqueue(hook hooks.Hook, job ports.HookJob) error {
	r.record(hook, job, hook.Timeout)
	if !r.pool.add(hook.Mode == hooks.Async, func(ctx context.Context) { r.deliver(ctx, hook, job) }) {
		return fmt.Errorf("%d hooks are already waiting; make them faster, or raise settings.max_parallel_hooks", maxPending)
	}
	return nil
}

// deliver runs a job. One that fails is finished; one that is cut short stays in the outbox.
func (r *Runner) deliver(ctx context.Context, hook hooks.Hook, job ports.HookJob) {
	err := ctx.Err()
	if err == nil {
		job.Starts++
		r.record(hook, job, hook.Timeout)
		_, err = r.execute(ctx, hook, job.Payload)
	}
	if errors.Is(err, context.Canceled) {
		if r.record(hook, job, 0); !hook.Durable {
			r.failed(hook, errors.New("the session ended before it did; use mode: async or detach: true to let it finish"))
		}
		return
	}
	if hook.Durable {
		r.Outbox.Take(job.ID)
	}
	if err != nil {
		r.failed(hook, err)
	}
}

// record saves a durable hook's job, and keeps other processes from it for a while.
func (r *Runner) record(hook hooks.Hook, job ports.HookJob, busy time.Duration) {
	if !hook.Durable {
		return
	}
	job.At = r.Clock.Now().UTC()
	job.Busy = job.At.Add(busy)
	if err := r.Outbox.Put(job); err != nil {
		r.warn(hook, "will not be run again if it is cut short: %v", cause(err))
	}
}

// redeliver restarts unfinished jobs. It takes their commands from the hooks as
// they are loaded now, so one that was removed or lost its trust stays unrun.
func (r *Runner) redeliver() {
	if !slices.ContainsFunc(r.set.Hooks, func(hook hooks.Hook) bool { return hook.Durable }) {
		return
	}
	for _, job := range r.Outbox.List() {
		i := slices.IndexFunc(r.set.Hooks, func(hook hooks.Hook) bool { return hook.Durable && hook.File == job.File && hook.ID == job.Hook })
		switch age := r.Clock.Now().Sub(job.At); {
		case age > jobLifetime:
			r.Outbox.Take(job.ID)
		case i < 0 || age < r.set.RetryAge || r.Clock.Now().Before(job.Busy) || !r.Outbox.Take(job.ID):
		case job.Starts >= r.set.MaxStarts:
			r.failed(r.set.Hooks[i], fmt.Errorf("a run was cut short %d times, and is given up", job.Starts))
		default:
			then := r.As(job.Profile)
			then.scope.SessionID, then.scope.Dir, job.ID = job.SessionID, job.Dir, rand.Text()
			if err := then.enqueue(r.set.Hooks[i], job); err != nil {
				r.failed(r.set.Hooks[i], err)
			}
		}
	}
}
