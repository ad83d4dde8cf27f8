package fakemcp

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Remote is a server over streamable HTTP, with its own authorization server.
type Remote struct {
	URL    string
	origin string
	config Config

	mu    sync.Mutex
	state State

	challenge, code, refresh string
}

// State is what a test may read and change of a Remote.
type State struct {
	Sessions map[string]*Server
	// Amnesia makes every call find its session gone.
	Amnesia bool
	Header  http.Header // of the last POST
	// Access, if set, is the one token that is taken.
	Access string
	// Lifetime is that of the next token, in seconds.
	Lifetime int
	// OpenLists asks a token only for calls, and CallScope is a scope that those need.
	OpenLists bool
	CallScope string
	// Withheld is a scope that the user's account is never given.
	Withheld string
	// Document is the address of a client metadata document that it takes for a client.
	Document string
	// Asked is the query of the last visit to its sign-in page, and Granted the token's scopes.
	Asked   url.Values
	Granted []string

	Handshakes, Calls, Deletes, Refreshes int
}

// Serve runs a server on a loopback port until the test ends.
func (c Config) Serve(t testing.TB) *Remote {
	r := &Remote{config: c, state: State{Sessions: map[string]*Server{}, Lifetime: 3600}}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"POST /mcp":   r.post,
		"DELETE /mcp": func(http.ResponseWriter, *http.Request) { r.state.Deletes++ },
		"GET /.well-known/oauth-protected-resource/mcp": r.resource,
		"GET /.well-known/oauth-authorization-server":   r.metadata,
		"POST /register": r.register,
		"GET /authorize": r.authorize,
		"POST /token":    r.token,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, request *http.Request) { r.With(func(*State) { handle(w, request) }) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	r.origin, r.URL = server.URL, server.URL+"/mcp"
	return r
}

// With changes the state while no request is served, and returns it.
func (r *Remote) With(change ...func(*State)) State {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, apply := range change {
		apply(&r.state)
	}
	return r.state
}

func reply(w http.ResponseWriter, status int, body Object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (r *Remote) post(w http.ResponseWriter, request *http.Request) {
	var m message
	_ = json.NewDecoder(request.Body).Decode(&m) // without a method, it gets no answer
	r.state.Header = request.Header
	if !r.admits(w, request, m.Method == "tools/call") {
		return
	}
	id := request.Header.Get("Mcp-Session-Id")
	if m.Method == "initialize" {
		id = rand.Text()
		r.state.Handshakes++
		r.state.Sessions[id] = &Server{Config: r.config}
		w.Header().Set("Mcp-Session-Id", id)
	}
	if m.Method == "tools/call" {
		r.state.Calls++
	}
	session := r.state.Sessions[id]
	if session == nil || (r.state.Amnesia && m.Method == "tools/call") {
		reply(w, http.StatusNotFound, Object{"jsonrpc": "2.0", "id": m.ID, "error": Object{"code": -32001, "message": "Session not found"}})
		return
	}
	if w.Header().Set("Content-Type", "text/event-stream"); m.ID == nil {
		w.WriteHeader(http.StatusAccepted)
	}
	session.handle(m, func(event Object) {
		data, _ := json.Marshal(event) // tests write only JSON values
		fmt.Fprintf(w, "data: %s\n\n", data)
	})
}

func (r *Remote) admits(w http.ResponseWriter, request *http.Request, isCall bool) bool {
	switch state := r.state; {
	case state.Access == "", state.OpenLists && !isCall:
	case request.Header.Get("Authorization") != "Bearer "+state.Access:
		w.Header().Set("WWW-Authenticate",
			`Bearer scope="read", resource_metadata="`+r.origin+`/.well-known/oauth-protected-resource/mcp"`)
		reply(w, http.StatusUnauthorized, Object{"error": "invalid_token"})
		return false
	case isCall && state.CallScope != "" && !slices.Contains(state.Granted, state.CallScope):
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+state.CallScope+`"`)
		reply(w, http.StatusForbidden, Object{"error": "insufficient_scope"})
		return false
	}
	return true
}

func (r *Remote) resource(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, Object{"resource": r.URL, "authorization_servers": []string{r.origin}})
}

func (r *Remote) metadata(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, Object{
		"issuer": r.origin, "authorization_endpoint": r.origin + "/authorize", "token_endpoint": r.origin + "/token",
		"registration_endpoint": r.origin + "/register", "response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
		"client_id_metadata_document_supported": r.state.Document != "",
	})
}

func (r *Remote) register(w http.ResponseWriter, request *http.Request) {
	client := Object{}
	_ = json.NewDecoder(request.Body).Decode(&client)
	client["client_id"] = "registered"
	reply(w, http.StatusCreated, client)
}

// authorize stands for a user who agrees.
func (r *Remote) authorize(w http.ResponseWriter, request *http.Request) {
	r.state.Asked = request.URL.Query()
	client := request.FormValue("client_id")
	if request.FormValue("resource") != r.URL || client == "" || (client != "registered" && client != r.state.Document) {
		reply(w, http.StatusBadRequest, Object{"error": "invalid_request"})
		return
	}
	r.challenge, r.code = request.FormValue("code_challenge"), rand.Text()
	r.grant(request.FormValue("scope"))
	answer := url.Values{"code": {r.code}, "state": {request.FormValue("state")}}
	http.Redirect(w, request, request.FormValue("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func (r *Remote) grant(scopes string) {
	withheld := func(scope string) bool { return scope == r.state.Withheld }
	r.state.Granted = slices.DeleteFunc(strings.Fields(scopes), withheld)
}

// token takes a code, and each refresh token, only once.
func (r *Remote) token(w http.ResponseWriter, request *http.Request) {
	proof := sha256.Sum256([]byte(request.FormValue("code_verifier")))
	valid := r.code != "" && request.FormValue("code") == r.code && base64.RawURLEncoding.EncodeToString(proof[:]) == r.challenge
	if request.FormValue("grant_type") == "refresh_token" {
		r.state.Refreshes++
		valid = request.FormValue("refresh_token") == r.refresh
	}
	if request.FormValue("grant_type") == "client_credentials" {
		client, secret, _ := request.BasicAuth()
		valid = client == "registered" && secret == "sesame"
		r.grant(request.FormValue("scope"))
	}
	if !valid || request.FormValue("resource") != r.URL {
		reply(w, http.StatusBadRequest, Object{"error": "invalid_grant"})
		return
	}
	r.code, r.state.Access, r.refresh = "", rand.Text(), rand.Text()
	reply(w, http.StatusOK, Object{"access_token": r.state.Access, "refresh_token": r.refresh, "token_type": "Bearer", "expires_in": r.state.Lifetime})
}

// Revoke ends the user's sign-in.
func (r *Remote) Revoke() {
	r.With(func(s *State) { s.Access, r.refresh = rand.Text(), rand.Text() })
}
