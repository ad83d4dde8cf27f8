package web

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/egress"
	"icode/domain/websearch"
	"icode/ports"
)

//go:embed web_search.md
var searchDescription string

const (
	searchesPerTurn = 20
	maxDomains      = 50
	searchTokens    = 8000
	titleChars      = 200
	snippetChars    = 1000
)

type searchArguments struct {
	Query   string   `json:"query" jsonschema:"Words to search for"`
	Allowed []string `json:"allowed_domains,omitempty" jsonschema:"Only these sites"`
	Blocked []string `json:"blocked_domains,omitempty" jsonschema:"Not these sites"`
	Results int      `json:"num_results,omitempty" jsonschema:"Most to return"`
}

type searcher struct {
	*Tools
	policy  egress.Policy
	chain   []websearch.Provider
	effects []ports.Effect
	secrets secrets
	results int
	timeout time.Duration
}

// answer is what the model reads.
type answer struct {
	Query     string            `json:"query"`
	Provider  string            `json:"provider"`
	Results   []ports.WebResult `json:"results"`
	Truncated bool              `json:"truncated"`
	Filtered  int               `json:"filtered_results,omitempty"`
	Note      string            `json:"note,omitempty"`
}

func (t *Tools) newSearch(rules egress.Rules) (ports.Tool, error) {
	options := t.deps.Profile.WebSearch
	chain, err := websearch.Chain(options)
	if err != nil {
		return nil, err
	}
	s := &searcher{
		Tools: t, policy: rules.Search, secrets: secrets{}, results: t.number(options.Results, ports.WebSearchResults),
		timeout: time.Duration(t.number(options.TimeoutSeconds, ports.WebSearchTimeout)) * time.Second,
	}
	for _, provider := range chain {
		if err := s.add(provider, rules); err != nil {
			return nil, fmt.Errorf("provider %s: %w", provider.ID, err)
		}
	}
	spec := ports.ToolSpec{Name: "web_search", Kind: ports.KindWebSearch, Description: searchDescription, Concurrent: true}
	return tools.Define(spec, searchArguments{}, s.prepare), nil
}

// add reads a provider's variables only once they are known to be granted.
func (s *searcher) add(provider websearch.Provider, rules egress.Rules) error {
	endpoint, err := s.parser.URL(provider.Endpoint)
	if err != nil {
		return err
	}
	if provider.Type == ports.SearchCustom {
		if err := rules.Granted(endpoint, provider.Variables()); err != nil {
			return err
		}
	}
	// A provider that only cannot be reached is passed over when its turn comes.
	if refusal, ok := errors.AsType[*ports.WebError](s.policy.Check(endpoint.Origin)); ok && refusal.Code == ports.WebPlainHTTP {
		return fmt.Errorf("%s is plain HTTP; use https, or add it to %s in your settings", endpoint.Origin, ports.WebSearchPlain)
	}
	if err := s.secrets.read(provider.Variables(), s.deps.Credential); err != nil {
		return err
	}
	provider.Endpoint = endpoint.String()
	s.chain = append(s.chain, provider)
	s.effects = append(s.effects, ports.Effect{Kind: ports.EffectNetwork, Target: endpoint.Origin.String()})
	return nil
}

func (s *searcher) prepare(_ context.Context, args searchArguments) (ports.Plan, error) {
	query := websearch.Query{Text: strings.TrimSpace(args.Query), Limit: min(cmp.Or(args.Results, s.results), ports.MaxWebResults)}
	var allowed, blocked error
	query.Allowed, allowed = s.domains("allowed_domains", args.Allowed)
	query.Blocked, blocked = s.domains("blocked_domains", args.Blocked)
	switch err := cmp.Or(checkLength("query", query.Text), allowed, blocked); {
	case err != nil:
		return ports.Plan{}, err
	case len(query.Allowed) > 0 && len(query.Blocked) > 0:
		return ports.Plan{}, errors.New("give allowed_domains or blocked_domains, not both")
	case query.Limit < 0:
		return ports.Plan{}, fmt.Errorf("num_results must be from 1 to %d", ports.MaxWebResults)
	case s.searches.Load() >= searchesPerTurn:
		return ports.Plan{}, limitReached()
	}
	return ports.Plan{
		Title:   ports.Title{Verb: "web search", Subject: query.Text},
		Effects: slices.Clone(s.effects),
		Run:     func(ctx context.Context, _ func(string)) (ports.Output, error) { return s.run(ctx, query) },
	}, nil
}

func limitReached() error {
	return ports.WebErrorf(ports.WebSearchLimit, "a turn may make %d searches. Work with what you have found", searchesPerTurn)
}

func (s *searcher) domains(name string, written []string) ([]string, error) {
	if len(written) > maxDomains {
		return nil, fmt.Errorf("%s may list at most %d hosts", name, maxDomains)
	}
	var hosts []string
	for _, text := range written {
		host, err := s.parser.Host(strings.TrimPrefix(strings.TrimSpace(text), "*."))
		if err != nil {
			return nil, fmt.Errorf("%s holds %.80q. Write bare hosts, such as go.dev", name, text)
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

func (s *searcher) run(ctx context.Context, query websearch.Query) (ports.Output, error) {
	if s.searches.Add(1) > searchesPerTurn {
		return ports.Output{}, limitReached()
	}
	left := s.countdown(s.timeout)
	found, err := inSlot(ctx, s.slots, s.timeout, func(ctx context.Context) (answer, error) {
		return s.tryChain(ctx, query, left)
	})
	if err != nil {
		return ports.Output{}, errors.New(s.secrets.redact(err.Error()))
	}
	const frame = 200 // the tags and the note
	text := encode(found)
	for len(text) > s.budget(searchTokens, frame) && len(found.Results) > 1 {
		found.Results, found.Truncated = found.Results[:len(found.Results)-1], true
		text = encode(found)
	}
	return summarised(fmt.Sprintf("%d from %s", len(found.Results), found.Provider), untrusted(text)), nil
}

func encode(found answer) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(found) // it holds only texts and numbers
	return strings.TrimSpace(text.String())
}

// sift keeps the results that are web pages, new, and wanted.
func (s *searcher) sift(results []ports.WebResult, query websearch.Query) (answer, error) {
	found := answer{Query: query.Text, Results: []ports.WebResult{}}
	seen := map[egress.URL]bool{}
	for _, result := range results {
		page, err := s.parser.URL(s.secrets.redact(result.URL))
		if err != nil || seen[page] {
			continue
		}
		switch seen[page] = true; {
		case !query.Admits(page.Origin.Host):
			found.Filtered++
		case len(found.Results) < query.Limit:
			found.Results = append(found.Results, ports.WebResult{URL: page.String(), Title: s.line(result.Title, titleChars), Snippet: s.line(result.Snippet, snippetChars)})
		}
	}
	if len(results) > 0 && len(seen) == 0 {
		return answer{}, ports.WebErrorf(ports.WebUnreadable, "no result in the reply has a web URL")
	}
	return found, nil
}

func (s *searcher) line(text string, limit int) string {
	return clip.Line(strings.Join(strings.Fields(s.secrets.redact(text)), " "), limit)
}
