package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"icode/test/harness"
)

// WorkflowWorld is a world with Python. Without one on this machine, the test is skipped.
func WorkflowWorld(t testing.TB) *harness.World {
	// A version manager's wrapper may not work in another home.
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		t.Skip("workflows need python3")
	}
	w := harness.New(t)
	w.Setenv("PATH", filepath.Dir(strings.TrimSpace(string(python)))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return w
}

// Workflow is the source of a workflow. Its body starts at line 4, and declares nodes on wf.
func Workflow(body string) string {
	return "import asyncio, os, subprocess, sys, time\nfrom chrys.workflows import *\n" +
		"wf = WorkflowBuilder('Test flow')\n" + strings.TrimSpace(body) + "\nworkflow = wf.build()\n"
}

// WriteWorkflow saves the project's workflow "flow", and returns its path.
func WriteWorkflow(w *harness.World, body string) string {
	return w.Write(".chrys/workflows/flow.py", Workflow(body))
}

// OnlyNode ends a body with the one node of its workflow.
func OnlyNode(declaration string) string {
	return "\nnode = " + declaration + "\nwf.start(node); wf.output(node)\n"
}
