//go:build linux

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"icode/ports"
	"icode/test/e2e"
	"icode/test/harness"
)

type flowResult struct {
	ports.RunEnding
	Session string  `json:"session_id"`
	Run     string  `json:"run_id"`
	Cost    float64 `json:"cost_usd"`
	Outputs []ports.NodeOutput
}

func flowArgs(flags ...string) []string {
	return append([]string{"workflow", "run", "flow", "--trust"}, flags...)
}

func runFlow(t *testing.T, w *harness.World, status int, flags ...string) (result flowResult) {
	t.Helper()
	run := w.Run(flowArgs(append(flags, "--json")...)...).Exits(status)
	if err := json.Unmarshal([]byte(run.Stdout), &result); err != nil {
		t.Fatal(err, run)
	}
	return result
}

func pidIn(t *testing.T, w *harness.World, file string) int {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(w.Read(file)))
	harness.Must(t, err)
	return pid
}

func TestAWorkflowBranchesJoinsAndLoops(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, `
print("loading")
def first(value, ctx):
    ctx.emit("on my way"); print("kept to myself"); os.write(1, b"stray\n")
    return WorkflowValue(value.text + "!", {"big": 10**30, "html": "<é>"})
async def second(value):
    await asyncio.sleep(0)
    return str(value.data["big"])
def body(scope):
    grow = scope.python("grow", lambda value: value.text + "+")
    return grow, grow
a, b = wf.python("a", first), wf.python("b", second)
never, merged, combined = (wf.python(name, lambda value: value) for name in ("never", "merged", "combined"))
loop = wf.loop("loop", body, lambda value: value.text.endswith("+++"), 5)
wf.switch(a, [(lambda value: False, never)], b)
wf.edge(a, loop)
for source in (loop, never, b): wf.edge(source, merged)
wf.join([never, b], combined, combine=lambda sources: ",".join(s.activation_id for s in sources))
wf.start(a)
for node in (merged, never, combined, a): wf.output(node)`)

	run := w.Run(flowArgs("--input", "go")...).OK()

	big := "1" + strings.Repeat("0", 30)
	harness.Equal(t, "stdout", run.Stdout, "## loop\ngo!+++\n\n## b\n"+big+"\n\nb@iter#1\n\ngo!\n")
	harness.Contains(t, run.Stderr, "[a] on my way", "[never] skipped", "[grow 3] completed", "loading", "stray")
	harness.Lacks(t, run.Stderr, "kept to myself")
	harness.Equal(t, "data", string(runFlow(t, w, 0).Outputs[2].Data), `{"big":`+big+`,"html":"<é>"}`)
	harness.Equal(t, "left in the project", w.Git("status", "--short", "-uall"), "?? .chrys/workflows/flow.py\n")
}

func TestAWorkflowsNodeFails(t *testing.T) {
	for name, c := range map[string]struct {
		body, options string
		outcome       ports.RunOutcome
		attempts      int
		want          string
	}{
		"raises":       {"1 / 0", "", ports.RunNodeFailed, 2, "ZeroDivisionError"},
		"exits":        {"sys.exit(3)", "", ports.RunNodeFailed, 2, "SystemExit: 3"},
		"gives none":   {"return", "", ports.RunNodeFailed, 1, "returned NoneType"},
		"is too large": {"return 'x' * 5_000_000", "", ports.RunNodeFailed, 1, "over the limit"},
		"asks":         {"return ctx.ask('Well?')", "", ports.RunNodeFailed, 1, "nobody is there"},
		"floods":       {"while True: ctx.emit('x' * 10_000)", "", ports.RunNodeFailed, 1, "emit is over its limit"},
		"crashes":      {"os.kill(os.getpid(), 9)", "", ports.RunWorkerLost, 1, "killed by SIGKILL"},
		"jams":         {"while True: os.write(4, b'x' * 65536)", "", ports.RunWorkerLost, 1, "more than 16 MiB"},
		"hangs":        {"while 1: print(); os.write(2, b'y' * 999)", ", timeout=1", ports.RunNodeFailed, 0, "1s"},
		"seizes":       {"sum(range(10**18))", ", timeout=1", ports.RunNodeFailed, 0, "after 1s"},
	} {
		t.Run(name, func(t *testing.T) {
			w := e2e.WorkflowWorld(t)
			e2e.WriteWorkflow(w, `
open("pid", "w").write(str(os.getpid()))
open("child", "w").write(str(subprocess.Popen(["sleep", "600"]).pid))
def work(value, ctx):
    with open("attempts", "a") as file: file.write("x")
    `+c.body+e2e.OnlyNode(`wf.python("work", work, retry=Retry(2, 0.01)`+c.options+")"))

			result := runFlow(t, w, 1)

			harness.Equal(t, "outcome", result.Outcome, c.outcome)
			harness.Equal(t, "node", result.Node, "work")
			harness.Contains(t, result.Error, c.want)
			if c.attempts > 0 {
				harness.Equal(t, "attempts", len(w.Read("attempts")), c.attempts)
			}
			e2e.AwaitDeath(t, pidIn(t, w, "pid"))
			e2e.AwaitDeath(t, pidIn(t, w, "child"))
		})
	}
}

func TestAFailedRunNamesItsLineAndResumesOnceMended(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	const body = `
def costly(value):
    with open("runs", "a") as file: file.write("x")
    return value.text + " once"
a, b = wf.python("a", costly), wf.python("b", lambda value: value.text + " more")
wf.edge(a, b, when=lambda value: %s)
wf.start(a); wf.output(b)`
	path := e2e.WriteWorkflow(w, fmt.Sprintf(body, "value.missing"))
	failed := w.Run(flowArgs("--input", "done")...).Exits(1)
	harness.Contains(t, failed.Stderr, `The node "a" failed at `+path+":8: AttributeError", "flow --resume ")

	e2e.WriteWorkflow(w, fmt.Sprintf(body, "True")+"\nwf.edge(b, wf.python('c', costly))")
	w.Run(flowArgs("--resume", "--json")...).Fails(ports.CodeSpecChanged)
	e2e.WriteWorkflow(w, fmt.Sprintf(body, "True"))
	w.Run("workflow", "run", "flow", "--resume", "--json").Fails(ports.CodeNotConfirmed)

	harness.Equal(t, "stdout", w.Run(flowArgs("--resume")...).OK().Stdout, "done once more\n")
	harness.Equal(t, "runs of a", w.Read("runs"), "x")
	harness.Contains(t, w.Run(flowArgs("--resume")...).Exits(1).Stderr, "nothing to resume")
}

func TestAFailureComesWithWhatItsAttemptPrinted(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, `
words = ["second try", "first try"]
def work(value):
    print("x" * 5000, words.pop())
    raise ValueError("no good")`+e2e.OnlyNode(`wf.python("work", work, retry=Retry(2))`))

	stderr := w.Run(flowArgs()...).Exits(1).Stderr

	harness.Contains(t, stderr, "ValueError: no good\nIt last printed:\nxxx", "second try")
	harness.Lacks(t, stderr, "first try", strings.Repeat("x", 2001))
}

func TestAKilledRunResumesInItsRound(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, `
def step(value, ctx):
    with open("seen", "a") as file: file.write(value.text + " ")
    if value.text == "2" and not os.path.exists("pid"):
        with open("pid", "w") as file: file.write(str(os.getpid()))
        ctx.emit("stuck"); time.sleep(600)
    return str(int(value.text) + 1)
def body(scope):
    node = scope.python("step", step)
    return node, node`+e2e.OnlyNode(`wf.loop("loop", body, lambda value: value.text == "4", 9)`))
	process := w.Start(flowArgs("--input", "0")...)
	process.Await("the third round", func() bool { return strings.Contains(process.Stderr(), "stuck") })
	harness.Contains(t, w.Run("workflow", "runs").OK().Stdout, "running")
	w.Run(flowArgs("--resume", "--json")...).Fails(ports.CodeSessionBusy)

	process.Signal(syscall.SIGKILL)
	process.Wait()
	e2e.AwaitDeath(t, pidIn(t, w, "pid"))
	var listed struct{ Runs []ports.WorkflowRecord }
	w.Run("workflow", "runs", "--json").OK().Decode(&listed)
	harness.Equal(t, "status", listed.Runs[0].Status, ports.RunOrphaned)
	path := w.Config + "/workflow-runs/" + listed.Runs[0].ID + "/journal.jsonl"
	journal, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	harness.Must(t, err)
	_, err = journal.WriteString(`{"key":{"node":"st`)
	harness.Must(t, err)
	harness.Must(t, journal.Close())

	result := runFlow(t, w, 0, "--resume", listed.Runs[0].ID[:6])

	harness.Equal(t, "output", result.Outputs[0].Text, "4")
	harness.Equal(t, "inputs", w.Read("seen"), "0 1 2 2 3 ")
	harness.Contains(t, w.Run("workflow", "runs").OK().Stdout, "completed")
}

func TestARunEndsAtItsTimeLimitAndOnAnInterrupt(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, e2e.OnlyNode(`wf.python("wait", lambda value, ctx: ctx.emit("waiting") or time.sleep(600))`))
	process := w.Start(flowArgs()...)
	process.Await("the node", func() bool { return strings.Contains(process.Stderr(), "waiting") })
	process.Signal(os.Interrupt)
	harness.Contains(t, process.Wait().Exits(130).Stderr, "[wait] cancelled", "--resume")
	harness.Contains(t, w.Run(flowArgs("--timeout", "1")...).Exits(124).Stderr, "time limit of 1s")
}

func TestWorkflowHooksAndSessions(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.UserHooks(w, e2e.LogHooks("session_start session_restored workflow_run_start workflow_run_end session_end"))
	e2e.WriteWorkflow(w, e2e.OnlyNode(`wf.python("n", lambda value: str(1 / len(value.text)))`))
	w.Run("workflow", "run", "flow").Exits(1)
	harness.Equal(t, "hooks before trust", w.Exists("payloads"), false)

	first := runFlow(t, w, 0, "--input", "hi")
	second := runFlow(t, w, 1, "-s", first.Session[:8])

	lines, events := e2e.Payloads(t, w)
	harness.List(t, "events", events, "session_start", "workflow_run_start", "workflow_run_end", "session_end",
		"session_start", "session_restored", "workflow_run_start", "workflow_run_end", "session_end")
	harness.Contains(t, lines[1], `"input_text":"hi"`, `"session_kind":"workflow"`, `"workflow_id":"flow"`,
		`"profile":""`, first.Run, first.Session)
	harness.Contains(t, lines[7], `"outcome":"node_failed"`, second.Run, first.Session)
	w.Run("workflow", "run", "review", "-s", first.Session, "--json").Fails(ports.CodeSpecChanged)
}

// BenchmarkWorkflow reports what each node that does nothing adds to a whole run of one node.
func BenchmarkWorkflow(b *testing.B) {
	const body = `
nodes = []
for i in range(%d):
    node = wf.python(str(i), lambda value: value)
    wf.edge(%s, node) if nodes else wf.start(node)
    nodes.append(node)
wf.output(node)`
	for shape, source := range map[string]string{"chain": "nodes[-1]", "fan": "nodes[0]"} {
		for _, size := range []int{250, 1000} {
			b.Run(fmt.Sprint(shape, "/", size), func(b *testing.B) {
				w := e2e.WorkflowWorld(b)
				took := func(nodes int) time.Duration {
					e2e.WriteWorkflow(w, fmt.Sprintf(body, nodes, source))
					began := time.Now()
					w.Run(flowArgs("-q")...).OK()
					return time.Since(began)
				}
				took(1) // fills the caches
				var added time.Duration
				for b.Loop() {
					added += took(1+size) - took(1)
				}
				b.ReportMetric(added.Seconds()*1000/float64(size*b.N), "ms/node")
			})
		}
	}
}
