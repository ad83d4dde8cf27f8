package modelprofile

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"icode/ports"
)

// noKey keeps a key in the environment from being sent to a server that it is not for.
const noKey = "none"

// Services lists where models are served, first those that the environment sets
// up. One has no URL, and stands for any OpenAI-compatible server.
func Services(getenv func(string) string) []ports.ModelService {
	var found, others []ports.ModelService
	for _, s := range services() {
		if s.provider == ports.ProviderMock {
			continue
		}
		address, variable := s.addressFrom(getenv)
		keyVariable := s.keyVariableFor(cmp.Or(address, s.url), getenv)
		service := ports.ModelService{
			Provider: s.provider, Label: s.label, NeedsKey: s.needsKey(),
			URL: cmp.Or(address, s.url), URLPattern: s.ownURL && address == "",
			// A region or a project may be set for other tools, and is no sign that models are used there.
			URLFound:    variable == s.urlVariable() || variable == "AZURE_OPENAI_ENDPOINT",
			KeyVariable: keyVariable, KeyFound: strings.TrimSpace(getenv(keyVariable)) != "",
		}
		if service.KeyFound || service.URLFound {
			found = append(found, service)
		} else {
			others = append(others, service)
		}
		if s.provider == ports.ProviderVLLM { // beside the local servers, where a short screen still shows it
			others = append(others, ports.ModelService{Provider: ports.ProviderOpenAI})
		}
	}
	return slices.Concat(found, others)
}

// IsAddress reports whether text can be a base_url.
func IsAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// NewDraft starts a profile for a service. A key in the environment stays there.
func NewDraft(offered ports.ModelService, address, key string) ports.ModelDraft {
	s, _ := serviceNamed(string(offered.Provider))
	address, key = strings.TrimRight(strings.TrimSpace(address), "/"), strings.TrimSpace(key)
	if offered.KeyVariable == "" {
		key = cmp.Or(key, noKey)
	}
	parsed, err := url.Parse(address)
	bare := err == nil && parsed.Path == "" && parsed.RawQuery == ""
	if bare && strings.HasSuffix(s.url, "/v1") && s.provider != ports.ProviderAzure { // whose path Resolve adds
		address += "/v1"
	}
	values := map[ports.ModelKey]string{ports.ModelKeyProvider: string(s.provider), ports.ModelKeyAPIKey: key}
	if address != s.url || offered.URLFound {
		values[ports.ModelKeyBaseURL] = address
	}
	return ports.ModelDraft{Values: values}
}

// WithModel returns a draft for one model. It spells out only the limits and prices that
// the catalogue lacks, so that the profile follows the catalogue as that is brought up to date.
func WithModel(draft ports.ModelDraft, facts ports.ModelFacts) ports.ModelDraft {
	previous := draft.Values[ports.ModelKeyModelID]
	draft.Values = maps.Clone(draft.Values)
	draft.Values[ports.ModelKeyModelID] = facts.ModelID
	// A model that the catalogue does not know may try images: a refusal is recovered from.
	unknown := !facts.Listed && facts.Price == ports.Price{}
	draft.Values[ports.ModelKeyVision] = strconv.FormatBool(facts.Vision || unknown)

	var limits ports.ModelProfile
	if facts.Stated {
		limits = service{}.defaults()
		Entry{}.learn(&limits, facts)
	}
	limits.Price = facts.Price
	if facts.Listed {
		limits.Price = ports.Price{}
	}
	for key, value := range map[ports.ModelKey]float64{
		ports.ModelKeyContext: float64(limits.MaxContextTokens), ports.ModelKeyOutput: float64(limits.MaxOutputTokens),
		"price.input": limits.Price.Input, "price.output": limits.Price.Output,
		"price.cache_read": limits.Price.CacheRead, "price.cache_write": limits.Price.CacheWrite,
	} {
		if value > 0 {
			draft.Values[key] = strconv.FormatFloat(value, 'f', -1, 64)
		} else if previous != "" && previous != facts.ModelID && draft.Values[key] != "" {
			draft.Values[key] = "" // it was the other model's
		}
	}
	return draft
}

// Key is a key that a draft may hold.
type Key struct {
	Name ports.ModelKey
	Kind ports.NodeKind // NodeMap for JSON, which is written as text
}

// Keys lists them in the order in which a new file has them.
func Keys() (keys []Key) {
	add := func(kind ports.NodeKind, names ...ports.ModelKey) {
		for _, name := range names {
			keys = append(keys, Key{name, kind})
		}
	}
	add(ports.NodeText, "name", "provider", "api_style", "model_id", "base_url", "api_key", "api_key_command")
	add(ports.NodeText, "default_effort", "thinking_block_binding")
	add(ports.NodeNumber, "max_context_tokens", "max_output_tokens", "http_connect_timeout", "http_read_timeout", "http_max_retries")
	add(ports.NodeBool, "vision", "stream", "verify_ssl", "bypass_proxy", "stream_requires_finish_reason", "auto_interleaved_thinking")
	add(ports.NodeMap, "http_headers", "chat_options")
	add(ports.NodeNumber, "price.input", "price.output", "price.cache_read", "price.cache_write")
	return keys
}

// APIStyle is the api_style key of a profile, which has no word for Anthropic's API.
func APIStyle(format ports.WireFormat) ports.WireFormat {
	if format == ports.FormatResponses || format == ports.FormatGemini {
		return format
	}
	return ports.FormatChat
}

// In finds the key's value in a profile's file.
func (k Key) In(document ports.Node) ports.Node {
	for name := range strings.SplitSeq(string(k.Name), ".") {
		document = document.Get(name)
	}
	return document
}

// Text is the key's value as a draft holds it.
func (k Key) Text(document ports.Node) string {
	node := k.In(document)
	if node.Kind != ports.NodeMap {
		return node.Text
	}
	encoded, _ := json.Marshal(node.JSONValue()) // what JSON cannot hold shows as empty, and is kept until edited
	return string(encoded)
}

// Node is the value to write for a text; null for none.
func (k Key) Node(text string) ports.Node {
	node := ports.Node{Kind: ports.NodeText, Text: strings.TrimSpace(text)}
	on, isBool := node.Bool()
	switch {
	case node.Text == "":
		return ports.Node{}
	case k.Kind == ports.NodeBool && isBool:
		return ports.Node{Kind: ports.NodeBool, Text: strconv.FormatBool(on)}
	case k.Kind == ports.NodeNumber && json.Unmarshal([]byte(node.Text), new(float64)) == nil && node.Text != "null":
		node.Kind = ports.NodeNumber
	}
	return node
}
