//go:build unix

package run

import (
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestOtherAgentsParameterNamesWorkAndHooksSeeOurs(t *testing.T) {
	w := harness.New(t)
	w.Write("poem.txt", e2e.Poem)
	log := w.Home + "/hooks.log"
	e2e.UserHooks(w, e2e.ShellHook("note", "before_tool_call", "cat $CHRYS_HOOK_PAYLOAD_FILE >> "+log, e2e.BlockingHook))
	model := w.Model(fake.Chat, fake.Reply(
		fake.Call("read_file", fake.Args{"file_path": "poem.txt", "offset": 2, "limit": "2"}),
		fake.Call("edit_file", fake.Args{"filePath": "poem.txt", "old_str": "five", "new_str": "<5>"}),
		fake.Call("bash", fake.Args{"cmd": "tail -1 poem.txt"}),
		fake.Call("bash", fake.Args{"cmd": "echo a", "command": "echo b"}),
		fake.Call("read_file", fake.Args{"path": "poem.txt", "offset": -2}),
	), fake.Say("Done."))

	w.Run(e2e.Task("Go")...).OK()

	results := e2e.ToolResults(t, model, 5)
	harness.Contains(t, results[0], "2|two\n3|three")
	harness.Lacks(t, results[0], "1|one", "4|four")
	harness.Contains(t, results[2], "<5>")
	harness.Contains(t, results[3], `no parameter "cmd"`)
	harness.Contains(t, results[4], `no parameter "offset"`)
	harness.Contains(t, w.Read(log), `"command":"tail -1 poem.txt"`)
}
