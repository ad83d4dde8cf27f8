package shell

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"icode/app/capture"
	"icode/app/tools"
	"icode/domain/clip"
	"icode/ports"
)

//go:embed shell.md
var commandDescription string

const (
	defaultTimeout = 120
	defaultTokens  = 8000
	maxSeconds     = 24 * 60 * 60
	subjectLength  = 120
)

type commandArgs struct {
	Command    string  `json:"command" jsonschema:"One line or more"`
	Reason     string  `json:"reason,omitempty" jsonschema:"Why, in a few words"`
	Timeout    float64 `json:"timeout,omitempty" jsonschema:"Seconds"`
	WorkingDir string  `json:"working_dir,omitempty" jsonschema:"Where to run it"`
	MaxTokens  int     `json:"max_tokens,omitempty" jsonschema:"Most output to return"`
	Background bool    `json:"background,omitempty" jsonschema:"For servers: a job with no timeout"`
	TTY        bool    `json:"tty,omitempty" jsonschema:"For prompts and REPLs: a job with a terminal"`
}

// A command is a checked call.
type command struct {
	shell     ports.Shell
	program   []string // if set, it runs in place of the shell, and text only spells it
	text, dir string
	timeout   time.Duration
	tokens    int
}

func (t *Tools) commandTool(shell ports.Shell) ports.Tool {
	spec := ports.ToolSpec{
		Name:        shell.Name,
		Kind:        ports.KindShell,
		Description: strings.ReplaceAll(commandDescription, "{shell}", shell.Name),
	}
	defaults := commandArgs{Timeout: defaultTimeout, MaxTokens: defaultTokens}
	return tools.Define(spec, defaults, func(_ context.Context, args commandArgs) (ports.Plan, error) {
		return t.planCommand(shell, args)
	})
}

func (t *Tools) planCommand(shell ports.Shell, args commandArgs) (ports.Plan, error) {
	if strings.TrimSpace(args.Command) == "" {
		return ports.Plan{}, errors.New("command is empty; give the command to run")
	}
	if args.Timeout < 0 || args.MaxTokens < 0 {
		return ports.Plan{}, errors.New("timeout and max_tokens cannot be negative; leave them out for the defaults")
	}
	timeout, note, err := span("timeout", cmp.Or(args.Timeout, defaultTimeout), maxSeconds)
	if err != nil {
		return ports.Plan{}, err
	}
	c := command{
		shell:   shell,
		text:    args.Command,
		dir:     t.deps.Workspace.Abs(args.WorkingDir),
		timeout: timeout,
		tokens:  cmp.Or(args.MaxTokens, defaultTokens),
	}
	return ports.Plan{
		Title:   ports.Title{Verb: "shell", Subject: c.subject()},
		Effects: []ports.Effect{{Kind: ports.EffectExec, Target: c.text, Dir: c.dir}},
		Preview: c.view(),
		Run: func(ctx context.Context, progress func(string)) (ports.Output, error) {
			if args.Background || args.TTY {
				return t.startJob(ctx, c, args.TTY)
			}
			output, err := t.run(ctx, c, progress)
			output.Text = lines(note, output.Text)
			return output, err
		},
	}, nil
}

func (t *Tools) run(ctx context.Context, c command, progress func(string)) (ports.Output, error) {
	output, live := capture.New(t.deps.Spiller, "shell"), capture.NewLive(progress)
	defer live.Close()
	// The command is a job without a number, until the user moves it to the background.
	j, move := t.newJob(c), t.jobs.move
	if c.program != nil {
		move = nil // its caller may lack shell_job
	}
	stream := &relay{to: io.MultiWriter(output, live, &j.recent)}
	process, err := t.start(c.spec(stream), j.masker)
	if err != nil {
		return ports.Output{}, err
	}
	var problem, note string
	select {
	case <-process.Exited():
		out := c.ended(output.Finish(c.tokens), process.Exit())
		out.Gone = process.Gone()
		return out, nil
	case <-move:
		j.process = process
		stream.redirect(j)
		t.jobs.add(j)
		note = fmt.Sprintf("[the user moved it to the background, where it runs on as job %d]", j.id)
		return ports.Output{Text: lines(output.Finish(c.tokens), note), View: c.view(), Gone: process.Gone()}, nil
	case <-ctx.Done():
		problem, note = "interrupted", "[interrupted]"
	case <-time.After(c.timeout):
		problem = "timed out"
		note = fmt.Sprintf("[timed out after %g s; raise timeout, or set background for a command that keeps running]", c.timeout.Seconds())
		if c.program != nil {
			note = fmt.Sprintf("[timed out after %g s]", c.timeout.Seconds())
		}
	}
	process.Stop()
	text := lines(output.Finish(c.tokens), note, exitLine(process.Exit()))
	return ports.Output{Text: text, View: c.view(), Problem: problem}, nil
}

// ended is the result of a command that was left to end by itself.
func (c command) ended(text string, exit ports.Exit) ports.Output {
	out := ports.Output{View: c.view()}
	if exit.Signal != "" {
		out.Problem = describe(exit)
		out.Text = lines(text, "["+out.Problem+"]", exitLine(exit))
		return out
	}
	if exit.Code != 0 {
		out.Problem = describe(exit)
	}
	out.Text, out.View.Terminal.ExitCode = lines(text, exitLine(exit)), &exit.Code
	return out
}

func (c command) subject() string { return clip.Line(c.text, subjectLength) }

func (c command) view() ports.View {
	return ports.View{Terminal: &ports.TerminalView{Command: c.text, Dir: c.dir}}
}

func describe(exit ports.Exit) string {
	if exit.Signal != "" {
		return "killed by " + exit.Signal
	}
	return fmt.Sprintf("exit %d", exit.Code)
}

func exitLine(exit ports.Exit) string { return fmt.Sprintf("[exit_code: %d]", exit.Code) }

// lines joins texts so that each starts on a line of its own.
func lines(text string, more ...string) string {
	for _, next := range more {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += next
	}
	return text
}
