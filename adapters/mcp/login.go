package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"icode/ports"
)

const loginTimeout = 5 * time.Minute

// Login has the user sign in at the page that it passes to show, and stores the
// tokens. It reports false if the server asked for no sign-in.
func (c Connector) Login(ctx context.Context, endpoint ports.MCPEndpoint, show func(page string)) (bool, error) {
	switch {
	case endpoint.URL == "":
		return false, errors.New("it runs on this machine; give it any key through env")
	case hasOwnAuthorization(endpoint):
		return false, errors.New("it has an Authorization header of its own; remove that first")
	case endpoint.OAuth.ClientCredentials:
		return false, errors.New("it signs in by itself, with its clientSecret; try it with `icode mcp test`")
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", endpoint.OAuth.CallbackPort))
	if err != nil {
		return false, fmt.Errorf("the browser's answer cannot be received: %w", err)
	}
	defer listener.Close()
	flow := &login{tokens: c.Tokens, endpoint: endpoint, listener: listener, show: show}
	flow.before = c.Tokens.read(endpoint.URL)
	if flow.AuthorizationCodeHandler, err = auth.NewAuthorizationCodeHandler(flow.config()); err != nil {
		return false, err
	}
	endpoint.Timeout = loginTimeout
	conn, err := c.negotiate(ctx, attempt{endpoint: endpoint, oauth: flow, changed: func() {}})
	if err != nil {
		return false, err
	}
	defer conn.Close()
	if _, err = conn.Offer(ctx); err != nil { // some servers let anyone shake hands
		return false, err
	}
	if source, err := flow.TokenSource(ctx); source != nil || len(flow.before.Challenge) == 0 {
		return source != nil, err
	}
	return true, flow.answerStoredChallenge(ctx)
}

// answerStoredChallenge signs in to a server that lets anyone list, and has refused a call.
func (l *login) answerStoredChallenge(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.endpoint.URL, http.NoBody)
	if err != nil {
		return errors.New("its url is not a web address")
	}
	return l.Authorize(ctx, request, &http.Response{
		StatusCode: http.StatusUnauthorized, Header: http.Header{challengeHeader: l.before.Challenge}, Body: http.NoBody,
	})
}

// login is one sign-in.
type login struct {
	*auth.AuthorizationCodeHandler
	tokens   Tokens
	endpoint ports.MCPEndpoint
	listener net.Listener
	show     func(page string)
	before   grant
	resource string // what the server calls itself
}

func (l *login) Authorize(ctx context.Context, request *http.Request, response *http.Response) error {
	if err := l.AuthorizationCodeHandler.Authorize(ctx, request, response); err != nil {
		return failure{text: err.Error()}
	}
	return nil
}

func (l *login) config() *auth.AuthorizationCodeHandlerConfig {
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL:              l.redirectURL(),
		ScopeFilter:              l.scopes,
		PreregisteredClient:      registered(l.endpoint.OAuth),
		AuthorizationCodeFetcher: l.fetchCode,
		NewTokenSource:           l.keep,
		RequestRefreshToken:      true,
		AcceptUnadvertisedIss:    true,
		Client:                   l.tokens.oauthClient(l.endpoint),
	}
	if address := l.endpoint.OAuth.MetadataURL; address != "" {
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: address}
	}
	config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
		ClientName: "icode", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}}
	return config
}

// redirectURL names localhost for a client that was registered by hand, as other agents
// do, since the instructions of servers are written for them.
func (l *login) redirectURL() string {
	host, port, _ := net.SplitHostPort(l.listener.Addr().String()) // a TCP address has both
	if l.endpoint.OAuth.ClientID != "" {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(cmp.Or(l.endpoint.OAuth.CallbackHost, host), port) + "/callback"
}

// scopes adds what the server has wanted since to the user's own choice, or else to all that it asked for before.
func (l *login) scopes(discovered []string) []string {
	if own := l.endpoint.OAuth.Scopes; len(own) > 0 {
		return union(own, l.before.Wanted)
	}
	return union(discovered, l.before.Scopes, l.before.Wanted)
}

// fetchCode waits for the browser to come back with the state that it was sent off with.
func (l *login) fetchCode(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	page, err := url.Parse(args.URL)
	if err != nil || (page.Scheme != "https" && page.Scheme != "http") {
		return nil, errors.New("its sign-in page is not a web address")
	}
	l.resource = page.Query().Get("resource")
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: oauthTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != page.Query().Get("state") {
			http.Error(w, "This is not the sign-in that icode is waiting for.", http.StatusBadRequest)
			return
		}
		fmt.Fprintln(w, "You can close this page and return to icode.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(l.listener) }() // it ends with the listener
	l.show(args.URL)
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case answer := <-answers:
		if answer.Get("error") == "invalid_scope" { // or every later sign-in would fail the same way
			_ = l.tokens.change(ctx, l.endpoint.URL, func(g *grant) { g.Scopes, g.Wanted = nil, nil })
		}
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("access was not granted: %.200s", cmp.Or(answer.Get("error_description"), answer.Get("error")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	}
}

func (l *login) keep(ctx context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
	return oauth2.StaticTokenSource(token), l.tokens.change(ctx, l.endpoint.URL, func(g *grant) {
		*g = grant{
			ClientID: config.ClientID, ClientSecret: config.ClientSecret, Token: token, Scopes: config.Scopes,
			TokenURL: config.Endpoint.TokenURL, AuthStyle: config.Endpoint.AuthStyle,
			Resource: cmp.Or(l.resource, l.endpoint.URL), demands: g.demands,
		}
	})
}
