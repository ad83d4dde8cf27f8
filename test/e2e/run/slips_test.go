//go:build unix

package run

import (
	"testing"

	"icode/ports"
	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestSlipsWithOneReadingRunAndAreReplayedMended(t *testing.T) {
	w := harness.New(t)
	w.Write("poem.txt", e2e.Poem)
	model := w.Model(fake.Chat, fake.Reply(
		fake.Call("functions.Grep<|channel|>commentary", fake.Args{"pattern": "three", "maxResults": "1"}),
		fake.CallText("Read", `{'path': 'poem.txt', line_range: "2-2",}`),
		fake.CallText("write_file", "{\"path\": \"new.txt\", \"content\": \"a\nb\"}}"),
		fake.Call("shell", fake.Args{"command": []string{"bash", "-lc", "echo listed"}, "timeout": 120000}),
		fake.Call("glob", fake.Args{"name": "glob", "arguments": fake.Args{"pattern": "new*", "working_dir": "."}}),
		fake.Call("todo_write", fake.Args{"todos": fake.Args{"content": "All", "status": "Completed"}}),
		fake.CallText("write_file", `{"path": "cut.txt", "content": "half`),
		fake.CallText("bash", `{"command": "echo "hi" there"}`),
		e2e.ReadFile(w.Home+"/invented/file.txt"),
	), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	results := e2e.ToolResults(t, model, 9)
	for i, want := range []string{
		"three", "2|two", "Created new.txt", "taken for milliseconds, as 120 s]\nlisted", "new.txt", "1 of 1 completed",
		"Send it again, whole", `write \" for a quote`, "The working directory is " + w.Dir,
	} {
		harness.Contains(t, results[i], want)
	}
	harness.Equal(t, "content", w.Read("new.txt"), "a\nb")
	harness.Equal(t, "the cut file exists", w.Exists("cut.txt"), false)
	harness.Equal(t, "replayed name", e2e.LastRequest(model).Calls()[1].Name, "read_file")
}

func TestHooksSeeACallAsItWillRun(t *testing.T) {
	w := harness.New(t)
	log := w.Home + "/hooks.log"
	e2e.UserHooks(w, e2e.ShellHook("note", "before_tool_call", "cat $CHRYS_HOOK_PAYLOAD_FILE >> "+log, e2e.BlockingHook))
	w.Model(fake.Chat,
		fake.CallText("functions.Shell", `{arguments: {'Command': ['sh', '-c', 'true']}}`), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	harness.Contains(t, w.Read(log), `"bash"`, `"command":"true"`, `"timeout":120`)
}

const callAsText = "I will look.\n<tool_call>\n<function=read_file>\n</function>\n</tool_call>"

func TestAReplyThatIsNoCallAndNoAnswerIsAskedForAgain(t *testing.T) {
	e2e.EachFormat(t, func(t *testing.T, w *harness.World, format fake.Format) {
		model := w.Model(format,
			fake.Think("Next I edit."), fake.Say(callAsText), e2e.Bash("true"),
			fake.Reply(), fake.Reply(), fake.Say("Done."))

		result := w.Run(e2e.Task("Go")...).OK()

		harness.Equal(t, "answer", result.Stdout, "Done.\n")
		notices := e2e.LastRequest(model).Texts(fake.User)
		harness.Contains(t, notices[1], "Your reply was empty", "one of these tools: read_file")
		harness.Contains(t, notices[2], "written as text")
	})
}

func TestARunWithNoAnswerFails(t *testing.T) {
	t.Parallel()
	for cause, reply := range map[string]fake.Step{
		"empty reply":       fake.Reply(),
		"tool call as text": fake.Say(callAsText),
		"output limit":      fake.Reply(fake.Think("Hm"), fake.OutOfTokens()),
	} {
		t.Run(cause, func(t *testing.T) {
			w := harness.New(t)
			model := w.Model(fake.Chat, reply, reply, reply)

			result := w.Run(e2e.Task("Go", "--json")...)

			result.Fails(ports.CodeNoAnswer)
			harness.Contains(t, result.Stderr, cause)
			harness.Equal(t, "requests", len(model.Requests()), 3)
		})
	}
}
