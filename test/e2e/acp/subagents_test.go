package acp

import (
	"fmt"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestWhichToolsASubAgentGets(t *testing.T) {
	const ordinary = "read_file write_file edit_file grep bash"
	for name, c := range map[string]struct {
		keys, setting string
		call          fake.Args
		has, lacks    string
	}{
		"opt-ins are off":              {has: ordinary, lacks: "thread_read ask_user todo_write"},
		"a lone star opens none":       {keys: `tools: ["*"]`, has: ordinary, lacks: "thread_read ask_user"},
		"naming one opens only it":     {keys: `tools: ["*", ThreadRead]`, has: ordinary + " thread_read", lacks: "ask_user"},
		"a finite list is exact":       {keys: "tools: [Read, AskUserQuestion]", has: "read_file ask_user", lacks: "grep bash thread_read agent_run"},
		"a deny beats naming":          {keys: "tools: [Read, ThreadRead]\ndisallowedTools: [ThreadRead]", has: "read_file", lacks: "thread_read"},
		"the setting opens":            {setting: "[AskUserQuestion]", has: "ask_user", lacks: "thread_read"},
		"the setting needs selecting":  {keys: "tools: [Read]", setting: "[thread_read]", lacks: "thread_read"},
		"a deny beats the setting":     {keys: "disallowedTools: [thread_read]", setting: "[thread_read]", lacks: "thread_read"},
		"nothing opens a main tool":    {keys: "tools: [TodoList, Read]", setting: "[todo]", has: "read_file", lacks: "todo_write"},
		"a main profile is a sub here": {keys: "main: true", has: ordinary, lacks: "thread_read ask_user todo_write"},
		"a call only narrows":          {keys: "tools: [Read, Grep]", call: fake.Args{"tools": []string{"Read", "Bash"}}, has: "read_file", lacks: "grep bash"},
		"a call denies":                {call: fake.Args{"disallowed_tools": []string{"Bash"}, "tools": []string{}}, has: "grep", lacks: "bash"},
	} {
		t.Run(name, func(t *testing.T) {
			f := e2e.NewFamily(t, "subagent.allowed_tools: "+c.setting)
			f.Agent("a", c.keys)
			f.Agent("lead")
			f.Main.Then(e2e.Delegate("a", c.call), fake.Say("Done."))
			f.Child.Then(fake.Say("Here."))
			e := f.ACP(nil, "-a", "lead")

			e.Prompt(e.NewSession(), "Go")

			harness.Contains(t, fmt.Sprint(e2e.LastRequest(f.Child).Tools), strings.Fields(c.has)...)
			harness.Lacks(t, fmt.Sprint(e2e.LastRequest(f.Child).Tools), strings.Fields(c.lacks)...)
			harness.Contains(t, fmt.Sprint(e2e.LastRequest(f.Main).Tools), "thread_read", "ask_user", "todo_write")
		})
	}
}
