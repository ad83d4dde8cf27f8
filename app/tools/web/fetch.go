package web

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/egress"
	"icode/ports"
)

//go:embed web_fetch.md
var fetchDescription string

type fetchArguments struct {
	URL       string `json:"url" jsonschema:"With http or https"`
	Prompt    string `json:"prompt" jsonschema:"What you are looking for"`
	MaxTokens int    `json:"max_tokens,omitempty" jsonschema:"Most to return"`
	Offset    int    `json:"offset,omitempty" jsonschema:"Where to read on, as a cut page says"`
}

type fetcher struct {
	*Tools
	policy    egress.Policy
	maxTokens int
	timeout   time.Duration
	cache     cache
}

// page is what a URL gave.
type page struct {
	url  egress.URL // after redirects
	text string
	// moved says that url is on another site, and was not fetched.
	moved bool
}

func (t *Tools) newFetch(policy egress.Policy) ports.Tool {
	options := t.deps.Profile.WebFetch
	f := &fetcher{
		Tools: t, policy: policy, maxTokens: t.number(options.MaxTokens, ports.WebFetchTokens),
		timeout: time.Duration(t.number(options.TimeoutSeconds, ports.WebFetchTimeout)) * time.Second,
	}
	spec := ports.ToolSpec{Name: "web_fetch", Kind: ports.KindWebFetch, Description: fetchDescription, Concurrent: true}
	return tools.Define(spec, fetchArguments{}, f.prepare)
}

func (f *fetcher) prepare(_ context.Context, args fetchArguments) (ports.Plan, error) {
	target, err := f.parser.URL(args.URL)
	if err != nil {
		return ports.Plan{}, err
	}
	if args.MaxTokens < 0 || args.Offset < 0 {
		return ports.Plan{}, errors.New("max_tokens and offset cannot be negative")
	}
	if args.MaxTokens == 0 || args.MaxTokens > f.maxTokens {
		args.MaxTokens = f.maxTokens
	}
	args.Prompt = strings.Join(strings.Fields(args.Prompt), " ")
	if err := checkLength("prompt", args.Prompt); err != nil {
		return ports.Plan{}, err
	}
	if err := f.policy.Check(target.Origin); err != nil { // so that nobody is asked about it
		return ports.Plan{}, err
	}
	return ports.Plan{
		Title:   ports.Title{Verb: "fetch", Subject: target.String()},
		Effects: []ports.Effect{{Kind: ports.EffectNetwork, Target: target.String()}},
		Run: func(ctx context.Context, _ func(string)) (ports.Output, error) {
			page, err := f.load(ctx, target)
			if err != nil {
				return ports.Output{}, err
			}
			return f.show(page, args)
		},
	}, nil
}

func (f *fetcher) load(ctx context.Context, target egress.URL) (page, error) {
	if kept, ok := f.cache.get(target, f.deps.Clock.Now()); ok {
		return kept, nil
	}
	fresh, err := inSlot(ctx, f.slots, f.timeout, func(ctx context.Context) (page, error) { return f.download(ctx, target) })
	if err == nil && !fresh.moved {
		f.cache.put(target, fresh, f.deps.Clock.Now())
	}
	return fresh, err
}

func (f *fetcher) download(ctx context.Context, target egress.URL) (page, error) {
	const accept = "text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5"
	for range egress.MaxRedirects + 1 {
		response, err := f.send(ctx, f.policy, ports.WebRequest{Method: "GET", URL: target.String(), Headers: map[string]string{"Accept": accept}})
		if err != nil {
			return page{}, err
		}
		if response.Status/100 != 3 || response.Location == "" {
			return f.read(ctx, target, response)
		}
		next, sameSite, err := f.parser.Redirect(target, response.Location)
		if err != nil || !sameSite {
			return page{url: next, moved: true}, err
		}
		target = next
	}
	return page{}, ports.WebErrorf(ports.WebRedirects, "the page redirects more than %d times. It last pointed to %s", egress.MaxRedirects, target)
}

func (f *fetcher) read(ctx context.Context, target egress.URL, response ports.WebResponse) (page, error) {
	text, err := response.Text, response.Err()
	if err == nil && (response.MediaType == "text/html" || response.MediaType == "application/xhtml+xml") {
		text, err = f.deps.Web.Markdown(ctx, text, target.String())
	}
	return page{url: target, text: text}, err
}

func (f *fetcher) show(p page, args fetchArguments) (ports.Output, error) {
	const frame = 400 // the tags and notes
	switch {
	case p.moved:
		return summarised("moved to "+p.url.Origin.Host, "The page redirects to another site, which was not contacted. To read it, fetch:\n"+untrusted(p.url.String())), nil
	case strings.TrimSpace(p.text) == "":
		return summarised("no text", p.url.String()+" has no text. It may need JavaScript."), nil
	case args.Offset >= len(p.text):
		return ports.Output{}, fmt.Errorf("offset %d is past the end: the page has %d bytes", args.Offset, len(p.text))
	}
	heading := fmt.Sprintf("URL: %s\nFocus: %s\n", p.url, args.Prompt)
	rest := p.text[len(clip.Head(p.text, args.Offset)):]
	part := clip.Head(rest, f.budget(args.MaxTokens, frame+len(heading)))
	if cut := strings.LastIndexByte(part, '\n'); len(part) < len(rest) && cut >= len(part)*3/4 {
		part = part[:cut+1]
	}
	text, summary := heading+untrusted(part), fmt.Sprintf("about %d tokens", (len(part)+ports.BytesPerToken-1)/ports.BytesPerToken)
	if end := len(p.text) - len(rest) + len(part); end < len(p.text) {
		text += fmt.Sprintf("\n[Cut at byte %d of %d. To read on, fetch again with offset=%[1]d.]", end, len(p.text))
		summary += ", cut"
	}
	return summarised(summary, text), nil
}

func summarised(summary, text string) ports.Output {
	return ports.Output{Text: text, View: ports.View{Locations: &ports.LocationsView{Summary: summary}}}
}
