package toolrun

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"icode/domain/clip"
	"icode/domain/history"
	"icode/domain/slips"
	"icode/ports"
)

// excerptBytes is how much of faulty arguments the model is shown.
const excerptBytes = 200

// Names lists the tools that a call can name.
func (g *Gate) Names() []string {
	var names []string
	for _, tool := range g.Tools() {
		names = append(names, tool.Spec().Name)
	}
	return names
}

// Mend corrects the slips in the names and the JSON of a reply's calls. It comes before
// the reply is stored, so that guards see the real tool and the model has good examples to copy.
func (g *Gate) Mend(reply ports.Reply) ports.Reply {
	reply.Parts = slices.Clone(reply.Parts)
	for i, part := range reply.Parts {
		if part.Call == nil {
			continue
		}
		call := *part.Call
		if name := slips.ToolName(call.Name, g.Names()); name != "" {
			call.Name = name
		}
		if _, sound := history.Arguments(call); !sound {
			if object, ok := slips.Object(call.Arguments); ok {
				call.Arguments = object
			}
		}
		reply.Parts[i].Call = &call
	}
	return reply
}

// notAnObject says what is wrong with arguments that could not be mended, and where.
func notAnObject(written string) error {
	const refusal = "the arguments are not a valid JSON object, so the call did not run"
	syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(written), new(any)))
	switch {
	case !broken:
		return errors.New(refusal + `. Name each one, as in {"name": "value"}`)
	case int(syntax.Offset) >= len(written):
		return fmt.Errorf("%s. Send it again, whole. They ended with: %s", refusal, clip.Tail(written, excerptBytes))
	}
	return fmt.Errorf(`%s. In a string, write \" for a quote and \\ for a backslash. There is an %w, at the end of: %s`,
		refusal, syntax, clip.Tail(written[:syntax.Offset], excerptBytes))
}
