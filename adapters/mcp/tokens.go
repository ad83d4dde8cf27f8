package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"icode/ports"
)

const oauthTimeout = 30 * time.Second

// Tokens keeps a private file for each address at which the user has signed in.
type Tokens struct {
	Dir     string
	Network Network
	// Update is that of ports.SettingsStore, whose lock every process shares.
	Update func(ctx context.Context, path string, change func() ([]byte, error)) error
}

// grant is a sign-in, with what it takes to renew it.
type grant struct {
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	TokenURL     string           `json:"token_url"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
	Resource     string           `json:"resource"`
	Token        *oauth2.Token    `json:"token"`
	// Scopes are those that the sign-in asked for.
	Scopes []string `json:"scopes,omitempty"`
	demands
}

// refresh names the resource, as MCP requires of every token request. The
// library's own refresh takes no parameters, so its other grant carries this one.
func (g grant) refresh(ctx context.Context) (*oauth2.Token, error) {
	config := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Token.RefreshToken}, "resource": {g.Resource}},
	}
	return config.Token(ctx)
}

func (t Tokens) path(address string) string {
	digest := sha256.Sum256([]byte(address))
	return filepath.Join(t.Dir, fmt.Sprintf("%x.json", digest[:16]))
}

// change edits the stored sign-in under the lock.
func (t Tokens) change(ctx context.Context, address string, edit func(*grant)) error {
	return t.Update(ctx, t.path(address), func() ([]byte, error) {
		g := t.read(address)
		edit(&g)
		return json.Marshal(g)
	})
}

// read takes a damaged file for none: signing in again replaces it.
func (t Tokens) read(address string) (g grant) {
	content, err := os.ReadFile(t.path(address))
	if err != nil || json.Unmarshal(content, &g) != nil {
		return grant{}
	}
	return g
}

// Forget deletes the sign-in for an address, if there is one.
func (t Tokens) Forget(address string) error {
	if err := os.Remove(t.path(address)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// renew replaces a token that has expired or was rejected, unless another process
// just has. A refresh token may work only once, so nothing cancels this half-way.
func (t Tokens) renew(endpoint ports.MCPEndpoint, stale string) (token *oauth2.Token, err error) {
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, t.oauthClient(endpoint))
	err = t.Update(ctx, t.path(endpoint.URL), func() ([]byte, error) {
		g := t.read(endpoint.URL)
		if token = g.Token; token.Valid() && token.AccessToken != stale {
			return nil, nil
		}
		if token == nil || token.RefreshToken == "" {
			return nil, ports.ErrMCPSignIn
		}
		fresh, err := g.refresh(ctx)
		if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode != "" && refusal.Response.StatusCode < http.StatusTooManyRequests {
			return nil, ports.ErrMCPSignIn
		} else if err != nil {
			return nil, err
		}
		token, g.Token = fresh, fresh
		return json.Marshal(g)
	})
	if err != nil && !errors.Is(err, ports.ErrMCPSignIn) {
		return nil, failure{"its sign-in could not be renewed: " + err.Error(), err}
	}
	return token, err
}

// oauthClient lacks the server's headers, which are not for its authorization server.
func (t Tokens) oauthClient(endpoint ports.MCPEndpoint) *http.Client {
	transport := t.Network.transport(endpoint)
	transport.DisableKeepAlives = true
	return &http.Client{Transport: transport, Timeout: oauthTimeout}
}
