package profile

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"icode/ports"
)

const maxFallbacks = 5

// webSearch checks each key by itself. Whether they fit together is found when the agent starts.
func webSearch(d *ports.Decoder, node ports.Node) ports.WebSearchOptions {
	d.Map(node, "mode", "provider", "fallback_chain", "providers", "num_results", "timeout_seconds")
	chain := node.Get("fallback_chain")
	options := ports.WebSearchOptions{
		Mode:           webMode(d, node.Get("mode"), ports.WebAuto, "auto provider off"),
		Provider:       d.Text(node.Get("provider")),
		Chain:          d.Texts(chain),
		Results:        upTo(d, node.Get("num_results"), ports.MaxWebResults),
		TimeoutSeconds: upTo(d, node.Get("timeout_seconds"), ports.MaxWebSeconds),
	}
	if len(options.Chain) > maxFallbacks || len(slices.Compact(slices.Sorted(slices.Values(options.Chain)))) < len(options.Chain) {
		d.Fail(chain, "%s may list at most %d providers, each once", chain.Key, maxFallbacks)
	}
	for _, field := range entries(d, node.Get("providers")) {
		id := field.Name
		if id == "" || len(id) > 64 || id[0] < 'a' || id[0] > 'z' || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
			d.Fail(field.Value, "%.70q cannot be a provider's id; use up to 64 of a-z, 0-9, _ and -, starting with a letter", id)
		}
		if options.Providers == nil {
			options.Providers = map[string]ports.SearchProvider{}
		}
		options.Providers[id] = searchProvider(d, field.Value)
	}
	return options
}

func webFetch(d *ports.Decoder, node ports.Node) ports.WebFetchOptions {
	d.Map(node, "mode", "max_tokens", "timeout_seconds")
	return ports.WebFetchOptions{
		Mode:           webMode(d, node.Get("mode"), ports.WebOn, "on off"),
		MaxTokens:      upTo(d, node.Get("max_tokens"), ports.MaxWebTokens),
		TimeoutSeconds: upTo(d, node.Get("timeout_seconds"), ports.MaxWebSeconds),
	}
}

func webMode(d *ports.Decoder, node ports.Node, whenTrue ports.WebMode, modes string) ports.WebMode {
	switch on, isSwitch := node.Bool(); {
	case on:
		return whenTrue
	case isSwitch:
		return ports.WebOff
	}
	return ports.WebMode(oneOf(d, node, modes))
}

// oneOf reads one of some words, in any letter case, or nothing.
func oneOf(d *ports.Decoder, node ports.Node, choices string) string {
	text := d.Text(node)
	for choice := range strings.FieldsSeq(choices) {
		if strings.EqualFold(choice, text) {
			return choice
		}
	}
	if text != "" {
		d.Fail(node, "%s is %s; write one of %s", node.Key, node.Describe(), strings.ReplaceAll(choices, " ", ", "))
	}
	return ""
}

func upTo(d *ports.Decoder, node ports.Node, limit int) int {
	n := d.Int(node, 0)
	if node.Kind != ports.NodeNull && (n < 1 || n > limit) {
		d.Fail(node, "%s is %s; write a number from 1 to %d", node.Key, node.Describe(), limit)
	}
	return n
}

// entries reads a mapping whose keys are the user's choice.
func entries(d *ports.Decoder, node ports.Node) []ports.Field {
	if node.Kind != ports.NodeMap {
		d.Map(node)
	}
	return node.Fields
}

// only refuses other keys: one that was ignored could send a search or a key astray.
func only(d *ports.Decoder, node ports.Node, keys ...string) ports.Node {
	for _, field := range entries(d, node) {
		if !slices.Contains(keys, field.Name) {
			d.Fail(field.Value, "%.120s is not allowed; the keys here are %s", field.Value.Key, strings.Join(keys, ", "))
		}
	}
	return node
}

func searchProvider(d *ports.Decoder, node ports.Node) ports.SearchProvider {
	const types = "exa_mcp bing_html duckduckgo_html tavily brave exa custom_http"
	entries(d, node)
	switch kind := ports.SearchType(oneOf(d, node.Get("type"), types)); {
	case kind == "":
		d.Fail(node, "%s has no type; write one of %s", node.Key, strings.ReplaceAll(types, " ", ", "))
		return ports.SearchProvider{}
	case kind == ports.SearchCustom:
		return customProvider(d, node)
	case kind.Keyless():
		only(d, node, "type")
		return ports.SearchProvider{Type: kind}
	default:
		only(d, node, "type", "api_key_env")
		return ports.SearchProvider{Type: kind, Auth: ports.SearchAuth{KeyEnv: variableName(d, node.Get("api_key_env"))}}
	}
}

// variableName never shows the value, which may be the key itself.
func variableName(d *ports.Decoder, node ports.Node) string {
	name := d.Text(node)
	if name != "" && !ports.IsVariableName(name) {
		d.Fail(node, "%s must be the name of an environment variable, such as SEARCH_API_KEY, not the key", node.Key)
	}
	return name
}

func customProvider(d *ports.Decoder, node ports.Node) ports.SearchProvider {
	only(d, node, "type", "preset", "endpoint", "method", "headers", "auth", "request", "response")
	request := only(d, node.Get("request"), "query_params", "json")
	response := only(d, node.Get("response"), "results_pointer", "url_pointer", "title_pointer", "snippet_pointer")
	p := ports.SearchProvider{
		Type:     ports.SearchCustom,
		Preset:   oneOf(d, node.Get("preset"), "searxng serpapi"),
		Endpoint: d.Text(node.Get("endpoint")),
		Method:   oneOf(d, node.Get("method"), "GET POST"),
		Headers:  searchHeaders(d, node.Get("headers")),
		Auth:     searchAuth(d, node.Get("auth")),
		Params:   searchParameters(d, request.Get("query_params")),
		Body:     searchTemplate(d, request.Get("json")),
		Pointers: ports.SearchPointers{
			Results: pointer(d, response.Get("results_pointer")), URL: pointer(d, response.Get("url_pointer")),
			Title: pointer(d, response.Get("title_pointer")), Snippet: pointer(d, response.Get("snippet_pointer")),
		},
	}
	switch {
	case p.Endpoint == "" && p.Preset != "serpapi":
		d.Fail(node, "%s has no endpoint; add the URL of the search service", node.Key)
	case p.Body != nil && p.Method != "POST": //nolint:usestdlibvars // the domain may not import net/http
		d.Fail(request.Get("json"), "%s needs method: POST", request.KeyOf("json"))
	case p.Preset != "":
	case !response.Get("results_pointer").IsScalar() || !response.Get("url_pointer").IsScalar():
		d.Fail(response, "%s needs results_pointer and url_pointer, such as /results and /url", response.Key)
	case !strings.Contains(string(p.Params)+string(p.Body), `{"$input":"query"}`):
		d.Fail(request, "%s never sends the query; put {$input: query} in query_params or json", request.Key)
	}
	return p
}

func pointer(d *ports.Decoder, node ports.Node) string {
	text := d.Text(node)
	if text != "" && (text[0] != '/' || strings.Count(text, "~") != strings.Count(text, "~0")+strings.Count(text, "~1")) {
		d.Fail(node, "%s is %s; write a JSON Pointer, such as /data/items", node.Key, node.Describe())
	}
	return text
}

func searchHeaders(d *ports.Decoder, node ports.Node) (headers map[string]string) {
	for _, field := range entries(d, node) {
		name := headerName(d, field.Value, field.Name)
		if regexp.MustCompile(`(?i)auth|token|key|secret|passw|cookie`).MatchString(name) {
			d.Fail(field.Value, "%s would be a credential in the profile; put a key in auth", field.Value.Key)
		}
		if headers == nil {
			headers = map[string]string{}
		}
		headers[name] = headerText(d, field.Value)
	}
	return headers
}

// headerName refuses the headers that say where a request goes or how it is framed.
func headerName(d *ports.Decoder, at ports.Node, name string) string {
	const own = `(?i)^(host|connection|upgrade|te|trailer|expect|user-agent|content-length|\w+-encoding|proxy-.*)$`
	if !regexp.MustCompile(`^[\w-]{1,100}$`).MatchString(name) || regexp.MustCompile(own).MatchString(name) {
		d.Fail(at, "%.60q is no header that a profile can set; choose another", name)
	}
	for _, usual := range []string{"Accept", "Content-Type"} { // so that it replaces the default
		if strings.EqualFold(name, usual) {
			return usual
		}
	}
	return name
}

// headerText keeps a final space, as in "Bearer ".
func headerText(d *ports.Decoder, node ports.Node) string {
	if d.Text(node); strings.ContainsFunc(node.Text, unicode.IsControl) {
		d.Fail(node, "%s must be one line of text", node.Key)
	}
	return node.Text
}

func searchAuth(d *ports.Decoder, node ports.Node) ports.SearchAuth {
	only(d, node, "location", "name", "prefix", "key_env")
	auth := ports.SearchAuth{
		Location: oneOf(d, node.Get("location"), "header query none"), Name: d.Text(node.Get("name")),
		Prefix: headerText(d, node.Get("prefix")), KeyEnv: variableName(d, node.Get("key_env")),
	}
	switch {
	case len(node.Fields) == 0, auth.Location == "none":
		return ports.SearchAuth{Location: auth.Location}
	case auth.Location == "" || auth.Name == "" || auth.KeyEnv == "":
		d.Fail(node, "%s needs location, name and key_env, or location: none", node.Key)
	case auth.Location == "header":
		auth.Name = headerName(d, node.Get("name"), auth.Name)
	}
	return auth
}

func searchParameters(d *ports.Decoder, node ports.Node) json.RawMessage {
	for _, field := range entries(d, node) {
		for _, value := range append([]ports.Node{field.Value}, field.Value.Items...) {
			if strings.HasPrefix(field.Name, "$input") || (value.Kind == ports.NodeMap && !value.Has("$input") && !value.Has("$env")) {
				d.Fail(value, "%s cannot be a query parameter; write a name with a value, a marker, or a list of them", value.Key)
			}
		}
	}
	return searchTemplate(d, node)
}

func searchTemplate(d *ports.Decoder, node ports.Node) json.RawMessage {
	if node.Kind == ports.NodeNull {
		return nil
	}
	checkMarkers(d, node)
	template, err := json.Marshal(node.JSONValue())
	if err != nil {
		d.Fail(node, "%s cannot be sent as JSON; use finite numbers", node.Key)
	}
	return template
}

func checkMarkers(d *ports.Decoder, node ports.Node) {
	const inputs = "query limit allowed_domains blocked_domains"
	for _, field := range node.Fields {
		switch value := field.Value; {
		case field.Name != "$input" && field.Name != "$env":
			checkMarkers(d, value)
		case len(node.Fields) > 1:
			d.Fail(value, "%s stands for a whole value; remove the keys beside it", value.Key)
		case field.Name == "$input" && !slices.Contains(strings.Fields(inputs), value.Text):
			d.Fail(value, "%s is %s; write one of %s", value.Key, value.Describe(), strings.ReplaceAll(inputs, " ", ", "))
		case field.Name == "$env" && (value.Kind != ports.NodeText || !ports.IsVariableName(value.Text)):
			d.Fail(value, "%s must be the name of an environment variable", value.Key)
		}
	}
	for _, item := range node.Items {
		checkMarkers(d, item)
	}
}
