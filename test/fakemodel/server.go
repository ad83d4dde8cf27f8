// Package fakemodel is a scripted model server on loopback. It speaks Chat
// Completions, Responses, Anthropic Messages and Gemini, streamed and not, and
// refuses with a 400 the requests that the real services refuse.
//
// A script is a list of steps, one to a request, and reads the same in every format:
//
//	server, err := fakemodel.Start(
//		Reply(Say("Let me look."), Call("read_file", Args{"path": "note.txt"})),
//		Say("It is a shopping list."),
//	)
package fakemodel

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
)

// Format names a model API.
type Format string

// The formats.
const (
	Chat      Format = "chat"
	Responses Format = "responses"
	Messages  Format = "messages"
	Gemini    Format = "gemini"
)

// Formats lists every format.
func Formats() []Format { return []Format{Chat, Responses, Messages, Gemini} }

// dialect is what differs between the formats.
type dialect interface {
	// parse fills in the neutral view of a request, or says why the service would refuse it.
	parse(request *Request, body object) error
	errorBody(kind, message string) object
	encoder(request Request, send sender) encoder
}

// Server answers requests from its script and records them. It is safe for concurrent use.
type Server struct {
	// URL has no path: the endpoints are under /v1, and Gemini's under /v1beta.
	URL string

	http *http.Server
	ids  atomic.Int64

	mu        sync.Mutex
	script    []Step
	otherwise Step
	habits    []Habit
	offered   []string
	running   []object
	requests  []Request
}

// Start listens on a free loopback port.
func Start(script ...Step) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the fake model: %w", err)
	}
	s := &Server{URL: "http://" + listener.Addr().String(), script: slices.Clone(script)}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", s.handler(Chat, chatDialect{}))
	mux.Handle("POST /v1/responses", s.handler(Responses, responsesDialect{}))
	mux.Handle("POST /v1/messages", s.handler(Messages, messagesDialect{}))
	mux.Handle("POST /v1beta/models/{call}", s.handler(Gemini, geminiDialect{}))
	mux.Handle("POST /v1/projects/{project}/locations/{place}/publishers/google/models/{call}", s.handler(Gemini, geminiDialect{}))
	mux.HandleFunc("GET /v1beta/models", s.listGeminiModels)
	mux.HandleFunc("GET /v1/models", s.listModels)
	mux.HandleFunc("GET /api/ps", s.listRunning)
	for _, native := range []string{"GET /props", "GET /api/v1/models"} { // asking for what other local servers have is no fault
		mux.HandleFunc(native, http.NotFound)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.admit(Request{Header: r.Header, Rejected: fmt.Errorf("no endpoint %s %s", r.Method, r.URL.Path)})
		http.NotFound(w, r)
	})
	s.http = &http.Server{Handler: mux}
	go func() { _ = s.http.Serve(listener) }() // returns when Close is called
	return s, nil
}

// Close stops the server and ends stalled replies.
func (s *Server) Close() error { return s.http.Close() }

// Then adds steps to the end of the script.
func (s *Server) Then(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, steps...)
}

// Otherwise answers every request that finds the script used up. Without it,
// such a request is rejected.
func (s *Server) Otherwise(step Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.otherwise = step
}

// Requests returns every request so far, rejected ones included, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) handler(format Format, d dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client went away before it had asked
		}
		request := Request{Format: format, Header: r.Header, Body: body}
		if format == Gemini {
			request.readGeminiPath(r)
		}
		request.Rejected = s.check(d, &request)
		step := s.admit(request)
		a := newAnswer(r.Context(), w, d, request, &s.ids)
		step(a)
		a.finish()
	}
}

func (s *Server) check(d dialect, request *Request) error {
	body, err := decodeObject(request.Body)
	if err != nil {
		return fmt.Errorf("the request body is not a JSON object: %w", err)
	}
	if request.Format != Gemini {
		request.Model, request.Stream = body.text("model"), body["stream"] == true
	}
	if request.Model == "" {
		return errors.New("model: field required")
	}
	if err := d.parse(request, body); err != nil {
		return err
	}
	return request.checkConversation()
}

// admit records a request and picks its answer. A rejected request uses up no step.
func (s *Server) admit(request Request) Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, habit := range s.habits {
		if request.Rejected != nil {
			break
		}
		if refusal := habit(request); refusal != nil {
			request.Refused = true
			s.requests = append(s.requests, request)
			return refusal
		}
	}
	step := s.otherwise
	if request.Rejected == nil && len(s.script) > 0 {
		step, s.script = s.script[0], s.script[1:]
	}
	if request.Rejected == nil && step == nil {
		request.Rejected = errors.New("the script has no step left for this request")
	}
	s.requests = append(s.requests, request)
	if request.Rejected != nil {
		return Fail(http.StatusBadRequest, "invalid_request_error", request.Rejected.Error())
	}
	return step
}
