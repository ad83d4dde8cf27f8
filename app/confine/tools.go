package confine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"icode/app/toolrun"
	"icode/ports"
)

const outsideArgument = "outside_sandbox"

// Guard holds the files that tools write to the sandbox's limits.
func (b *Box) Guard(tools []ports.Tool) []ports.Tool {
	list := make([]ports.Tool, len(tools))
	for i, tool := range tools {
		list[i] = guarded{tool, b}
	}
	return list
}

type guarded struct {
	ports.Tool
	box *Box
}

func (t guarded) Prepare(ctx context.Context, arguments json.RawMessage) (ports.Plan, error) {
	plan, err := t.Tool.Prepare(ctx, arguments)
	if err != nil {
		return plan, err
	}
	run := plan.Run
	plan.Run = func(ctx context.Context, progress func(string)) (ports.Output, error) {
		// A link may have changed while approval was awaited.
		if err := t.box.checkWrites(plan.Effects); err != nil {
			return ports.Output{}, err
		}
		return run(ctx, progress)
	}
	return plan, t.box.checkWrites(plan.Effects)
}

// Inside marks a plan whose programs are started by b.Processes, and has it
// explain what looks like the sandbox's doing.
func (b *Box) Inside(plan ports.Plan) ports.Plan {
	for i, effect := range plan.Effects {
		plan.Effects[i].Confined = effect.Kind == ports.EffectExec && !effect.Escapes
	}
	run := plan.Run
	plan.Run = func(ctx context.Context, progress func(string)) (ports.Output, error) {
		output, err := run(ctx, progress)
		if looksBlocked(output.Text) {
			output.Text += fmt.Sprintf("\n[The sandbox may have caused this: %s. %s]", b.limits(), b.wayOut())
		}
		return output, err
	}
	return plan
}

func (b *Box) checkWrites(effects []ports.Effect) error {
	for _, effect := range effects {
		if effect.Kind == ports.EffectWrite && !b.allowsWrite(effect.Target) {
			return &toolrun.Denial{
				Problem: "blocked by the sandbox",
				Message: fmt.Sprintf("The sandbox blocked the write to %s: %s. %s", effect.Target, b.writeLimit(), b.wayOut()),
			}
		}
	}
	return nil
}

// looksBlocked goes by a program's words, since the kernel tells only the program.
func looksBlocked(output string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc([]string{
		"permission denied", "operation not permitted", "eacces", "eperm", "cross-device link",
		"read-only file system", "resource busy",
		"could not resolve", "name resolution", "eai_again", "unknownhost",
		"failed to connect", "couldn't connect", "could not connect", "cannot connect",
	}, func(sign string) bool { return strings.Contains(output, sign) })
}

// Shell joins two forms of a shell tool: one on b.Processes, and an unconfined
// one for the calls in which the model asks for that.
func (b *Box) Shell(inside, outside ports.Tool) ports.Tool {
	s := &shell{box: b, inside: inside, outside: outside}
	s.spec = sync.OnceValue(s.describe)
	return s
}

type shell struct {
	box             *Box
	inside, outside ports.Tool
	spec            func() ports.ToolSpec
}

func (s *shell) Spec() ports.ToolSpec { return s.spec() }

func (s *shell) describe() ports.ToolSpec {
	spec := s.inside.Spec()
	var schema jsonschema.Schema
	if json.Unmarshal(spec.Schema, &schema) != nil || schema.Properties["command"] == nil {
		return spec // it only manages what others have started
	}
	spec.Description += " Commands run in a sandbox: " + s.box.limits() + "."
	if s.box.deps.Attended {
		schema.Properties[outsideArgument] = &jsonschema.Schema{Type: "boolean", Description: "Ask the user to let it run outside the sandbox; say why in reason"}
		spec.Schema, _ = json.Marshal(&schema) // it was JSON a moment ago
	}
	return spec
}

func (s *shell) Prepare(ctx context.Context, arguments json.RawMessage) (ports.Plan, error) {
	arguments, escapes := cutOutside(arguments)
	if !escapes {
		plan, err := s.inside.Prepare(ctx, arguments)
		return s.box.Inside(plan), err
	}
	if !s.box.deps.Attended {
		return ports.Plan{}, &toolrun.Denial{Problem: "cannot leave the sandbox", Message: "The command did not run: it cannot leave the sandbox. " + s.box.wayOut()}
	}
	plan, err := s.outside.Prepare(ctx, arguments)
	plan.Title.Verb += " outside the sandbox"
	for i := range plan.Effects {
		plan.Effects[i].Escapes = true
	}
	return plan, err
}

// cutOutside takes the request to leave the sandbox out of a call's arguments.
func cutOutside(arguments json.RawMessage) (rest json.RawMessage, escapes bool) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(arguments, &fields) != nil || fields[outsideArgument] == nil {
		return arguments, false
	}
	escapes, _ = strconv.ParseBool(strings.Trim(string(fields[outsideArgument]), `"`)) // anything unclear stays inside
	delete(fields, outsideArgument)
	rest, _ = json.Marshal(fields) // they were JSON a moment ago
	return rest, escapes
}
