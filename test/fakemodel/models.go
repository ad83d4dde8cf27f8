package fakemodel

import (
	"encoding/json"
	"net/http"
	"slices"
)

// Offer sets the models that GET /v1/models lists. Without it, the list is empty.
func (s *Server) Offer(models ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offered = slices.Clone(models)
}

func (s *Server) listModels(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	data := []object{}
	for _, id := range s.offered {
		data = append(data, object{"id": id, "object": "model"})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"object": "list", "data": data}) // the client may have gone
}

// Load makes GET /api/ps say, as Ollama does, that a model runs with a window of that many tokens.
func (s *Server) Load(model string, window int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = append(s.running, object{"name": model, "model": model, "context_length": window})
}

func (s *Server) listRunning(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"models": s.running}) // the client may have gone
}
