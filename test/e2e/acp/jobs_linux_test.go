package acp

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestTypingIntoAJobOutsideTheSandboxAlwaysAsks(t *testing.T) {
	w := e2e.SandboxWorld(t)
	w.Model(fake.Chat, fake.Call("bash", fake.Args{"command": e2e.EvalLoop, "tty": true, "outside_sandbox": true}),
		e2e.TypeIn(1, "touch ../out\n"), fake.Say("Done."))
	e := w.ACP(nil, "--sandbox", "workspace", "--approval", "bypass")
	e.Permit("allow")

	e.Prompt(e.NewSession(), "Go")

	harness.Equal(t, "questions", len(e.Sent("session/request_permission")), 2)
	harness.Equal(t, "written", w.Exists("../out"), true)
}

func TestAnEditorListsReadsAndStopsJobs(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, e2e.StartJob("echo $((6*7)); "+e2e.Sleeper), fake.Say("It is up."))
	e := w.ACP(nil, "--approval", "bypass")
	session := e.NewSession()
	e.Prompt(session, "Serve")
	pid := e2e.SleeperID(t, w)

	for _, c := range [][2]string{
		{"/jobs", "job 1 (running): echo"}, {"/jobs 1", "\n42\n"}, {"/jobs stop 1", "job 1 (stopped)"},
	} {
		e.Prompt(session, c[0])
		said := e.Updates("agent_message_chunk")
		harness.Contains(t, said[len(said)-1].Text("content.text"), c[1])
	}
	e2e.AwaitDeath(t, pid)
}
