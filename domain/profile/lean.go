package profile

import (
	"bytes"
	"encoding/json"
	"slices"

	"icode/ports"
)

// SmallWindow is the largest window, in tokens, of which a built-in agent's whole offer would fill a quarter.
const SmallWindow = 8192

// Lean is the offer for a small window: the tools, and their parameters, less those that the catalogue
// calls spare. It leaves room for the work, and a small model tends to fill in whatever it is shown.
// Such a model also favours the last tools, so the order is reversed to end with those for files.
// A family that is in use stays.
func Lean(tools ports.ToolCatalog, offer []ports.ToolSpec, inUse ...ports.ToolKind) (lean []ports.ToolSpec) {
	for _, spec := range slices.Backward(offer) {
		family, _ := tools.Family(spec.Kind)
		entry, _ := family.Tool(spec.Name)
		if entry.Spare && !slices.Contains(inUse, spec.Kind) {
			continue
		}
		if len(entry.SpareParameters) > 0 {
			spec.Schema = withoutProperties(spec.Schema, entry.SpareParameters)
		}
		lean = append(lean, spec)
	}
	return lean
}

// withoutProperties keeps the order of the others, which is that in which a model writes them.
func withoutProperties(schema json.RawMessage, spare []string) json.RawMessage {
	var object struct {
		Properties json.RawMessage `json:"properties"`
	}
	if json.Unmarshal(schema, &object) != nil || object.Properties == nil {
		return schema
	}
	decoder := json.NewDecoder(bytes.NewReader(object.Properties))
	_, _ = decoder.Token() // the opening brace of what has just been parsed
	var kept [][]byte
	for decoder.More() {
		start := decoder.InputOffset()
		token, _ := decoder.Token()
		_ = decoder.Decode(new(json.RawMessage))
		if name, _ := token.(string); !slices.Contains(spare, name) {
			kept = append(kept, bytes.TrimPrefix(object.Properties[start:decoder.InputOffset()], []byte(",")))
		}
	}
	return bytes.Replace(schema, object.Properties, []byte("{"+string(bytes.Join(kept, []byte(",")))+"}"), 1)
}
