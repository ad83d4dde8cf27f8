package session

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"icode/app/cron"
	"icode/ports"
)

const (
	cronTopic = "schedule"
	// longestWait bounds how late a job is after the machine has slept, during which timers stand still.
	longestWait = 5 * time.Minute
)

// scheduler fires a session's scheduled prompts while it is idle.
type scheduler struct {
	session *session
	jobs    cron.Jobs
	stop    func() bool // ends the wait for the next job; nil without one
}

// restore takes up the jobs of a session that has just opened.
func (c *scheduler) restore() {
	if c.session.journal.recall(cronTopic, &c.jobs) {
		c.wait()
	}
}

func (c *scheduler) add(ctx context.Context, schedule ports.Schedule, rights *ports.Rights) (ports.CronJob, error) {
	s := c.session
	job := ports.CronJob{ID: uuid.NewString()[:8], Schedule: schedule, Rights: rights}
	jobs, job, err := c.jobs.Add(job, s.kit.Clock.Now())
	if err != nil {
		return job, err
	}
	if s.record.Title == "" {
		s.titler.set(schedule.Prompt, false)
	}
	return job, c.replace(ctx, jobs)
}

func (c *scheduler) remove(ctx context.Context, id string) error {
	if _, err := c.jobs.Find(id); err != nil {
		return err
	}
	return c.replace(ctx, c.jobs.Without(id))
}

func (c *scheduler) replace(ctx context.Context, jobs cron.Jobs) error {
	if err := c.session.journal.keep(ctx, cronTopic, jobs); err != nil {
		return err
	}
	c.jobs = jobs
	c.wait()
	return nil
}

// wait sets the timer. A session with nobody there, such as that of one run, ends with its task and fires nothing.
func (c *scheduler) wait() {
	c.close()
	if s := c.session; len(c.jobs) > 0 && s.options.Attended {
		clock := s.kit.Clock
		delay := min(c.jobs.First().Fires.Sub(clock.Now()), longestWait)
		c.stop = clock.AfterFunc(delay, func() { s.post(c.fireIfDue) })
	}
}

func (c *scheduler) close() {
	if c.stop != nil {
		c.stop()
		c.stop = nil
	}
}

func (c *scheduler) fireIfDue() {
	s := c.session
	switch now := s.kit.Clock.Now(); {
	case s.closing || len(c.jobs) == 0:
	case c.jobs.First().Fires.After(now):
		c.wait()
	case s.turns.running != nil:
		c.close()
		done := s.turns.running.done
		go func() {
			<-done
			s.post(c.fireIfDue)
		}()
	default:
		c.fire(now)
	}
}

// fire moves the job on before it starts the turn, so that no failure or kill repeats a prompt.
func (c *scheduler) fire(now time.Time) {
	s, ctx := c.session, context.Background()
	jobs, firing := c.jobs.Fire(c.jobs.First(), now)
	err := c.replace(ctx, jobs)
	if err == nil {
		err = s.messages.send(ctx, sendFor(firing))
	}
	switch {
	case err != nil:
		s.feed.publish(ports.Warnf("cron_failed", "The scheduled prompt %.60q was not sent: %v", firing.Job.Prompt, err))
	case firing.Stale:
		s.feed.publish(ports.Warnf("cron_expired",
			"The scheduled prompt %.60q is over 7 days old, so this is its last run.", firing.Job.Prompt))
	}
}

// sendFor lets the user's own job name a prompt command. Any other is marked as nobody's word.
func sendFor(firing cron.Firing) ports.Send {
	job := firing.Job
	if job.Rights == nil && strings.HasPrefix(job.Prompt, "/") {
		return ports.Send{Text: job.Prompt}
	}
	send := ports.Send{Text: firing.Text(), From: ports.FromSchedule, Envelope: &ports.Envelope{}}
	if job.Rights != nil {
		send.Envelope.Rights = *job.Rights
	}
	return send
}

func (h host) Schedule(schedule ports.Schedule) (job ports.CronJob, err error) {
	err = h.own(func() error {
		job, err = h.scheduler.add(context.Background(), schedule, new(h.conversation.cause.Rights))
		return err
	})
	return job, err
}

func (h host) Unschedule(id string) error {
	return h.own(func() error { return h.scheduler.remove(context.Background(), id) })
}

func (h host) Scheduled() []ports.CronJob {
	return read(h.session, func() []ports.CronJob { return h.scheduler.jobs })
}
