package toolrun_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"icode/adapters/clock"
	"icode/app/toolrun"
	"icode/app/tools"
	"icode/ports"
)

type forgetful struct{}

func (forgetful) Emit(ports.Event)       {}
func (forgetful) Store(ports.Item) error { return nil }

func TestSixteenCallsRunAtOnceAndTheRestWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int32
		release := make(chan struct{})
		tool := tools.Define(ports.ToolSpec{Name: "wait", Concurrent: true}, struct{}{}, func(context.Context, struct{}) (ports.Plan, error) {
			return ports.Plan{Run: func(context.Context, func(string)) (ports.Output, error) {
				started.Add(1)
				<-release
				return ports.Output{}, nil
			}}, nil
		})
		var reply ports.Reply
		for i := range 20 {
			reply.Parts = append(reply.Parts, ports.Part{Kind: ports.PartCall, Call: &ports.ToolCall{ID: fmt.Sprint(i), Name: "wait", Arguments: "{}"}})
		}
		gate := toolrun.Gate{
			Recorder: toolrun.NoUndo{}, Clock: clock.System{},
			Tools: func() []ports.Tool { return []ports.Tool{tool} },
		}
		go func() { _, _ = gate.Run(t.Context(), &reply, forgetful{}) }()

		synctest.Wait()
		atOnce := started.Load()
		close(release)
		synctest.Wait()

		if atOnce != 16 || started.Load() != 20 {
			t.Errorf("%d ran at once, %d in all", atOnce, started.Load())
		}
	})
}
