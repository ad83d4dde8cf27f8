package e2e

import (
	"maps"
	"strings"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

// family is a world in which sub-agents have a scripted model of their own.
type family struct {
	*harness.World
	t           *testing.T
	Main, Child *fake.Server
}

func NewFamily(t *testing.T, settings ...string) family {
	w := harness.New(t)
	f := family{w, t, w.Model(fake.Chat), w.Serve()}
	w.Profile("small", f.Child.URL, fake.Chat)
	w.WriteConfig("settings.yaml", "model.profile.active: fake\nsubagent.default_model: small\n"+strings.Join(settings, "\n"))
	return f
}

// Agent writes a Markdown profile.
func (f family) Agent(name string, keys ...string) {
	f.WriteConfig("agents/"+name+".md", "---\ndescription: Does "+name+" things\n"+strings.Join(keys, "\n")+"\n---\nYou are "+name+".\n")
}

// Results has the main agent take steps, one to a reply, and returns the results that it got.
func (f family) Results(flags []string, steps ...fake.Step) []string {
	f.t.Helper()
	f.Main.Then(append(steps, fake.Say("Done."))...)
	f.Run(Task("Go", flags...)...).OK()
	return LastRequest(f.Main).Texts(fake.Tool)
}

func Delegate(profile string, more ...fake.Args) fake.Step {
	args := fake.Args{"prompt": "Look into it", "description": "look into it"}
	if profile != "" {
		args["profile"] = profile
	}
	for _, extra := range more {
		maps.Copy(args, extra)
	}
	return fake.Call("agent_run", args)
}

func BadRequest() fake.Step { return fake.Fail(400, "invalid_request_error", "No such luck") }
