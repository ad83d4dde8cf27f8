package ports

import (
	"fmt"
	"strings"
	"time"
)

// Job is a command that runs in the background, or did.
type Job struct {
	ID       int       `json:"job"` // from 1
	Command  string    `json:"command"`
	Terminal bool      `json:"tty,omitempty"`
	Started  time.Time `json:"started"`
	// Ended is zero while it runs. Stopped says that the user or the model ended it.
	Ended    time.Time `json:"ended,omitzero"`
	Stopped  bool      `json:"stopped,omitempty"`
	ExitCode int       `json:"exit_code,omitempty"`
}

// Running reports whether the job has yet to end.
func (j Job) Running() bool { return j.Ended.IsZero() }

// Subject is the start of its command, on one line.
func (j Job) Subject() string {
	return fmt.Sprintf("%.120s", strings.Join(strings.Fields(j.Command), " "))
}

// Elapsed is how long the job ran, or has run by now, in whole seconds.
func (j Job) Elapsed(now time.Time) time.Duration {
	if !j.Running() {
		now = j.Ended
	}
	return max(now.Sub(j.Started), 0).Truncate(time.Second)
}

// JobsChanged lists all of a session's jobs, after one has started or ended.
type JobsChanged struct {
	Jobs []Job `json:"jobs"`
}

// These may come at any time.
type (
	// ReadJob asks for a job's latest output, which the Receipt holds. It takes nothing from what the model reads.
	ReadJob struct {
		ID int `json:"job"`
	}
	// StopJob starts to end a job and its children. A JobsChanged follows, if it was running.
	StopJob struct {
		ID int `json:"job"`
	}
	// MoveToBackground makes a job of the command that the turn is waiting for.
	MoveToBackground struct{}
)

// Typing describes the job into which a call types.
type Typing struct {
	Shell   string `json:"shell"` // the tool that started it
	Command string `json:"command"`
	// Earlier is the lines that were entered before, which may have changed its folder.
	Earlier []string `json:"-"`
}

func (JobsChanged) isEvent()        {}
func (ReadJob) isCommand()          {}
func (StopJob) isCommand()          {}
func (MoveToBackground) isCommand() {}
