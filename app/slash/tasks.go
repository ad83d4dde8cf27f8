package slash

import (
	"context"
	_ "embed"
	"strings"

	"icode/ports"
)

var (
	//go:embed init.md
	initTask string
	//go:embed commit.md
	commitTask string
)

// task is a command that sends the agent a prompt of icode's own.
func task(text string) handler {
	return func(_ context.Context, c call) (ports.SlashResult, error) { return prompt(text, c.Argument), nil }
}

// prompt starts a turn, with what the user added to the command.
func prompt(text, note string) ports.SlashResult {
	text = strings.TrimSpace(text)
	if note != "" {
		text += "\n\nWhat follows comes first where it differs:\n" + note
	}
	return ports.SlashResult{Turn: ports.Prompt{Text: text}}
}

// plan enters plan mode, and starts on a task if there is one.
func plan(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.Argument == "" {
		c.Argument = string(ports.ModePlan)
		return approval(ctx, c)
	}
	if c.before.Running {
		return ports.SlashResult{}, errRunning()
	}
	_, err := c.session.Do(ctx, ports.SetMode{Mode: ports.ModePlan})
	return ports.SlashResult{Turn: ports.Prompt{Text: c.Argument}}, err
}

func askAside(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.Argument == "" {
		return fail(ports.CodeInvalidInput, "Write your question after /btw.")
	}
	receipt, err := c.session.Do(ctx, ports.AskAside{Question: c.Argument})
	return ports.SlashResult{Aside: receipt.Aside}, err
}
