package acp

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"icode/ports"
)

// patience is how long a client may take to react to a request that needs no person.
const patience = 1500 * time.Millisecond

var errDropped = errors.New("the client ignores the requests that it does not know")

// client is the editor at the other end, and what is known of it.
type client struct {
	conn *sdk.Connection
	// log is the one that a client keeps of its agent.
	log     func(...ports.Warning)
	offered atomic.Pointer[sdk.ClientCapabilities]

	// Some clients answer an unknown request with an error, and some never. One that
	// is asked for nothing shows which it is, and attentive is closed once it answers.
	probe         func()
	attentive     chan struct{}
	markAttentive func()
}

func newClient(log func(...ports.Warning)) *client {
	c := &client{log: log, attentive: make(chan struct{})}
	c.offered.Store(&sdk.ClientCapabilities{})
	c.markAttentive = sync.OnceFunc(func() { close(c.attentive) })
	c.probe = sync.OnceFunc(func() {
		go func() {
			_, _ = sdk.SendRequest[none](c.conn, context.Background(), "_chrys/ping", none{}) // an error is an answer
			c.markAttentive()
		}()
	})
	return c
}

func (c *client) capabilities() sdk.ClientCapabilities { return *c.offered.Load() }

// offersExtension reports whether the client has set a flag in the _meta of its capabilities.
func (c *client) offersExtension(name string) bool {
	return string(c.capabilities().Meta[name]) == "true"
}

func (c *client) sessionCapabilities() sdk.ClientSessionCapabilities {
	if offered := c.capabilities().Session; offered != nil {
		return *offered
	}
	return sdk.ClientSessionCapabilities{}
}

func (c *client) isAttentive() bool {
	select {
	case <-c.attentive:
		return true
	default:
		return false
	}
}

// provesAttentive waits a moment for the client to show that it answers whatever it is asked.
func (c *client) provesAttentive(ctx context.Context) bool {
	if c.isAttentive() {
		return true
	}
	c.probe()
	select {
	case <-c.attentive:
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return c.isAttentive()
}

// requestExtension sends a request that the client has not said that it takes. An
// attentive client has as long as it needs, and any other only a moment.
func requestExtension[R any](ctx context.Context, c *client, method string, params object) (R, error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	if !c.provesAttentive(ctx) { // first, since a client may read nothing more while it shows a dialog
		go func() {
			if !c.provesAttentive(ctx) {
				giveUp(errDropped)
			}
		}()
	}
	response, err := sdk.SendRequest[R](c.conn, ctx, method, params)
	if err != nil && ctx.Err() != nil {
		return response, context.Cause(ctx)
	}
	c.markAttentive()
	return response, err
}
