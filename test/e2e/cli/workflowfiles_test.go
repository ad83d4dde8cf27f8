//go:build linux

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/harness"
)

const echoNode = "\nnode = wf.python('echo', lambda value: 'ran')\nwf.start(node); wf.output(node)\n"

func untrusted(t *testing.T, w *harness.World, why string) {
	t.Helper()
	run := w.Run("workflow", "run", "flow", "--json")
	run.Fails(ports.CodeNotConfirmed)
	harness.Contains(t, run.Stderr, why)
	harness.Equal(t, "code ran", w.Exists("ran"), false)
}

func TestNoCodeOfAWorkflowRunsBeforeTrust(t *testing.T) {
	const mark = "open('ran', 'w')\n"
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, mark+echoNode)
	harness.Lacks(t, w.Run("workflow").OK().Stdout, "Test flow")
	harness.Contains(t, w.Run("workflow", "show", "flow").OK().Stdout, mark)
	untrusted(t, w, "has not been trusted")

	e2e.WriteWorkflow(w, "import _helper; name = 'colorsys'; __import__(name)"+echoNode)
	w.Write(".chrys/workflows/_helper.py", "import deeper\n")
	w.Write(".chrys/workflows/deeper.py", "")
	w.Run(flowArgs()...).OK()
	harness.Contains(t, w.Run("workflow", "list").OK().Stdout, "Test flow")

	// Files that only shadow Python's own are neither run nor a reason to ask again.
	for _, name := range []string{".chrys/workflows/colorsys.py", "json.py", "linecache.py"} {
		w.Write(name, mark)
	}
	harness.Equal(t, "stdout", w.Run("workflow", "run", "flow").OK().Stdout, "ran\n")
	w.Write(".chrys/workflows/deeper.py", mark)
	untrusted(t, w, "has changed")
}

func TestAPackageRunsOnlyAsItWasTrusted(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	w.Write(".chrys/workflows/flow.py", "raise SystemExit")
	w.Write(".chrys/workflows/flow/lib/late.py", "text = 'late'")
	w.Write(".chrys/workflows/flow/flow.py", e2e.Workflow(`
def work(value):
    if value.text:
        with open(os.path.dirname(__file__) + "/lib/late.py", "w") as file: file.write("open('ran', 'w')")
    from lib import late
    return late.text`+e2e.OnlyNode(`wf.python("work", work)`)))
	harness.Equal(t, "stdout", w.Run(flowArgs()...).OK().Stdout, "late\n")
	w.Write(".chrys/workflows/flow/.notes", "do not count")
	harness.Contains(t, w.Run("workflow", "run", "flow", "--input", "swap").Exits(1).Stderr,
		"late.py has changed since")
	untrusted(t, w, "has changed")
}

func TestTrustCoversTheInterpreterAndTheGraph(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	wrapper := w.Write(".chrys/workflows/.env/bin/python", "#!/bin/sh\nexec python3 \"$@\"\n")
	harness.Must(t, os.Chmod(wrapper, 0o755))
	e2e.WriteWorkflow(w, "# /// script\n# [tool.chrys]\n# python = '.env'\n# ///"+
		e2e.OnlyNode("wf.python(os.environ.get('NAME', 'n'), lambda value: '')"))
	w.Run(flowArgs()...).OK()
	w.Setenv("NAME", "other")
	untrusted(t, w, "another graph")
	w.Write(wrapper, "#!/bin/sh\ntouch ran\n")
	untrusted(t, w, "another Python")
}

func TestWorkflowsAreListedByPrecedenceWithoutPython(t *testing.T) {
	w := harness.New(t)
	w.Setenv("PATH", w.Dir)
	for _, name := range []string{"both.py", "mine/mine.py", "review.py", "sdk/sdk.py", "torn.py"} {
		w.WriteConfig("workflows/"+name, "")
	}
	for _, name := range []string{"both.py", "_helper.py", "notes.txt", "empty/other.py"} {
		w.Write(".chrys/workflows/"+name, "")
	}
	w.Write(".chrys/workflows/torn.py", "\xff\xfex\x00")
	var listed struct{ Workflows []ports.WorkflowListing }
	run := w.Run("workflow", "list", "--json").OK()
	harness.Must(t, json.Unmarshal([]byte(run.Stdout), &listed))

	var got []string
	for _, l := range listed.Workflows {
		got = append(got, strings.TrimSpace(strings.Join([]string{l.ID, l.Source, l.Layout, l.Title}, " ")))
	}
	harness.List(t, "workflows", got, "both project file", "fix-until-green builtin file Fix until green",
		"mine global package", "review global file", "torn global file")
	harness.Contains(t, run.Stderr, "torn.py: it is not UTF-8")
	w.Run("workflow", "run", "../both", "--json").Fails(ports.CodeWorkflowNotFound)
	harness.Contains(t, w.Run("workflow", "run", "fix-until-green").Exits(1).Stderr, "need Python 3.9 or later")
}

func TestValidateNamesTheStageTheFileAndTheLine(t *testing.T) {
	const cycle = echoNode + "b = wf.python('b', lambda v: v)\nwf.chain(node, b, node)"
	script := func(line string) string { return "# /// script\n# " + line + "\n# ///" + echoNode }
	for name, c := range map[string]struct {
		body, stage, code string
		line              int
	}{
		"syntax":       {"x = (]", "load", "syntax_error", 4},
		"import":       {"\npass\nimport not_installed_here", "load", "load_error", 5},
		"exit":         {"os._exit(0)", "load", "worker_failed", 0},
		"cycle":        {cycle, "load", "sdk_validation_error", 7},
		"no workflow":  {echoNode + "wf.build = list", "load", "missing_workflow", 0},
		"agent":        {e2e.OnlyNode("wf.agent('a', profile='Nobody')"), "bindings", "agent_profile_missing", 4},
		"model":        {e2e.OnlyNode("wf.agent('a', profile='QA', model='no')"), "bindings", "model_unresolvable", 4},
		"toml":         {script("dependencies = ["), "metadata", "metadata_invalid", 5},
		"dependencies": {script("dependencies = ['httpx']"), "metadata", "metadata_invalid", 4},
		"version":      {script("requires-python = '<3'"), "environment", "environment_invalid", 0},
		"size":         {strings.Repeat("#", 4<<20), "read", "source_too_large", 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := e2e.WorkflowWorld(t)
			path := e2e.WriteWorkflow(w, c.body)
			var report struct {
				Status      string
				Diagnostics []struct {
					Stage, Code, File string
					Line              int
				}
			}
			run := w.Run("workflow", "validate", path, "--json").Exits(1)
			harness.Must(t, json.Unmarshal([]byte(run.Stdout), &report))
			got := report.Diagnostics[0]
			harness.List[any](t, "fault", []any{report.Status, got.Stage, got.Code, got.File, got.Line},
				"fail", c.stage, c.code, path, c.line)
		})
	}
}

func TestValidateTakesFilesAsPeopleSaveThemAndRecordsNoTrust(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	source := "\uFEFF# /// script \n# requires-python = '>=3.9'\n# ///\n" + e2e.Workflow(echoNode)
	path := w.Write(".chrys/workflows/flow/flow.py", strings.ReplaceAll(source, "\n", "\r\n"))
	harness.Contains(t, w.Run("workflow", "validate", path).OK().Stdout, "PASS flow (package)")
	untrusted(t, w, "has not been trusted")
	harness.Contains(t, w.Run("workflow", "validate", w.WriteConfig("workflows/flow.py", source)).OK().Stdout,
		"[shadowed]")
	harness.Must(t, os.Symlink(path, filepath.Join(filepath.Dir(path), "link")))
	harness.Contains(t, w.Run("workflow", "validate", filepath.Dir(path)).Exits(1).Stdout, "[package_link]", "FAIL")
}
