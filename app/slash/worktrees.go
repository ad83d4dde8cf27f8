package slash

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"icode/app/attempts"
	"icode/domain/attempt"
	"icode/domain/worktree"
	"icode/ports"
)

func worktreeCommands() []command {
	return []command{
		{
			run: stored(enterWorktree),
			SlashCommand: ports.SlashCommand{
				Name:      "worktree",
				Cedes:     []string{"worktree"},
				Help:      "Go on in a copy of the checkout",
				More:      "The copy has your uncommitted changes. The checkout stays as it is until /apply.",
				NeedsIdle: true,
			},
		},
		{
			run: apply,
			SlashCommand: ports.SlashCommand{
				Name:  "apply",
				Cedes: []string{"apply"},
				Usage: "[id]",
				Hint:  "an id, undo, skip or overwrite",
				Help:  "Merge a worktree's changes into the checkout",
				More: "A conflict changes nothing: add skip to leave those files, or overwrite to take the " +
					"worktree's. /apply undo takes the latest apply back.",
				NeedsIdle: true,
			},
		},
		{
			run: try,
			SlashCommand: ports.SlashCommand{
				Name:  "try",
				Cedes: []string{"try"},
				Usage: "[task]",
				Hint:  "options, and a task",
				Help:  "Try a task several times, and keep the best",
				More: "As in /try -m A -m B -n 2 --check \"make test\" fix the parser. Alone, it shows the " +
					"latest attempts again.",
				Prompts: true,
			},
		},
	}
}

func enterWorktree(ctx context.Context, c call) (ports.SlashResult, error) {
	tree, there := c.Attempts.Worktrees.At(c.before.Info.Dir)
	if !there {
		made, err := c.Attempts.Worktrees.Create(ctx, c.before.Info.Dir, "")
		if err != nil {
			return ports.SlashResult{}, err
		}
		if _, err := c.session.Do(ctx, ports.Reconfigure{Dir: made.WorkDir}); err != nil {
			return ports.SlashResult{}, errors.Join(err, c.Attempts.Worktrees.Discard(ctx, made))
		}
		made.Release()
		tree = made.Worktree
	}
	text := fmt.Sprintf("This session works in worktree %s. `/apply` brings its changes to %s.", tree.ID, tree.Origin)
	return ports.SlashResult{Text: text, View: ports.SlashView{Worktree: &tree}}, nil
}

func apply(ctx context.Context, c call) (ports.SlashResult, error) {
	selector, options, err := worktree.ParseApply(c.Argument)
	if err != nil {
		return ports.SlashResult{}, err
	}
	tree, err := c.Attempts.Worktrees.Choose(ctx, selector, c.before.Info.Dir, options.Undo)
	if err != nil {
		return ports.SlashResult{}, err
	}
	report, err := c.Attempts.Worktrees.Apply(ctx, tree.ID, options)
	if err != nil {
		return ports.SlashResult{}, err
	}
	summary, details := worktree.Summary(report), worktree.Details(report)
	if len(report.Conflicts) > 0 && c.OneShot { // a script learns of it by the exit status
		return fail(ports.CodeConflict, "%s\n%s", summary, strings.Join(details, "\n"))
	}
	text := summary + "\n\n" + fenced("", details)
	return ports.SlashResult{Text: text, View: ports.SlashView{Applied: &report}}, nil
}

func try(ctx context.Context, c call) (ports.SlashResult, error) {
	request, err := attempt.Parse(c.Argument)
	if err != nil {
		return ports.SlashResult{}, err
	}
	request.Check.FromUser = c.InPerson && request.Check.Command != ""
	options := ports.OpenOptions{Surface: ports.SurfaceCLI, Reconfigure: c.before.Chosen, Mode: c.before.Info.Mode}
	options.Dir, options.Attended = c.before.Info.Dir, !c.OneShot
	if !c.OneShot && !c.InPerson {
		options.Surface = ports.SurfaceACP
	}
	if len(request.Models) > 0 {
		options.Effort = "" // it was chosen for the session's model, and these may refuse it
	}
	if c.InPerson {
		started, err := c.Attempts.Start(context.WithoutCancel(ctx), request, options, c.session)
		return ports.SlashResult{View: ports.SlashView{Try: started}}, err
	}
	return ports.SlashResult{Aside: func(ctx context.Context) (string, error) {
		started, err := c.Attempts.Start(ctx, request, options, c.session)
		if err != nil {
			return "", err
		}
		state := attempts.Await(ctx, started, c.session)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return ranking(state, c.OneShot)
	}}, nil
}

// ranking fails for a script if none passed, since that goes by the exit status.
func ranking(state ports.TryState, script bool) (string, error) {
	if state.Err != nil {
		return "", state.Err
	}
	lines := names(attempt.Table(state.Attempts), func(row []string) string { return strings.Join(row, "\t") })
	for _, a := range state.Attempts {
		if a.State == ports.AttemptFailed {
			lines = append(lines, fmt.Sprintf("#%d: %s", a.Number, a.Error.Message))
		}
	}
	if !attempt.Passed(state.Attempts[0]) && script {
		return "", ports.Errorf(ports.CodeNonePassed, "No attempt passed.\n%s", strings.Join(lines, "\n"))
	}
	return fenced("", lines) + "The best is first. `/apply` with its session's id keeps one.", nil
}
