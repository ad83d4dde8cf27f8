package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/tmaxmax/go-sse"
)

// server is a Chat Completions server, and the terms on which every agent uses it.
type server struct {
	url, model    string
	window, reply int // tokens
	steps         int
	temperature   float64
	patience      time.Duration // how long an agent should wait for a reply
}

// meter is a proxy on loopback for one attempt. It holds an agent to a server's terms, and counts.
type meter struct {
	upstream server
	seed     int
	listener *httptest.Server

	mu      sync.Mutex // held for a whole exchange, so that parallel sub-agents cannot pass the step limit
	reading reading
}

// reading is what a meter saw.
type reading struct {
	steps, input, output int
	results              map[string]string // of tools, by call id
	outOfSteps           bool
	unfair               error // why the attempt cannot be scored
}

func startMeter(upstream server, seed int) *meter {
	m := &meter{upstream: upstream, seed: seed, reading: reading{results: map[string]string{}}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", m.complete)
	m.listener = httptest.NewServer(routes)
	return m
}

// address is the server as the agent is to know it.
func (m *meter) address() *server {
	s := m.upstream
	s.url = m.listener.URL + "/v1"
	return &s
}

// stop may be called twice.
func (m *meter) stop() reading {
	m.listener.CloseClientConnections()
	m.listener.Close() // waits for the handlers
	return m.reading
}

// completion is what is passed on of a request. An agent's own sampling is dropped.
type completion struct {
	Messages          []json.RawMessage `json:"messages"`
	Tools             json.RawMessage   `json:"tools,omitempty"`
	ToolChoice        json.RawMessage   `json:"tool_choice,omitempty"`
	ParallelToolCalls json.RawMessage   `json:"parallel_tool_calls,omitempty"`

	Model         string          `json:"model"`
	Stream        bool            `json:"stream"`
	StreamOptions map[string]bool `json:"stream_options"`
	MaxTokens     int             `json:"max_tokens"`
	Temperature   float64         `json:"temperature"`
	Seed          int             `json:"seed"`
}

func (m *meter) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body) // to its end, or the server would not notice the agent leaving
	var request completion
	if err != nil || json.Unmarshal(body, &request) != nil || !request.Stream {
		refuse(w, "The eval takes only streamed Chat Completions.")
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reading.noteResults(request.Messages)
	if m.reading.steps == m.upstream.steps {
		m.reading.outOfSteps = true
	}
	if m.reading.outOfSteps || m.reading.unfair != nil {
		refuse(w, "The eval allows no more steps.")
		return
	}
	status, reply, err := m.forward(r.Context(), request)
	if err != nil {
		if r.Context().Err() == nil {
			m.reading.unfair = err
		}
		refuse(w, "The eval cannot reach its server.")
		return
	}
	contentType := "application/json"
	if status == http.StatusOK {
		contentType = "text/event-stream"
		m.reading.count(reply, m.upstream)
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(reply) // the agent may be gone
}

func (m *meter) forward(ctx context.Context, c completion) (status int, reply []byte, err error) {
	s := m.upstream
	c.Model, c.MaxTokens, c.Temperature, c.Seed = s.model, s.reply, s.temperature, m.seed
	c.StreamOptions = map[string]bool{"include_usage": true}
	body, err := json.Marshal(c)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+placeholderKey)
	request.Close = true // a server may close an idle connection just as the next request takes it
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

// refuse answers with a status that no agent retries.
func refuse(w http.ResponseWriter, why string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	fmt.Fprintf(w, `{"error": {"type": "invalid_request_error", "message": %q}}`, why)
}

func (r *reading) noteResults(messages []json.RawMessage) {
	for _, raw := range messages {
		var message struct {
			Call    string `json:"tool_call_id"`
			Content string
		}
		if json.Unmarshal(raw, &message) == nil && message.Call != "" {
			r.results[message.Call] = message.Content
		}
	}
}

// count adds a streamed reply.
func (r *reading) count(reply []byte, s server) {
	var last struct {
		Usage struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		}
	}
	for event := range sse.Read(bytes.NewReader(reply), &sse.ReadConfig{MaxEventSize: len(reply) + 1}) {
		_ = json.Unmarshal([]byte(event.Data), &last) // "[DONE]" is no JSON
	}
	r.steps++
	r.input += last.Usage.Input
	r.output += last.Usage.Output
	switch {
	case last.Usage.Input == 0:
		r.unfair = fmt.Errorf("the server counted no tokens for request %d", r.steps)
	case last.Usage.Input+s.reply > s.window:
		r.unfair = fmt.Errorf("request %d does not fit: %d tokens and a reply of %d, in a window of %d. "+
			"The server may have cut it short. Use a larger window", r.steps, last.Usage.Input, s.reply, s.window)
	}
}

// score takes the answer and the calls from the agent, and the rest from the meter.
func (r reading) score(a agent, stdout []byte) (work, error) {
	if r.unfair != nil {
		return work{}, r.unfair
	}
	if r.steps == 0 {
		return work{}, errNoReply
	}
	w, err := a.read(trace{stdout: stdout, results: slices.Collect(maps.Values(r.results))})
	w.steps, w.input, w.output, w.cost = r.steps, r.input, r.output, 0
	if r.outOfSteps {
		w.ending = "max_steps"
	}
	return w, err
}
