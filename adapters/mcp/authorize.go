package mcp

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"icode/ports"
)

const (
	challengeHeader = "Www-Authenticate" // as net/http spells it
	// maxWanted bounds the scopes that a server's refusals can add up to.
	maxWanted = 100
)

// demands is what a server has asked for in refusing requests. A sign-in only shakes
// hands and lists, so it may never meet those refusals itself.
type demands struct {
	Challenge []string `json:"challenge,omitempty"`
	Wanted    []string `json:"wanted_scopes,omitempty"`
}

// authorizer gets a connection its tokens without the user.
func (t Tokens) authorizer(endpoint ports.MCPEndpoint) (auth.OAuthHandler, error) {
	if !endpoint.OAuth.ClientCredentials {
		return &signedIn{tokens: t, endpoint: endpoint}, nil
	}
	handler, err := extauth.NewClientCredentialsHandler(&extauth.ClientCredentialsHandlerConfig{
		Credentials: registered(endpoint.OAuth), HTTPClient: t.oauthClient(endpoint),
	})
	if err != nil {
		return nil, fmt.Errorf("its clientId and clientSecret cannot be used: %w", err)
	}
	return asClient{handler, endpoint.OAuth.Scopes}, nil
}

// registered is the client that was registered by hand, or nil.
func registered(own ports.MCPOAuth) *oauthex.ClientCredentials {
	if own.ClientID == "" {
		return nil
	}
	client := &oauthex.ClientCredentials{ClientID: own.ClientID}
	if own.ClientSecret != "" {
		client.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: own.ClientSecret}
	}
	return client
}

// asClient signs in with the client's own credentials, and stores nothing.
type asClient struct {
	*extauth.ClientCredentialsHandler
	scopes []string
}

func (a asClient) Authorize(ctx context.Context, request *http.Request, response *http.Response) error {
	if len(a.scopes) > 0 && response.StatusCode == http.StatusUnauthorized {
		// The SDK has no setting for scopes, and takes those of the first challenge.
		own := fmt.Sprintf("Bearer scope=%q", strings.Join(a.scopes, " "))
		response.Header[challengeHeader] = append([]string{own}, response.Header[challengeHeader]...)
	}
	if err := a.ClientCredentialsHandler.Authorize(ctx, request, response); err != nil {
		return failure{text: "it gave no token for the clientId and clientSecret: " + err.Error()}
	}
	return nil
}

// signedIn authorizes requests with the stored token, and never asks the user.
type signedIn struct {
	tokens   Tokens
	endpoint ports.MCPEndpoint
}

func (s *signedIn) TokenSource(context.Context) (oauth2.TokenSource, error) { return s, nil }

// Token reads the file each time, since any process may have changed it. It is nil before a sign-in.
func (s *signedIn) Token() (*oauth2.Token, error) {
	if token := s.tokens.read(s.endpoint.URL).Token; token == nil || token.Valid() {
		return token, nil
	}
	return s.tokens.renew(s.endpoint, "")
}

func (s *signedIn) Authorize(ctx context.Context, request *http.Request, response *http.Response) error {
	response.Body.Close()
	challenge := response.Header.Values(challengeHeader)
	rejected, sent := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	forbidden := response.StatusCode == http.StatusForbidden
	switch {
	case forbidden && !strings.Contains(strings.Join(challenge, ","), "insufficient_scope"):
		return failure{text: "it refused access (HTTP status 403)"}
	case forbidden:
		return s.stepUp(ctx, challenge)
	case !sent:
		s.remember(ctx, challenge, nil)
		return ports.ErrMCPSignIn
	}
	_, err := s.tokens.renew(s.endpoint, rejected)
	return err
}

// stepUp sends the user to sign in again, unless that has been tried with these scopes.
func (s *signedIn) stepUp(ctx context.Context, challenge []string) error {
	var scopes []string
	parsed, _ := oauthex.ParseWWWAuthenticate(challenge) // one that cannot be read names no scope
	for _, part := range parsed {
		scopes = union(scopes, strings.Fields(part.Params["scope"]))
	}
	s.remember(ctx, challenge, scopes)
	asked := s.tokens.read(s.endpoint.URL).Scopes
	switch named := strings.Join(scopes, " "); {
	case named == "":
		return failure{ports.ErrMCPSignIn.Error() + " again, with more in oauth.scopes", ports.ErrMCPSignIn}
	case len(union(asked, scopes)) == len(union(asked)):
		return failure{text: fmt.Sprintf("it wants the scope %.200q, which the sign-in asked for "+
			"and did not get; check your account's rights there before you sign in again", named)}
	default:
		return failure{fmt.Sprintf("%v again, for the scope %.200q", ports.ErrMCPSignIn, named), ports.ErrMCPSignIn}
	}
}

// remember keeps a refusal for the next sign-in. If that fails, the refusal is still the news.
func (s *signedIn) remember(ctx context.Context, challenge, scopes []string) {
	if len(challenge) == 0 {
		challenge = []string{"Bearer"}
	}
	_ = s.tokens.change(ctx, s.endpoint.URL, func(g *grant) {
		wanted := union(scopes, g.Wanted)
		g.demands = demands{Challenge: challenge, Wanted: wanted[:min(len(wanted), maxWanted)]}
	})
}

// union keeps the order in which scopes first appear.
func union(lists ...[]string) (all []string) {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(scope string) bool {
		defer func() { seen[scope] = true }()
		return seen[scope]
	})
}
