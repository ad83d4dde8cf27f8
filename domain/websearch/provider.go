// Package websearch holds the rules of web search: which providers an agent
// uses, what each is sent, how a JSON reply is read, which results pass a filter,
// and when a failure is retried or handed to the next provider.
package websearch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"icode/ports"
)

// Provider is a search service with nothing left to default.
type Provider struct {
	ID string
	ports.SearchProvider
}

// Chain lists the providers that an agent tries, in order.
func Chain(options ports.WebSearchOptions) ([]Provider, error) {
	ids := options.Chain
	switch one := options.Mode == ports.WebOneProvider; {
	case one && len(ids) > 0:
		return nil, errors.New("mode provider allows no fallback_chain; remove it, or use mode auto")
	case one && options.Provider == "":
		return nil, errors.New("mode provider needs provider, the id of one of providers")
	case one:
		ids = []string{options.Provider}
	case options.Provider != "":
		return nil, errors.New("provider counts only in mode provider; set that mode, or use fallback_chain")
	case len(ids) == 0 && len(options.Providers) > 0:
		return nil, errors.New("mode auto with providers needs fallback_chain, the ids to try in order")
	case len(ids) == 0:
		return []Provider{{ID: string(ports.SearchExaMCP), SearchProvider: complete(ports.SearchProvider{Type: ports.SearchExaMCP})}}, nil
	}
	chain := make([]Provider, len(ids))
	for i, id := range ids {
		provider, ok := options.Providers[id]
		if !ok {
			return nil, fmt.Errorf("%q is not in providers%s", id, ports.DidYouMean(id, slices.Sorted(maps.Keys(options.Providers))))
		}
		chain[i] = Provider{ID: id, SearchProvider: complete(provider)}
	}
	return chain, nil
}

// complete fills in what a provider's type or preset knows and its profile leaves out.
func complete(p ports.SearchProvider) ports.SearchProvider {
	known := service(cmp.Or(p.Preset, string(p.Type)))
	p.Endpoint, p.Method = cmp.Or(p.Endpoint, known.Endpoint), cmp.Or(p.Method, known.Method, "GET")
	if p.Auth.Location == "" {
		known.Auth.KeyEnv = cmp.Or(p.Auth.KeyEnv, known.Auth.KeyEnv)
		p.Auth = known.Auth
	}
	if p.Params == nil {
		p.Params = known.Params
	}
	if p.Body == nil {
		p.Body = known.Body
	}
	if p.Headers == nil {
		p.Headers = known.Headers
	}
	own, usual := p.Pointers, known.Pointers
	p.Pointers = ports.SearchPointers{
		Results: cmp.Or(own.Results, usual.Results), URL: cmp.Or(own.URL, usual.URL),
		Title: cmp.Or(own.Title, usual.Title), Snippet: cmp.Or(own.Snippet, usual.Snippet),
	}
	return p
}

// service describes the built-in types and the presets as a profile would.
func service(name string) ports.SearchProvider {
	const query, limit = `{"$input":"query"}`, `{"$input":"limit"}`
	const allowed, blocked = `{"$input":"allowed_domains"}`, `{"$input":"blocked_domains"}`
	page := map[string]string{"Accept": "text/html"}
	switch name {
	case string(ports.SearchExaMCP):
		return ports.SearchProvider{
			Endpoint: "https://mcp.exa.ai/mcp", Method: "POST", Headers: map[string]string{"Accept": "application/json, text/event-stream"},
			Body: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"web_search_exa",` +
				`"arguments":{"query":` + query + `,"objective":` + query + `,"numResults":` + limit + `}}}`),
		}
	case string(ports.SearchBing):
		return ports.SearchProvider{Endpoint: "https://www.bing.com/search", Headers: page, Params: []byte(`{"q":` + query + `}`)}
	case string(ports.SearchDuckDuckGo):
		return ports.SearchProvider{ // as its own form does
			Endpoint: "https://html.duckduckgo.com/html/", Method: "POST", Params: []byte(`{"q":` + query + `,"b":""}`),
			Headers: map[string]string{"Accept": "text/html", "Referer": "https://html.duckduckgo.com/"},
		}
	case string(ports.SearchTavily):
		return ports.SearchProvider{
			Endpoint: "https://api.tavily.com/search", Method: "POST",
			Auth:     ports.SearchAuth{Location: "header", Name: "Authorization", Prefix: "Bearer ", KeyEnv: "TAVILY_API_KEY"},
			Body:     []byte(`{"query":` + query + `,"max_results":` + limit + `,"include_domains":` + allowed + `,"exclude_domains":` + blocked + `}`),
			Pointers: pointers("/results", "/url", "/content"),
		}
	case string(ports.SearchBrave):
		return ports.SearchProvider{
			Endpoint: "https://api.search.brave.com/res/v1/web/search",
			Auth:     ports.SearchAuth{Location: "header", Name: "X-Subscription-Token", KeyEnv: "BRAVE_SEARCH_API_KEY"},
			Params:   []byte(`{"q":` + query + `,"count":` + limit + `,"text_decorations":false,"result_filter":"web"}`),
			Pointers: pointers("/web/results", "/url", "/description"),
		}
	case string(ports.SearchExa):
		return ports.SearchProvider{
			Endpoint: "https://api.exa.ai/search", Method: "POST",
			Auth:     ports.SearchAuth{Location: "header", Name: "X-API-Key", KeyEnv: "EXA_API_KEY"},
			Body:     []byte(`{"query":` + query + `,"numResults":` + limit + `,"includeDomains":` + allowed + `,"excludeDomains":` + blocked + `,"contents":{"highlights":true}}`),
			Pointers: pointers("/results", "/url", "/highlights"),
		}
	case "searxng":
		return ports.SearchProvider{
			// Its limiter refuses a request that takes no HTML, or names no language.
			Headers:  map[string]string{"Accept": "application/json, text/html;q=0.9", "Accept-Language": "*"},
			Params:   []byte(`{"q":` + query + `,"format":"json"}`),
			Pointers: pointers("/results", "/url", "/content"),
		}
	case "serpapi":
		return ports.SearchProvider{
			Endpoint: "https://serpapi.com/search",
			Auth:     ports.SearchAuth{Location: "query", Name: "api_key", KeyEnv: "SERPAPI_API_KEY"},
			Params:   []byte(`{"engine":"google","q":` + query + `}`), // Google no longer takes a number of results
			Pointers: pointers("/organic_results", "/link", "/snippet"),
		}
	}
	return ports.SearchProvider{}
}

func pointers(results, url, snippet string) ports.SearchPointers {
	return ports.SearchPointers{Results: results, URL: url, Title: "/title", Snippet: snippet}
}

// Transient reports whether a failure is worth one more try.
func Transient(failure *ports.WebError) bool {
	return failure.Code == ports.WebConnection || failure.Status >= 500 || failure.Status == 408 || failure.Status == 429
}

// Stops reports whether a failure ends the search. A configured service that
// refuses a request is misconfigured, which a fallback would only hide.
func (p Provider) Stops(failure *ports.WebError) bool {
	tooLarge := failure.Status == 413 || failure.Status == 414
	return failure.Status/100 == 4 && !p.Type.Keyless() && !Transient(failure) && !tooLarge
}

// Advise adds the way out to a failure that the service is known to give.
func (p Provider) Advise(failure *ports.WebError) *ports.WebError {
	advised := *failure
	if p.Type == ports.SearchExaMCP && (failure.Status == 429 || failure.Code == ports.WebSearchFailed) {
		advised.Message = cmp.Or(failure.Message, "Exa's free rate limit is used up") +
			". With a key from exa.ai in EXA_API_KEY, the user can choose a provider of type exa"
	}
	return &advised
}

// fits reports whether a query is within what the service is known to take.
func (p Provider) fits(query string) bool {
	switch length := len([]rune(query)); p.Type {
	case ports.SearchBrave:
		return length <= 400 && len(strings.Fields(query)) <= 50
	case ports.SearchTavily:
		return length <= 400
	case ports.SearchDuckDuckGo:
		return length < 500
	default:
		return true
	}
}
