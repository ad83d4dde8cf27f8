//go:build unix && interop

package main

import (
	"os/exec"
	"testing"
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
