package proc

import (
	"io"
	"os"
	"os/exec"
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
