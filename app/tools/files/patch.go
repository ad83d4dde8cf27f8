package files

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"icode/app/tools"
	"icode/domain/edit"
	"icode/ports"
)

//go:embed apply_patch.md
var patchDescription string

//go:embed apply_patch.lark
var patchGrammar string

// Patching says how an agent gets apply_patch.
type Patching struct {
	// Offered is set for the models that are trained on it. Any other may still call it.
	Offered bool
	// UpdatesOnly is set for an agent without write_file, which may not add, delete or move a file.
	UpdatesOnly bool
}

type patchArgs struct {
	Input string `json:"input" jsonschema:"The whole patch"`
}

func (s *set) patchTool(patching Patching) ports.Tool {
	spec := ports.ToolSpec{
		Name: ports.PatchTool, Kind: ports.KindWrite, Description: patchDescription,
		Grammar: patchGrammar, Unlisted: !patching.Offered,
	}
	return tools.Define(spec, patchArgs{}, func(ctx context.Context, args patchArgs) (ports.Plan, error) {
		steps, err := s.readPatch(args.Input, patching)
		if err != nil {
			return ports.Plan{}, unapplied(err)
		}
		return s.planPatch(ctx, steps)
	})
}

func unapplied(err error) error {
	return fmt.Errorf("%w\nThe patch was not applied: no file changed", err)
}

// patchStep is the part of a patch that is about one file, with its paths looked up.
type patchStep struct {
	edit.FilePatch
	from, to target // the same, unless the file moves
}

func (s *set) readPatch(text string, patching Patching) ([]patchStep, error) {
	parts, err := edit.ParsePatch(text)
	if err != nil {
		return nil, err
	}
	steps := make([]patchStep, len(parts))
	for i, part := range parts {
		if patching.UpdatesOnly && (part.Operation != edit.Update || part.MoveTo != "") {
			return nil, fmt.Errorf("%s: this agent may edit files, but not add, delete or move them", part.Path)
		}
		if steps[i], err = s.locateStep(part); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func (s *set) locateStep(part edit.FilePatch) (step patchStep, err error) {
	step.FilePatch = part
	for _, path := range []string{part.Path, part.MoveTo} {
		if strings.HasSuffix(path, "/") {
			return step, fmt.Errorf("%s names a directory; give the path of a file", path)
		}
	}
	if step.from, err = s.locate(part.Path); err != nil || part.MoveTo == "" {
		step.to = step.from
		return step, err
	}
	step.to, err = s.locate(part.MoveTo)
	if from, to := step.from, step.to; err == nil && from.real == to.real && from.path != to.path &&
		strings.EqualFold(from.path, to.path) {
		err = fmt.Errorf("%s and %s are one file on this disk; change the case of its name with git mv", from.name, to.name)
	}
	return step, err
}

func targetsOf(steps []patchStep) (targets []target) {
	for _, step := range steps {
		for _, t := range []target{step.from, step.to} {
			if !slices.Contains(targets, t) {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

func titleOf(verb string, targets []target) ports.Title {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.name
	}
	return ports.Title{Verb: verb, Subject: strings.Join(names, ", ")}
}

// planPatch works a patch out twice, as planChange does an edit.
func (s *set) planPatch(ctx context.Context, steps []patchStep) (ports.Plan, error) {
	targets := targetsOf(steps)
	plan := ports.Plan{Title: titleOf("edit", targets)}
	for _, t := range targets {
		plan.Effects = append(plan.Effects, t.effects(ports.EffectWrite)...)
	}
	previewed := &batch{set: s}
	if err := previewed.stage(ctx, steps); err != nil {
		return ports.Plan{}, quoting(unapplied(err), targets...)
	}
	plan.Preview = viewOf(previewed.diffs(true))
	plan.Run = func(ctx context.Context, _ func(string)) (ports.Output, error) {
		return s.applyPatch(ctx, steps, previewed)
	}
	return plan, nil
}

func (s *set) applyPatch(ctx context.Context, steps []patchStep, previewed *batch) (ports.Output, error) {
	var paths []string
	for _, t := range targetsOf(steps) {
		if err := s.checkLinks(t); err != nil {
			return ports.Output{}, unapplied(err)
		}
		paths = append(paths, t.real)
	}
	unlock, err := s.locks.Lock(ctx, paths...)
	if err != nil {
		return ports.Output{}, unapplied(fmt.Errorf("a file of the patch cannot be changed: %w", err))
	}
	defer unlock()
	final := &batch{set: s, previewed: previewed}
	if err := final.stage(ctx, steps); err != nil {
		return ports.Output{}, unapplied(err)
	}
	if err := final.commit(ctx); err != nil {
		return ports.Output{}, err
	}
	diffs := final.diffs(false)
	return ports.Output{
		Text: final.report(diffs), View: viewOf(diffs), Seen: final.remember(), Revisions: final.revisions(),
	}, nil
}

func viewOf(diffs []ports.DiffView) ports.View {
	switch len(diffs) {
	case 0:
		return ports.View{}
	case 1:
		return ports.View{Diff: &diffs[0]}
	}
	return ports.View{Patch: &ports.PatchView{Files: diffs}}
}
