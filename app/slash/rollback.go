package slash

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"icode/domain/rollback"
	"icode/ports"
)

func rollBack(ctx context.Context, c call) (ports.SlashResult, error) {
	if c.Argument == "" {
		return listTurns(ctx, c)
	}
	command, err := rollback.Parse(c.Argument)
	if err != nil {
		return ports.SlashResult{}, err
	}
	receipt, err := c.session.Do(ctx, command)
	if err != nil {
		return ports.SlashResult{}, err
	}
	report := receipt.Rollback
	text := rollback.Summary(*report) + "\n\n" + fenced("", rollback.Details(*report))
	return ports.SlashResult{Text: text, View: ports.SlashView{Rollback: report}}, nil
}

func listTurns(ctx context.Context, c call) (ports.SlashResult, error) {
	log, err := c.Changes.Log(ctx, c.before.Info.ID)
	lines := names(log.Turns, func(turn ports.TurnChanges) string {
		prompt, _, _ := strings.Cut(turn.Prompt, "\n")
		return strconv.Itoa(turn.Turn) + "  " + prompt
	})
	const help = "`/rollback N` drops the last N turns, `/rollback to N` keeps the first N, " +
		"and `/rollback undo` takes that back."
	return ports.SlashResult{Text: fenced("", lines) + help}, err
}

func diff(ctx context.Context, c call) (ports.SlashResult, error) {
	turn, err := strconv.Atoi(c.Argument)
	if err != nil && c.Argument != "" {
		return fail(ports.CodeInvalidInput, "%.40q is not the number of a turn.", c.Argument)
	}
	files, err := c.Changes.Diff(ctx, c.before.Info.ID, turn)
	if len(files) == 0 {
		return ports.SlashResult{Text: "No changes to files are on record."}, err
	}
	var lines []string
	for _, file := range files {
		lines = append(lines, rollback.Patch(file)...)
	}
	return ports.SlashResult{Text: fenced("diff", lines)}, err
}

// fenced is a block of code that no line can end early, or nothing.
func fenced(language string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return ports.Fenced(language, strings.Join(lines, "\n")) + "\n\n"
}

func undo(ctx context.Context, c call) (ports.SlashResult, error) {
	c.Argument = cmp.Or(c.Argument, "1")
	return rollBack(ctx, c)
}
