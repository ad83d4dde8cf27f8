package chat

import (
	"context"

	"icode/adapters/tui/action"
	"icode/adapters/tui/composer"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// turnControl interrupts, hurries and retries the turn.
type turnControl struct {
	env        ui.Env
	state      *State
	conn       *Connection
	transcript *transcript.View
	composer   *composer.Composer
	shared     *sharedCommands
	agents     *subAgents
	idle       *idleEscape
}

func (t turnControl) actions() action.Table {
	return action.Table{
		{
			Keys:   []string{"esc"},
			Yields: true,
			Help:   "Take queued text back, or interrupt",
			Run:    action.Plain(t.escape),
		},
		{
			ID:       "interrupt",
			Keys:     []string{"ctrl+b"},
			Help:     "Interrupt the turn",
			Disabled: action.Unless(func() bool { return t.state.Running }, "No turn is running."),
			Run:      action.Plain(t.interrupt),
		},
		{
			Name:     "retry",
			Keys:     []string{"f5"},
			Disabled: action.Unless(t.canRetry, "The last turn did not fail, and was not interrupted."),
			Run:      t.retry,
		},
		{
			Name:     "skip",
			Keys:     []string{"ctrl+x"},
			Help:     "End a countdown, or move a command to the background",
			Disabled: action.Unless(t.canSkip, "Nothing is counting down, and no command is running."),
			Run:      action.Plain(t.skip),
		},
	}
}

// escape takes queued text back, or else interrupts, or else is the first or second of an idle chat.
func (t turnControl) escape() {
	if !t.state.Running && t.conn.idle() {
		if t.composer.Text() == "" {
			t.idle.press()
		}
		return
	}
	// Text that the agent read just as Esc was pressed is no reason to interrupt it.
	sawQueue := len(t.state.queue) > 0
	t.conn.Queue(func(ctx context.Context) func() {
		receipt, err := t.conn.do(ctx, ports.Withdraw{})
		if len(receipt.Withdrawn) > 0 {
			return func() { t.composer.Restore(merge(receipt.Withdrawn)) }
		}
		if err == nil && !sawQueue {
			_, err = t.conn.do(ctx, ports.Cancel{})
		}
		return func() { t.env.Complain(err) }
	})
}

func (t turnControl) interrupt() { t.conn.send(ports.Cancel{}) }

func (t turnControl) canSkip() bool { return t.transcript.CanSkip() || t.state.commanding() }

// skip stops waiting, for a command or for a countdown.
func (t turnControl) skip() {
	if t.state.commanding() {
		t.conn.send(ports.MoveToBackground{})
	} else {
		t.conn.send(ports.Skip{})
	}
}

func (t turnControl) canRetry() bool { return t.transcript.CanRetry() || t.agents.paused() != "" }

// retry takes up a paused sub-agent during a turn, and after one the turn itself.
func (t turnControl) retry(string) {
	if id := t.agents.paused(); id != "" {
		t.agents.retry(id)
	} else {
		t.shared.run("retry", "")
	}
}
