package soak

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"icode/adapters/runstore"
	"icode/ports"
	"icode/test/e2e"
	"icode/test/harness"
)

// flow has branches, a join, a loop and an agent. Each function notes what it gives, which no other activation does.
const flow = `
def adding(name):
    def add(value):
        subprocess.Popen(["sleep", "600"])
        with open("ran", "a") as file: file.write(value.text + name + "\n")
        time.sleep(0.01)
        return value.text + name
    return add
first = wf.python("first", adding("f"))
branches = [wf.python(name, adding(name)) for name in "abc"]
agent = wf.agent("agent", profile="Code")
for node in branches + [agent]: wf.edge(first, node)
def body(scope):
    x, y = scope.python("x", adding("x")), scope.python("y", adding("y"))
    scope.edge(x, y)
    return x, y
loop = wf.loop("loop", body, lambda value: value.text.endswith("xyxyxy"), 9)
wf.join(branches + [agent], loop, combine=lambda sources: "".join(s.value.text[-1] for s in sources))
wf.start(first); wf.output(loop)`

// Workflows kills a run and resumes it until it is complete. No node may run again once its result is stored.
func Workflows(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, flow)
	runs := runstore.Store{Dir: filepath.Join(w.Config, "workflow-runs")}
	withKills(t, w, func(k *killer) {
		harness.Must(t, os.RemoveAll(runs.Dir))
		w.Write("ran", "")
		task := k.task()
		how, finished := []string{"--input", task + "."}, map[string]int{}
		for complete := false; !complete && !t.Failed(); {
			result, ended := k.try("a workflow", append([]string{"workflow", "run", "flow", "--trust"}, how...)...)
			if ended {
				harness.Equal(t, "output", result.OK().Stdout, "abc-xyxyxy\n")
			}
			records, err := runs.List()
			harness.Must(t, err)
			if len(records) == 0 {
				continue
			}
			harness.Equal(t, "runs", len(records), 1)
			harness.Equal(t, "the run is held", records[0].Status == ports.RunActive, false)
			journal, err := runs.Read(records[0].ID)
			harness.Must(t, err)
			checkNoRepeat(t, journal, "\n"+w.Read("ran"), finished)
			how, complete = []string{"--resume"}, records[0].Status == ports.RunCompleted
		}
		harness.Equal(t, "the last node ran", finished["abc-xyxyxy"] > 0, true)
		k.worker.checkFinished(task)
		k.counts["nodes"] += len(finished)
	})
}

// checkNoRepeat keeps in finished how often each function had run when its result was first found stored.
func checkNoRepeat(t *testing.T, journal []ports.JournalEntry, ran string, finished map[string]int) {
	stored := map[ports.StepKey]bool{}
	for _, entry := range journal {
		if entry.Key == (ports.StepKey{}) {
			continue
		}
		if stored[entry.Key] {
			t.Errorf("%+v has two results", entry.Key)
		}
		stored[entry.Key] = true
		text := entry.Result.Value.Text
		runs := strings.Count(strings.ReplaceAll(ran, "\n", "\n\n"), "\n"+text+"\n")
		if before, known := finished[text]; known && before != runs {
			t.Errorf("%+v ran again after it had finished", entry.Key)
		}
		if text != "" {
			finished[text] = runs
		}
	}
}
