package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"icode/domain/clip"
	"icode/ports"
)

const (
	maxErrorBytes = 2000
	badStatus     = "it answered with HTTP status"
	// maxTimeouts is how many timeouts a request may last, whatever progress it reports.
	maxTimeouts = 120
)

// request runs work under the timeout, which alive starts afresh, and words its failure.
// The time that the user takes over a server's question does not count.
func (c *connection) request(outer context.Context, work func(ctx context.Context, alive func()) error) error {
	var fate delivery
	ctx, cancel := context.WithCancel(context.WithValue(outer, deliveryKey{}, &fate))
	defer cancel()
	var timer *time.Timer
	timer = time.AfterFunc(math.MaxInt64, func() { // it starts once the variable is set
		if left := c.timeout - c.calls.sinceAnswer(); left > 0 && ctx.Err() == nil {
			timer.Reset(left)
		} else {
			cancel()
		}
	})
	timer.Reset(c.timeout)
	defer timer.Stop()
	wasOver, began := c.Err() != nil, time.Now()
	err := work(ctx, func() {
		if time.Since(began)/maxTimeouts < c.timeout {
			timer.Reset(c.timeout)
		}
	})
	_, refused := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil:
		return nil
	case outer.Err() != nil:
		return outer.Err()
	case fate.forgotten.Load(), wasOver && c.session != nil:
		return ports.ErrMCPSessionLost
	case refused && c.session == nil && ctx.Err() == nil: // a child exits after a failed handshake, which says less
	case c.Err() != nil && !errors.Is(c.Err(), ports.ErrMCPSessionLost):
		return c.Err()
	case ctx.Err() != nil:
		return fmt.Errorf("it did not answer within %v; raise its timeout if it needs longer", c.timeout)
	}
	return explain(err, int(fate.status.Load()))
}

// failure is an error in our words that still wraps the SDK's.
type failure struct {
	text  string
	cause error
}

func (f failure) Error() string { return clip.Head(f.text, maxErrorBytes) }
func (f failure) Unwrap() error { return f.cause }

// explain leaves out the address, which may hold a key.
func explain(err error, status int) error {
	if own, ok := errors.AsType[failure](err); ok {
		return own
	}
	if errors.Is(err, ports.ErrMCPSignIn) {
		return ports.ErrMCPSignIn
	}
	if network, ok := errors.AsType[*url.Error](err); ok {
		return failure{"it cannot be reached: " + network.Err.Error(), network.Err}
	}
	if status >= 300 {
		return failure{fmt.Sprintf("%s %d (%v)", badStatus, status, err), err}
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return failure{"it answered with an error: " + refusal.Message, err}
	}
	return failure{"it broke the protocol or the connection: " + err.Error(), err}
}

// Send implements ports.MCPConnection.
func (c *connection) Send(ctx context.Context, request ports.MCPRequest) (result ports.MCPResult, err error) {
	if request.Action == ports.MCPListResources {
		result.Resources, err = c.resources(ctx)
		return result, err
	}
	err = c.request(ctx, func(ctx context.Context, alive func()) error {
		ctx, token, done := c.calls.begin(ctx, request, alive)
		defer done()
		switch request.Action {
		case ports.MCPGetPrompt:
			return c.getPrompt(ctx, request, &result)
		case ports.MCPReadResource:
			return c.readResource(ctx, request.Name, &result)
		default:
			return c.callTool(ctx, request, token, &result)
		}
	})
	return result, err
}

func (c *connection) callTool(
	ctx context.Context, request ports.MCPRequest, token string, result *ports.MCPResult,
) error {
	reply, err := c.session.CallTool(ctx, &sdk.CallToolParams{
		Name: request.Name, Arguments: request.Arguments, Meta: sdk.Meta{"progressToken": token},
	})
	if err != nil {
		return err
	}
	result.Failed = reply.IsError
	for _, content := range reply.Content {
		add(result, content)
	}
	if reply.StructuredContent != nil {
		result.Structured, err = json.Marshal(reply.StructuredContent)
	}
	return err
}

func (c *connection) getPrompt(ctx context.Context, request ports.MCPRequest, result *ports.MCPResult) error {
	reply, err := c.session.GetPrompt(ctx, &sdk.GetPromptParams{Name: request.Name, Arguments: texts(request.Arguments)})
	if err != nil {
		return err
	}
	for _, message := range reply.Messages {
		if message != nil {
			add(result, message.Content)
		}
	}
	return nil
}

func (c *connection) readResource(ctx context.Context, uri string, result *ports.MCPResult) error {
	reply, err := c.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
	if err != nil {
		return err
	}
	for _, contents := range reply.Contents {
		add(result, &sdk.EmbeddedResource{Resource: contents})
	}
	return nil
}

// texts gives a prompt's arguments the only type that they can have.
func texts(arguments json.RawMessage) map[string]string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(arguments, &fields) // the gate passes only objects
	all := map[string]string{}
	for name, value := range fields {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		all[name] = text
	}
	return all
}
