package modelprofile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"icode/ports"
)

// Resolve completes a profile from the environment and the catalogue.
func (e Entry) Resolve(getenv func(string) string, catalog ports.ModelCatalog) (ports.ModelProfile, error) {
	p := e.Profile
	if p.Provider == ports.ProviderMock {
		return p, nil
	}
	r := resolver{source: e.source, getenv: getenv}
	if p.ModelID == "" {
		r.Fail(e.source.Get("model_id"), "model_id is missing; add the name that the server gives the model")
	}
	r.address(e.service, &p)
	atOwnServer := strings.TrimSuffix(p.BaseURL, "/openai") == e.service.url ||
		e.service.ownURL || e.service.provider == ports.ProviderBedrock
	r.key(e.service, &p)
	p.Headers = r.headers("http_headers", e.headers)
	p.Options = r.options(e.options)
	if r.Err != nil {
		return ports.ModelProfile{}, ports.Errorf(ports.CodeModelNotConfigured,
			"Model %s cannot be used: %w", p.Name, r.Err)
	}
	if e.service.needsKey() && atOwnServer && p.APIKey == "" && p.KeyCommand == "" && len(p.Headers) == 0 {
		return ports.ModelProfile{}, ports.Errorf(ports.CodeModelNotConfigured,
			"Model %s needs an API key. Set %s in the environment, or in the .env file of the icode home.",
			p.Name, e.service.keyVariable())
	}
	e.routeOnCloud(&p)
	e.learn(&p, catalog.Describe(p.Provider, p.Host(), p.ModelID))
	return p, nil
}

// Listed is the profile as it was written, with the API, limits and price that it
// runs with. It needs no key, and holds no variable's value.
func (e Entry) Listed(getenv func(string) string, catalog ports.ModelCatalog) ports.ModelProfile {
	p := e.Profile
	if p.Provider == ports.ProviderMock {
		return p
	}
	r := resolver{source: e.source, getenv: getenv}
	r.address(e.service, &p)
	e.routeOnCloud(&p)
	e.learn(&p, catalog.Describe(p.Provider, p.Host(), p.ModelID))
	p.BaseURL, p.ModelID = e.Profile.BaseURL, e.Profile.ModelID
	return p
}

// resolver keeps the first failure. Its messages never show a value, which may be secret.
type resolver struct {
	ports.Decoder
	source ports.Node
	getenv func(string) string
}

func (r *resolver) address(s service, p *ports.ModelProfile) {
	at, written := r.source.Get("base_url"), r.expand("base_url", p.BaseURL)
	if written == "" {
		at = ports.Node{}
		written, at.Key = s.addressFrom(r.getenv)
	}
	p.BaseURL = strings.TrimRight(cmp.Or(written, s.url), "/")
	switch {
	case s.ownURL && p.BaseURL == s.url && s.provider == ports.ProviderVertex:
		r.Fail(at, "it has no project; set GOOGLE_CLOUD_PROJECT, or base_url to one such as %s", s.url)
	case s.ownURL && p.BaseURL == s.url:
		r.Fail(at, "it has no address; set %s, or base_url, to one such as %s", s.urlVariable(), s.url)
	case !IsAddress(p.BaseURL):
		r.Fail(at, "%s is not a web address; write one such as %s", at.Key, s.url)
	}
}

func (r *resolver) key(s service, p *ports.ModelProfile) {
	at := r.source.Get("api_key")
	switch {
	case strings.HasPrefix(p.APIKey, "{{!"):
		r.Fail(at, "api_key cannot run a command; write the command in api_key_command instead")
	case p.KeyCommand != "":
		p.KeyHint = "api_key_command in " + r.source.File
	case p.APIKey != "":
		p.APIKey, p.KeyHint = r.expand("api_key", p.APIKey), "api_key in "+r.source.File
	default:
		variable := s.keyVariableFor(p.BaseURL, r.getenv)
		at = ports.Node{Key: variable}
		p.APIKey, p.KeyHint, p.Bearer = r.getenv(variable), variable, variable == anthropicToken
		// The account's token opens all of Google Cloud, so no other server gets it unasked.
		if p.APIKey == "" && s.provider == ports.ProviderVertex && strings.HasSuffix(p.Host(), ".googleapis.com") {
			p.KeyCommand, p.KeyHint = gcloudToken, "`"+gcloudToken+"`"
		}
	}
	p.APIKey = strings.TrimSpace(p.APIKey)
	if strings.ContainsFunc(p.APIKey, unicode.IsControl) {
		r.Fail(at, "%s holds a line break or a control character; copy the key again", at.Key)
	}
}

// expand fills in each {{VARIABLE}} in the text of a key.
func (r *resolver) expand(key, text string) string {
	return ports.FillVariables(text, func(name string) string {
		value := r.getenv(name)
		if value == "" {
			r.Fail(r.source.Get(key), "%v", ports.UnsetVariable(key, name))
		}
		return value
	})
}

// expandAll returns a copy of a JSON value with its text expanded.
func (r *resolver) expandAll(value any) any {
	switch value := value.(type) {
	case string:
		return r.expand("chat_options", value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.expandAll(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for name, field := range value {
			fields[name] = r.expandAll(field)
		}
		return fields
	}
	return value
}

func (r *resolver) options(options object) map[string]json.RawMessage {
	if len(options) == 0 {
		return nil
	}
	encoded := make(map[string]json.RawMessage, len(options))
	for name, value := range options {
		if headers, ok := value.(map[string]any); ok && name == "extra_headers" {
			value = r.headers("chat_options", headers)
		} else {
			value = r.expandAll(value)
		}
		var err error
		if encoded[name], err = json.Marshal(value); err != nil {
			r.Fail(r.source.Get("chat_options"), "%s in chat_options cannot be sent as JSON; use finite numbers", name)
		}
	}
	return encoded
}

func (r *resolver) headers(key string, fields object) map[string]string {
	if len(fields) == 0 {
		return nil
	}
	at := r.source.Get(key)
	headers := make(map[string]string, len(fields))
	for name, value := range fields {
		if name == "" || strings.ContainsFunc(name, notInHeaderName) {
			r.Fail(at, "%.40q in %s is not a header name; use letters, digits and -", name, key)
		}
		switch value.(type) {
		case nil:
			continue
		case []any, map[string]any:
			r.Fail(at, "header %s in %s is not text; put its value in quotes", name, key)
		}
		headers[name] = strings.TrimSpace(r.expand(key, fmt.Sprint(value)))
		if strings.ContainsFunc(headers[name], unicode.IsControl) {
			r.Fail(at, "header %s in %s holds a line break or a control character; remove it", name, key)
		}
	}
	return headers
}

func notInHeaderName(c rune) bool {
	return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
}
