package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"icode/ports"
	"icode/test/harness"
)

func TestTheWatchdogEndsAProgramWhoseIdItNeverHeard(t *testing.T) {
	output, input, err := os.Pipe()
	harness.Must(t, err)
	defer output.Close()
	var w watchdog
	w.expect(input)
	cmd := exec.Command("sh", "-c", "sleep 50 & echo; wait; echo survived")
	cmd.Stdout, cmd.SysProcAttr = input, newSession(ports.ProcessSpec{})
	harness.Must(t, cmd.Start())
	harness.Must(t, input.Close())
	_, err = output.Read(make([]byte, 1))
	harness.Must(t, err)

	harness.Must(t, w.input.(io.Closer).Close()) // as the death of this process would

	rest, err := io.ReadAll(output)
	harness.Must(t, err)
	harness.Equal(t, "output", string(rest), "")
	harness.Contains(t, cmd.Wait().Error(), "killed")
}

func TestAProgramThatIsAloneEndsWithItsParentAndNeedsNoWatchdog(t *testing.T) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		all := &processes{pick: slices.Clone[[]string]}
		p, err := all.Start(ports.ProcessSpec{Argv: []string{"sleep", "600"}, Dir: "/", Alone: true, Stdout: io.Discard})
		harness.Must(t, err)
		fmt.Println(p.(*process).group.leader.Pid, all.watchdog.input != nil)
		p.Exit()
		return
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "PROC_TEST_PARENT=1")
	stdout, _ := parent.StdoutPipe()
	harness.Must(t, parent.Start())
	var child int
	var watched bool
	_, err := fmt.Fscan(stdout, &child, &watched)
	harness.Must(t, err)
	harness.Equal(t, "watched", watched, false)
	harness.Equal(t, "alive", alive(child), true)

	harness.Must(t, parent.Process.Kill())
	_ = parent.Wait()

	harness.Eventually(t, "the child to end", func() bool { return !alive(child) })
}
