package masking

import (
	"context"
	"encoding/json"
	"fmt"

	"icode/domain/secrets"
	"icode/ports"
)

// Guard makes tools refuse a call that could put a mask in the place of a secret, and masks
// the results of programs and of the tools that show files. A command's output has been
// masked by Start, but a secret that colours had split is whole again in its result.
func Guard(tools []ports.Tool, masker func() secrets.Masker) []ports.Tool {
	list := make([]ports.Tool, len(tools))
	for i, tool := range tools {
		list[i] = guarded{tool, masker}
	}
	return list
}

type guarded struct {
	ports.Tool
	masker func() secrets.Masker
}

func (t guarded) Prepare(ctx context.Context, arguments json.RawMessage) (ports.Plan, error) {
	kind := t.Spec().Kind
	isProgram := kind == ports.KindShell || kind == ports.KindMCP
	mayWrite := isProgram || kind == ports.KindWrite || kind == ports.KindSkill
	if mask := findMask(arguments); mayWrite && mask != "" {
		return ports.Plan{}, fmt.Errorf("the call holds %s, which only stands for hidden text, so it did not run. "+
			"Use edit_file on just the part that must change. "+
			"In a command, refer to a secret by its variable", mask)
	}
	plan, err := t.Tool.Prepare(ctx, arguments)
	var hide func(string) string
	switch {
	case isProgram:
		hide = func(text string) string { return t.masker().Text(text) }
	case kind == ports.KindRead, kind == ports.KindWrite, kind == ports.KindSearch, kind == ports.KindDocuments:
		hide = func(text string) string { return t.masker().Known(text) }
	default:
		return plan, err
	}
	if err != nil {
		return plan, masked(err, hide)
	}
	run := plan.Run
	plan.Run = func(ctx context.Context, progress func(string)) (ports.Output, error) {
		output, err := run(ctx, progress)
		output.Text = hide(output.Text)
		return output, masked(err, hide)
	}
	return plan, nil
}

// maskedError is a failure that may quote a file, as that of an edit does.
type maskedError struct {
	cause error
	text  string
}

func masked(err error, hide func(string) string) error {
	if err == nil {
		return nil
	}
	return &maskedError{err, hide(err.Error())}
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }

// findMask looks at the arguments without the escapes that JSON allows for any character.
func findMask(arguments json.RawMessage) string {
	var value any
	if json.Unmarshal(arguments, &value) == nil {
		arguments, _ = json.Marshal(value) // it was JSON before
	}
	return secrets.FindMask(string(arguments))
}
