// Package cron is the tool that schedules prompts.
package cron

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	"icode/app/cron"
	"icode/app/tools"
	"icode/ports"
)

//go:embed cron.md
var description string

type arguments struct {
	Action    string `json:"action,omitempty" enum:"create list delete"`
	Cron      string `json:"cron,omitempty" jsonschema:"For create: minute hour day month weekday, in local time"`
	Prompt    string `json:"prompt,omitempty" jsonschema:"For create: what you are to do then"`
	Recurring bool   `json:"recurring,omitempty" jsonschema:"False runs it once"`
	ID        string `json:"id,omitempty" jsonschema:"For delete"`
}

// action reads a call made under one of the tool's older names, which took none.
func (a arguments) action() string {
	switch {
	case a.Action != "":
		return a.Action
	case a.Cron != "":
		return "create"
	case a.ID != "":
		return "delete"
	}
	return "list"
}

// listing is a job as the model reads it.
type listing struct {
	ID            string `json:"id"`
	HumanSchedule string `json:"humanSchedule"`
	NextFireAt    string `json:"nextFireAt"`
	Cron          string `json:"cron"`
	Prompt        string `json:"prompt"`
	Recurring     bool   `json:"recurring"`
	AgeDays       int    `json:"ageDays"`
	Stale         bool   `json:"stale"`
}

type tool struct {
	scheduler ports.Scheduler
	clock     ports.Clock
	attended  bool
}

// New returns the tool. Attended says whether the session stays open for its jobs.
func New(scheduler ports.Scheduler, clock ports.Clock, attended bool) ports.Tool {
	spec := ports.ToolSpec{Name: "cron", Kind: ports.KindCron, Description: description}
	return tools.Define(spec, arguments{Recurring: true}, tool{scheduler, clock, attended}.prepare)
}

func (t tool) prepare(_ context.Context, args arguments) (ports.Plan, error) {
	switch args.action() {
	case "create":
		return t.create(ports.Schedule{Cron: args.Cron, Prompt: args.Prompt, Once: !args.Recurring})
	case "delete":
		return t.delete(args.ID)
	}
	return ports.Plan{
		Title:   ports.Title{Verb: "list schedule"},
		Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Run: func(context.Context, func(string)) (ports.Output, error) {
			return t.report(t.scheduler.Scheduled()...)
		},
	}, nil
}

func (t tool) create(schedule ports.Schedule) (ports.Plan, error) {
	return ports.Plan{
		Title:   ports.Title{Verb: "schedule", Subject: cron.InWords(schedule) + " · " + schedule.Prompt},
		Effects: []ports.Effect{{Kind: ports.EffectLater}},
		Run: func(context.Context, func(string)) (ports.Output, error) {
			job, err := t.scheduler.Schedule(schedule)
			if err != nil {
				return ports.Output{}, err
			}
			return t.report(job)
		},
	}, cron.Check(schedule, t.clock.Now())
}

func (t tool) delete(id string) (ports.Plan, error) {
	job, err := cron.Jobs(t.scheduler.Scheduled()).Find(id)
	return ports.Plan{
		Title:   ports.Title{Verb: "unschedule", Subject: id + " · " + job.Prompt},
		Effects: []ports.Effect{{Kind: ports.EffectLater}},
		Run: func(context.Context, func(string)) (ports.Output, error) {
			return ports.Output{Text: fmt.Sprintf("Deleted %s.", id)}, t.scheduler.Unschedule(id)
		},
	}, err
}

func (t tool) report(jobs ...ports.CronJob) (ports.Output, error) {
	now, listings := t.clock.Now(), []listing{}
	for _, job := range jobs {
		listings = append(listings, listing{
			ID: job.ID, HumanSchedule: cron.InWords(job.Schedule), Cron: job.Cron, Prompt: job.Prompt,
			NextFireAt: job.Fires.In(now.Location()).Format(time.RFC3339), Recurring: !job.Once,
			AgeDays: int(now.Sub(job.Created).Hours() / 24), Stale: cron.Stale(job, now),
		})
	}
	text, err := json.Marshal(listings)
	if !t.attended && len(jobs) > 0 {
		text = append(text, "\nThis run ends with your answer. Nothing fires until the user opens the session again."...)
	}
	return ports.Output{Text: string(text)}, err
}
