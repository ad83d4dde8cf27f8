package main

import (
	"os"
	"slices"
	"testing"

	"icode/test/fakelsp"
	"icode/test/fakemcp"
	"icode/test/harness"
	"icode/test/soak"
)

func TestMain(m *testing.M) {
	fakemcp.ServeIfAsked()
	fakelsp.ServeIfAsked()
	if len(os.Args) > 1 && slices.Contains([]string{"acp", "trust", "worktrees"}, os.Args[1]) {
		soak.ReportGoroutines()
		main()
	}
	harness.Main(m)
}

func TestSoakLeavesNoDescriptorOrProcess(t *testing.T) {
	soak.Run(t, harness.New(t), false)
}

// The released binary cannot be asked for its goroutines, so this one stands in for it.
func TestSoakLeavesNoGoroutine(t *testing.T) {
	w := harness.New(t)
	var err error
	w.Binary, err = os.Executable()
	harness.Must(t, err)
	soak.Run(t, w, true)
}

func TestSoakKillsGoals(t *testing.T)        { soak.Goals(t) }
func TestSoakKillsLiveSessions(t *testing.T) { soak.LiveSessions(t) }
func TestSoakKillsThreads(t *testing.T)      { soak.Threads(t) }
func TestSoakKillsWorkflows(t *testing.T)    { soak.Workflows(t) }
func TestSoakKillsWorktrees(t *testing.T)    { soak.Worktrees(t) }
