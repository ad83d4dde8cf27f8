//go:build linux

package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func journalOf(w *harness.World, run string) string {
	return filepath.Join(w.Config, ports.WorkflowRuns, run, "journal.jsonl")
}

func storedRuns(t *testing.T, w *harness.World) (ids []string) {
	folders, err := os.ReadDir(filepath.Join(w.Config, ports.WorkflowRuns))
	harness.Must(t, err)
	for _, folder := range folders {
		ids = append(ids, folder.Name())
	}
	return ids
}

// onSmallDisk lets no file pass 64 KiB.
func onSmallDisk(w *harness.World, args ...string) harness.Result {
	icode := w.Command(args...)
	script := []string{"-c", `ulimit -f 64 && exec "$@"`, "bash", icode.Path}
	limited := exec.Command("bash", append(script, icode.Args[1:]...)...)
	limited.Dir, limited.Env = icode.Dir, icode.Env
	return w.Launch(limited).Wait()
}

func TestAFullDiskStopsARunWhichResumesOnceThereIsRoom(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, `
def step(name, size):
    def work(value):
        with open("ran", "a") as file: file.write(name)
        return "x" * size
    return wf.python(name, work)
a, b, c = step("a", 1), step("b", 100_000), step("c", 2)
wf.chain(a, b, c); wf.start(a); wf.output(c)`)

	onSmallDisk(w, flowArgs("--json", "--input", strings.Repeat("x", 100_000))...).Fails(ports.CodeStorage)
	harness.List(t, "runs that could not begin", storedRuns(t, w))

	run := onSmallDisk(w, flowArgs("--json")...).Exits(1)
	var result flowResult
	harness.Must(t, json.Unmarshal([]byte(run.Stdout), &result))
	harness.Equal(t, "outcome", result.Outcome, ports.RunStorageFailed)
	harness.Contains(t, run.Stderr, journalOf(w, result.Run), "free space", "--resume")
	harness.Equal(t, "nodes", w.Read("ran"), "ab")

	harness.Equal(t, "output", runFlow(t, w, 0, "--resume").Outputs[0].Text, "xx")
	harness.Equal(t, "nodes", w.Read("ran"), "abbc")
}

func TestARunFollowsTheSessionsToAnotherRootAndResumesThere(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, `
def first(value):
    with open("ran", "a") as file: file.write("a")
    return "kept"
a, b = wf.python("a", first), wf.python("b", lambda value: value.text + open("mended").read())
wf.chain(a, b); wf.start(a); wf.output(b)`)
	runFlow(t, w, 1)
	root := t.TempDir()

	harness.Contains(t, w.Run("sessions", "migrate", root).OK().Stdout, "A run of the workflow", "1 copied.")
	w.Model(fake.Chat, fake.Say("Hello."))
	w.Run(e2e.Task("Hello")...).OK()
	harness.Lacks(t, w.Run("sessions", "migrate", root).OK().Stdout, "older")
	runFlow(t, w, 1, "--resume")
	harness.Contains(t, w.Run("sessions", "migrate", root).OK().Stdout, "2 already present.", "The copy is older")

	w.Run("config", "set", string(ports.SessionRoot), root).OK()
	harness.Must(t, os.RemoveAll(filepath.Join(w.Config, ports.WorkflowRuns)))
	w.Write("mended", "!")
	harness.Equal(t, "output", runFlow(t, w, 0, "--resume").Outputs[0].Text, "kept!")
	harness.Equal(t, "nodes", w.Read("ran"), "a")
}

func TestPruningSparesRecentRunsAndThoseThatGoOn(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, e2e.OnlyNode(
		`wf.python("n", lambda value, ctx: value.text or ctx.emit("waiting") or time.sleep(600))`))
	harness.Equal(t, "stdout", w.Run("workflow", "prune", "--keep", "0").OK().Stdout, "No runs.\n")
	recent, old := runFlow(t, w, 0, "--input", "a").Run, runFlow(t, w, 0, "--input", "b").Run
	longAgo := time.Now().AddDate(0, -2, 0)
	harness.Must(t, os.Chtimes(journalOf(w, old), longAgo, longAgo))
	prune := func(flags ...string) string {
		return w.Run(append([]string{"workflow", "prune"}, flags...)...).OK().Stdout
	}

	w.Run("workflow", "prune").Exits(2)
	harness.Contains(t, prune("--keep", "1", "--dry-run"), ports.ShortID(old), "1 selected.")
	harness.Contains(t, prune("--keep", "0", "-C", w.Home), "No runs.")
	harness.Equal(t, "runs", len(storedRuns(t, w)), 2)
	harness.Contains(t, prune("--older-than", "30d", "--json"), old, `"status":"deleted"`)
	harness.List(t, "runs", storedRuns(t, w), recent)

	process := w.Start(flowArgs()...)
	process.Await("the node", func() bool { return strings.Contains(process.Stderr(), "waiting") })
	harness.Contains(t, prune("--keep", "0"), "1 busy", "1 deleted")
	process.Signal(os.Interrupt)
	process.Wait().Exits(130)
	harness.Contains(t, w.Run("workflow", "runs").OK().Stdout, "cancelled")
}

func TestAJournalIsAsSecretAsTheSessions(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	e2e.WriteWorkflow(w, e2e.OnlyNode(`wf.python("n", lambda value: open("plan.txt").read())`))
	w.Write("plan.txt", "hush-hush")
	journal := journalOf(w, runFlow(t, w, 0).Run)
	model := w.Model(fake.Chat, e2e.ReadFile(journal), e2e.Bash("cat "+journal), fake.Say("Done."))
	w.WriteConfig("settings.yaml", "model: {profile: {active: fake}}\napproval: {deny_paths: [plan.txt]}\n")

	w.Run(e2e.Task("Go")...).OK()

	for _, result := range e2e.ToolResults(t, model, 2) {
		harness.Contains(t, result, "approval.deny_paths")
	}
}

func TestAnotherUsersWorkflowIsNotRun(t *testing.T) {
	// Only root can give a file away. In a user namespace it is then an ordinary user.
	ordinary := &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: 1000, Size: 1}},
	}
	probe := exec.Command("true")
	probe.SysProcAttr = ordinary
	if os.Geteuid() != 0 || probe.Run() != nil {
		t.Skip("it needs root and user namespaces")
	}
	for _, given := range []string{"flow.py", "flow/flow.py", "flow/data.txt"} {
		t.Run(given, func(t *testing.T) {
			w := e2e.WorkflowWorld(t)
			source := e2e.Workflow(`open("loaded", "w")` + e2e.OnlyNode(`wf.python("n", lambda value: value)`))
			w.Write(filepath.Join(".chrys/workflows", filepath.Dir(given), "flow.py"), source)
			path := w.Write(".chrys/workflows/"+given, source)
			harness.Must(t, os.Chmod(path, 0o644))
			if err := os.Chown(path, 4242, -1); err != nil {
				t.Skip("there is no other user: ", err)
			}
			icode := w.Command(flowArgs()...)
			icode.SysProcAttr = ordinary

			harness.Contains(t, w.Launch(icode).Wait().Exits(1).Stderr, path, "another user")
			harness.Equal(t, "its code ran", w.Exists("loaded"), false)
		})
	}
}
