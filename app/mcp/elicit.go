package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"icode/domain/clip"
	"icode/domain/mcp"
	"icode/domain/termtext"
	"icode/ports"
)

const (
	// maxElicitations is how often a server may ask during one request.
	maxElicitations = 10
	// maxTries is how often a form is shown while its answers do not fit.
	maxTries = 3
)

// elicitor puts to the user what a server asks during one request.
type elicitor struct {
	server string
	ask    func(context.Context, ports.Question) (ports.Answer, error)
	mask   func(string) string

	asked atomic.Int32
	// unmet is why a question got no answer, if one did not.
	unmet atomic.Pointer[string]
}

func (e *elicitor) elicit(ctx context.Context, elicitation ports.MCPElicitation) ports.MCPReply {
	if e.asked.Add(1) > maxElicitations {
		return e.refuse(ports.MCPDecline, "it asked too often")
	}
	form, err := mcp.NewForm(e.server, elicitation, e.clean)
	if err != nil {
		return e.refuse(ports.MCPDecline, err.Error())
	}
	for range maxTries {
		question := ports.Question{ID: rand.Text(), Agent: "The MCP server " + e.server, Form: form.Open()}
		answer, err := e.ask(ctx, question)
		switch {
		case errors.Is(err, ports.ErrNobodyToAsk):
			return e.refuse(ports.MCPDecline, err.Error())
		case err != nil:
			return e.refuse(ports.MCPCancel, "no answer came in time")
		case answer.Verdict == ports.Decline, form.Declines(answer.Choices):
			return e.refuse(ports.MCPDecline, "the user declined")
		}
		if values, whole := form.Fill(answer.Choices); whole {
			return ports.MCPReply{Verdict: ports.MCPAccept, Values: values}
		}
	}
	return e.refuse(ports.MCPCancel, "the user's answers did not fit its form")
}

// clean masks a text once its colours, which could split a secret, are gone, and before it is cut.
func (e *elicitor) clean(text string, limit int) string {
	text = strings.TrimSpace(termtext.Safe(e.mask(termtext.Plain(text))))
	if len(text) > limit {
		return clip.Head(text, limit) + "…"
	}
	return text
}

func (e *elicitor) refuse(verdict ports.MCPVerdict, why string) ports.MCPReply {
	e.unmet.Store(&why)
	return ports.MCPReply{Verdict: verdict}
}

// remark tells the model why a result may be less than it wanted.
func (e *elicitor) remark() string {
	if why := e.unmet.Load(); why != nil {
		return fmt.Sprintf("\n[The server asked the user for input and got none: %s]", *why)
	}
	return ""
}
