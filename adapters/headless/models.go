package headless

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"icode/domain/modelprofile"
	"icode/ports"
)

type modelsJSON struct {
	Models []modelJSON `json:"models"`
	Active string      `json:"active"`
}

type modelJSON struct {
	ID               string           `json:"id"`
	Name             string           `json:"name"`
	Provider         ports.Provider   `json:"provider"`
	APIStyle         ports.WireFormat `json:"apiStyle"`
	ModelID          string           `json:"modelId"`
	MaxContextTokens int              `json:"maxContextTokens"`
	Stream           bool             `json:"stream"`
	Vision           bool             `json:"vision"`
	Active           bool             `json:"active"`
}

// PrintModels lists model profiles.
func PrintModels(p Printer, models []ports.ModelListing) {
	if p.JSON {
		writeJSON(p.Out, newModelsJSON(models))
		return
	}
	if len(models) == 0 {
		writeLine(p.Out, "No model profiles. A model needs none: run `icode config set model.profile.active provider/model-id`.")
		return
	}
	rows := [][]string{{"Active", "ID", "Name", "Provider", "API", "Model", "Context", "Flags"}}
	for _, m := range models {
		rows = append(rows, []string{
			chosenMark(m.Active), m.ID, m.Name, string(m.Provider),
			strings.TrimSuffix(string(modelprofile.APIStyle(m.Format)), "_completions"),
			cmp.Or(m.ModelID, "-"), windowSize(m.MaxContextTokens), modelFlags(m),
		})
	}
	p.table(rows)
}

func newModelsJSON(models []ports.ModelListing) modelsJSON {
	out := modelsJSON{Models: []modelJSON{}}
	for _, m := range models {
		if m.Active {
			out.Active = m.ID
		}
		out.Models = append(out.Models, modelJSON{
			ID: m.ID, Name: m.Name, Provider: m.Provider, APIStyle: modelprofile.APIStyle(m.Format), ModelID: m.ModelID,
			MaxContextTokens: m.MaxContextTokens, Stream: m.Stream, Vision: m.Vision, Active: m.Active,
		})
	}
	return out
}

// windowSize writes 200000 as 200k and 1500000 as 1.5m.
func windowSize(tokens int) string {
	switch thousands := math.Round(float64(tokens) / 1000); {
	case tokens < 1000:
		return strconv.Itoa(tokens)
	case thousands < 1000:
		return strconv.Itoa(int(thousands)) + "k"
	default:
		return strconv.FormatFloat(math.Round(thousands/100)/10, 'f', -1, 64) + "m"
	}
}

func modelFlags(model ports.ModelListing) string {
	var flags []string
	if model.Stream {
		flags = append(flags, "stream")
	}
	if model.Vision {
		flags = append(flags, "vision")
	}
	return cmp.Or(strings.Join(flags, ", "), "-")
}
