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
func (c Connector) Connect(ctx context.Context, endpoint ports.MCPEndpoint, changed func()) (ports.MCPConnection, error) {
	conn, err := c.negotiate(ctx, endpoint, &signedIn{tokens: c.Tokens, endpoint: endpoint}, changed)
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// negotiate tries the handshake before the newer protocol that has none, because
// many servers hang or exit if their first request is any other.
func (c Connector) negotiate(ctx context.Context, endpoint ports.MCPEndpoint, oauth auth.OAuthHandler, changed func()) (*connection, error) {
	conn, err := c.open(ctx, endpoint, oauth, lastWithHandshake, changed)
	outdated := []int64{sdk.CodeUnsupportedProtocolVersion, sdk.CodeHeaderMismatch, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams, jsonrpc.CodeInvalidRequest}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && slices.Contains(outdated, refusal.Code) {
		return c.open(ctx, endpoint, oauth, "", changed)
	}
	return conn, err
}

func (c Connector) open(ctx context.Context, endpoint ports.MCPEndpoint, oauth auth.OAuthHandler, version string, changed func()) (*connection, error) {
	conn := &connection{timeout: cmp.Or(endpoint.Timeout, defaultTimeout), progress: map[string]func(string){}}
	conn.life, conn.end = context.WithCancelCause(context.Background())
	var transport sdk.Transport
	if endpoint.URL != "" {
		transport = conn.overHTTP(c.Network, endpoint, oauth)
	} else if child, err := conn.startChild(c.Processes, endpoint); err == nil {
		transport = child
	} else {
		return nil, err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "icode", Version: c.Version}, &sdk.ClientOptions{
		Capabilities:                &sdk.ClientCapabilities{},
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { changed() },
		PromptListChangedHandler:    func(context.Context, *sdk.PromptListChangedRequest) { changed() },
		ProgressNotificationHandler: conn.progressed,
	})
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			conn.unasked()
			return next(ctx, method, request)
		}
	})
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

// connection implements ports.MCPConnection.
type connection struct {
	session *sdk.ClientSession
	timeout time.Duration
	life    context.Context
	end     context.CancelCauseFunc
	release func() // frees what the transport holds
	closing sync.Once

	mu          sync.Mutex
	calls       int
	progress    map[string]func(string) // by token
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
