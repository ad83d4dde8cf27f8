//go:build interop && unix

package interop

import (
	"os/exec"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestRealPromptsAndREPLsAreDrivenThroughAJob(t *testing.T) {
	const asks = `python3 -c 'import getpass; print("hello", input("Name? "), len(getpass.getpass()))'`
	for name, c := range map[string]struct {
		program, command string
		steps            [][2]string // what is typed, and what the screen then shows
	}{
		"a Python prompt": {"python3", asks, [][2]string{
			{"Ada\n", "Name? Ada\nPassword:"},
			{"sesame\n", "Password:\nhello Ada 6\n[job 1 has exited]\n[exit_code: 0]"},
		}},
		"the Python REPL": {"python3", "python3 -q", [][2]string{
			{"def double(n):\n    return 2 * n\n\n", "...     return 2 * n\n...\n>>>"},
			{"import time; time.sleep(0.5); double(21)\n", "\n42\n>>>"},
			{"input('More? ')\n", "\nMore?\n"},
			{"\x03", "KeyboardInterrupt\n>>>"},
			{"\x04", "[job 1 has exited]"},
		}},
		"the Node REPL": {"node", "node --no-warnings -e 'require(\"repl\").start()'", [][2]string{
			{"[1, 2, 3].map(n => n * 7)\n", "\n[ 7, 14, 21 ]\n>"},
			{".exit\n", "[exit_code: 0]"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(c.program); err != nil {
				t.Skipf("%s is not installed", c.program)
			}
			w := harness.New(t)
			script := []fake.Step{fake.Call("bash", fake.Args{"command": c.command, "background": true, "tty": true})}
			for _, step := range c.steps {
				call := fake.Args{"action": "write", "job": 1, "input": step[0], "wait": 30}
				script = append(script, fake.Call("shell_job", call))
			}
			model := w.Model(fake.Chat, append(script, fake.Say("Done."))...)

			w.Run("run", "Go", "-a", "Code").OK()

			screens := model.Requests()[len(script)].Texts(fake.Tool)[1:]
			for i, step := range c.steps {
				harness.Contains(t, screens[i], step[1])
			}
		})
	}
}
