package slash

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

// jobs lists the background jobs, shows the output of one, or stops it.
func jobs(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.Argument == "" {
		return ports.SlashResult{Text: listJobs(c.before.Jobs)}, nil
	}
	number, stop := strings.CutPrefix(c.Argument, "stop")
	id, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil {
		return fail(ports.CodeInvalidInput, "Write /jobs, /jobs 1 for a job's output, or /jobs stop 1.")
	}
	if stop {
		return stopJob(ctx, c.session, id)
	}
	receipt, err := c.session.Do(ctx, ports.ReadJob{ID: id})
	if err != nil {
		return ports.SlashResult{}, err
	}
	output := "No output."
	if receipt.JobOutput != "" {
		output = fenced("text", []string{receipt.JobOutput})
	}
	return ports.SlashResult{Text: listJobs(only(c.before.Jobs, id)) + output}, nil
}

// stopJob returns once the job has ended.
func stopJob(ctx context.Context, session ports.Session, id int) (ports.SlashResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	snapshot, events := session.Watch(ctx)
	if _, err := session.Do(ctx, ports.StopJob{ID: id}); err != nil {
		return ports.SlashResult{}, err
	}
	job := only(snapshot.Jobs, id)
	if slices.ContainsFunc(job, ports.Job.Running) {
		for event := range events {
			changed, ok := event.(ports.JobsChanged)
			if ok && !slices.ContainsFunc(only(changed.Jobs, id), ports.Job.Running) {
				job = only(changed.Jobs, id)
				break
			}
		}
	}
	return ports.SlashResult{Text: listJobs(job), View: ports.SlashView{JobStopped: true}}, ctx.Err()
}

func only(jobs []ports.Job, id int) []ports.Job {
	return slices.DeleteFunc(slices.Clone(jobs), func(job ports.Job) bool { return job.ID != id })
}

func listJobs(jobs []ports.Job) string {
	if len(jobs) == 0 {
		return "This session has no background jobs."
	}
	var lines []string
	for _, job := range jobs {
		state := fmt.Sprint("exit ", job.ExitCode)
		if job.Running() {
			state = "running"
		} else if job.Stopped {
			state = "stopped"
		}
		lines = append(lines, fmt.Sprintf("job %d (%s): %s", job.ID, state, job.Subject()))
	}
	return fenced("text", lines)
}
