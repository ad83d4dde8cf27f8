package ports

import (
	"context"
	"encoding/json"
	"errors"
)

// MCPConnector reaches MCP servers.
type MCPConnector interface {
	// Connect returns after the handshake; ctx does not bound the connection.
	// Roots are the workspace's folders. Changed is called when the server's offer
	// is out of date, and must not wait.
	Connect(ctx context.Context, endpoint MCPEndpoint, roots []string, changed func()) (MCPConnection, error)
}

// MCPConnection is one session with a server. It is safe for concurrent use. Its
// errors are clauses about the server, such as "it exited with status 1".
type MCPConnection interface {
	Offer(ctx context.Context) (MCPOffer, error)
	Send(ctx context.Context, request MCPRequest) (MCPResult, error)
	// SetRoots tells the server of the workspace's folders, if they have changed.
	SetRoots(roots []string)
	// Ended is closed once the connection is of no more use; Err then says why.
	Ended() <-chan struct{}
	Err() error
	// Close returns when the server's processes are gone.
	Close()
}

var (
	// ErrMCPSessionLost says that the server did not take a request, because its
	// session is over. The request can be sent again on a new connection.
	ErrMCPSessionLost = errors.New("it has forgotten the session")
	// ErrMCPSignIn says that the server wants the user to sign in.
	ErrMCPSignIn = errors.New("it needs you to sign in")
)

// MCPOffer is what a server has, as it describes it.
type MCPOffer struct {
	Instructions string
	Tools        []MCPTool
	// Cut says why the list of tools is not whole, if it is not.
	Cut string
	// Resources is nil if the server has no means to read any.
	Resources *MCPResources
}

// MCPTool is a server's tool, or a prompt of its in the form of a tool.
type MCPTool struct {
	Name, Description string
	Schema            json.RawMessage
	ReadOnly          bool
	Prompt            bool
	// Parameters are a prompt's, in their order.
	Parameters []MCPParameter
}

// MCPParameter is something that a prompt takes.
type MCPParameter struct {
	Name     string
	Required bool
}

// MCPResources lists what can be read of a server.
type MCPResources struct {
	Listed []MCPResource
	// Cut says why the list is not whole, if it is not.
	Cut string
}

// MCPResource is a resource, or a template for the addresses of many.
type MCPResource struct {
	URI, Name, Description string
	Template               bool
}

// MCPAction is what a request asks of a server.
type MCPAction int

// The actions.
const (
	MCPCallTool MCPAction = iota
	MCPGetPrompt
	MCPReadResource
	MCPListResources
)

// MCPRequest is one request to a server.
type MCPRequest struct {
	Action MCPAction
	// Name is a tool's or a prompt's, or the address of a resource.
	Name      string
	Arguments json.RawMessage
	// Progress, if set, is told how a tool is getting on.
	Progress func(string)
	// Elicit answers what the server asks of the user meanwhile. Without it, that is declined.
	Elicit func(context.Context, MCPElicitation) MCPReply
}

// MCPElicitation is a server's question to the user.
type MCPElicitation struct {
	Message string
	Schema  json.RawMessage
}

// MCPReply answers an MCPElicitation.
type MCPReply struct {
	Verdict MCPVerdict
	Values  map[string]any
}

// MCPVerdict is what became of an elicitation, in the protocol's words.
type MCPVerdict string

// The verdicts on an elicitation.
const (
	MCPAccept  MCPVerdict = "accept"
	MCPDecline MCPVerdict = "decline"
	MCPCancel  MCPVerdict = "cancel" // no choice was made
)

// MCPResult is what a request gave.
type MCPResult struct {
	Texts      []string
	Images     [][]byte // image files, unchecked
	Structured json.RawMessage
	Failed     bool
	// Links says that it points to resources.
	Links bool
	// Resources answers MCPListResources.
	Resources MCPResources
}

// MCPProbe tries out servers apart from any session.
type MCPProbe interface {
	// Test connects to the server that an entry of tools.mcp describes.
	Test(ctx context.Context, entry Node) ServerInfo
}

// InToolName reports whether every provider takes a character in a tool's name.
func InToolName(r rune) bool {
	return r == '_' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
