package web_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"icode/app/tools/web"
	"icode/ports"
	"icode/test/harness"
)

// chain names each provider after its type.
func chain(types ...ports.SearchType) (profile ports.AgentProfile) {
	profile.WebSearch.Providers = map[string]ports.SearchProvider{}
	for _, kind := range types {
		profile.WebSearch.Chain = append(profile.WebSearch.Chain, string(kind))
		profile.WebSearch.Providers[string(kind)] = ports.SearchProvider{Type: kind}
	}
	return profile
}

func TestWhichFailuresAreRetriedAndWhichMoveOn(t *testing.T) {
	const keyed, keyless = ports.SearchTavily, ports.SearchBing
	for _, c := range []struct {
		first   ports.SearchType
		status  int
		code    ports.WebCode
		text    string
		tries   int
		movesOn bool
	}{
		{first: keyed, status: 200, text: `{"results": []}`, tries: 1},
		{first: keyed, status: 403, tries: 1},
		{first: keyless, status: 403, tries: 1, movesOn: true},
		{first: keyed, status: 408, tries: 2, movesOn: true},
		{first: keyed, status: 429, tries: 2, movesOn: true},
		{first: keyed, status: 503, tries: 2, movesOn: true},
		{first: keyed, status: 414, tries: 1, movesOn: true},
		{first: keyed, status: 302, tries: 1, movesOn: true},
		{first: keyed, status: 200, text: `{}`, tries: 1, movesOn: true},
		{first: keyed, status: 200, text: `{"results": [{"url": "javascript:x"}]}`, tries: 1, movesOn: true},
		{first: keyless, status: 200, text: `<div id="b_captcha">`, tries: 1, movesOn: true},
		{first: keyed, code: ports.WebConnection, tries: 2, movesOn: true},
		{first: keyed, code: ports.WebCertificate, tries: 1, movesOn: true},
		{first: keyed, code: ports.WebTooLarge, tries: 1, movesOn: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			site := &scripted{answer: func(_ context.Context, url string) (ports.WebResponse, error) {
				if strings.Contains(url, "exa.ai") {
					return ports.WebResponse{Status: 200, Text: `{"results": []}`}, nil
				}
				if tries++; c.code != "" {
					return ports.WebResponse{}, ports.WebErrorf(c.code, "it failed")
				}
				return ports.WebResponse{Status: c.status, Text: c.text, RetryAfter: time.Hour}, nil
			}}
			result := newAgent(t, web.Deps{Web: site, Profile: chain(c.first, ports.SearchExa)}).search(args{"query": "go"})
			if tries != c.tries || strings.Contains(result, `"provider":"exa"`) != c.movesOn {
				t.Errorf("%+v: %d tries gave %s", c, tries, result)
			}
		})
	}
}

func TestEachProviderGetsAnEqualShareOfTheTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked []time.Duration
		started := time.Now()
		site := &scripted{answer: func(ctx context.Context, url string) (ports.WebResponse, error) {
			asked = append(asked, time.Since(started))
			return hang(ctx, url)
		}}
		// Brave takes no query this long, and so spends none of its share.
		a := newAgent(t, web.Deps{Web: site, Profile: chain(ports.SearchBing, ports.SearchBrave, ports.SearchExaMCP, ports.SearchExa)})

		result := a.search(args{"query": strings.Repeat("go ", 60)})

		harness.List(t, "starts", asked, 0, 7500*time.Millisecond, 18750*time.Millisecond)
		harness.Equal(t, "the end", time.Since(started), 30*time.Second)
		harness.Contains(t, result, "Error: timeout", "request_too_large", "[provider brave]")
	})
}

func TestBadSearchesReachNoProvider(t *testing.T) {
	site := serving("")
	a := newAgent(t, web.Deps{Web: site})
	for want, arguments := range map[string]args{
		"1 to 2000":        {"query": " "},
		"characters":       {"query": strings.Repeat("é", 2001)},
		"not both":         {"query": "go", "allowed_domains": []string{"a.test"}, "blocked_domains": []string{"b.test"}},
		"bare hosts":       {"query": "go", "allowed_domains": []string{"a.test OR b"}},
		"at most 50 hosts": {"query": "go", "blocked_domains": slices.Repeat([]string{"a.test"}, 51)},
		"from 1 to 20":     {"query": "go", "num_results": -1},
	} {
		harness.Contains(t, a.search(arguments), "Error:", want)
	}
	harness.Equal(t, "requests", site.count(), 0)
}

func TestATurnHasTwentySearches(t *testing.T) {
	a := newAgent(t, web.Deps{Web: serving(`{"results": []}`), Profile: chain(ports.SearchExa)})
	for range 20 {
		harness.Lacks(t, a.search(args{"query": "go"}), "Error")
	}
	harness.Contains(t, a.search(args{"query": "go"}), "search_limit_reached")
	a.BeginTurn()
	harness.Lacks(t, a.search(args{"query": "go"}), "Error")
}

func TestResultsAreFilteredCountedAndKeptToTheBudget(t *testing.T) {
	results := []string{`{"url": "https://docs.Blocked.test./"}`, `{"url": "https://a.test/0?key=the-secret-key", "title": "the-secret-key"}`}
	for i := range 30 {
		results = append(results, fmt.Sprintf(`{"url": "https://a.test/%d", "content": %q}`, i, strings.Repeat("日", 5000)))
	}
	a := newAgent(t, web.Deps{Web: serving(`{"results": [` + strings.Join(results, ",") + `]}`), Profile: chain(ports.SearchTavily)})

	few, _ := framed(a.search(args{"query": "go", "num_results": 2, "blocked_domains": []string{"blocked.test"}}))
	many, _ := framed(a.search(args{"query": "go", "num_results": 99}))

	harness.Equal(t, "results", strings.Count(few, `"url"`), 2)
	harness.Contains(t, few, `"truncated":false,"filtered_results":1}`)
	harness.Lacks(t, few, "blocked.test", "the-secret-key")
	harness.Contains(t, many, `"truncated":true}`)
	harness.Equal(t, "within the budget", len(many) <= 8000*ports.BytesPerToken, true)
}

func TestExasFreeLimitComesWithTheWayOut(t *testing.T) {
	for _, response := range []ports.WebResponse{{Status: 429}, {Status: 200, Text: `{"result": {"isError": true}}`}} {
		site := &scripted{answer: func(context.Context, string) (ports.WebResponse, error) { return response, nil }}
		result := newAgent(t, web.Deps{Web: site}).search(args{"query": "go"})
		harness.Contains(t, result, "Error:", "free rate limit", "EXA_API_KEY")
	}
}

func TestSearXNGWithSilentEnginesIsAnAnswerThatSaysSo(t *testing.T) {
	const endpoint = "https://search.test/search"
	profile := chain(ports.SearchCustom, ports.SearchExa)
	profile.WebSearch.Providers[string(ports.SearchCustom)] = ports.SearchProvider{
		Type: ports.SearchCustom, Preset: "searxng", Endpoint: endpoint,
	}
	for engines, noted := range map[string]bool{`[]`: false, `[["brave", "timeout"], ["google", "CAPTCHA"]]`: true} {
		site := serving(`{"results": [], "unresponsive_engines": ` + engines + `}`)
		a := newAgent(t, web.Deps{Web: site, Profile: profile},
			"tools.web_search.custom_endpoints", `[{"url": "`+endpoint+`"}]`)

		result := a.search(args{"query": "go"})

		harness.Contains(t, result, `"results":[]`)
		harness.Equal(t, "noted", strings.Contains(result, "2 of the server's engines did not answer"), noted)
		harness.Equal(t, "requests", site.count(), 1)
	}
}
