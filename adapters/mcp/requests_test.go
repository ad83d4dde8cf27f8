package mcp

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"icode/adapters/proc"
	"icode/ports"
	"icode/test/fakemcp"
)

func TestProgressCannotKeepARequestGoingForever(t *testing.T) {
	c := &connection{life: t.Context(), timeout: 5 * time.Millisecond}
	err := c.request(t.Context(), func(ctx context.Context, alive func()) error {
		for ctx.Err() == nil {
			alive()
		}
		return ctx.Err()
	})
	if err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Errorf("got %v", err)
	}
}

func TestTheUsersTimeOverAQuestionIsNotTheServers(t *testing.T) {
	self, _ := os.Executable()
	endpoint := ports.MCPEndpoint{Command: self, Args: fakemcp.Config{}.Args(), Dir: t.TempDir()}
	conn, err := Connector{Processes: proc.New()}.Connect(t.Context(), endpoint, nil, func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	const timeout = time.Second
	conn.(*connection).timeout = timeout // only now, since a start may be slow

	result, err := conn.Send(t.Context(), ports.MCPRequest{
		Name: "elicit", Arguments: json.RawMessage(`{"message":"Sure?"}`),
		Elicit: func(ctx context.Context, _ ports.MCPElicitation) ports.MCPReply {
			slow, cancel := context.WithTimeout(ctx, timeout*3/2)
			defer cancel()
			<-slow.Done()
			return ports.MCPReply{Verdict: ports.MCPAccept}
		},
	})

	if err != nil || !strings.Contains(result.Texts[0], `"action":"accept"`) {
		t.Errorf("got %v, %v", result.Texts, err)
	}
}
