package ports

// CodeCheckFailed says that the agent had finished, and the check did not pass.
const CodeCheckFailed Code = "check_failed"

// The settings of checks.
const (
	CheckCommand   TextKey = "check.command"
	CheckMaxRounds IntKey  = "check.max_rounds"
	CheckTimeout   IntKey  = "check.timeout_seconds"
)

// CheckTool is the Tool and the verb of the call in which icode runs a check.
const CheckTool = "check"

// Check is a shell command that must succeed for the agent's work to count as done.
type Check struct {
	Command string `json:"command,omitempty"`
	// FromUser lets it run unasked, and is for what the user gave in a flag or typed in the
	// chat. Any other check passes the hooks and the approval of a command of the agent's.
	FromUser bool `json:"from_user,omitempty"`
}

// CheckResult is how a check stood when its turn ended.
type CheckResult struct {
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
	// Rounds counts the failures that went back to the model.
	Rounds int `json:"rounds"`
	// Problem says in a few words why it did not pass, such as "exit 1", "timed out" or "not run".
	Problem string `json:"problem,omitempty"`
	// Output is the end of what its last run wrote.
	Output string `json:"output,omitempty"`
	// TestsChanged and TestsDeleted name, from the working directory, the test files
	// that were there before the task and that the agent has changed or deleted.
	TestsChanged []string `json:"tests_changed,omitempty"`
	TestsDeleted []string `json:"tests_deleted,omitempty"`
}

// IsCheck reports whether an item is a run of a check.
func (i Item) IsCheck() bool { return i.Ran != nil && i.Ran.Tool == CheckTool }

// SetCheck is the Command that gives a session its own standing check, from the next turn on.
// One with no command turns checks off, and nil goes back to the settings.
type SetCheck struct {
	Check *Check `json:"check,omitempty"`
}

func (SetCheck) isCommand() {}
