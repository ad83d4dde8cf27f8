// Package cron holds the rules of a session's scheduled prompts: which may be added,
// when each is due and what it then says. It is given the time, and waits for none.
package cron

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

const (
	maxJobs        = 50
	maxPromptBytes = 8 << 10
	// lifetime is how long a recurring job lasts, so that a forgotten one does not spend for ever.
	lifetime = 7 * 24 * time.Hour
	// maxMerged bounds the counting of missed times: it is every minute of a lifetime.
	maxMerged = int(lifetime / time.Minute)
)

// Jobs is a session's jobs, oldest first. No method changes its receiver.
type Jobs []ports.CronJob

// Check refuses what Add would, the number of jobs aside.
func Check(schedule ports.Schedule, now time.Time) error {
	_, _, err := Jobs{}.Add(ports.CronJob{Schedule: schedule}, now)
	return err
}

// Add works out a new job's times.
func (j Jobs) Add(job ports.CronJob, now time.Time) (Jobs, ports.CronJob, error) {
	when, err := parse(job.Cron)
	switch {
	case err != nil:
	case strings.TrimSpace(job.Prompt) == "":
		err = invalid("The scheduled prompt is empty. Say what the agent should do.")
	case len(job.Prompt) > maxPromptBytes:
		err = invalid("The scheduled prompt has %d bytes, and the limit is %d. Put it in a file and name that.",
			len(job.Prompt), maxPromptBytes)
	case len(j) >= maxJobs:
		err = invalid("This session has %d scheduled prompts, which is the limit. Delete one first.", maxJobs)
	case when.after(now).IsZero():
		err = invalid("%q never comes: no month has that day. Choose another date.", job.Cron)
	}
	if err != nil {
		return j, job, err
	}
	job.Created = now
	job = dueAfter(job, when, now)
	return append(slices.Clip(j), job), job, nil
}

func dueAfter(job ports.CronJob, when line, t time.Time) ports.CronJob {
	job.Due = when.after(t)
	job.Fires = job.Due.Add(when.jitter(job))
	return job
}

// Find takes a job's id.
func (j Jobs) Find(id string) (ports.CronJob, error) {
	i := slices.IndexFunc(j, func(job ports.CronJob) bool { return job.ID == id })
	if i < 0 {
		return ports.CronJob{}, invalid("This session has no scheduled prompt %.40q. List them for their ids.", id)
	}
	return j[i], nil
}

// Without leaves a job out.
func (j Jobs) Without(id string) Jobs {
	return slices.DeleteFunc(slices.Clone(j), func(job ports.CronJob) bool { return job.ID == id })
}

// First is the job that fires soonest. There must be one.
func (j Jobs) First() ports.CronJob {
	return slices.MinFunc(j, func(a, b ports.CronJob) int { return a.Fires.Compare(b.Fires) })
}

// Firing is a job's prompt at one time.
type Firing struct {
	Job ports.CronJob
	// Merged counts the times that it stands for, which is more than 1 if some were missed.
	Merged int
	// Stale marks the last firing of a job that has expired.
	Stale bool
}

// Fire gives the firing of a job that is due, and the jobs as they are after it.
func (j Jobs) Fire(job ports.CronJob, now time.Time) (Jobs, Firing) {
	firing := Firing{Job: job, Merged: 1, Stale: Stale(job, now)}
	when, err := parse(job.Cron)
	if err != nil || job.Once {
		return j.Without(job.ID), firing
	}
	last := job.Due.In(now.Location())
	for next := when.after(last); !next.IsZero() && !next.After(now) && firing.Merged < maxMerged; {
		firing.Merged++
		last, next = next, when.after(next)
	}
	next := dueAfter(job, when, last)
	if firing.Stale || next.Due.IsZero() {
		return j.Without(job.ID), firing
	}
	rest := slices.Clone(j)
	rest[slices.IndexFunc(j, func(other ports.CronJob) bool { return other.ID == job.ID })] = next
	return rest, firing
}

// Stale reports whether a job's next firing is its last.
func Stale(job ports.CronJob, now time.Time) bool {
	return !job.Once && now.Sub(job.Created) > lifetime
}

// Text is what the model reads.
func (f Firing) Text() string {
	author := "the user"
	if f.Job.Rights != nil {
		author = "you"
	}
	attributes := fmt.Sprintf("id=%q cron=%q set_by=%q", f.Job.ID, f.Job.Cron, author)
	if f.Merged > 1 {
		attributes += fmt.Sprintf(` coalescedCount="%d"`, f.Merged)
	}
	if f.Stale {
		attributes += ` stale="true"`
	}
	prompt := strings.ReplaceAll(f.Job.Prompt, "</cron-fire", "&lt;/cron-fire")
	return "<cron-fire " + attributes + ">\n" + prompt + "\n</cron-fire>"
}

func invalid(format string, args ...any) error {
	return ports.Errorf(ports.CodeInvalidInput, format, args...)
}
