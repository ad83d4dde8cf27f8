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

func (e *executor) detach(hook hooks.Hook, payload []byte) error {
	spec, exchange, err := e.prepare(hook, payload)
	if err != nil {
		return err
	}
	if err = e.Machine.Detach(spec, hook.ID, exchange); err != nil {
		exchange.Remove()
	}
	return err
}

func (e *executor) enqueue(hook hooks.Hook, job ports.HookJob) error {
	e.record(hook, job, hook.Timeout)
	if !e.pool.add(hook.Mode == hooks.Async, func(ctx context.Context) { e.deliver(ctx, hook, job) }) {
		return fmt.Errorf("%d hooks are already waiting; make them faster, or raise settings.max_parallel_hooks", maxPending)
	}
	return nil
}

// deliver runs a job. One that fails is finished; one that is cut short stays in the outbox.
func (e *executor) deliver(ctx context.Context, hook hooks.Hook, job ports.HookJob) {
	err := ctx.Err()
	if err == nil {
		job.Starts++
		e.record(hook, job, hook.Timeout)
		_, err = e.execute(ctx, hook, job.Payload)
	}
	if errors.Is(err, context.Canceled) {
		if e.record(hook, job, 0); !hook.Durable {
			e.failed(hook, errors.New("the session ended before it did; use mode: async or detach: true to let it finish"))
		}
		return
	}
	if hook.Durable {
		e.Outbox.Take(job.ID)
	}
	if err != nil {
		e.failed(hook, err)
	}
}

// record saves a durable hook's job, and keeps other processes from it for a while.
func (e *executor) record(hook hooks.Hook, job ports.HookJob, busy time.Duration) {
	if !hook.Durable {
		return
	}
	job.At = e.Clock.Now().UTC()
	job.Busy = job.At.Add(busy)
	if err := e.Outbox.Put(job); err != nil {
		e.warn(hook, "will not be run again if it is cut short: %v", cause(err))
	}
}

// redeliver restarts unfinished jobs. It takes their commands from the hooks as
// they are loaded now, so one that was removed or lost its trust stays unrun.
func (e *executor) redeliver() {
	if !slices.ContainsFunc(e.set.Hooks, func(hook hooks.Hook) bool { return hook.Durable }) {
		return
	}
	for _, job := range e.Outbox.List() {
		i := slices.IndexFunc(e.set.Hooks, func(hook hooks.Hook) bool { return hook.Durable && hook.File == job.File && hook.ID == job.Hook })
		switch age := e.Clock.Now().Sub(job.At); {
		case age > jobLifetime:
			e.Outbox.Take(job.ID)
		case i < 0 || age < e.set.RetryAge || e.Clock.Now().Before(job.Busy) || !e.Outbox.Take(job.ID):
		case job.Starts >= e.set.MaxStarts:
			e.failed(e.set.Hooks[i], fmt.Errorf("a run was cut short %d times, and is given up", job.Starts))
		default:
			then := *e
			then.scope.Profile, then.scope.SessionID, then.scope.Dir = job.Profile, job.SessionID, job.Dir
			job.ID = rand.Text()
			if err := then.enqueue(e.set.Hooks[i], job); err != nil {
				e.failed(e.set.Hooks[i], err)
			}
		}
	}
}
