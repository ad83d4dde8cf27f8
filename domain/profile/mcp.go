package profile

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"icode/ports"
)

const (
	maxServerName   = 100
	maxPrefix       = 49 // leaves room for "_list_mcp_tools"
	minResultTokens = 100
	maxTimeout      = 24 * time.Hour
	// minMilliseconds is the least timeout in a JSON file that is not in seconds.
	minMilliseconds = 1000
)

func mcpServers(d *ports.Decoder, node ports.Node) []ports.MCPServer {
	var servers []ports.MCPServer
	for _, item := range d.List(node) {
		server := MCPServer(d, item)
		server.Source = "agent"
		if slices.ContainsFunc(servers, func(other ports.MCPServer) bool { return strings.EqualFold(other.Name, server.Name) }) {
			d.Fail(item, "two MCP servers are named %q; rename one", server.Name)
		}
		servers = append(servers, server)
	}
	return servers
}

// MCPServer decodes a server's entry, in a profile's keys or those that other
// programs write. A fault in it becomes the server's Problem.
func MCPServer(d *ports.Decoder, node ports.Node) ports.MCPServer {
	var own ports.Decoder
	own.Map(node, "name", "description", "transport", "type", "enabled", "enable", "disabled",
		"timeout", "request_timeout", "roots",
		"command", "args", "env", "cwd", "encoding",
		"url", "serverUrl", "httpUrl",
		"headers", "resolve_header_templates", "verify_ssl", "terminate_on_close", "bypass_proxy", "oauth",
		"tool_name_prefix", "allowed_tools", "use_progressive_disclosure", "always_load",
		"load_prompts", "expose_instructions", "max_tool_result_tokens")
	server := ports.MCPServer{
		Name:        serverName(&own, node.Get("name")),
		Description: own.Text(node.Get("description")),
		Disabled:    own.Bool(node.Get("disabled"), !own.Bool(node.Get("enabled"), own.Bool(node.Get("enable"), true))),
		Variables:   ports.MCPVariables{Env: true, Headers: own.Bool(node.Get("resolve_header_templates"), true)},
		MCPEndpoint: mcpEndpoint(&own, node),
		MCPExposure: mcpExposure(&own, node),
	}
	if own.Err != nil {
		server.Name, server.Problem = cmp.Or(server.Name, node.Key), own.Err.Error()
	}
	d.Warnings, d.Unknown = append(d.Warnings, own.Warnings...), append(d.Unknown, own.Unknown...)
	return server
}

// MCPServerInJSON decodes an entry of a JSON file, which other programs read too. Those take
// ${NAME} for a variable, and count the timeout in milliseconds.
func MCPServerInJSON(d *ports.Decoder, node ports.Node) ports.MCPServer {
	timeout := node.Get("timeout")
	if number := new(ports.Decoder).Float(timeout, 0); number >= minMilliseconds {
		timeout.Text = strconv.FormatFloat(min(number/1000, maxTimeout.Seconds()), 'f', -1, 64)
		node = node.With("timeout", timeout)
	}
	server := MCPServer(d, node)
	server.Variables.Shell = true
	return server
}

// firstOf is the value under the first of a key's spellings that an entry has.
func firstOf(node ports.Node, keys ...string) ports.Node {
	for _, key := range keys {
		if value := node.Get(key); value.Kind != ports.NodeNull {
			return value
		}
	}
	return node.Get(keys[0])
}

func addressOf(node ports.Node) ports.Node { return firstOf(node, "url", "serverUrl", "httpUrl") }

func serverName(d *ports.Decoder, node ports.Node) string {
	name := d.Text(node)
	if name == "" || len(name) > maxServerName || strings.ContainsFunc(name, unicode.IsControl) {
		d.Fail(node, "the server needs a name, on one line of at most %d bytes", maxServerName)
		return ""
	}
	return name
}

func mcpEndpoint(d *ports.Decoder, node ports.Node) (endpoint ports.MCPEndpoint) {
	transport := firstOf(node, "transport", "type")
	hasCommand, hasURL := d.Text(node.Get("command")) != "", d.Text(addressOf(node)) != ""
	switch kind := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(d.Text(transport))); {
	case kind == "" && hasCommand == hasURL:
		d.Fail(node, "the server needs either a command or a url")
	case kind == "stdio", kind == "" && hasCommand:
		endpoint = stdioEndpoint(d, node)
	case kind == "http", kind == "streamablehttp", kind == "":
		endpoint = httpEndpoint(d, node)
	case kind == "sse":
		d.Fail(transport, "the old SSE transport is not supported; use http with the server's streamable address, which often ends in /mcp")
	default:
		d.Fail(transport, "%s is %s; write stdio or http", transport.Key, transport.Describe())
	}
	if roots := node.Get("roots"); d.Bool(roots, false) {
		endpoint.Roots = ports.MCPRootsOn
	} else if roots.Kind != ports.NodeNull {
		endpoint.Roots = ports.MCPRootsOff
	}
	timeout := firstOf(node, "timeout", "request_timeout")
	seconds := d.Float(timeout, 0)
	if timeout.Kind != ports.NodeNull && (seconds < 0.001 || seconds > maxTimeout.Seconds()) {
		d.Fail(timeout, "%s is %s; write seconds, above 0 and up to a day", timeout.Key, timeout.Describe())
	}
	endpoint.Timeout = time.Duration(seconds * float64(time.Second))
	return endpoint
}

func stdioEndpoint(d *ports.Decoder, node ports.Node) ports.MCPEndpoint {
	endpoint := ports.MCPEndpoint{
		Command:  d.Text(node.Get("command")),
		Env:      textMap(d, node.Get("env")),
		Dir:      d.Text(node.Get("cwd")),
		Encoding: d.Text(node.Get("encoding")),
	}
	if endpoint.Command == "" {
		d.Fail(node, "a stdio server needs a command")
	}
	for _, item := range d.List(node.Get("args")) {
		d.Text(item) // only checks it: an argument keeps its spaces, and may be empty
		endpoint.Args = append(endpoint.Args, item.Text)
	}
	return endpoint
}

func httpEndpoint(d *ports.Decoder, node ports.Node) ports.MCPEndpoint {
	endpoint := ports.MCPEndpoint{
		URL:         d.Text(addressOf(node)),
		Headers:     textMap(d, node.Get("headers")),
		SkipVerify:  !d.Bool(node.Get("verify_ssl"), true),
		KeepSession: !d.Bool(node.Get("terminate_on_close"), true),
		NoProxy:     d.Bool(node.Get("bypass_proxy"), false),
		OAuth:       mcpOAuth(d, node.Get("oauth")),
	}
	address, err := url.Parse(endpoint.URL)
	if valid := err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https"); !valid && !strings.Contains(endpoint.URL, "${") {
		d.Fail(addressOf(node), "an http server needs a url that starts with https:// or http://")
	}
	return endpoint
}

func mcpOAuth(d *ports.Decoder, node ports.Node) ports.MCPOAuth {
	d.Map(node, "clientId", "clientSecret", "clientMetadataUrl", "callbackHost", "callbackPort", "scopes", "grantType")
	document, host, grant := node.Get("clientMetadataUrl"), node.Get("callbackHost"), node.Get("grantType")
	oauth := ports.MCPOAuth{
		ClientID: d.Text(node.Get("clientId")), ClientSecret: d.Text(node.Get("clientSecret")),
		MetadataURL: d.Text(document), CallbackHost: d.Text(host), CallbackPort: d.Int(node.Get("callbackPort"), 0),
		ClientCredentials: d.Text(grant) == "client_credentials",
	}
	if scopes := node.Get("scopes"); scopes.Kind == ports.NodeList {
		oauth.Scopes = d.Texts(scopes)
	} else if text := d.Text(scopes); text != "" {
		oauth.Scopes = strings.Fields(text)
	}
	address, err := url.Parse(oauth.MetadataURL)
	isDocument := err == nil && address.Scheme == "https" && strings.Trim(address.Path, "/") != ""
	switch {
	case oauth.MetadataURL != "" && !isDocument && !strings.Contains(oauth.MetadataURL, "${"):
		d.Fail(document, "%s is %s; write the https:// address of the document, with its path",
			document.Key, document.Describe())
	case !slices.Contains([]string{"", "localhost", "127.0.0.1"}, oauth.CallbackHost):
		d.Fail(host, "%s is %s; write localhost or 127.0.0.1", host.Key, host.Describe())
	case !slices.Contains([]string{"", "authorization_code", "client_credentials"}, d.Text(grant)):
		d.Fail(grant, "%s is %s; write authorization_code or client_credentials", grant.Key, grant.Describe())
	case oauth.ClientCredentials && (oauth.ClientID == "" || oauth.ClientSecret == ""):
		d.Fail(grant, "client_credentials needs a clientId and a clientSecret")
	}
	return oauth
}

func textMap(d *ports.Decoder, node ports.Node) map[string]string {
	if node.Kind != ports.NodeMap {
		d.Map(node)
		return nil
	}
	texts := map[string]string{}
	for _, field := range node.Fields {
		d.Text(field.Value)
		texts[field.Name] = field.Value.Text
	}
	return texts
}

func mcpExposure(d *ports.Decoder, node ports.Node) ports.MCPExposure {
	prefix, limit := node.Get("tool_name_prefix"), node.Get("max_tool_result_tokens")
	exposure := ports.MCPExposure{
		Prefix:         d.Text(prefix),
		OnDemand:       d.Bool(node.Get("use_progressive_disclosure"), false),
		AlwaysLoad:     d.Texts(node.Get("always_load")),
		NoPrompts:      !d.Bool(node.Get("load_prompts"), true),
		NoInstructions: !d.Bool(node.Get("expose_instructions"), true),
		ResultTokens:   d.Int(limit, 0),
	}
	if allowed := node.Get("allowed_tools"); allowed.Kind != ports.NodeNull {
		exposure.Allowed = append([]string{}, d.Texts(allowed)...)
	}
	if text := exposure.Prefix; len(text) > maxPrefix || strings.Trim(text, "_-") != text || strings.ContainsFunc(text, func(r rune) bool { return !ports.InToolName(r) }) {
		d.Fail(prefix, "%s is %s; write up to %d letters, digits, - and _, with a letter or digit at each end", prefix.Key, prefix.Describe(), maxPrefix)
	}
	switch {
	case limit.Kind == ports.NodeNull:
	case exposure.ResultTokens == 0:
		exposure.ResultTokens = -1
	case exposure.ResultTokens < minResultTokens:
		d.Fail(limit, "%s is %s; write at least %d, or 0 for no limit", limit.Key, limit.Describe(), minResultTokens)
	}
	return exposure
}
