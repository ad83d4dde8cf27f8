package mcp

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"icode/ports"
)

// farewell is how long the request that ends a session may delay an exit.
const farewell = time.Second

// delivery is what became of a request's HTTP exchange, which the SDK's errors blur.
type delivery struct {
	status atomic.Int32
	// forgotten is set if the server refused it for not knowing the session.
	forgotten atomic.Bool
}

type deliveryKey struct{}

// Network, unless it is nil, gives a transport the user's proxy and trusted certificates.
type Network func(*http.Transport)

func (n Network) transport(endpoint ports.MCPEndpoint) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if n != nil {
		n(transport)
	}
	if endpoint.NoProxy {
		transport.Proxy = nil
	}
	if endpoint.SkipVerify {
		transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
	}
	return transport
}

// overHTTP relies on the SDK to follow redirects only within the origin, so the headers go nowhere else.
func (c *connection) overHTTP(network Network, endpoint ports.MCPEndpoint, oauth auth.OAuthHandler) sdk.Transport {
	r := &remote{life: c.life, endpoint: endpoint, network: network.transport(endpoint)}
	c.release = r.network.CloseIdleConnections
	if hasOwnAuthorization(endpoint) {
		oauth = nil
	}
	return &sdk.StreamableClientTransport{Endpoint: endpoint.URL, HTTPClient: &http.Client{Transport: r}, OAuthHandler: oauth, MaxEventSize: maxMessageBytes}
}

func hasOwnAuthorization(endpoint ports.MCPEndpoint) bool {
	for name := range endpoint.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	return false
}

// hintAtSSE explains the refusal that a server of the old transport gives.
func hintAtSSE(address string, err error) error {
	path, _, _ := strings.Cut(address, "?")
	path = strings.TrimSuffix(path, "/")
	if err == nil || !strings.HasSuffix(path, "/sse") || !strings.HasPrefix(err.Error(), badStatus) {
		return err
	}
	return failure{"its address is of the old SSE transport, which is not supported; " +
		"use the server's streamable address, which often ends in /mcp. As it is, " + err.Error(), err}
}

// remote sends one connection's requests, and ends them when it ends.
type remote struct {
	life     context.Context
	endpoint ports.MCPEndpoint
	network  *http.Transport
}

func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	var unhook func() bool
	switch {
	case request.Method != http.MethodDelete:
		unhook = context.AfterFunc(r.life, cancel)
	case r.endpoint.KeepSession:
		cancel()
		return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
	default:
		unhook = time.AfterFunc(farewell, cancel).Stop
	}
	finish := func() {
		unhook()
		cancel()
	}
	request = request.Clone(ctx)
	for name, value := range r.endpoint.Headers {
		request.Header.Set(name, value)
	}
	response, err := r.network.RoundTrip(request)
	if err != nil {
		finish()
		return nil, err
	}
	content := &body{Reader: response.Body, original: response.Body, finish: finish}
	if response.StatusCode >= 300 || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		content.Reader = http.MaxBytesReader(nil, response.Body, maxMessageBytes)
	}
	response.Body = content
	if fate, ok := ctx.Value(deliveryKey{}).(*delivery); ok && request.Method == http.MethodPost {
		fate.status.Store(int32(response.StatusCode))
		fate.forgotten.Store(request.Header.Get("Mcp-Session-Id") != "" && forgot(response.StatusCode, content))
	}
	return response, nil
}

// forgot takes 404, as the protocol says, and the 400 of servers modelled on the TypeScript examples.
func forgot(status int, content *body) bool {
	if status != http.StatusBadRequest {
		return status == http.StatusNotFound
	}
	start, _ := io.ReadAll(io.LimitReader(content.Reader, 1024))
	content.Reader = io.MultiReader(bytes.NewReader(start), content.Reader)
	return bytes.Contains(bytes.ToLower(start), []byte("valid session id"))
}

type body struct {
	io.Reader
	original io.Closer
	finish   func()
}

func (b *body) Close() error {
	defer b.finish()
	return b.original.Close()
}
