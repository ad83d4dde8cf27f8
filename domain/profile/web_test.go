package profile_test

import (
	"strings"
	"testing"

	"icode/ports"
)

func TestWebModesTakeSwitches(t *testing.T) {
	entry := decode(t, "d.yaml", "name: D\ntools: {web_search: {mode: true, num_results: 20}, web_fetch: {mode: off, max_tokens: 64000}}")
	if got := entry.Profile; entry.Err != nil || got.WebSearch.Mode != ports.WebAuto || got.WebFetch != (ports.WebFetchOptions{Mode: ports.WebOff, MaxTokens: 64000}) {
		t.Errorf("got %+v", entry)
	}
}

func TestAMalformedWebKeyMakesTheProfileInvalid(t *testing.T) {
	provider := func(keys string) string { return "web_search: {providers: {p: {" + keys + "}}}" }
	custom := func(keys string) string {
		return provider("type: custom_http, preset: searxng, endpoint: 'https://a.test', " + keys)
	}
	const bare = "type: custom_http, endpoint: 'https://a.test'"
	for keys, want := range map[string]string{
		"web_search: {mode: sometimes}":                    "write one of auto, provider, off",
		"web_fetch: {mode: auto}":                          "write one of on, off",
		"web_fetch: {timeout_seconds: 121}":                "from 1 to 120",
		"web_search: {num_results: 0}":                     "from 1 to 20",
		"web_search: {fallback_chain: [a, b, a]}":          "each once",
		"web_search: {fallback_chain: [a, b, c, d, e, f]}": "at most 5",
		"web_search: {providers: {Big: {type: exa}}}":      "provider's id",
		"web_search: {providers: [exa]}":                   "is a list",

		provider(""):                                                          "has no type",
		provider("type: google"):                                              "write one of exa_mcp",
		provider("type: bing_html, endpoint: x"):                              "endpoint is not allowed",
		provider("type: exa, api_key: sk-secret"):                             "api_key is not allowed",
		provider("type: exa, api_key_env: sk-secret"):                         "name of an environment variable",
		provider("type: custom_http, preset: searxng"):                        "has no endpoint",
		provider(bare):                                                        "needs results_pointer",
		provider(bare + ", response: {results_pointer: /r, url_pointer: /u}"): "never sends the query",

		custom("method: PUT"):                                        "one of GET, POST",
		custom("request: {json: {a: 1}}"):                            "needs method: POST",
		custom("request: {query_params: {q: {$input: prompt}}}"):     "one of query, limit",
		custom("request: {query_params: {q: {$env: A, b: c}}}"):      "whole value",
		custom("request: {query_params: {q: {a: b}}}"):               "cannot be a query parameter",
		custom("headers: {Authorization: sk-secret}"):                "put a key in auth",
		custom(`headers: {Accept: "a\r\nb: c"}`):                     "one line",
		custom("auth: {location: header, name: Host, key_env: KEY}"): "no header that",
		custom(`headers: {"X Y": a}`):                                "no header that",
		custom("auth: {location: query}"):                            "needs location, name and key_env",
		custom("response: {url_pointer: link}"):                      "JSON Pointer",
	} {
		err := decode(t, "d.yaml", "name: D\ntools: {"+keys+"}").Err
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "d.yaml:2") || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}
