package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"icode/app/picture"
	"icode/app/toolrun"
	"icode/domain/clip"
	"icode/domain/mcp"
	"icode/ports"
)

const (
	defaultResultTokens = 8000
	maxImages           = 8
)

// toolKey is what a server knows a tool by.
type toolKey struct {
	name   string
	prompt bool
}

// tool is a server's tool as the gate takes it.
type tool struct {
	toolKey
	spec      ports.ToolSpec
	schema    mcp.Schema
	server    *server
	extension *Extension
}

func (t *tool) Spec() ports.ToolSpec { return t.spec }

func (t *tool) Prepare(_ context.Context, arguments json.RawMessage) (ports.Plan, error) {
	plan := ports.Plan{Title: ports.Title{Verb: t.spec.Name}}
	if text := string(arguments); text != "{}" {
		plan.Title.Subject = clip.Line(strings.Join(strings.Fields(text), " "), 200)
	}
	if t.spec.Concurrent { // the user chose this server, so its word that a tool only reads is taken
		plan.Effects = []ports.Effect{{Kind: ports.EffectSession}}
	}
	arguments = t.schema.Restore(arguments)
	plan.Run = func(ctx context.Context, progress func(string)) (ports.Output, error) {
		request := ports.MCPRequest{Name: t.name, Arguments: arguments, Progress: progress}
		if t.prompt {
			request.Action = ports.MCPGetPrompt
		}
		return t.extension.send(ctx, t.server, request)
	}
	return plan, nil
}

// send makes a request, with the user at hand for the server's questions.
func (e *Extension) send(ctx context.Context, s *server, request ports.MCPRequest) (ports.Output, error) {
	asking := &elicitor{server: s.Name, ask: e.deps.Ask, mask: e.deps.Mask}
	request.Elicit = asking.elicit
	result, err := s.use(ctx, request)
	if err != nil {
		return ports.Output{}, e.failed(s, err, asking.remark())
	}
	if result.Links && !s.linked.Swap(true) {
		e.changed()
	}
	output := present(result)
	output.Text, output.Problem = e.fit(s, output.Text)+asking.remark(), e.deps.Mask(output.Problem)
	return output, nil
}

func (e *Extension) failed(s *server, err error, remark string) error {
	return fmt.Errorf("the MCP server %s failed: %s%s", s.Name, e.deps.Mask(s.explain(err)), remark)
}

// fit masks a text before it is cut or saved, so that no secret is split or reaches a file.
func (e *Extension) fit(s *server, text string) string {
	return toolrun.Fit(e.deps.Mask(text), max(cmp.Or(s.ResultTokens, defaultResultTokens), 0), e.deps.Spiller)
}

func present(result ports.MCPResult) (output ports.Output) {
	parts := result.Texts
	if result.Structured != nil && !repeats(parts, result.Structured) {
		parts = append(parts, string(result.Structured))
	}
	for _, data := range result.Images[:min(len(result.Images), maxImages)] {
		if image, err := picture.Prepare(data); err != nil {
			parts = append(parts, fmt.Sprintf("[An image is left out: %v]", err))
		} else {
			output.Images = append(output.Images, image)
		}
	}
	if extra := len(result.Images) - maxImages; extra > 0 {
		parts = append(parts, fmt.Sprintf("[%d more images are left out]", extra))
	}
	if output.Text = strings.Join(parts, "\n"); strings.TrimSpace(output.Text) == "" {
		output.Text = "[The result has no text]"
	}
	if result.Failed {
		output.Text, output.Problem = "Error: "+output.Text, clip.Line(output.Text, 120)
	}
	return output
}

// repeats reports whether the text already says what a structured result does, as
// servers are asked to arrange, or as Python's do by wrapping it in "result".
func repeats(parts []string, structured json.RawMessage) bool {
	var value any
	_ = json.Unmarshal(structured, &value) // the adapter wrote it
	forms := []any{value}
	if fields, ok := value.(map[string]any); ok && len(fields) == 1 {
		for _, lone := range fields {
			forms = append(forms, lone)
		}
	}
	return slices.ContainsFunc(parts, func(text string) bool {
		var parsed any
		isJSON := json.Unmarshal([]byte(text), &parsed) == nil
		return slices.ContainsFunc(forms, func(form any) bool { return form == any(text) || (isJSON && reflect.DeepEqual(form, parsed)) })
	})
}
