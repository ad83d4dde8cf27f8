package run

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/fakeweb"
	"icode/test/harness"
)

func webSearch(query string, allowed ...string) fake.Step {
	return fake.Call("web_search", fake.Args{"query": query, "allowed_domains": allowed})
}

func TestWebFetchReadsPagesAndFollowsOnlyTheSameSite(t *testing.T) {
	w := e2e.NewWebWorld(t, "", e2e.WebFetch("https://site.test/old"), e2e.WebFetch("HTTPS://SITE.test.:443/old#part"), e2e.WebFetch("https://site.test/away"),
		e2e.WebFetch("https://site.test/loop"), e2e.WebFetch("https://site.test/paper"), e2e.WebFetch("https://site.test/missing"),
		e2e.WebFetch("https://bücher.test/"), e2e.WebFetch("https://refused.test/"), e2e.WebFetch("https://uncertified.test/"))
	w.Web.Redirect("site.test/old", "https://www.site.test/docs/new")
	w.Web.Page("www.site.test/docs/new", "text/html", `<title>Guide</title><h1>Start</h1><script>spy()</script><p>See <a href="next">more</a>.`)
	w.Web.Redirect("site.test/away", "https://other.test/page")
	w.Web.Redirect("site.test/loop", "/loop")
	w.Web.Page("site.test/paper", "application/pdf", "%PDF-1.7 raw")
	w.Web.Page("xn--bcher-kva.test/", "application/json", `{"ok": true}`)

	w.Run()

	results := e2e.ToolResults(t, w.Server, 9)
	harness.Contains(t, results[0], "URL: https://www.site.test/docs/new", "Focus: the gist", "# Start", "[more](https://www.site.test/docs/next)", "untrusted")
	harness.Lacks(t, results[0], "spy")
	harness.Equal(t, "the cached page", results[1], results[0])
	harness.Contains(t, results[2], "redirects to another site", "https://other.test/page")
	harness.Contains(t, results[3], "Error: too_many_redirects")
	harness.Contains(t, results[4], "Error: unsupported_content_type", "application/pdf")
	harness.Equal(t, "an error page", results[5], "Error: http_4xx (HTTP 404)")
	harness.Contains(t, results[6], `{"ok": true}`)
	harness.Contains(t, results[7], "Error: proxy_refused")
	harness.Contains(t, results[8], "Error: certificate_rejected")
	harness.List(t, "requests", w.Web.Requests(), "site.test/old", "www.site.test/docs/new", "site.test/away",
		"site.test/loop", "site.test/loop", "site.test/loop", "site.test/paper", "site.test/missing", "xn--bcher-kva.test/")
}

func TestWebListsComeFromTheUserAloneAndHoldAtEachHop(t *testing.T) {
	w := e2e.NewWebWorld(t, "")
	w.Server = w.Model(fake.Chat, e2e.WebFetch(w.Web.Site.URL), e2e.WebFetch("http://site.test/"), e2e.WebFetch("https://site.test/"), fake.Say("Done."))
	e2e.AddSettings(w.World, fmt.Sprintf(`tools:
  web_egress: {proxy_url: %q, proxy_dns: remote}
  web_search: {private_origins: [%q], http_origins: ["http://site.test"]}
  web_fetch: {denied_origins: '["https://WWW.site.test:443"]'}
project: {config_enabled: true}`, w.Web.SecureProxy.URL, w.Web.Site.URL))
	w.Write(".chrys/settings.yaml", fmt.Sprintf("tools: {web_fetch: {private_origins: [%q], denied_origins: []}}", w.Web.Site.URL))
	w.Web.Redirect("site.test/", "https://www.site.test/")

	harness.Contains(t, w.Run().Stderr, "tools.web_fetch.private_origins is ignored")

	results := e2e.ToolResults(t, w.Server, 3)
	harness.Contains(t, results[0], "Error: private_address_blocked")
	harness.Contains(t, results[1], "Error: https_required")
	harness.Contains(t, results[2], "Error: origin_denied")
	harness.List(t, "tunnels", w.Web.Tunnels(), "site.test:443")
}

func TestWebReachesExemptLocalServicesDirectlyDespiteProxyVariables(t *testing.T) {
	w := e2e.NewWebWorld(t, "")
	local := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(out, `{"data": {"items": [{"link": "https://go.dev/", "summary": %q}]}}`, r.Method+" "+r.Header.Get("Authorization"))
	}))
	defer local.Close()
	w.Server = w.Model(fake.Chat, e2e.WebFetch(w.Web.Site.URL+"/page"), webSearch("go"), fake.Say("Done."))
	e2e.AddSettings(w.World, fmt.Sprintf(`tools:
  web_fetch: {private_origins: [%q]}
  web_search:
    private_origins: [%q]
    http_origins: [%[2]q]
    custom_endpoints:
      - {url: %[2]s/find, credential_env_names: [CORP_KEY]}`, w.Web.Site.URL, local.URL))
	w.WriteConfig("agents/Web.yaml", `name: Web
tools:
  builtins: [web_search, web_fetch]
  web_search:
    mode: provider
    provider: corp
    providers:
      corp:
        type: custom_http
        endpoint: `+local.URL+`/find
        method: POST
        auth: {location: header, name: Authorization, prefix: "Bearer ", key_env: CORP_KEY}
        request: {json: {query: {$input: query}}}
        response: {results_pointer: /data/items, url_pointer: /link, snippet_pointer: /summary}`)
	w.WriteConfig(".env", "CORP_KEY="+fakeweb.Key)
	w.Setenv("HTTPS_PROXY", w.Web.Proxy.URL)
	w.Web.Page("/page", "text/plain", "Direct.")

	events := w.Run("--json")

	results := e2e.ToolResults(t, w.Server, 2)
	harness.Contains(t, results[0], "Direct.")
	harness.Contains(t, results[1], `"provider":"corp"`, "POST Bearer ***")
	harness.Lacks(t, results[1]+events.String(), fakeweb.Key)
	harness.List(t, "tunnels", w.Web.Tunnels())
}

func TestWebSearchSpeaksToEachProvider(t *testing.T) {
	t.Parallel()
	for provider, sent := range map[string]string{
		"":                                   `"title":"go","url":"https://go.dev/doc","snippet":"[24]"`,
		"type: bing_html":                    `"title":"go site:go.dev","url":"https://go.dev/doc","snippet":"[]"`,
		"type: duckduckgo_html":              `"title":"go site:go.dev","url":"https://go.dev/doc","snippet":"[]"`,
		"type: tavily, api_key_env: MY_KEY":  `"title":"go","url":"https://go.dev/doc","snippet":"[8 [go.dev]]"`,
		"type: exa, api_key_env: MY_KEY":     `"title":"go","url":"https://go.dev/doc","snippet":"[8 [go.dev]]"`,
		"type: brave, api_key_env: MY_KEY":   `"title":"go site:go.dev","url":"https://go.dev/doc","snippet":"[8]"`,
		"type: custom_http, preset: serpapi": `"title":"go site:go.dev","url":"https://go.dev/doc","snippet":"[]"`,
		"type: custom_http, preset: searxng, endpoint: 'https://search.test/search'": `"title":"go site:go.dev","url":"https://go.dev/doc"`,
	} {
		t.Run(provider, func(t *testing.T) {
			keys := ""
			if provider != "" {
				keys = "web_search: {mode: provider, provider: p, providers: {p: {" + provider + "}}}"
			}
			w := e2e.NewWebWorld(t, keys, webSearch("go", "GO.dev"), webSearch("nothing"))
			e2e.AddSettings(w.World, `tools.web_search.custom_endpoints: '[{"url": "https://search.test/search"}, {"url": "https://serpapi.com/search", "credential_env_names": ["SERPAPI_API_KEY"]}]'`)
			w.Setenv("MY_KEY", fakeweb.Key)
			w.Setenv("SERPAPI_API_KEY", fakeweb.Key)

			w.Run()

			results := e2e.ToolResults(t, w.Server, 2)
			harness.Contains(t, results[0], sent, "https://pkg.go.dev/net", `"truncated":false,"filtered_results":1}`, "untrusted")
			harness.Lacks(t, results[0], "notgo.dev", "advert", "generated")
			harness.Contains(t, results[1], `"results":[]`)
		})
	}
}

func TestWebSearchStopsAtAWrongKeyAndNeverShowsIt(t *testing.T) {
	w := e2e.NewWebWorld(t, "web_search: {fallback_chain: [a, b], providers: {a: {type: tavily}, b: {type: exa_mcp}, unused: {type: brave}}}", webSearch("go"))
	w.Setenv("TAVILY_API_KEY", "a-wrong-key")

	result := w.Run()

	harness.Equal(t, "result", e2e.ToolResults(t, w.Server, 1)[0], "Error: http_4xx (HTTP 401) [provider a]")
	harness.Lacks(t, result.String(), "a-wrong-key")
	harness.List(t, "requests", w.Web.Requests(), "api.tavily.com/search")
}

func TestWebToolsThatCannotBeSetUpAreLeftOutWithAWarning(t *testing.T) {
	t.Parallel()
	const one = "web_search: {mode: provider, provider: p, providers: {p: {%s}}}"
	for reason, setUp := range map[string][2]string{
		"needs fallback_chain":                     {"web_search: {providers: {p: {type: exa_mcp}}}"},
		"TAVILY_API_KEY is unset":                  {fmt.Sprintf(one, "type: tavily")},
		"EXA_API_KEY is unset or empty":            {fmt.Sprintf(one, "type: exa")},
		"serpapi.com/search is not granted":        {fmt.Sprintf(one, "type: custom_http, preset: serpapi")},
		"SERPAPI_API_KEY is not granted":           {fmt.Sprintf(one, "type: custom_http, preset: serpapi"), "tools.web_search.custom_endpoints: [{url: 'https://serpapi.com/search'}]"},
		"denied_origins has a wildcard":            {"", "tools.web_fetch.denied_origins: ['https://*.test']"},
		"allowed_origins is not a list of origins": {"", "tools.web_fetch.allowed_origins: {site: test}"},
	} {
		t.Run(reason, func(t *testing.T) {
			w := e2e.NewWebWorld(t, setUp[0])
			e2e.AddSettings(w.World, setUp[1])
			w.Write(".env", "TAVILY_API_KEY="+fakeweb.Key)
			w.WriteConfig(".env", "EXA_API_KEY="+fakeweb.Key)
			w.Setenv("EXA_API_KEY", "")

			harness.Contains(t, w.Run().Stderr, "Agent Web starts without its web tools", reason)
			harness.Equal(t, "tools", w.Offered(), "")
		})
	}
}

func TestWebToolsAreOfferedOnlyWhenChosen(t *testing.T) {
	w := e2e.NewWebWorld(t, "web_fetch: {mode: true}")
	w.Server.Otherwise(fake.Say("Done."))
	w.WriteConfig("agents/plain.md", "---\nname: plain\ndescription: Plain\n---\nHelp.")
	w.WriteConfig("agents/reader.md", "---\nname: reader\ndescription: Reads\ntools: Read, WebFetch\n---\nHelp.")
	for agent, want := range map[string]string{"Code": "", "QA": "", "plain": "", "reader": "web_fetch", "Web": "web_search web_fetch"} {
		w.World.Run("run", "Go", "-a", agent).OK()
		harness.Equal(t, "the tools of "+agent, w.Offered(), want)
	}

	w.Profile("hosted", w.Server.URL, fake.Responses, `chat_options: {tools: [{type: web_search}]}`)
	harness.Equal(t, "notices", strings.Count(w.Run("-m", "hosted").Stderr, "runs web_search itself"), 1)
	harness.Equal(t, "beside the provider's", w.Offered(), "web_fetch")

	e2e.AddSettings(w.World, "tools: {web_search: {mode: false}, web_fetch: {mode: OFF}}")
	w.Run()
	harness.Equal(t, "with the settings off", w.Offered(), "web_fetch")
	harness.List(t, "tunnels", w.Web.Tunnels())
}

func TestWebCallsNeedApprovalUnlessOverridden(t *testing.T) {
	w := e2e.NewWebWorld(t, "\napproval: {default: auto}", webSearch("go"), e2e.WebFetch("https://site.test/"))
	w.Run("--approval", "manual")
	for _, result := range e2e.ToolResults(t, w.Server, 2) {
		harness.Contains(t, result, "needs approval")
	}
	harness.List(t, "tunnels", w.Web.Tunnels())

	w.WriteConfig("agents/Web.yaml", "name: Web\ntools: {builtins: [web_search, web_fetch]}\napproval: {overrides: {web_search: auto}}")
	w.Server.Then(webSearch("go"), e2e.WebFetch("https://site.test/"), fake.Say("Done."))
	w.Run("--approval", "manual")
	harness.List(t, "tunnels", w.Web.Tunnels(), "mcp.exa.ai:443")
}

func TestWebSettingsAreCheckedBeforeTheyAreSaved(t *testing.T) {
	w := harness.New(t)
	for _, bad := range [][3]string{
		{"tools.web_search.private_origins", `["https://a.test/docs"]`, "write only https://a.test"},
		{"tools.web_search.http_origins", `["http://a.test"`, "not a list of origins"},
		{"tools.web_search.custom_endpoints", `[{"uri": "https://a.test"}]`, "not a list of grants"},
		{"tools.web_egress.proxy_url", "http://me:hunter2@proxy.test", "holds credentials"},
		{"tools.web_search.num_results", "21", "from 1 to 20"},
	} {
		result := w.Run("config", "set", bad[0], bad[1]).Exits(1)
		harness.Contains(t, result.Stderr, bad[0], bad[2])
		harness.Lacks(t, result.Stderr, "hunter2")
	}
	harness.Equal(t, "a file was written", w.Exists(w.Config+"/settings.yaml"), false)

	const grants = `[{"url": "https://bücher.test/find", "credential_env_names": ["KEY"]}]`
	w.Run("config", "set", "tools.web_search.custom_endpoints", grants).OK()
	harness.Contains(t, w.Run("config", "get", "tools.web_search.custom_endpoints").OK().Stdout, grants)
}
