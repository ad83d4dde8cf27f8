package mcp

import (
	"cmp"
	"context"
	"encoding/json"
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
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", endpoint.OAuth.CallbackPort))
	if err != nil {
		return false, fmt.Errorf("the browser's answer cannot be received: %w", err)
	}
	defer listener.Close()
	flow := &login{tokens: c.Tokens, endpoint: endpoint, listener: listener, show: show}
	if flow.AuthorizationCodeHandler, err = auth.NewAuthorizationCodeHandler(flow.config()); err != nil {
		return false, err
	}
	endpoint.Timeout = loginTimeout
	conn, err := c.negotiate(ctx, endpoint, flow, func() {})
	if err != nil {
		return false, err
	}
	defer conn.Close()
	if _, err = conn.Offer(ctx); err != nil { // some servers let anyone shake hands
		return false, err
	}
	source, err := flow.TokenSource(ctx)
	return source != nil, err
}

// login is one sign-in.
type login struct {
	*auth.AuthorizationCodeHandler
	tokens   Tokens
	endpoint ports.MCPEndpoint
	listener net.Listener
	show     func(page string)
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
		RedirectURL:              "http://" + l.listener.Addr().String() + "/callback",
		AuthorizationCodeFetcher: l.fetchCode,
		NewTokenSource:           l.keep,
		RequestRefreshToken:      true,
		AcceptUnadvertisedIss:    true,
		Client:                   l.tokens.oauthClient(l.endpoint),
	}
	if own := l.endpoint.OAuth; own.ClientID != "" {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: own.ClientID}
		if own.ClientSecret != "" {
			config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: own.ClientSecret}
		}
		return config
	}
	config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
		ClientName: "icode", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}}
	return config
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
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("access was not granted: %.200s", cmp.Or(answer.Get("error_description"), answer.Get("error")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	}
}

func (l *login) keep(ctx context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
	g := grant{ClientID: config.ClientID, ClientSecret: config.ClientSecret, TokenURL: config.Endpoint.TokenURL, AuthStyle: config.Endpoint.AuthStyle, Token: token}
	g.Resource = cmp.Or(l.resource, l.endpoint.URL)
	return oauth2.StaticTokenSource(token), l.tokens.Update(ctx, l.tokens.path(l.endpoint.URL), func() ([]byte, error) { return json.Marshal(g) })
}
