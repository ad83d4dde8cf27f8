package trajectory

import (
	"time"

	"icode/ports"
)

// class is what a call does for the work.
type class int

const (
	classOther class = iota
	classSearch
	classRead
	classEdit
	classVerify
)

// call is a step that ran a tool, at any depth.
type call struct {
	ports.TimedStep
	turn    int // the main agent's
	session string
	result  *ports.ToolResult
	class   class
	// unsure marks a verifying command whose failure would not have shown in the exit status.
	unsure bool
}

func (c *call) classify(commands Commands) {
	switch terminal := c.result.View.Terminal; {
	case c.Name == ports.CheckTool && c.Fingerprint == "":
		c.class = classVerify
	case c.result.Kind == ports.KindSearch:
		c.class = classSearch
	case c.result.Kind == ports.KindRead:
		c.class = classRead
	case c.result.Kind == ports.KindWrite, len(c.result.View.Diffs()) > 0:
		c.class = classEdit
	case terminal != nil && terminal.ExitCode != nil:
		if verifies, decides := commands.Verifies(terminal.Command); verifies {
			c.class, c.unsure = classVerify, !decides
		}
	}
}

func (c *call) edited() bool   { return c.class == classEdit && c.Status == ports.CallOK }
func (c *call) verified() bool { return c.class == classVerify && c.Status == ports.CallOK }

// Validation is how the agent went from looking to changing to verifying.
type Validation struct {
	Searches, Reads, Edits, Verifies int
	Calls, Failures                  int
	// RepeatedFailures counts the calls that failed more than once with the same arguments.
	RepeatedFailures int
	// LostTokens went to replies that failed.
	LostTokens int
	// ToFirstEdit is the time that the turns had taken until then, or nil without an edit.
	ToFirstEdit *time.Duration
	// Cycles run from an edit to the start of the next verifying command.
	Cycles []time.Duration
	// Recoveries run from a call's failure to the success of the same call.
	Recoveries []time.Duration
}

func validate(turns []turn, calls []call) (v Validation) {
	var editedAt *time.Time
	failures, failedAt := map[string]int{}, map[string]time.Time{}
	counts := map[class]int{}
	for _, c := range calls {
		counts[c.class]++
		switch {
		case c.edited() && editedAt == nil:
			editedAt = new(c.End())
			if v.ToFirstEdit == nil {
				v.ToFirstEdit = new(elapsedUntil(turns, c))
			}
		case c.class == classVerify && editedAt != nil && !c.Start.Before(*editedAt):
			v.Cycles, editedAt = append(v.Cycles, c.Start.Sub(*editedAt)), nil
		}
		signature := c.Name + c.Fingerprint
		switch since, failing := failedAt[signature]; {
		case c.Status == ports.CallFailed:
			v.Failures++
			failures[signature]++
			if !failing {
				failedAt[signature] = c.End()
			}
		case c.Status == ports.CallOK && failing:
			v.Recoveries = append(v.Recoveries, c.End().Sub(since))
			delete(failedAt, signature)
		}
	}
	for _, count := range failures {
		if count > 1 {
			v.RepeatedFailures++
		}
	}
	for _, t := range turns {
		v.LostTokens += t.lost
	}
	v.Searches, v.Reads, v.Edits = counts[classSearch], counts[classRead], counts[classEdit]
	v.Verifies, v.Calls = counts[classVerify], len(calls)
	return v
}

func elapsedUntil(turns []turn, c call) (elapsed time.Duration) {
	for _, t := range turns {
		if t.Number == c.turn {
			return elapsed + min(t.Elapsed, max(0, c.Start.Sub(t.Start)))
		}
		elapsed += t.Elapsed
	}
	return elapsed
}
