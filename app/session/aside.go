package session

import (
	"context"
	"slices"

	"icode/app/agent"
	"icode/app/crash"
	"icode/ports"
)

// asides are a session's side questions. Each runs on its asker's goroutine.
type asides struct {
	ctx    context.Context // shared by those asked since the last stop
	cancel context.CancelFunc
}

func (a *asides) ask(current *agent.Agent, items []ports.Item, question string) ports.Aside {
	if a.cancel == nil {
		a.ctx, a.cancel = context.WithCancel(context.Background())
	}
	stopped, items := a.ctx, slices.Clip(items)
	return func(ctx context.Context) (answer string, err error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(stopped, cancel)()
		err = crash.Guard("The request", func() (err error) {
			answer, err = current.Aside(ctx, items, question)
			return err
		})
		if err != nil && ctx.Err() != nil {
			return "", ctx.Err()
		}
		return answer, err
	}
}

func (a *asides) stop() {
	if a.cancel != nil {
		a.cancel()
	}
	*a = asides{}
}
