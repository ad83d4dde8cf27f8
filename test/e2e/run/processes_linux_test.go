package run

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestInterruptKillsCommandsAndLeavesASessionThatContinues(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, fake.Reply(e2e.Bash("echo so far; "+e2e.Sleeper+" | cat"), e2e.Bash("touch ran")), fake.Say("Back."))
		process := w.Start(e2e.Task("Go", "--json")...)
		pid := e2e.SleeperID(t, w)

		process.Signal(os.Interrupt)

		id := process.Wait().Fails(ports.CodeInterrupted).SessionID
		e2e.AwaitDeath(t, pid)
		w.Run(e2e.Task("Again", "-s", id)...).OK()
		results := e2e.ToolResults(t, model, 2)
		harness.Contains(t, results[0], "so far", "nterrupted")
		harness.Contains(t, results[1], "interrupted")
		harness.Equal(t, "the second call ran", w.Exists("ran"), false)
	})
}

func TestInterruptEndsAStreamOrAWait(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Messages, fake.Reply(fake.Think("Hm."), fake.Say("Half"), fake.Stall(nil)), rateLimited("30"), fake.Say("Back."))

	streaming := w.Start(e2e.Task("Go", "--events")...)
	streaming.AwaitOutput("Half")
	streaming.Signal(os.Interrupt)
	id := streaming.Wait().Exits(130).Session().ID

	waiting := w.Start(e2e.Task("Again", "-s", id)...)
	waiting.AwaitOutput("Retrying in 30s (attempt 1/18)")
	waiting.Signal(os.Interrupt)
	waiting.Wait().Exits(130)

	harness.Equal(t, "answer", w.Run(e2e.Task("Once more", "-s", id)...).OK().Stdout, "Back.\n")
}

func TestTimeoutKillsAPipelineAndKeepsItsOutput(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": "echo so far; " + e2e.Sleeper + " | cat", "timeout": 2}), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	e2e.AwaitDeath(t, e2e.SleeperID(t, w))
	harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "so far")
}

func TestCommandReturnsThoughItsChildLivesOn(t *testing.T) {
	t.Parallel()
	for name, prefix := range map[string]string{"in its group": "", "in a new session": "setsid "} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, e2e.Bash(prefix+e2e.Sleeper+" & until [ -e pid ]; do sleep 0.01; done; echo ok"), fake.Say("Done."))

			w.Run(e2e.Task("Go")...).OK()

			if pid := e2e.SleeperID(t, w); prefix == "" {
				e2e.AwaitDeath(t, pid)
			} else {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it has left the group that icode ends
			}
			harness.Contains(t, e2e.ToolResults(t, model, 1)[0], "ok", "[exit_code: 0]")
		})
	}
}

func TestBackgroundJobCanBeReadAndEndsWithTheRun(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		fake.Call("bash", fake.Args{"command": "echo listening; " + e2e.Sleeper, "background": true}),
		e2e.Bash("until [ -e pid ]; do sleep 0.01; done"),
		fake.Call("shell_job", fake.Args{"action": "read", "job": 1}),
		fake.Say("It is up."))

	w.Run(e2e.Task("Go")...).OK()

	e2e.AwaitDeath(t, e2e.SleeperID(t, w))
	harness.Contains(t, strings.Join(e2e.ToolResults(t, model, 3), "\n"), "listening")
}

func TestTerminationSignalsKillCommandsToo(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat, e2e.Bash(e2e.Sleeper))
			process := w.Start(e2e.Task("Go", "--json")...)
			pid := e2e.SleeperID(t, w)

			process.Signal(signal)

			process.Wait().Fails(ports.CodeInterrupted)
			e2e.AwaitDeath(t, pid)
		})
	}
}

func TestAKillEndsACommandInAGroupOfItsOwn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.Bash("timeout 600 "+e2e.Sleeper+"; true"))
	process := w.Start(e2e.Task("Go")...)
	pid := e2e.SleeperID(t, w)

	process.Signal(syscall.SIGKILL)

	e2e.AwaitDeath(t, pid)
}
