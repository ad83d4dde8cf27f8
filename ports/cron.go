package ports

import "time"

// KindCron is the family of the tool that schedules prompts.
const KindCron ToolKind = "cron"

// These change a session's scheduled prompts. They may come at any time.
type (
	// Schedule adds one.
	Schedule struct {
		// Cron is five fields in local time, a name such as "@daily", or "@every 10m".
		Cron   string `json:"cron"`
		Prompt string `json:"prompt"`
		Once   bool   `json:"once,omitempty"`
	}
	// Unschedule removes one.
	Unschedule struct {
		ID string `json:"id"`
	}
)

// CronJob is a prompt that its session sends itself when it is open and idle.
type CronJob struct {
	ID string `json:"id"`
	Schedule
	// Rights is set for a job of the agent's, and limits its turns as it did the turn that made it.
	Rights  *Rights   `json:"rights,omitempty"`
	Created time.Time `json:"created_at"`
	// Due is the next time that its line names, and Fires that time with the job's jitter.
	Due   time.Time `json:"due_at"`
	Fires time.Time `json:"fires_at"`
}

// Scheduler is a session's scheduled prompts, as its agents see them.
type Scheduler interface {
	Schedule(Schedule) (CronJob, error)
	Unschedule(id string) error
	Scheduled() []CronJob
}

func (Schedule) isCommand()   {}
func (Unschedule) isCommand() {}

// FromSchedule is the sender of a scheduled prompt.
const FromSchedule = "the schedule"
