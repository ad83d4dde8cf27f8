// Package mcp is the client side of the Model Context Protocol, on the official
// SDK: servers that run as child processes or over HTTP, and OAuth for the latter.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"icode/ports"
)

const (
	defaultTimeout  = 30 * time.Second
	maxMessageBytes = 16 << 20
	// lastWithHandshake is the newest version that starts with "initialize".
	lastWithHandshake = "2025-11-25"
	// A server floods if it sends floodCount things that nobody asked for within floodWindow.
	floodCount  = 20_000
	floodWindow = 10 * time.Second
)

// Connector implements ports.MCPConnector.
type Connector struct {
	Version   string
	Processes ports.Processes
	Tokens    Tokens
	Network   Network
}

// Connect implements ports.MCPConnector.
func (c Connector) Connect(
	ctx context.Context, endpoint ports.MCPEndpoint, roots []string, changed func(),
) (ports.MCPConnection, error) {
	oauth, err := c.Tokens.authorizer(endpoint)
	if err != nil {
		return nil, err
	}
	conn, err := c.negotiate(ctx, attempt{endpoint: endpoint, oauth: oauth, roots: roots, changed: changed})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// attempt is what a connection is made from.
type attempt struct {
	endpoint ports.MCPEndpoint
	oauth    auth.OAuthHandler
	roots    []string
	changed  func()
}

// negotiate tries the handshake before the newer protocol that has none, because
// many servers hang or exit if their first request is any other.
func (c Connector) negotiate(ctx context.Context, a attempt) (*connection, error) {
	conn, err := c.open(ctx, a, lastWithHandshake)
	outdated := []int64{
		sdk.CodeUnsupportedProtocolVersion, sdk.CodeHeaderMismatch,
		jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams, jsonrpc.CodeInvalidRequest,
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && slices.Contains(outdated, refusal.Code) {
		return c.open(ctx, a, "")
	}
	return conn, hintAtSSE(a.endpoint.URL, err)
}

func (c Connector) open(ctx context.Context, a attempt, version string) (*connection, error) {
	endpoint := a.endpoint
	conn := &connection{timeout: cmp.Or(endpoint.Timeout, defaultTimeout)}
	conn.life, conn.end = context.WithCancelCause(context.Background())
	var transport sdk.Transport
	if endpoint.URL != "" {
		transport = conn.overHTTP(c.Network, endpoint, a.oauth)
	} else if child, err := conn.startChild(c.Processes, endpoint); err == nil {
		transport = child
	} else {
		return nil, err
	}
	client := conn.newClient(c.Version, a)
	err := conn.request(ctx, func(ctx context.Context, _ func()) error { return conn.handshake(ctx, client, transport, version) })
	if err != nil {
		conn.Close()
		return nil, err
	}
	go func() {
		_ = conn.session.Wait() // a child has said by now how it ended; over HTTP, a new session may do better
		conn.end(ports.ErrMCPSessionLost)
	}()
	return conn, nil
}

// newClient sets up what a server may ask of icode, and tell it.
func (c *connection) newClient(version string, a attempt) *sdk.Client {
	capabilities := &sdk.ClientCapabilities{}
	if a.endpoint.Roots != ports.MCPRootsOff {
		capabilities.RootsV2 = &sdk.RootCapabilities{ListChanged: true}
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "icode", Version: version}, &sdk.ClientOptions{
		Capabilities:                capabilities,
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { a.changed() },
		PromptListChangedHandler:    func(context.Context, *sdk.PromptListChangedRequest) { a.changed() },
		ResourceListChangedHandler:  func(context.Context, *sdk.ResourceListChangedRequest) { a.changed() },
		ProgressNotificationHandler: c.calls.progressed,
		ElicitationHandler:          c.calls.elicit,
	})
	if capabilities.RootsV2 != nil {
		c.roots.client, c.roots.folders = client, a.roots
	}
	client.AddReceivingMiddleware(c.roots.answer, func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			c.unasked()
			return next(ctx, method, request)
		}
	})
	return client
}

// connection implements ports.MCPConnection.
type connection struct {
	session *sdk.ClientSession
	timeout time.Duration
	life    context.Context
	end     context.CancelCauseFunc
	release func() // frees what the transport holds
	closing sync.Once
	calls   calls
	roots   roots

	mu          sync.Mutex
	noise       int
	windowStart time.Time
}

// handshake does not wait past ctx, which the SDK does for a server that never opens its event stream.
func (c *connection) handshake(ctx context.Context, client *sdk.Client, transport sdk.Transport, version string) error {
	type outcome struct {
		session *sdk.ClientSession
		err     error
	}
	done := make(chan outcome)
	go func() {
		session, err := client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
		select {
		case done <- outcome{session, err}:
		case <-ctx.Done():
			if err == nil {
				_ = session.Close()
			}
		}
	}()
	select {
	case o := <-done:
		c.session = o.session
		return o.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// unasked counts one notification, request or stray line from the server.
func (c *connection) unasked() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.windowStart) > floodWindow {
		c.noise, c.windowStart = 0, time.Now()
	}
	if c.noise++; c.noise == floodCount {
		c.end(fmt.Errorf("it sent a flood of %d messages that nobody asked for, and was stopped", floodCount))
	}
}

func (c *connection) SetRoots(folders []string) { c.roots.set(folders) }

func (c *connection) Ended() <-chan struct{} { return c.life.Done() }
func (c *connection) Err() error             { return context.Cause(c.life) }

func (c *connection) Close() {
	c.closing.Do(func() {
		c.end(errors.New("its connection was closed"))
		if c.session != nil {
			_ = c.session.Close() // nothing is left to do about a server that objects
		}
		c.release()
	})
}
