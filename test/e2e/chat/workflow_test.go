//go:build unix

package chat

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAWorkflowIsTrustedAsksAndIsRetriedInTheChat(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	w.Model(fake.Chat, e2e.Bash("touch painted"), fake.Say("Painted it."))
	e2e.WriteWorkflow(w, `
open("loaded", "w")
async def choose(value, ctx):
    answer = await ctx.ask(Question("Which **colour**?", options=["red", "blue"]))
    return WorkflowValue(value.text + " " + answer.choice, {"coats": 2})
def inspect(value):
    print("looked at it")
    return open("verdict").read()
nodes = [wf.python("choose", choose), wf.agent("paint", profile="Code"), wf.python("inspect", inspect)]
wf.chain(*nodes); wf.start(nodes[0]); wf.output(nodes[-1])`)
	chat := w.Chat("--approval", "manual")
	chat.See("manual")

	chat.Type("/workflow", harness.Enter)
	chat.See("not trusted yet")
	chat.Type("flow", harness.Enter)
	chat.See("Trust the workflow flow?", "async def choose")
	harness.Equal(t, "loaded before trust", w.Exists("loaded"), false)
	chat.Type("y")
	chat.See("Start flow")
	chat.Type("Paint it", harness.Enter)
	chat.See("Which colour?", "Esc skip")
	chat.SeeNo("Answer Inline")
	chat.Type("2", harness.Enter)
	chat.See("touch painted", "Ctrl+B interrupt")
	chat.Type("y")
	chat.See("FileNotFoundError", "r retry")
	harness.Equal(t, "painted", w.Exists("painted"), true)
	w.Write("verdict", "Good work")
	chat.Type("r")
	chat.See("Good work", "attempt 2")
	chat.Click("Progress")
	chat.See("looked at it")
	chat.Click("✓ paint")
	chat.See("Transcript", "Paint it blue", "touch painted", "Painted it.")
	chat.Click("Input")
	chat.See(`"coats": 2`)
	chat.Type(harness.Esc)
	chat.See("The workflow Test flow has ended: completed")
}

func TestARunIsCancelledAndResumedInALaterChat(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	w.Model(fake.Chat, fake.Say("Thought it over."))
	e2e.WriteWorkflow(w, `
async def wait(value, ctx):
    ctx.emit("holding on")
    while not os.path.exists("go"): await asyncio.sleep(0.01)
    return value.text.upper()
a, b = wf.agent("think", profile="QA"), wf.python("wait", wait)
wf.chain(a, b); wf.start(a); wf.output(b)`)
	chat := w.Chat()
	chat.See("manual")
	chat.Type("/workflow flow Think", harness.Enter)
	chat.See("Trust the workflow")
	chat.Type("y")
	chat.See("wait: holding on")
	chat.Type(harness.Esc)
	chat.SeeNo("The whole run")
	chat.Type(harness.Ctrl('q'))
	chat.See("Leaving stops 1 workflow")
	chat.Type("y")
	chat.Wait().OK()

	chat = w.Chat()
	chat.See("manual")
	chat.Type("/workflow", harness.Enter)
	chat.See("Test flow")
	chat.Type("\t")
	chat.See("cancelled")
	chat.Type(harness.Enter)
	chat.Click("✓ think")
	chat.Click("Transcript")
	chat.See("Thought it over.")
	chat.Type("r")
	chat.See("wait: holding on")
	chat.Type("c")
	chat.See("Cancel this run?")
	chat.Type("y")
	chat.See("r resume")
	w.Write("go", "")
	chat.Type("r")
	chat.See("THOUGHT IT OVER.", "completed")
}

func TestARunFollowsTheChatsApprovalMode(t *testing.T) {
	w := e2e.WorkflowWorld(t)
	release := make(chan struct{})
	model := w.Model(fake.Chat, fake.Reply(fake.Stall(release), e2e.Bash("touch made")))
	e2e.WriteWorkflow(w, e2e.OnlyNode(`wf.agent("make", profile="Code")`))
	chat := w.Chat("--approval", "bypass")
	chat.See("bypass")
	chat.Type("/workflow flow Go", harness.Enter)
	chat.See("Trust the workflow")
	chat.Type("y")
	chat.Until("the request", func() bool { return len(model.Requests()) == 1 })
	chat.Type(harness.Esc)
	chat.SeeNo("The whole run")
	chat.Type("/approval manual", harness.Enter)
	chat.See("● manual")
	chat.Type("/workflow", harness.Enter)
	chat.See("The whole run")
	close(release)
	chat.See("touch made", "Ctrl+B interrupt")
	harness.Equal(t, "made", w.Exists("made"), false)
}
