package provider

import (
	"context"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"

	"icode/adapters/provider/transport"
	"icode/domain/modelprofile"
	"icode/ports"
)

// Inspect implements ports.ModelInspector.
func (c *connector) Inspect(ctx context.Context, profile ports.ModelProfile) (ports.ModelFacts, error) {
	if profile.Provider == ports.ProviderMock || !modelprofile.HasModelList(profile.Provider) {
		return ports.ModelFacts{}, nil
	}
	server, err := c.toAsk(profile)
	if err != nil {
		return ports.ModelFacts{}, err
	}
	local, kind := localServer{server, profile}, profile.Provider
	if local.windowOn(kind) == nil {
		listed, err := list(ctx, server, profile)
		i := slices.IndexFunc(listed, func(model listedModel) bool { return local.isModel(model.ID) })
		if len(listed) == 1 && listed[0].server() == ports.ProviderLlamaCpp {
			i = 0 // it answers to any name
		}
		if i < 0 {
			return ports.ModelFacts{}, err
		}
		kind = listed[i].server()
		if local.windowOn(kind) == nil {
			return listed[i].facts(), nil
		}
	}
	window, err := local.windowOn(kind)(ctx)
	return ports.ModelFacts{ModelID: profile.ModelID, MaxContextTokens: max(window, 0)}, err
}

// server recognises a local server behind a profile that calls it openai.
func (m listedModel) server() ports.Provider {
	return map[string]ports.Provider{
		"library": ports.ProviderOllama, "llamacpp": ports.ProviderLlamaCpp, "organization_owner": ports.ProviderLMStudio,
	}[m.OwnedBy]
}

// localServer loads a model with a window of its own choosing, which only its native API states.
type localServer struct {
	server  *transport.Model
	profile ports.ModelProfile
}

// windowOn is how to ask a kind of server, or nil if its list of models says it all.
// The window is 0 while the model is not loaded.
func (s localServer) windowOn(kind ports.Provider) func(context.Context) (int, error) {
	switch kind {
	case ports.ProviderOllama:
		return s.ollamaWindow
	case ports.ProviderLlamaCpp:
		return s.llamaCppWindow
	case ports.ProviderLMStudio:
		return s.lmStudioWindow
	default:
		return nil
	}
}

func (s localServer) ollamaWindow(ctx context.Context) (int, error) {
	var running struct {
		Models []struct {
			Name          string
			ContextLength int `json:"context_length"`
		}
	}
	err := s.get(ctx, "api/ps", "", &running)
	for _, model := range running.Models {
		if s.isModel(model.Name) {
			return model.ContextLength, err
		}
	}
	return 0, err
}

func (s localServer) llamaCppWindow(ctx context.Context) (int, error) {
	var props struct {
		Slot struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	// The name matters only to a server that routes among several models.
	err := s.get(ctx, "props", "model="+url.QueryEscape(s.profile.ModelID), &props)
	return props.Slot.Window, err
}

func (s localServer) lmStudioWindow(ctx context.Context) (int, error) {
	var downloaded struct {
		Models []struct {
			Key    string
			Loaded []struct {
				ID     string
				Config struct {
					ContextLength int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	err := s.get(ctx, "api/v1/models", "", &downloaded)
	window := 0
	for _, model := range downloaded.Models {
		for _, instance := range model.Loaded {
			if s.isModel(instance.ID) || window == 0 && s.isModel(model.Key) {
				window = instance.Config.ContextLength
			}
		}
	}
	return window, err
}

// isModel allows for Ollama's default tag.
func (s localServer) isModel(id string) bool {
	return strings.EqualFold(strings.TrimSuffix(id, ":latest"), strings.TrimSuffix(s.profile.ModelID, ":latest"))
}

// get reads a document of the native API, which lies beside /v1.
func (s localServer) get(ctx context.Context, path, query string, document any) error {
	if strings.HasSuffix(s.profile.BaseURL, "/v1") {
		path = "../" + path
	}
	return s.server.Get(ctx, path, query, func(body io.Reader) error { return json.NewDecoder(body).Decode(document) })
}
