package fakeweb

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Key is the only key that the search services accept.
const Key = "key/for+the=tests"

// Found is what every service finds, unless the query starts with "nothing". Each
// title is the query as it arrived, and each snippet says what else was asked.
const Found = "https://go.dev/doc https://pkg.go.dev/net https://notgo.dev/"

type object = map[string]any

// search is a request as a service understood it.
type search struct {
	query, extras string
	pages         []string
}

func newSearch(query string, extras ...any) search {
	s := search{query: query, extras: fmt.Sprintf("%v", extras)}
	if !strings.HasPrefix(query, "nothing") {
		s.pages = strings.Fields(Found)
	}
	return s
}

func (s search) objects(link, snippet string) []object {
	results := []object{}
	for _, page := range s.pages {
		results = append(results, object{"title": s.query, link: page, snippet: s.extras})
	}
	return results
}

// ServeSearch adds the search services at their real addresses, and SearXNG at search.test.
func (w *Web) ServeSearch() {
	w.HandleFunc("POST mcp.exa.ai/mcp", exaMCP)
	w.HandleFunc("POST api.exa.ai/search", exa)
	w.HandleFunc("POST api.tavily.com/search", tavily)
	w.HandleFunc("GET api.search.brave.com/res/v1/web/search", brave)
	w.HandleFunc("GET www.bing.com/search", bing)
	w.HandleFunc("POST html.duckduckgo.com/html/", duckDuckGo)
	w.HandleFunc("GET serpapi.com/search", serpAPI)
	w.HandleFunc("GET search.test/search", searXNG)
}

// refuses answers with a status, and with the request's secrets, unless all is well.
func refuses(out http.ResponseWriter, r *http.Request, status int, well bool) bool {
	if !well {
		http.Error(out, fmt.Sprint("refused: ", r.URL, r.Header), status)
	}
	return !well
}

func decodes(r *http.Request, into any) bool {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return r.Header.Get("Content-Type") == "application/json" && decoder.Decode(into) == nil
}

func takes(r *http.Request, names string) bool {
	unknown := func(name string) bool { return !slices.Contains(strings.Fields(names), name) }
	return r.FormValue("q") != "" && !slices.ContainsFunc(slices.Collect(maps.Keys(r.Form)), unknown)
}

func reply(out http.ResponseWriter, value object) {
	out.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(out).Encode(value)
}

func exaMCP(out http.ResponseWriter, r *http.Request) {
	var call struct {
		JSONRPC, Method string
		ID              int
		Params          struct {
			Name      string
			Arguments struct {
				Query, Objective string
				NumResults       int
			}
		}
	}
	accept := r.Header.Get("Accept")
	if refuses(out, r, http.StatusNotAcceptable, strings.Contains(accept, "application/json") && strings.Contains(accept, "text/event-stream")) ||
		refuses(out, r, http.StatusBadRequest, decodes(r, &call) && call.JSONRPC == "2.0" && call.Method == "tools/call" && call.Params.Name == "web_search_exa") ||
		refuses(out, r, http.StatusBadRequest, call.Params.Arguments.Objective != "") {
		return
	}
	s := newSearch(call.Params.Arguments.Query, call.Params.Arguments.NumResults)
	var entries []string
	for _, page := range s.pages {
		entries = append(entries, fmt.Sprintf("Title: %s\nURL: %s\nPublished: N/A\nAuthor: N/A\nHighlights:\n%s", s.query, page, s.extras))
	}
	text := strings.Join(entries, "\n\n---\n\n")
	if text == "" {
		text = "No search results found. Please try a different query."
	}
	message, _ := json.Marshal(object{"jsonrpc": "2.0", "id": call.ID, "result": object{"content": []object{{"type": "text", "text": text}}}})
	out.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(out, "event: message\ndata: %s\n\n", message)
}

func exa(out http.ResponseWriter, r *http.Request) {
	var body struct {
		Query                          string
		NumResults                     int
		IncludeDomains, ExcludeDomains []string
		Contents                       struct{ Highlights bool }
	}
	if refuses(out, r, http.StatusUnauthorized, r.Header.Get("x-api-key") == Key) ||
		refuses(out, r, http.StatusBadRequest, decodes(r, &body) && body.Contents.Highlights && (body.IncludeDomains == nil || body.ExcludeDomains == nil)) {
		return
	}
	results := newSearch(body.Query, body.NumResults, body.IncludeDomains).objects("url", "highlights")
	for _, result := range results {
		result["highlights"] = []any{result["highlights"]}
	}
	reply(out, object{"requestId": "1", "results": results})
}

func tavily(out http.ResponseWriter, r *http.Request) {
	var body struct {
		Query   string
		Results int      `json:"max_results"`
		Include []string `json:"include_domains"`
		Exclude []string `json:"exclude_domains"`
	}
	if refuses(out, r, http.StatusUnauthorized, r.Header.Get("Authorization") == "Bearer "+Key) ||
		refuses(out, r, http.StatusBadRequest, decodes(r, &body) && body.Results <= 20) {
		return
	}
	reply(out, object{"query": body.Query, "results": newSearch(body.Query, body.Results, body.Include).objects("url", "content")})
}

func brave(out http.ResponseWriter, r *http.Request) {
	count, err := strconv.Atoi(r.FormValue("count"))
	if refuses(out, r, http.StatusUnprocessableEntity, r.Header.Get("X-Subscription-Token") == Key && r.Header.Get("Accept") == "application/json" &&
		takes(r, "q count text_decorations result_filter") && err == nil && count <= 20 && len(r.FormValue("q")) <= 400) {
		return
	}
	answer := object{"type": "search"}
	if results := newSearch(r.FormValue("q"), count).objects("url", "description"); len(results) > 0 {
		answer["web"] = object{"results": results}
	}
	reply(out, answer)
}

func serpAPI(out http.ResponseWriter, r *http.Request) {
	if refuses(out, r, http.StatusUnauthorized, r.FormValue("api_key") == Key) ||
		refuses(out, r, http.StatusBadRequest, takes(r, "q engine api_key") && r.FormValue("engine") == "google") {
		return
	}
	answer := object{"error": "Google hasn't returned any results for this query."}
	if results := newSearch(r.FormValue("q")).objects("link", "snippet"); len(results) > 0 {
		answer = object{"organic_results": results}
	}
	reply(out, answer)
}

// searXNG has its limiter on.
func searXNG(out http.ResponseWriter, r *http.Request) {
	likeABrowser := strings.Contains(r.Header.Get("Accept"), "text/html") && r.Header.Get("Accept-Language") != ""
	if refuses(out, r, http.StatusTooManyRequests, likeABrowser) {
		return
	}
	if !refuses(out, r, http.StatusBadRequest, takes(r, "q format") && r.FormValue("format") == "json") {
		reply(out, object{"results": newSearch(r.FormValue("q")).objects("url", "content")})
	}
}

func bing(out http.ResponseWriter, r *http.Request) {
	resultPage(out, r, `<ol id="b_results"><li class="b_ad"><ul><li class="b_algo"><h2><a href="https://go.dev/advert">Buy</a></h2></ul></li>
		<li class="b_ans"><h2><a href="https://go.dev/generated">An answer</a></h2></li>%s</ol>`, `<li class="b_no">None</li>`,
		func(s search, page string) string {
			return fmt.Sprintf(`<li class="b_algo"><h2><a href="https://www.bing.com/ck/a?!&amp;&amp;p=1&amp;u=a1%s&amp;ntb=1">%s</a></h2>
				<div class="b_caption"><p><span class="algoSlug_icon">Web</span>%s</p></div></li>`, base64.RawURLEncoding.EncodeToString([]byte(page)), s.query, s.extras)
		})
}

func duckDuckGo(out http.ResponseWriter, r *http.Request) {
	resultPage(out, r, `<div id="links"><div class="result result--ad"><a class="result__a" href="https://go.dev/advert">Buy</a></div>%s</div>`,
		`<div class="result result--no-result"><span class="no-results">None</span></div>`,
		func(s search, page string) string {
			return fmt.Sprintf(`<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=%s&amp;rut=1">%s</a></h2>
				<a class="result__snippet">%s</a></div>`, url.QueryEscape(page), s.query, s.extras)
		})
}

func resultPage(out http.ResponseWriter, r *http.Request, frame, none string, entry func(search, string) string) {
	if refuses(out, r, http.StatusBadRequest, takes(r, "q b")) {
		return
	}
	var entries strings.Builder
	s := newSearch(r.FormValue("q"))
	for _, page := range s.pages {
		entries.WriteString(entry(s, page))
	}
	if len(s.pages) == 0 {
		entries.WriteString(none)
	}
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(out, strings.Replace(frame, "%s", entries.String(), 1))
}
