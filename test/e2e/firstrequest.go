//go:build unix

package e2e

import (
	"encoding/json"
	"testing"

	fake "icode/test/fakemodel"
	"icode/test/harness"
)

type parameter struct {
	Description string
	Properties  map[string]parameter
	Items       *parameter
}

// ParametersOf gives the schema of each tool in a Chat Completions request.
func ParametersOf(t *testing.T, request fake.Request) map[string]parameter {
	var body struct {
		Tools []struct {
			Function struct {
				Name       string
				Parameters parameter
			}
		}
	}
	harness.Must(t, json.Unmarshal(request.Body, &body))
	schemas := map[string]parameter{}
	for _, tool := range body.Tools {
		schemas[tool.Function.Name] = tool.Function.Parameters
	}
	return schemas
}

func (p parameter) RequireDescriptions(t *testing.T, place string) {
	for name, property := range p.Properties {
		if property.Description == "" {
			t.Errorf("%s.%s has no description", place, name)
		}
		if property.Items != nil {
			property.Items.RequireDescriptions(t, place+"."+name)
		}
	}
}
