package turn_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"icode/adapters/clock"
	"icode/app/toolrun"
	"icode/app/tools"
	"icode/app/tools/sleep"
	"icode/app/turn"
	"icode/ports"
)

// These tests run on a simulated clock, for what takes minutes on a real one.

type model func(ctx context.Context, n int, onDelta func(ports.Delta)) (ports.Reply, error)

type counted struct {
	model
	requests int
}

func (c *counted) Generate(ctx context.Context, _ ports.Request, onDelta func(ports.Delta)) (ports.Reply, error) {
	c.requests++
	return c.model(ctx, c.requests, onDelta)
}

type journal struct {
	mu     sync.Mutex
	items  []ports.Item
	events []ports.Event
	full   bool
}

func (j *journal) Items() []ports.Item { return j.items }

func (j *journal) Pause(_ context.Context, d time.Duration) (bool, error) {
	<-time.After(d)
	return false, nil
}

func (j *journal) Emit(event ports.Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.events = append(j.events, event)
}

func (j *journal) Store(item ports.Item) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.full && item.Result != nil {
		return ports.Errorf(ports.CodeStorage, "The disk is full.")
	}
	item.Seq = len(j.items) + 1
	j.items = append(j.items, item)
	return nil
}

func (j *journal) results() (statuses []string) {
	for _, item := range j.items {
		if item.Result != nil {
			statuses = append(statuses, item.Result.Tool+" "+string(item.Result.Status))
		}
	}
	return statuses
}

func eventsOf[E ports.Event](j *journal) (found []E) {
	for _, event := range j.events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func run(ctx context.Context, j *journal, m model, toolbox ...ports.Tool) ports.TurnEnded {
	j.items = []ports.Item{{Seq: 1, User: &ports.UserMessage{Text: "the task"}}}
	started := time.Now()
	end := turn.Loop{
		Model: &counted{model: m},
		Gate: &toolrun.Gate{
			Tools: func() []ports.Tool { return toolbox }, Recorder: toolrun.NoUndo{}, Clock: clock.System{},
		},
		Budget:     &turn.Budget{},
		Clock:      clock.System{},
		Profile:    ports.ModelProfile{MaxContextTokens: 200_000, MaxOutputTokens: 32_000},
		Gauge:      &turn.Gauge{},
		MaxRetries: 18,
		Arrivals:   func(context.Context) (bool, error) { return false, nil },
		Review:     func(context.Context, string) (bool, error) { return false, nil },
	}.Run(ctx, j)
	end.DurationMS = time.Since(started).Milliseconds()
	return end
}

func say(text string) ports.Reply {
	return ports.Reply{Parts: []ports.Part{{Kind: ports.PartText, Text: text}}, Stop: ports.StopDone}
}

// calling makes the named calls in its first replies, then answers.
func calling(replies int, arguments string, names ...string) model {
	return func(_ context.Context, n int, _ func(ports.Delta)) (ports.Reply, error) {
		if n > replies {
			return say("done"), nil
		}
		reply := ports.Reply{Stop: ports.StopDone}
		for _, name := range names {
			reply.Parts = append(reply.Parts, ports.Part{Kind: ports.PartCall, Call: &ports.ToolCall{Name: name, Arguments: arguments}})
		}
		return reply, nil
	}
}

func failing(failure ports.ModelError) model {
	return func(context.Context, int, func(ports.Delta)) (ports.Reply, error) { return ports.Reply{}, &failure }
}

func tool(spec ports.ToolSpec, work func()) ports.Tool {
	return tools.Define(spec, struct{}{}, func(context.Context, struct{}) (ports.Plan, error) {
		return ports.Plan{Run: func(context.Context, func(string)) (ports.Output, error) {
			work()
			return ports.Output{Text: "ok"}, nil
		}}, nil
	})
}

func TestASlowFirstTokenIsShownAndItsUsageEstimated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		end := run(t.Context(), &j, func(context.Context, int, func(ports.Delta)) (ports.Reply, error) {
			<-time.After(6*time.Minute + time.Second)
			return say("at last"), nil
		})
		waits := eventsOf[ports.Waiting](&j)
		if len(waits) != 24 || waits[23].SilentMS != 360_000 {
			t.Errorf("waiting events: %v", waits)
		}
		if end.Answer != "at last" || !end.Usage.Estimated || end.Usage.Input == 0 || end.Usage.Output == 0 {
			t.Errorf("ended with %+v", end)
		}
	})
}

func TestRetries(t *testing.T) {
	for name, c := range map[string]struct {
		failure  ports.ModelError
		retries  int
		lastWait time.Duration
		code     ports.Code
	}{
		"waits grow to ten minutes":      {ports.ModelError{Failure: ports.FailureTransient}, 18, 10 * time.Minute, ports.CodeTurnFailed},
		"the server's wait is kept":      {ports.ModelError{Failure: ports.FailureTransient, RetryAfter: 2 * time.Second}, 18, 2 * time.Second, ports.CodeTurnFailed},
		"three hours is too long":        {ports.ModelError{Failure: ports.FailureTransient, RetryAfter: 3 * time.Hour}, 0, 0, ports.CodeTurnFailed},
		"a wrong address fails soon":     {ports.ModelError{Failure: ports.FailureUnreachable}, 3, 2 * time.Second, ports.CodeTurnFailed},
		"silence ends as a timeout":      {ports.ModelError{Failure: ports.FailureTimeout}, 18, 10 * time.Minute, ports.CodeTimeout},
		"a bad key is final":             {ports.ModelError{Failure: ports.FailureAuth}, 0, 0, ports.CodeTurnFailed},
		"nothing to omit, nothing tried": {ports.ModelError{Failure: ports.FailureImage}, 0, 0, ports.CodeTurnFailed},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var j journal
				end := run(t.Context(), &j, failing(c.failure))
				retries := eventsOf[ports.Retrying](&j)
				if len(retries) != c.retries || end.Outcome != ports.TurnFailed || end.Error.Code != c.code {
					t.Fatalf("%d retries, then %+v", len(retries), end.Error)
				}
				if c.retries > 0 && retries[c.retries-1].WaitMS/1000 != int64(c.lastWait.Seconds()) {
					t.Errorf("last retry: %+v", retries[c.retries-1])
				}
			})
		})
	}
}

func TestReadsRunSideBySideAndTheRestInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		second := func() { <-time.After(time.Second) }
		end := run(t.Context(), &j, calling(1, "", "read", "read", "read", "write", "write", "read"),
			tool(ports.ToolSpec{Name: "read", Concurrent: true}, second), tool(ports.ToolSpec{Name: "write"}, second))
		if got := strings.Join(j.results(), ","); end.DurationMS != 4000 || got != "read ok,read ok,read ok,write ok,write ok,read ok" {
			t.Errorf("%s in %d ms", got, end.DurationMS)
		}
	})
}

func TestACrashingToolIsAResult(t *testing.T) {
	var j journal
	end := run(t.Context(), &j, calling(1, "", "bomb"), tool(ports.ToolSpec{Name: "bomb"}, func() { panic("boom") }))
	if end.Outcome != ports.TurnOK || !strings.Contains(j.items[2].Result.Text, "boom") {
		t.Errorf("after a tool's panic: %+v, %+v", end, j.items[2].Result)
	}
}

func TestCancellingAnswersEveryCallEvenOfADeafTool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		ctx, cancel := context.WithCancel(t.Context())
		release := make(chan struct{})
		defer close(release)
		end := run(ctx, &j, calling(1, "", "deaf", "next"),
			tool(ports.ToolSpec{Name: "deaf"}, func() { cancel(); <-release }),
			tool(ports.ToolSpec{Name: "next"}, func() { t.Error("a call ran after the cancel") }))
		if got := strings.Join(j.results(), ","); end.Outcome != ports.TurnInterrupted || got != "deaf interrupted,next interrupted" {
			t.Errorf("%s: %s", end.Outcome, got)
		}
	})
}

func TestNothingRunsOnceAResultCannotBeKept(t *testing.T) {
	j, ran := journal{full: true}, 0
	end := run(t.Context(), &j, calling(1, "", "write", "write"), tool(ports.ToolSpec{Name: "write"}, func() { ran++ }))
	if ran != 1 || end.Outcome != ports.TurnFailed || end.Error.Code != ports.CodeStorage {
		t.Errorf("%d ran, then %+v", ran, end)
	}
}

func TestWaitingOverAndOverIsNoLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		end := run(t.Context(), &j, calling(8, `{"seconds":3600}`, "sleep"), sleep.New(j.Pause, clock.System{}))
		if end.Outcome != ports.TurnOK || end.DurationMS != 8*3600*1000 {
			t.Errorf("ended with %+v", end)
		}
		end = run(t.Context(), &j, calling(8, `{"seconds":3601}`, "sleep"), sleep.New(j.Pause, clock.System{}))
		if end.Outcome != ports.TurnFailed || end.Error.Code != ports.CodeToolLoop || end.DurationMS != 0 {
			t.Errorf("a refused sleep, repeated, ended with %+v", end)
		}
	})
}
