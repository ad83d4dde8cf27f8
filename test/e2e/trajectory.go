package e2e

import (
	"time"

	fake "icode/test/fakemodel"
)

// UnverifiedWork is a turn that passes a test, sends a sub-agent to read, and only then writes a file.
func UnverifiedWork(file string) []fake.Step {
	counted := fake.Usage(1000, 20)
	return []fake.Step{
		fake.Reply(fake.Call("shell", fake.Args{"command": "pytest() { :; }; pytest"}), counted),
		fake.Reply(fake.Call("agent_run", fake.Args{"description": "Look around", "prompt": "Look"}), counted),
		fake.Reply(fake.Call("read_file", fake.Args{"path": "missing.txt"}), counted),
		fake.Reply(fake.Say("Nothing there."), counted, fake.Pace(5*time.Millisecond)),
		fake.Reply(fake.Call("write_file", fake.Args{"path": file, "content": "new\n"}), counted),
		fake.Reply(fake.Say("Done."), counted),
	}
}
