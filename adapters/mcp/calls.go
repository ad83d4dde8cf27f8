package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"icode/domain/clip"
	"icode/ports"
)

// calls takes what a server sends during a request to whoever made that request.
type calls struct {
	mu       sync.Mutex
	made     int
	open     []*call // the oldest first
	asking   int     // questions that wait for the user
	answered time.Time
}

// call is a request that has yet to be answered.
type call struct {
	ports.MCPRequest
	token string
	ctx   context.Context
	alive func()
}

type callKey struct{}

// begin gives the context and the progress token to make a request with.
func (c *calls) begin(ctx context.Context, request ports.MCPRequest, alive func()) (context.Context, string, func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.made++
	next := &call{MCPRequest: request, token: strconv.Itoa(c.made), ctx: ctx, alive: alive}
	c.open = append(c.open, next)
	return context.WithValue(ctx, callKey{}, next), next.token, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.open = slices.DeleteFunc(c.open, func(other *call) bool { return other == next })
	}
}

func (c *calls) withToken(token string) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.open, func(open *call) bool { return open.token == token }); i >= 0 {
		return c.open[i]
	}
	return nil
}

func (c *calls) progressed(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
	news := cmp.Or(request.Params, &sdk.ProgressNotificationParams{})
	about := c.withToken(fmt.Sprint(news.ProgressToken))
	if about == nil {
		return
	}
	about.alive()
	text := fmt.Sprint(news.Progress)
	if news.Total > 0 {
		text += fmt.Sprint(" of ", news.Total)
	}
	if about.Progress != nil {
		about.Progress(clip.Line(cmp.Or(news.Message, text), 200) + "\n")
	}
}

// elicit declines a question that comes between requests, when no turn is there to ask it in.
func (c *calls) elicit(ctx context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	owner := c.ownerOf(ctx)
	if owner == nil || owner.Elicit == nil || request.Params.Mode == "url" {
		return &sdk.ElicitResult{Action: string(ports.MCPDecline)}, nil
	}
	c.countAsking(1)
	defer c.countAsking(-1)
	asking, cancel := context.WithCancel(owner.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	schema, _ := json.Marshal(request.Params.RequestedSchema) // it came as JSON
	reply := owner.Elicit(asking, ports.MCPElicitation{Message: request.Params.Message, Schema: schema})
	return &sdk.ElicitResult{Action: string(reply.Verdict), Content: reply.Values}, nil
}

// ownerOf finds the request that a question belongs to. Only the newer protocol
// tells; under the older, it is taken to be the latest.
func (c *calls) ownerOf(ctx context.Context) *call {
	if owner, ok := ctx.Value(callKey{}).(*call); ok {
		return owner
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.open) == 0 {
		return nil
	}
	return c.open[len(c.open)-1]
}

func (c *calls) countAsking(change int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.asking, c.answered = c.asking+change, time.Now()
}

// sinceAnswer is how long the server has not been waiting for the user.
func (c *calls) sinceAnswer() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asking > 0 {
		return 0
	}
	return time.Since(c.answered)
}
