package workflow

import (
	"strings"
	"time"
	"unicode/utf8"

	"icode/ports"
)

const (
	// MaxTextChars is the length of the longest text that passes between nodes.
	MaxTextChars = 4 << 20
	// evaluationTime is for a node's conditions together, a loop's test or a join's function.
	evaluationTime = 30 * time.Second
	// longestWait keeps a huge number of seconds from overflowing.
	longestWait = 100 * 365 * 24 * time.Hour
)

// Task is an attempt at a step, for whoever drives a Schedule to make.
type Task struct {
	ports.StepKey
	// Activation is the id of the one that the step belongs to.
	Activation string
	Spec       ports.GraphNode
	Input      ports.NodeValue
	// Sources is what each edge delivered to a join.
	Sources []ports.NodeOutput

	of *activation
}

// IsAgent reports whether an agent does the task.
func (t Task) IsAgent() bool { return t.Step == ports.StepWork && t.Spec.Kind == ports.AgentNode }

// IsFunction reports whether the task is the function of a Python node.
func (t Task) IsFunction() bool { return t.Step == ports.StepWork && t.Spec.Kind == ports.PythonNode }

// IsMerge reports whether the task is a join without a function, whose result is its input.
func (t Task) IsMerge() bool {
	return t.Step == ports.StepWork && t.Spec.Kind == ports.JoinNode && t.Spec.Function == nil
}

// Timeout is how long the attempt may take, or 0 for no limit, and the class of its failure after that.
func (t Task) Timeout() (time.Duration, ports.FailureClass) {
	switch {
	case t.IsAgent():
		return seconds(t.Spec.Timeout), ports.AgentTimeout
	case t.IsFunction():
		return seconds(t.Spec.Timeout), ports.PythonTimeout
	}
	return evaluationTime, ports.EvaluationError
}

// Backoff is the wait before the next attempt.
func (t Task) Backoff() time.Duration { return seconds(t.Spec.Retry.Backoff) }

func seconds(count float64) time.Duration {
	if count <= 0 {
		return 0
	}
	return max(1, time.Duration(min(count, longestWait.Seconds())*float64(time.Second)))
}

// lane is a kind of task of which only so many run at once.
type lane int

const (
	agentLane lane = iota
	threadLane
	evaluationLane
	freeLane
	laneCount
)

func (l lane) width() int { return [laneCount]int{4, 8, 2, MaxNodes}[l] }

func (t Task) lane() lane {
	switch {
	case t.IsAgent():
		return agentLane
	case t.IsMerge(), t.IsFunction() && t.Spec.Function.Async:
		return freeLane
	case t.IsFunction():
		return threadLane
	}
	return evaluationLane
}

// passing reports whether another attempt may cure a failure.
func passing(class ports.FailureClass) bool {
	return class == ports.PythonException || class == ports.PythonTimeout ||
		class == ports.AgentTransient || class == ports.AgentTimeout
}

// TooLong reports whether a text is more than a node may take or give.
func TooLong(text string) bool {
	return len(text) > MaxTextChars && utf8.RuneCountInString(text) > MaxTextChars
}

// merge passes one value on whole, and makes a section of each of several.
func merge(sources []ports.NodeOutput) ports.NodeValue {
	if len(sources) == 1 {
		return sources[0].NodeValue
	}
	sections := make([]string, len(sources))
	for i, source := range sources {
		sections[i] = "## " + source.Node + "\n" + source.Text
	}
	return ports.NodeValue{Text: strings.Join(sections, "\n\n")}
}
