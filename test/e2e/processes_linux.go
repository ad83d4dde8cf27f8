package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"icode/test/harness"
)

// Sleeper is a command that writes its process id to the file "pid" and then waits.
const Sleeper = `sh -c 'echo $$ >pid.new; mv pid.new pid; exec sleep 600'`

func SleeperID(t *testing.T, w *harness.World) int {
	t.Helper()
	harness.Eventually(t, "the command to start", func() bool { return w.Exists("pid") })
	pid, err := strconv.Atoi(strings.TrimSpace(w.Read("pid")))
	harness.Must(t, err)
	return pid
}

func AwaitDeath(t *testing.T, pid int) {
	t.Helper()
	harness.Eventually(t, "the command to be killed", func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}
