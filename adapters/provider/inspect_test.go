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
		studio  = `{"models":[{"key":"m","max_context_length":131072,"loaded_instances":[
			{"id":"m:2","config":{"context_length":1}},{"id":"m","config":{"context_length":16384}}]}]}`
	)
	listing := func(entry string) documents {
		return documents{"/v1/models": `{"data":[{` + entry + `}]}`, "/api/ps": running, "/props": props}
	}
	for name, c := range map[string]struct {
		provider ports.Provider
		serves   documents
		want     string
	}{
		"Ollama":         {ports.ProviderOllama, documents{"/api/ps": running}, "4096/0 $0"},
		"Ollama at rest": {ports.ProviderOllama, documents{"/api/ps": `{"models":[]}`}, "0/0 $0"},
		"llama.cpp":      {ports.ProviderLlamaCpp, documents{"/props": props}, "8192/0 $0"},
		"LM Studio":      {ports.ProviderLMStudio, documents{"/api/v1/models": studio}, "16384/0 $0"},
		"vLLM":           {ports.ProviderVLLM, listing(`"id":"m","max_model_len":32768`), "32768/0 $0"},
		"Anthropic":      {ports.ProviderAnthropic, listing(`"id":"m","max_input_tokens":90,"max_tokens":7`), "90/7 $0"},
		"OpenRouter": {ports.ProviderOpenRouter, listing(`"id":"m","context_length":9000,
			"top_provider":{"max_completion_tokens":700},"pricing":{"prompt":"0.00000015"}`), "9000/700 $0.15"},

		"unnamed Ollama":    {ports.ProviderOpenAI, listing(`"id":"m:latest","owned_by":"library"`), "4096/0 $0"},
		"unnamed llama.cpp": {ports.ProviderOpenAI, listing(`"id":"a.gguf","owned_by":"llamacpp"`), "8192/0 $0"},
		"an odd field":      {ports.ProviderOpenAI, listing(`"id":"m","capabilities":[],"context_window":9`), "9/0 $0"},
		"another model":     {ports.ProviderOpenAI, listing(`"id":"x","max_model_len":9`), "0/0 $0"},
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
				Provider:    c.provider,
				Format:      ports.FormatChat,
				ModelID:     "m",
				BaseURL:     server.URL + "/v1",
				ReadTimeout: time.Minute,
			})
			got := fmt.Sprintf("%d/%d $%v", facts.MaxContextTokens, facts.MaxOutputTokens, facts.Price.Input)
			if err != nil || got != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}
