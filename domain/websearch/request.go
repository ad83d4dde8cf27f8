package websearch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"icode/ports"
)

// Query is one search. Its domains are normalised, and at most one list has any.
type Query struct {
	Text             string
	Limit            int
	Allowed, Blocked []string
}

// Admits reports whether results from a host pass the filter.
func (q Query) Admits(host string) bool {
	covers := func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) }
	return !slices.ContainsFunc(q.Blocked, covers) && (len(q.Allowed) == 0 || slices.ContainsFunc(q.Allowed, covers))
}

// adapt puts a filter in the form that helps with this provider.
func (p Provider) adapt(q Query) Query {
	const mostUnfiltered = 30
	switch {
	case len(q.Allowed)+len(q.Blocked) == 0, p.Type == ports.SearchTavily, p.Type == ports.SearchExa:
	case p.Type == ports.SearchExaMCP:
		q.Limit = min(q.Limit*3, mostUnfiltered)
	case len(q.Blocked) > 0:
		q.Text += " -site:" + strings.Join(q.Blocked, " -site:")
	case len(q.Allowed) == 1:
		q.Text += " site:" + q.Allowed[0]
	default:
		q.Text += " (site:" + strings.Join(q.Allowed, " OR site:") + ")"
	}
	return q
}

// Variables lists the environment variables that the provider is sent.
func (p Provider) Variables() []string {
	var names []string
	if p.Auth.KeyEnv != "" {
		names = append(names, p.Auth.KeyEnv)
	}
	note := func(marker, name string) any {
		if marker == "$env" {
			names = append(names, name)
		}
		return nil
	}
	fill(decode(p.Params), note)
	fill(decode(p.Body), note)
	slices.Sort(names)
	return slices.Compact(names)
}

// Request makes the request for a search, given the values of Variables. Its
// URL may be at most maxURL bytes long.
func (p Provider) Request(q Query, variables map[string]string, maxURL int) (ports.WebRequest, error) {
	q = p.adapt(q)
	inputs := map[string]any{"query": q.Text, "limit": q.Limit, "allowed_domains": list(q.Allowed), "blocked_domains": list(q.Blocked)}
	value := func(marker, name string) any {
		if marker == "$env" {
			return variables[name]
		}
		return inputs[name]
	}
	request := ports.WebRequest{Method: p.Method, URL: p.Endpoint, Headers: map[string]string{"Accept": "application/json"}}
	if p.Body != nil {
		body := fill(decode(p.Body), value)
		if fields, ok := body.(map[string]any); ok && p.Type != ports.SearchCustom {
			maps.DeleteFunc(fields, func(_ string, field any) bool { items, ok := field.([]any); return ok && len(items) == 0 })
		}
		request.Body, _ = json.Marshal(body) // it holds only what JSON does
		request.Headers["Content-Type"] = "application/json"
	}
	maps.Copy(request.Headers, p.Headers)
	params := parameters(fill(decode(p.Params), value))
	switch key := p.Auth.Prefix + variables[p.Auth.KeyEnv]; p.Auth.Location {
	case "header":
		request.Headers[p.Auth.Name] = key
	case "query":
		params.Set(p.Auth.Name, key)
	}
	if p.Type == ports.SearchDuckDuckGo {
		request.Body, request.Headers["Content-Type"] = []byte(params.Encode()), "application/x-www-form-urlencoded"
	} else if joint := "?"; len(params) > 0 {
		if strings.Contains(request.URL, "?") {
			joint = "&"
		}
		request.URL += joint + params.Encode()
	}
	if len(request.URL) > maxURL || !p.fits(q.Text) {
		return ports.WebRequest{}, ports.WebErrorf(ports.WebRequestTooLarge, "the query and its domains are too long for this provider. Shorten them")
	}
	return request, nil
}

func list(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}

// decode gives nil for what is not JSON, and keeps numbers as written.
func decode(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// fill replaces the markers in a decoded template. What it puts in is not looked at again.
func fill(template any, value func(marker, name string) any) any {
	switch node := template.(type) {
	case map[string]any:
		for key, inner := range node {
			if name, ok := inner.(string); ok && len(node) == 1 && (key == "$input" || key == "$env") {
				return value(key, name)
			}
			node[key] = fill(inner, value)
		}
	case []any:
		for i, inner := range node {
			node[i] = fill(inner, value)
		}
	}
	return template
}

func parameters(filled any) url.Values {
	params := url.Values{}
	var add func(name string, value any)
	add = func(name string, value any) {
		switch value := value.(type) {
		case nil:
		case []any:
			for _, item := range value {
				add(name, item)
			}
		default:
			params.Add(name, fmt.Sprint(value))
		}
	}
	fields, _ := filled.(map[string]any)
	for name, value := range fields {
		add(name, value)
	}
	return params
}
