package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"icode/ports"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// sleeper is a command that writes its process id to the file "pid" and then waits.
const sleeper = `sh -c 'echo $$ >pid.new; mv pid.new pid; exec sleep 600'`

func sleeperID(t *testing.T, w *harness.World) int {
	t.Helper()
	harness.Eventually(t, "the command to start", func() bool { return w.Exists("pid") })
	pid, err := strconv.Atoi(strings.TrimSpace(w.Read("pid")))
	harness.Must(t, err)
	return pid
}

func awaitDeath(t *testing.T, pid int) {
	t.Helper()
	harness.Eventually(t, "the command to be killed", func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestInterruptKillsCommandsAndLeavesASessionThatContinues(t *testing.T) {
	eachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format, fake.Reply(bash("echo so far; "+sleeper+" | cat"), bash("touch ran")), fake.Say("Back."))
		process := w.Start(task("Go", "--json")...)
		pid := sleeperID(t, w)

		process.Signal(os.Interrupt)

		id := process.Wait().Fails(ports.CodeInterrupted).SessionID
		awaitDeath(t, pid)
		w.Run(task("Again", "-s", id)...).OK()
		results := toolResults(t, model, 2)
		harness.Contains(t, results[0], "so far", "nterrupted")
		harness.Contains(t, results[1], "interrupted")
		harness.Equal(t, "the second call ran", w.Exists("ran"), false)
	})
}

func TestInterruptEndsAStreamOrAWait(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Messages, fake.Reply(fake.Think("Hm."), fake.Say("Half"), fake.Stall(nil)), rateLimited("30"), fake.Say("Back."))

	streaming := w.Start(task("Go", "--events")...)
	streaming.AwaitOutput("Half")
	streaming.Signal(os.Interrupt)
	id := streaming.Wait().Exits(130).Session().ID

	waiting := w.Start(task("Again", "-s", id)...)
	waiting.AwaitOutput("Retrying in 30s (attempt 1/18)")
	waiting.Signal(os.Interrupt)
	waiting.Wait().Exits(130)

	harness.Equal(t, "answer", w.Run(task("Once more", "-s", id)...).OK().Stdout, "Back.\n")
}

func TestTimeoutKillsAPipelineAndKeepsItsOutput(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": "echo so far; " + sleeper + " | cat", "timeout": 2}), fake.Say("Done."))

	w.Run(task("Go")...).OK()

	awaitDeath(t, sleeperID(t, w))
	harness.Contains(t, toolResults(t, model, 1)[0], "so far")
}

func TestCommandReturnsThoughItsChildLivesOn(t *testing.T) {
	t.Parallel()
	for name, prefix := range map[string]string{"in its group": "", "in a new session": "setsid "} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, bash(prefix+sleeper+" & until [ -e pid ]; do sleep 0.01; done; echo ok"), fake.Say("Done."))

			w.Run(task("Go")...).OK()

			if pid := sleeperID(t, w); prefix == "" {
				awaitDeath(t, pid)
			} else {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it has left the group that icode ends
			}
			harness.Contains(t, toolResults(t, model, 1)[0], "ok", "[exit_code: 0]")
		})
	}
}

func TestBackgroundJobCanBeReadAndEndsWithTheRun(t *testing.T) {
	w := harness.New(t)
	model := w.Model(fake.Chat,
		fake.Call("bash", fake.Args{"command": "echo listening; " + sleeper, "background": true}),
		bash("until [ -e pid ]; do sleep 0.01; done"),
		fake.Call("shell_job", fake.Args{"action": "read", "job": 1}),
		fake.Say("It is up."))

	w.Run(task("Go")...).OK()

	awaitDeath(t, sleeperID(t, w))
	harness.Contains(t, strings.Join(toolResults(t, model, 3), "\n"), "listening")
}

func TestTerminationSignalsKillCommandsToo(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			w := harness.New(t)
			w.Model(fake.Chat, bash(sleeper))
			process := w.Start(task("Go", "--json")...)
			pid := sleeperID(t, w)

			process.Signal(signal)

			process.Wait().Fails(ports.CodeInterrupted)
			awaitDeath(t, pid)
		})
	}
}

func TestAKillEndsACommandInAGroupOfItsOwn(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, bash("timeout 600 "+sleeper+"; true"))
	process := w.Start(task("Go")...)
	pid := sleeperID(t, w)

	process.Signal(syscall.SIGKILL)

	awaitDeath(t, pid)
}
