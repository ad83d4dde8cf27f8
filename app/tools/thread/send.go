package thread

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	threads "icode/app/thread"
	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/thread"
	"icode/ports"
)

type createArguments struct {
	Prompt   string             `json:"prompt,omitempty" jsonschema:"Its first message, complete in itself"`
	Title    string             `json:"title,omitempty"`
	Dir      string             `json:"cwd,omitempty" jsonschema:"Absolute"`
	Profile  string             `json:"profile,omitempty" jsonschema:"A main agent"`
	Persona  string             `json:"persona,omitempty"`
	Model    string             `json:"model_alias,omitempty"`
	Effort   string             `json:"effort,omitempty"`
	Planning bool               `json:"plan_mode,omitempty"`
	Mode     ports.ApprovalMode `json:"permission_mode,omitempty" enum:"plan manual auto bypass yolo"`
}

func (d Deps) createTool() ports.Tool {
	spec := spec("thread_create", "Start a new top-level session (a thread), only when the user asks for one. "+
		"It runs alone and does not report back. What you leave out is as in your session.")
	return tools.Define(spec, createArguments{}, func(_ context.Context, args createArguments) (ports.Plan, error) {
		request, err := args.request()
		subject := clip.Line(cmp.Or(args.Title, args.Prompt), thread.MaxTitle)
		return plan("new thread", subject, func(ctx context.Context) (string, error) {
			info, err := d.Threads.Start(ctx, d.Sender(), request)
			return fmt.Sprintf("id: %s\ntitle: %s\ncwd: %s\nprofile: %s\nprompt_started: %t\ncursor: 0",
				ports.ShortID(info.ID), info.Title, info.Dir, info.Agent, request.Prompt != ""), err
		}), err
	}, "plan_mode")
}

func (a createArguments) request() (threads.Request, error) {
	request := threads.Request{
		Reconfigure: ports.Reconfigure{Agent: a.Profile, Persona: a.Persona, Model: a.Model, Effort: a.Effort},
		Mode:        a.Mode, Prompt: strings.TrimSpace(a.Prompt), Title: strings.TrimSpace(a.Title),
	}
	switch {
	case a.Planning:
		request.Mode = ports.ModePlan
	case a.Mode == "yolo": // Kiki's word
		request.Mode = ports.ModeBypass
	}
	if a.Dir != "" {
		if !filepath.IsAbs(a.Dir) {
			return request, errors.New("cwd must be an absolute path")
		}
		request.Dir = filepath.Clean(a.Dir)
	}
	if request.Prompt == "" {
		return request, nil
	}
	return request, thread.CheckText("prompt", request.Prompt, thread.MaxThreadText)
}

type sendArguments struct {
	Thread  string `json:"thread" jsonschema:"Its id"`
	Content string `json:"content"`
	Key     string `json:"idempotency_key" jsonschema:"New for each message, and the same for a retry"`
}

func (d Deps) sendTool() ports.Tool {
	spec := spec("thread_send", "Send a message to another thread, which reads it at its next step or wakes for it. "+
		"It works on it with no more rights than yours. Its answer does not come to you: use thread_wait.")
	return tools.Define(spec, sendArguments{}, func(ctx context.Context, args sendArguments) (ports.Plan, error) {
		err := cmp.Or(thread.CheckText("content", args.Content, thread.MaxThreadText),
			thread.CheckText("idempotency_key", args.Key, thread.MaxKey))
		if err != nil {
			return ports.Plan{}, err
		}
		to, err := d.Threads.Find(ctx, strings.TrimSpace(args.Thread))
		subject := ports.ShortID(to.ID) + " · " + clip.Line(args.Content, 80)
		return plan("message", subject, func(ctx context.Context) (string, error) {
			receipt, cursor, err := d.Threads.Send(ctx, d.Sender(), to.ID, args.Key, args.Content)
			return fmt.Sprintf("%s\ncursor: %d", outcome(receipt), cursor), err
		}), err
	})
}

func outcome(receipt threads.Receipt) string {
	switch {
	case receipt.Repeat:
		return "It was sent before, and does not go again."
	case receipt.Delivered:
		return "Delivered. That is no reply."
	}
	return "Stored. The thread is open in another icode, which will deliver it."
}
