package ports

import "time"

// MCPServer is an MCP server as it is configured.
type MCPServer struct {
	Name        string
	Description string
	// Source is "plugin", "user", "project", "agent" or "editor".
	Source string
	// Folder holds the file of a project's server, which starts there.
	Folder   string `json:"-"`
	Disabled bool
	// Problem is the fault in its entry, if any, which costs only this server.
	Problem string
	// Variables says which references to environment variables it may hold.
	Variables MCPVariables
	MCPEndpoint
	MCPExposure
}

// MCPVariables says where variables are filled in. With none set, all is literal.
type MCPVariables struct {
	Env, Headers bool // {{NAME}} there
	Shell        bool // ${NAME} and ${NAME:-default}, also in the command and the URL
}

// MCPEndpoint says how to reach a server: by its Command, or at its URL. Two that
// are equal can share a connection.
type MCPEndpoint struct {
	Command  string
	Args     []string
	Env      map[string]string
	Dir      string
	Encoding string // of its streams; "" is UTF-8

	URL        string
	Headers    map[string]string
	SkipVerify bool
	NoProxy    bool
	// KeepSession leaves the server's session open at the end.
	KeepSession bool
	OAuth       MCPOAuth

	Roots MCPRoots
	// Timeout limits the silence after a request; 0 is the default.
	Timeout time.Duration
}

// MCPRoots says whether a server is told of the workspace's folders.
type MCPRoots int

// The choices of roots.
const (
	MCPRootsByDefault MCPRoots = iota // unless its arguments name a folder
	MCPRootsOn
	MCPRootsOff
)

// MCPOAuth says how to sign in, where a server does not settle that itself.
type MCPOAuth struct {
	// ClientID and ClientSecret are of a client that was registered by hand.
	ClientID, ClientSecret string
	// MetadataURL is the address of a client metadata document.
	MetadataURL  string
	CallbackHost string
	CallbackPort int
	Scopes       []string
	// ClientCredentials signs in as the client itself, with no user.
	ClientCredentials bool
}

// MCPExposure says what the model sees of a server.
type MCPExposure struct {
	Prefix string
	// Allowed lists the tools to offer, by the server's names; nil is all.
	Allowed []string
	// OnDemand offers only AlwaysLoad, and tools that list and load the rest.
	OnDemand   bool
	AlwaysLoad []string

	NoPrompts, NoInstructions bool
	// ResultTokens caps a result: 0 is the default, and below 0 there is no cap.
	ResultTokens int
}
