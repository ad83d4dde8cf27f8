//go:build unix

package main

import (
	"os/exec"
	"strings"
	"testing"

	"icode/test/harness"
)

func TestGoTasksFailUntilTheyAreSolved(t *testing.T) { checkTasks(t, "go-*") }

func TestThereAreEnoughTasksAndAThirdAreHeld(t *testing.T) {
	all, err := loadTasks()
	harness.Must(t, err)
	checked, err := loadTasks("go-*", "python-*", "js-*")
	harness.Must(t, err)
	held, err := loadTasks("held")
	harness.Must(t, err)
	if len(all) < 15 || len(checked) != len(all) || 3*len(held) < len(all) {
		t.Errorf("of %d tasks, %d are checked and %d held", len(all), len(checked), len(held))
	}
}

func checkTasks(t *testing.T, glob string) {
	tasks, err := loadTasks(glob)
	harness.Must(t, err)
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	harness.Must(t, err)
	for _, task := range tasks {
		t.Run(task.name, func(t *testing.T) {
			t.Parallel()
			s := scratch{root: t.TempDir(), goCache: strings.TrimSpace(string(goCache))}
			harness.Must(t, s.setUp(t.Context(), task))
			visible := func() error { return s.command(t.Context(), "bash", "-c", task.visible).Run() }
			if task.answer == "" && visible() == nil {
				t.Error("its visible check is missing, or passes with nothing done")
			}
			if s.check(t.Context(), task, task.prompt) == nil {
				t.Error("it passes with nothing done, and the prompt as the answer")
			}
			harness.Must(t, s.setUp(t.Context(), task))
			harness.Must(t, s.write(task.solution))
			harness.Must(t, visible())
			harness.Must(t, s.check(t.Context(), task, task.answer))
		})
	}
}
