package upgrade

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

const pressing = `from chrys.workflows import WorkflowBuilder
import os

wf = WorkflowBuilder("Cider")
pick = wf.python("pick", lambda value: os.environ["CROP"])
press = wf.python("press", lambda value: os.environ["PRESS"] + " " + value.text)
wf.chain(pick, press)
wf.start(pick)
wf.output(press)
workflow = wf.build()
`

// workOfSecondRelease leaves what 0.2.0 was the first to store.
func workOfSecondRelease(w *harness.World) {
	w.Run("memory", "add", "Prune in February.", "--scope", "global", "--pin").OK()
	for _, id := range []string{"ada", "bob"} {
		w.Run("personas", "add", id, "You keep bees.").OK()
	}
	serve(w,
		fake.Call("memory_write", fake.Args{"title": "Grafts", "body": "Graft on a dry day.", "scope": "global"}), fake.Say("Proposed."),
		fake.Call("send_message", fake.Args{"text": "The hives are full."}), fake.Say("Sent."),
		fake.Say("The walnuts are not done."))
	w.Run("run", "Note how to graft", "-a", "Code").OK()
	w.Run("run", "/room new apiary ada bob", "-a", "Code").OK()
	w.Run("run", "/room apiary How is the honey?", "-a", "Code").OK()

	editor := w.ACP(nil)
	id := editor.NewSession()
	editor.Prompt(id, "/cron 0 9 1 1 * Wassail")
	editor.Prompt(id, "/goal --turns 1 Stake every tree")
	editor.Prompt(id, "/goal next Mend the wall")
	editor.Quit().OK()

	if hasPython() {
		w.WriteConfig("workflows/cider.py", pressing)
		w.Setenv("CROP", "russets")
		w.Run("workflow", "run", "cider", "--trust").Exits(1) // there is no press yet
	}
}

func checkSecondRelease(t *testing.T, w *harness.World, model *fake.Server, oldDir string) {
	harness.Contains(t, w.Run("memory", "review").OK().Stdout, "Graft on a dry day.")
	harness.Contains(t, w.Run("run", "/room apiary", "-a", "Code").OK().Stdout, "How is the honey?", "The hives are full.")

	model.Then(fake.Say("Buzz."))
	w.Run("run", "Who are you?", "-a", "Code", "--persona", "ada").OK()
	requests := model.Requests()
	harness.Contains(t, string(requests[len(requests)-1].Body), "You keep bees.", "Prune in February.")

	staking := find(t, w, "walnuts")
	ask := func(command string) string {
		return w.Run("run", command, "-a", "Code", "-s", staking, "-C", w.Dir).OK().Stdout
	}
	harness.Contains(t, ask("/goal status"), "Stake every tree", "Mend the wall")
	harness.Contains(t, ask("/cron"), "0 9 1 1 *", "Wassail")

	if hasPython() {
		checkWorkflowResumes(t, w, oldDir)
	}
}

func checkWorkflowResumes(t *testing.T, w *harness.World, oldDir string) {
	journals, err := filepath.Glob(filepath.Join(w.Config, "workflow-runs", "*", "*.jsonl"))
	harness.Must(t, err)
	for _, journal := range journals { // the project has moved
		w.Write(journal, strings.ReplaceAll(w.Read(journal), oldDir, filepath.ToSlash(w.Dir)))
	}
	w.Setenv("CROP", "picked twice")
	w.Setenv("PRESS", "pressed")
	harness.Equal(t, "resumed run", w.Run("workflow", "run", "cider", "--trust", "--resume").OK().Stdout, "pressed russets\n")
}

func hasPython() bool {
	_, err := exec.LookPath("python3")
	return err == nil
}
