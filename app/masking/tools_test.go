package masking_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"icode/app/masking"
	"icode/domain/secrets"
	"icode/ports"
)

// echo is a tool of some kind that returns its arguments.
type echo ports.ToolKind

func (e echo) Spec() ports.ToolSpec { return ports.ToolSpec{Kind: ports.ToolKind(e)} }

func (echo) Prepare(_ context.Context, arguments json.RawMessage) (ports.Plan, error) {
	return ports.Plan{Run: func(context.Context, func(string)) (ports.Output, error) {
		return ports.Output{Text: string(arguments)}, nil
	}}, nil
}

func TestWhichToolsAreMaskedAndWhichRefuseAMask(t *testing.T) {
	masker := func() secrets.Masker { return secrets.NewMasker([]secrets.Secret{{Name: "KEY", Value: "hush-12345"}}) }
	escaped := `{"a": ["` + strings.Replace(secrets.Mask("<KEY>"), "[", `\u005b`, 1) + `"]}`
	for kind, want := range map[ports.ToolKind]struct{ masked, refuses bool }{
		ports.KindMCP: {true, true}, ports.KindShell: {true, true}, ports.KindWrite: {true, true},
		ports.KindRead: {true, false}, ports.KindSearch: {true, false}, ports.KindTodo: {},
	} {
		tool := masking.Guard([]ports.Tool{echo(kind)}, masker)[0]
		if _, err := tool.Prepare(t.Context(), json.RawMessage(escaped)); (err != nil) != want.refuses {
			t.Errorf("%s with a mask: %v", kind, err)
		}
		plan, err := tool.Prepare(t.Context(), json.RawMessage(`{"a": "hush-12345"}`))
		if err != nil {
			t.Fatal(err)
		}
		if output, err := plan.Run(t.Context(), nil); err != nil || strings.Contains(output.Text, "hush") == want.masked {
			t.Errorf("%s: %q, %v", kind, output.Text, err)
		}
	}
}
