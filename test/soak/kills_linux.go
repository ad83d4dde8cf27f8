package soak

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// firstSpan is the latest moment of the first kill of each kind of command.
const firstSpan = 200 * time.Millisecond

// killer runs commands, and kills them at random moments.
type killer struct {
	*harness.World
	t      *testing.T
	dice   *rand.Rand
	worker *worker
	// spans follow how long each kind of command takes, so that kills reach all of it on any machine.
	spans  map[string]time.Duration
	counts map[string]int
}

// withKills runs one round, or as many as ICODE_SOAK allows. Each has a model server of its own,
// since a server keeps its requests.
func withKills(t *testing.T, w *harness.World, round func(*killer)) {
	length, seed := wanted(t)
	k := &killer{
		World: w, t: t, dice: rand.New(rand.NewPCG(seed, 1)), worker: newWorker(t, w, seed),
		spans: map[string]time.Duration{}, counts: map[string]int{},
	}
	w.Model(fake.Chat)
	e2e.ToyServer(w, "pull", "thread_communication: {enabled: true}")
	startProject(w)
	for end := time.Now().Add(length); !t.Failed() && (k.counts["rounds"] == 0 || time.Now().Before(end)); {
		server := w.Serve()
		server.Otherwise(fake.From(k.worker.answer))
		w.Profile("fake", server.URL, fake.Chat)
		w.Profile("other", server.URL, fake.Chat)
		round(k)
		k.awaitNoProcess()
		k.counts["steps"] = k.worker.checkLedger()
		k.counts["rounds"]++
		harness.Must(t, server.Close())
	}
	t.Logf("seed %d: %v", seed, k.counts)
}

// task names a new piece of work for the worker.
func (k *killer) task() string {
	k.counts["tasks"]++
	return fmt.Sprintf("task-%d-", k.counts["tasks"])
}

// try runs a command once, and reports whether it ended by itself.
func (k *killer) try(kind string, args ...string) (result harness.Result, ended bool) {
	result, ended = k.doom(kind, k.Start(args...))()
	k.awaitNoProcess()
	return result, ended
}

// doom sets the moment at which a process is killed, and returns the wait for its end.
func (k *killer) doom(kind string, process *harness.Process) (wait func() (result harness.Result, ended bool)) {
	span := cmp.Or(k.spans[kind], firstSpan)
	timer := time.AfterFunc(time.Duration(k.dice.Int64N(int64(span))), func() { process.Signal(os.Kill) })
	return func() (harness.Result, bool) {
		defer timer.Stop()
		result := process.Wait()
		harness.Lacks(k.t, result.Stderr, "panic", "a bug in icode")
		if result.Status >= 0 {
			k.spans[kind] = span / 3
			return result, true
		}
		k.spans[kind] = span * 3 / 2
		k.counts["kills of "+kind]++
		return result, false
	}
}

// insist repeats a command until it ends by itself.
func (k *killer) insist(kind string, args ...string) harness.Result {
	for {
		if result, ended := k.try(kind, args...); ended {
			return result
		}
	}
}

func (k *killer) awaitNoProcess() {
	const nobody = -1
	deadline := time.Now().Add(settling)
	harness.Eventually(k.t, "all that icode started to end", func() bool {
		left := processes(nobody, k.Home)
		if len(left) > 0 && time.Now().After(deadline) {
			k.t.Fatalf("these have outlived icode: %q", left)
		}
		return len(left) == 0
	})
}

// newSession stores a session that has done a task.
func (k *killer) newSession() string {
	return k.Run(e2e.Task(k.task(), "--json")...).OK().Answer().SessionID
}
