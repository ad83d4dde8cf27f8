package chat

import (
	"context"
	"slices"
	"strconv"

	"icode/adapters/tui/action"
	"icode/adapters/tui/jobs"
	"icode/adapters/tui/transcript"
	"icode/adapters/tui/ui"
	"icode/ports"
)

// backgroundJobs shows the session's jobs, and says when one ends.
type backgroundJobs struct {
	env        ui.Env
	state      *State
	conn       *Connection
	transcript *transcript.View
	shared     *sharedCommands
}

func (b backgroundJobs) actions() action.Table {
	return action.Table{
		{
			Name: "jobs",
			Run:  b.run,
		},
	}
}

// run opens the screen, and leaves what it cannot show to the shared command.
func (b backgroundJobs) run(argument string) {
	id, _ := strconv.Atoi(argument) // no job has the id 0
	switch {
	case len(b.state.jobs) == 0:
		b.env.Toast(ui.Info, b.env.T("This session has no background jobs."))
	case argument == "" || slices.ContainsFunc(b.state.jobs, func(job ports.Job) bool { return job.ID == id }):
		jobs.Open(b.env, jobs.Deps{
			List: func() []ports.Job { return b.state.jobs },
			Read: b.read,
			Stop: func(id int) { b.conn.send(ports.StopJob{ID: id}) },
		}, id)
	default:
		b.shared.run("jobs", argument)
	}
}

func (b backgroundJobs) read(id int, done func(output string)) {
	b.conn.Queue(func(ctx context.Context) func() {
		receipt, err := b.conn.do(ctx, ports.ReadJob{ID: id})
		if err != nil {
			return func() { b.env.Complain(err) }
		}
		return func() { done(receipt.JobOutput) }
	})
}

// noteEnds adds a line to the transcript for each job that ran before, and has ended.
func (b backgroundJobs) noteEnds(before []ports.Job) {
	for _, job := range b.state.jobs {
		ran := slices.ContainsFunc(before, func(old ports.Job) bool { return old.ID == job.ID && old.Running() })
		if !ran || job.Running() {
			continue
		}
		tone := ui.Info
		if job.ExitCode != 0 && !job.Stopped {
			tone = ui.Caution
		}
		_, state := jobs.Describe(b.env, job)
		b.transcript.Note(tone, b.env.T("Job %d ended (%s): %s", job.ID, state, job.Subject()))
	}
}
