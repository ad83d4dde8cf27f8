package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"icode/adapters/provider/gemini"
	"icode/adapters/provider/transport"
	"icode/ports"
)

// listTimeout is the longest silence: a list needs no model to be loaded.
const listTimeout = 20 * time.Second

// listedModel is an entry of GET /models. Each server has its own names for what it states.
type listedModel struct {
	ID      string `json:"id"`
	OwnedBy string `json:"owned_by"`

	// OpenRouter
	ContextLength int `json:"context_length"`
	TopProvider   struct {
		MaxCompletionTokens int `json:"max_completion_tokens"`
	} `json:"top_provider"`
	Architecture struct {
		InputModalities []string `json:"input_modalities"`
	} `json:"architecture"`
	Pricing struct {
		Prompt     string `json:"prompt"`
		Completion string `json:"completion"`
		CacheRead  string `json:"input_cache_read"`
		CacheWrite string `json:"input_cache_write"`
	} `json:"pricing"`

	// Anthropic
	MaxInputTokens int `json:"max_input_tokens"`
	MaxTokens      int `json:"max_tokens"`
	Capabilities   struct {
		ImageInput struct{ Supported bool } `json:"image_input"`
		Vision     bool                     `json:"vision"` // Mistral
	} `json:"capabilities"`

	MaxModelLen         int `json:"max_model_len"`         // vLLM
	MaxContextLength    int `json:"max_context_length"`    // Mistral
	ContextWindow       int `json:"context_window"`        // Groq
	MaxCompletionTokens int `json:"max_completion_tokens"` // Groq
}

func (m listedModel) facts() ports.ModelFacts {
	window := cmp.Or(m.ContextLength, m.MaxModelLen, m.MaxInputTokens, m.MaxContextLength, m.ContextWindow)
	can, prices := m.Capabilities, m.Pricing
	sees := can.Vision || can.ImageInput.Supported || slices.Contains(m.Architecture.InputModalities, "image")
	return ports.ModelFacts{
		ModelID:          m.ID,
		MaxContextTokens: max(window, 0),
		MaxOutputTokens:  max(cmp.Or(m.TopProvider.MaxCompletionTokens, m.MaxTokens, m.MaxCompletionTokens), 0),
		Vision:           sees,
		Price: ports.Price{
			Input: perMillion(prices.Prompt), Output: perMillion(prices.Completion),
			CacheRead: perMillion(prices.CacheRead), CacheWrite: perMillion(prices.CacheWrite),
		},
	}
}

// perMillion reads dollars per token. A router gives -1 for a price that varies.
func perMillion(perToken string) float64 {
	dollars, err := strconv.ParseFloat(perToken+"e6", 64)
	if err != nil {
		return 0
	}
	return max(dollars, 0)
}

func (c *connector) ListModels(ctx context.Context, profile ports.ModelProfile) ([]ports.ModelFacts, error) {
	if profile.Provider == ports.ProviderMock {
		return []ports.ModelFacts{{ModelID: "mock"}}, nil
	}
	server, err := c.toAsk(profile)
	if err != nil {
		return nil, err
	}
	listed, err := list(ctx, server, profile)
	var models []ports.ModelFacts
	for _, model := range listed {
		models = append(models, model.facts())
	}
	return models, err
}

// toAsk connects to a server for its documents.
func (c *connector) toAsk(profile ports.ModelProfile) (*transport.Model, error) {
	profile.ReadTimeout = min(profile.ReadTimeout, listTimeout)
	server, err := c.connect(profile)
	if err != nil {
		return nil, ports.Errorf(ports.CodeInvalidInput, "The server cannot be asked: %w.", err)
	}
	return server, nil
}

func list(ctx context.Context, server *transport.Model, profile ports.ModelProfile) ([]listedModel, error) {
	if profile.Format == ports.FormatGemini {
		return listGemini(ctx, server)
	}
	path, query := "models", ""
	if profile.Format == ports.FormatMessages {
		query = "limit=1000"
		if !strings.HasSuffix(profile.BaseURL, "/v1") {
			path = "v1/models"
		}
	}
	var listed []listedModel
	err := server.Get(ctx, path, query, func(body io.Reader) error { return decodeList(body, &listed) })
	if err != nil {
		return nil, err
	}
	if profile.Provider == ports.ProviderGemini {
		for i := range listed {
			listed[i].ID = strings.TrimPrefix(listed[i].ID, "models/")
		}
	}
	return slices.DeleteFunc(listed, func(model listedModel) bool { return model.ID == "" }), nil
}

func listGemini(ctx context.Context, server *transport.Model) (listed []listedModel, err error) {
	err = server.Get(ctx, "models", gemini.ListQuery, func(body io.Reader) error {
		models, err := gemini.DecodeList(body)
		for _, m := range models {
			listed = append(listed, listedModel{
				ID: m.ModelID, MaxInputTokens: m.MaxContextTokens, MaxTokens: m.MaxOutputTokens,
			})
		}
		return err
	})
	return listed, err
}

func decodeList(body io.Reader, listed *[]listedModel) error {
	var document struct {
		Data json.RawMessage `json:"data"`
	}
	err := json.NewDecoder(body).Decode(&document)
	if err != nil || document.Data == nil {
		return errors.New("it is not a list of models")
	}
	err = json.Unmarshal(document.Data, listed)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil // another server means something else by one of the names, and the rest was read
	}
	return err
}
