package e2e

import fake "icode/test/fakemodel"

// EvalLoop runs each line that it is given, as a REPL does.
const EvalLoop = `while read -rp 'ready> ' line; do eval "$line"; done`

func StartTTY(command string) fake.Step {
	return fake.Call("bash", fake.Args{"command": command, "background": true, "tty": true})
}

func TypeIn(job int, input string) fake.Step {
	return fake.Call("shell_job", fake.Args{"action": "write", "job": job, "input": input, "wait": 30})
}

func StartJob(command string) fake.Step {
	return fake.Call("bash", fake.Args{"command": command, "background": true})
}
