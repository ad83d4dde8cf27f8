//go:build unix

package winexec_test

import (
	"os/exec"
	"strings"
	"testing"

	"icode/test/harness"
)

func TestBashRunsItsCommandFromAVariable(t *testing.T) {
	const command = "printf '%s\\n' 'a\\\\b' \"[$CHRYS_COMMAND]\" # note\nexit 7"
	for _, flags := range [][]string{{"-c"}, {"--norc", "-c", "--"}} {
		launch := plan(t, `C:\Git\bin\bash.exe`, append(flags, command)...)
		harness.Equal(t, "a backslash on the line", strings.Contains(strings.Join(launch.Args, " "), `\`), false)
		bash := exec.Command("bash", launch.Args...)
		bash.Env = launch.Env
		output, _ := bash.Output() // the status is checked below
		harness.Equal(t, "output", string(output), "a\\\\b\n[]\n")
		harness.Equal(t, "status", bash.ProcessState.ExitCode(), 7)
	}
}
