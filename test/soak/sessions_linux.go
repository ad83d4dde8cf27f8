package soak

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// Goals kills a session that works through a queue of goals. Each must be met, and stay met.
func Goals(t *testing.T) {
	withKills(t, harness.New(t), func(k *killer) {
		session, reported, checked := k.newSession(), k.task(), k.task()
		say := func(text string) []string { return e2e.Task(text, "-s", session) }
		check := fmt.Sprintf("test $(grep -c %s ~/ledger) -ge %d", checked, stepsPerTask)
		k.Run(say("/goal next " + reported)...).OK()
		k.Run(say(fmt.Sprintf(`/goal next --max-rounds 99 --check "%s" %s`, check, checked))...).OK()

		// It fails only if the last kill came after the last goal.
		if result := k.insist("a goal", say("/goal resume")...); result.Status != 0 {
			harness.Contains(t, result.Stderr, "no goal")
		}

		k.worker.checkFinished(reported)
		k.worker.checkFinished(checked)
		harness.Lacks(t, k.Run(say("/goal")...).OK().Stdout, "paused", "blocked", "queue")
	})
}

// LiveSessions ends a chat by a signal while its sessions work and the user goes between them.
// Each that has reached the model must be stored once, and go on from where it was.
func LiveSessions(t *testing.T) {
	const sessions = 4
	withKills(t, harness.New(t), func(k *killer) {
		args, tasks := []string{"--approval", "bypass"}, make([]string, sessions)
		for i := range tasks {
			tasks[i] = k.task()
			args = append(args, "--start", tasks[i])
		}
		steps := len(k.worker.ran("")) + 1 + k.dice.IntN(sessions*stepsPerTask)
		chat := k.Chat(args...)
		const f12 = "\x1b[24~"
		keys := []string{f12, "\r", "\x1b[A", "\x1b[B", harness.Ctrl(']')}
		chat.See("Dashboard")
		chat.Await("enough steps", func() bool {
			if k.dice.IntN(10) == 0 {
				chat.Type(keys[k.dice.IntN(len(keys))])
				k.counts["keys"]++
			}
			return len(k.worker.ran("")) >= steps
		})
		signal := []os.Signal{os.Kill, os.Kill, syscall.SIGTERM, syscall.SIGHUP}[k.dice.IntN(4)]
		chat.Signal(signal)
		chat.Wait()
		k.counts["chats "+signal.String()]++
		harness.Lacks(t, chat.Raw(), "panic", "a bug in icode")
		k.awaitNoProcess()

		stored := e2e.StoredSessions(k.World)
		for _, task := range tasks {
			if k.worker.lastHeard(task) == "" {
				continue
			}
			own := slices.DeleteFunc(slices.Clone(stored), func(r ports.SessionRecord) bool { return r.Title != task })
			if len(own) != 1 {
				t.Fatalf("%s has %d sessions", task, len(own))
			}
			harness.Equal(t, "answer", k.Run(e2e.Task("Go on", "-s", own[0].ID)...).OK().Stdout, "Finished "+task+"\n")
			k.Run("sessions", "delete", own[0].ID).OK()
		}
	})
}

// Threads kills processes that write to one session at once, and that open it to deliver.
// A message arrives at most once, and exactly once if its sender was told that it was sent.
func Threads(t *testing.T) {
	const senders, waves = 3, 2
	withKills(t, harness.New(t), func(k *killer) {
		recipient := k.newSession()
		first := fmt.Sprintf("task-%d-", k.counts["tasks"])
		var sent sync.Map
		k.worker.answerInstead(func(r fake.Request) (fake.Step, bool) {
			heard := strings.Join(r.Texts(fake.User), "\n")
			task := k.worker.tasks.FindString(heard)
			isSender := task != first
			if results := r.Texts(fake.Tool); isSender && len(results) > 0 {
				harness.Lacks(t, results[0], "Error")
				sent.Store(task, true)
				return fake.Say("Sent."), true
			}
			return fake.Call("thread_send", fake.Args{"thread": recipient, "content": letterOf(task), "idempotency_key": "1"}), isSender
		})
		var tasks []string
		for range waves {
			var waits []func() (harness.Result, bool)
			for range senders {
				tasks = append(tasks, k.task())
				waits = append(waits, k.doom("a sender", k.Start(e2e.Task(tasks[len(tasks)-1])...)))
			}
			for _, wait := range waits {
				if result, ended := wait(); ended {
					result.OK()
				}
			}
		}
		k.Run(e2e.Task("Anything else?", "-s", recipient)...).OK()

		for _, task := range tasks {
			_, wasSent := sent.Load(task)
			arrivals := strings.Count(k.worker.lastHeard(first), letterOf(task))
			if arrivals > 1 || wasSent && arrivals == 0 {
				t.Errorf("the message of %s arrived %d times", task, arrivals)
			}
			k.counts["messages"] += arrivals
		}
	})
}

// letterOf is a message that the worker does not take for a task.
func letterOf(task string) string { return strings.Replace(task, "task", "letter", 1) }
