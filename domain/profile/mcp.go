package profile

import (
	"cmp"
	"net/url"
	"slices"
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
		"timeout", "request_timeout",
		"command", "args", "env", "cwd", "encoding",
		"url", "headers", "resolve_header_templates", "verify_ssl", "terminate_on_close", "bypass_proxy", "oauth",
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

func serverName(d *ports.Decoder, node ports.Node) string {
	name := d.Text(node)
	if name == "" || len(name) > maxServerName || strings.ContainsFunc(name, unicode.IsControl) {
		d.Fail(node, "the server needs a name, on one line of at most %d bytes", maxServerName)
		return ""
	}
	return name
}

func mcpEndpoint(d *ports.Decoder, node ports.Node) (endpoint ports.MCPEndpoint) {
	transport := node.Get("transport")
	if transport.Kind == ports.NodeNull {
		transport = node.Get("type")
	}
	hasCommand, hasURL := d.Text(node.Get("command")) != "", d.Text(node.Get("url")) != ""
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
	timeout := node.Get("timeout")
	if timeout.Kind == ports.NodeNull {
		timeout = node.Get("request_timeout")
	}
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
	oauth := d.Map(node.Get("oauth"), "clientId", "clientSecret", "callbackPort")
	endpoint := ports.MCPEndpoint{
		URL:         d.Text(node.Get("url")),
		Headers:     textMap(d, node.Get("headers")),
		SkipVerify:  !d.Bool(node.Get("verify_ssl"), true),
		KeepSession: !d.Bool(node.Get("terminate_on_close"), true),
		NoProxy:     d.Bool(node.Get("bypass_proxy"), false),
		OAuth: ports.MCPOAuth{
			ClientID: d.Text(oauth.Get("clientId")), ClientSecret: d.Text(oauth.Get("clientSecret")),
			CallbackPort: d.Int(oauth.Get("callbackPort"), 0),
		},
	}
	address, err := url.Parse(endpoint.URL)
	if valid := err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https"); !valid && !strings.Contains(endpoint.URL, "${") {
		d.Fail(node.Get("url"), "an http server needs a url that starts with https:// or http://")
	}
	return endpoint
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
