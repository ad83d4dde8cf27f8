package gemini

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"icode/ports"
)

// ListQuery asks for every model on one page.
const ListQuery = "pageSize=1000"

// DecodeList reads the answer to GET /models, less the models that cannot hold a conversation.
func DecodeList(body io.Reader) ([]ports.ModelFacts, error) {
	var document struct {
		Models []struct {
			Name    string   `json:"name"`
			Window  int      `json:"inputTokenLimit"`
			Output  int      `json:"outputTokenLimit"`
			Methods []string `json:"supportedGenerationMethods"`
		} `json:"models"`
	}
	if err := json.NewDecoder(body).Decode(&document); err != nil || document.Models == nil {
		return nil, errors.New("it is not a list of models")
	}
	var models []ports.ModelFacts
	for _, model := range document.Models {
		if model.Methods == nil || slices.Contains(model.Methods, "generateContent") {
			models = append(models, ports.ModelFacts{
				ModelID:          strings.TrimPrefix(model.Name, "models/"),
				MaxContextTokens: model.Window,
				MaxOutputTokens:  model.Output,
			})
		}
	}
	return models, nil
}
