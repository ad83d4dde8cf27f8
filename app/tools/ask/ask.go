// Package ask is the tool with which an agent puts questions to the user.
package ask

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"icode/app/tools"
	"icode/ports"
)

//go:embed ask.md
var description string

const (
	maxQuestions = 5
	maxOptions   = 20
)

type arguments struct {
	Questions []ports.FormField `json:"questions" jsonschema:"Shown together"`
}

type asker struct {
	person  ports.Person
	clock   ports.Clock
	agent   string
	timeout time.Duration
}

// New returns the tool. A timeout of 0 waits for ever.
func New(person ports.Person, clock ports.Clock, agent string, timeout time.Duration) ports.Tool {
	spec := ports.ToolSpec{Name: "ask_user", Kind: ports.KindAskUser, Description: description}
	return tools.Define(spec, arguments{}, asker{person, clock, agent, timeout}.prepare)
}

func (a asker) prepare(_ context.Context, args arguments) (ports.Plan, error) {
	if err := check(args.Questions); err != nil {
		return ports.Plan{}, err
	}
	return ports.Plan{
		Title:   ports.Title{Verb: "ask", Subject: args.Questions[0].Question},
		Effects: []ports.Effect{{Kind: ports.EffectSession}},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			return a.ask(ctx, args.Questions)
		},
	}, nil
}

func check(fields []ports.FormField) error {
	if len(fields) == 0 || len(fields) > maxQuestions {
		return fmt.Errorf("ask 1 to %d questions, not %d", maxQuestions, len(fields))
	}
	for i, field := range fields {
		if strings.TrimSpace(field.Question) == "" {
			return fmt.Errorf("questions[%d].question is blank", i)
		}
		if len(field.Options) > maxOptions {
			return fmt.Errorf("questions[%d] has more than %d options", i, maxOptions)
		}
		var labels []string
		for _, option := range field.Options {
			if strings.TrimSpace(option.Label) == "" || slices.Contains(labels, option.Label) {
				return fmt.Errorf("the labels of questions[%d] must be distinct and not blank", i)
			}
			labels = append(labels, option.Label)
		}
	}
	return nil
}

func (a asker) ask(ctx context.Context, fields []ports.FormField) (ports.Output, error) {
	question := ports.Question{ID: rand.Text(), Agent: a.agent, Form: &ports.Form{Fields: fields}}
	if a.timeout > 0 {
		question.Deadline = a.clock.Now().Add(a.timeout)
	}
	answer, err := a.person.Ask(ctx, question)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return unanswered("timed out", fmt.Sprintf("ask_user_timeout: no answer came within %s.", a.timeout)), nil
	case err != nil:
		return ports.Output{}, err
	case answer.Verdict == ports.Decline || !fit(answer.Choices, fields):
		return unanswered("no answer", strings.TrimSpace("ask_user_no_response: the questions were not answered. "+answer.Reason)), nil
	}
	return ports.Output{Text: transcript(fields, answer.Choices)}, nil
}

func unanswered(problem, text string) ports.Output {
	return ports.Output{Problem: problem, Text: text + " Go on with your best judgement and say what you assumed, or ask in your reply."}
}

// fit reports whether choices could have come from the form.
func fit(choices []ports.Choice, fields []ports.FormField) bool {
	if len(choices) != len(fields) {
		return false
	}
	for i, choice := range choices {
		labels := 0
		for n, value := range choice.Values {
			if strings.TrimSpace(value) == "" || slices.Contains(choice.Values[:n], value) {
				return false
			}
			if slices.ContainsFunc(fields[i].Options, func(option ports.FormOption) bool { return option.Label == value }) {
				labels++
			}
		}
		several := len(choice.Values) > 1
		if (several && (!fields[i].MultiSelect || labels < len(choice.Values))) || (choice.Note != "" && labels == 0) {
			return false
		}
	}
	return true
}

func transcript(fields []ports.FormField, choices []ports.Choice) string {
	var text strings.Builder
	for i, field := range fields {
		answer := strings.Join(choices[i].Values, "; ")
		if answer == "" {
			answer = "(not answered)"
		}
		if choices[i].Note != "" {
			answer += " (note: " + choices[i].Note + ")"
		}
		fmt.Fprintf(&text, "Q: %s\nA: %s\n", field.Question, answer)
	}
	return text.String()
}
