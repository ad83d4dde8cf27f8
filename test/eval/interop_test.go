//go:build unix && interop

package main

import (
	"os"
	"os/exec"
	"testing"

	"icode/test/harness"
)

func TestInterpretedTasksFailUntilTheyAreSolved(t *testing.T) {
	for program, glob := range map[string]string{"python3": "python-*", "node": "js-*"} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip(err)
			}
			checkTasks(t, glob)
		})
	}
}

func TestPeersAreMeteredAsIcodeIs(t *testing.T) {
	for variable, peer := range map[string]func(program string) agent{
		"ICODE_EVAL_PI":    func(program string) agent { return pi{program} },
		"ICODE_EVAL_CHRYS": func(program string) agent { return chrys{program} },
	} {
		t.Run(variable, func(t *testing.T) {
			program := os.Getenv(variable)
			if program == "" {
				t.Skip(variable, "names no program")
			}
			harness.Must(t, requireIsolation())
			checkMetered(t, harness.New(t), peer(program))
		})
	}
}
