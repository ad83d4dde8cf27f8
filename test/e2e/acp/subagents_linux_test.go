package acp

import (
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestAnExternalAgentsRequestsReachTheUserAndMeetTheirRules(t *testing.T) {
	f := e2e.NewFamily(t, "approval.deny_commands: [git tag]")
	f.WriteConfig("own/settings.yaml", "")
	f.WriteConfig("own/models/small.yaml", f.Read(f.Config+"/models/small.yaml"))
	f.SecondIcode("env: {CHRYS_HOME: " + f.Config + "/own}")
	f.Main.Then(e2e.Delegate("Other"), fake.Say("Done."))
	f.Child.Then(e2e.Bash("touch allowed"), e2e.Bash("touch declined"), e2e.Bash("git tag v1"),
		fake.Call("ask_user", fake.Args{"questions": []e2e.Object{{"question": "Which port?"}}}), fake.Say("Here."))
	e := f.ACP(nil)
	e.On(permission, func(request harness.Value) any {
		option := map[bool]string{true: "allow", false: "reject"}[strings.Contains(request.Text("toolCall.title"), "allowed")]
		return e2e.Object{"outcome": e2e.Object{"outcome": "selected", "optionId": option}}
	})
	e.On(requestInput, func(harness.Value) any { return e2e.Object{"answers": []e2e.Object{{"values": []string{"8080"}}}} })

	e.Prompt(e.NewSession(), "Go")

	harness.List(t, "asked", harness.Texts(e.Sent(permission), "toolCall.title"), "touch allowed", "touch declined")
	harness.Equal(t, "allowed", f.Exists("allowed"), true)
	harness.Equal(t, "declined", f.Exists("declined"), false)
	harness.Contains(t, e2e.ToolResults(t, f.Child, 4)[2], "declined")
	harness.Contains(t, e2e.ToolResults(t, f.Child, 4)[3], "A: 8080")
}
