package provider_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"icode/adapters/provider"
	"icode/ports"
)

func TestEachServerIsAskedForItsLimitsInItsOwnWay(t *testing.T) {
	type documents map[string]string
	const (
		running = `{"models":[{"name":"other:8b","context_length":1},{"name":"m:latest","context_length":4096}]}`
		props   = `{"default_generation_settings":{"n_ctx":8192},"total_slots":4}`
	)
	for name, c := range map[string]struct {
		provider ports.Provider
		serves   documents
		want     string
	}{
		"Ollama":         {ports.ProviderOllama, documents{"/api/ps": running}, "4096/0 $0"},
		"Ollama at rest": {ports.ProviderOllama, documents{"/api/ps": `{"models":[]}`}, "0/0 $0"},
		"llama.cpp":      {ports.ProviderLlamaCpp, documents{"/props": props}, "8192/0 $0"},
		"LM Studio": {ports.ProviderLMStudio, documents{"/api/v1/models": `{"models":[{"key":"m","max_context_length":131072,
			"loaded_instances":[{"id":"m:2","config":{"context_length":1}},{"id":"m","config":{"context_length":16384}}]}]}`}, "16384/0 $0"},
		"vLLM": {ports.ProviderVLLM, documents{"/v1/models": `{"data":[{"id":"m","max_model_len":32768}]}`}, "32768/0 $0"},
		"Ollama called openai": {
			ports.ProviderOpenAI, documents{"/v1/models": `{"data":[{"id":"m:latest","owned_by":"library"}]}`, "/api/ps": running}, "4096/0 $0",
		},
		"llama.cpp called openai": {
			ports.ProviderOpenAI, documents{"/v1/models": `{"data":[{"id":"a.gguf","owned_by":"llamacpp"}]}`, "/props": props}, "8192/0 $0",
		},
		"OpenRouter": {ports.ProviderOpenRouter, documents{"/v1/models": `{"data":[{"id":"m","context_length":9000,
			"top_provider":{"max_completion_tokens":700},"pricing":{"prompt":"0.00000015"}}]}`}, "9000/700 $0.15"},
		"Anthropic": {
			ports.ProviderAnthropic, documents{"/v1/models": `{"data":[{"id":"m","max_input_tokens":9000,"max_tokens":700}]}`}, "9000/700 $0",
		},
		"a field of another type": {
			ports.ProviderOpenAI, documents{"/v1/models": `{"data":[{"id":"m","capabilities":["tools"],"context_window":9000}]}`}, "9000/0 $0",
		},
		"another model": {ports.ProviderOpenAI, documents{"/v1/models": `{"data":[{"id":"x","max_model_len":9}]}`}, "0/0 $0"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if c.serves[r.URL.Path] == "" {
					t.Errorf("asked for %s", r.URL)
				}
				fmt.Fprint(w, c.serves[r.URL.Path])
			}))
			defer server.Close()
			facts, err := provider.NewConnector("test").Inspect(t.Context(), ports.ModelProfile{
				Provider: c.provider, Format: ports.FormatChat, ModelID: "m", BaseURL: server.URL + "/v1", ReadTimeout: time.Minute,
			})
			got := fmt.Sprintf("%d/%d $%v", facts.MaxContextTokens, facts.MaxOutputTokens, facts.Price.Input)
			if err != nil || got != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}
