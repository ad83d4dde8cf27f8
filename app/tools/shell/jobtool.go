package shell

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"

	"icode/app/tools"
	"icode/ports"
)

//go:embed job.md
var jobDescription string

// maxWait is the longest that one read waits, in seconds.
const maxWait = 3600

type jobArgs struct {
	Action string  `json:"action" enum:"read write stop list" jsonschema:"What to do"`
	Job    int     `json:"job,omitempty" jsonschema:"Job number"`
	Input  string  `json:"input,omitempty" jsonschema:"\\n is Enter, \\u0003 Ctrl+C"`
	Wait   float64 `json:"wait,omitempty" jsonschema:"Seconds, for output or exit"`
}

func (t *Tools) jobTool() ports.Tool {
	spec := ports.ToolSpec{Name: "shell_job", Kind: ports.KindShell, Description: jobDescription, Polls: true}
	return tools.Define(spec, jobArgs{}, t.planJob)
}

func (t *Tools) planJob(_ context.Context, args jobArgs) (ports.Plan, error) {
	if args.Input != "" && args.Action != "write" {
		return ports.Plan{}, errors.New("input is only for the action write")
	}
	jobs := t.jobs.all()
	plan := ports.Plan{Effects: []ports.Effect{{Kind: ports.EffectSession}}}
	if args.Action == "list" {
		plan.Title = ports.Title{Verb: "list", Subject: "jobs"}
		plan.Run = func(context.Context, func(string)) (ports.Output, error) {
			return ports.Output{Text: list(jobs)}, nil
		}
		return plan, nil
	}
	if args.Job < 1 || args.Job > len(jobs) {
		return ports.Plan{}, fmt.Errorf("job must be the number of a job started since icode was last opened.\n%s", list(jobs))
	}
	wait, note, err := span("wait", args.Wait, maxWait)
	if err != nil {
		return ports.Plan{}, err
	}
	j := jobs[args.Job-1]
	if args.Action == "write" {
		return t.planWrite(j, args.Input, cmp.Or(wait, promptWait), note)
	}
	plan.Title = ports.Title{Verb: args.Action, Subject: fmt.Sprintf("job %d: %s", j.id, j.subject())}
	plan.Run = func(ctx context.Context, _ func(string)) (ports.Output, error) {
		if args.Action == "stop" {
			return j.stop(), nil
		}
		j.await(ctx, wait)
		output := j.read()
		output.Text = lines(note, output.Text)
		return output, nil
	}
	return plan, nil
}

func list(jobs []*job) string {
	var text string
	for _, j := range jobs {
		text = lines(text, j.summary())
	}
	return cmp.Or(text, "There are no jobs.")
}
