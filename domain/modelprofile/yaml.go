package modelprofile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"icode/ports"
)

// Entry is a model as it was written or named, before Resolve completes it.
type Entry struct {
	Profile ports.ModelProfile
	// Err is why the file cannot be used. Profile then only names it.
	Err error
	// Warnings matter to whoever uses or lists this profile.
	Warnings []ports.Warning

	service          service
	source           ports.Node // the file, for the lines in messages
	headers, options object
}

// FromYAML decodes a model profile.
func FromYAML(document ports.Node) Entry {
	var d ports.Decoder
	top := d.Map(document, "id", "name", "provider", "api_style", "model_id", "max_context_tokens", "max_output_tokens",
		"base_url", "api_key", "http_connect_timeout", "http_read_timeout", "http_max_retries", "verify_ssl", "stream",
		"bypass_proxy", "vision", "http_headers", "chat_options", "stream_requires_finish_reason",
		"thinking_block_binding", "auto_interleaved_thinking", "price", "is_relay", "api_key_command",
		// These mean the same as in an agent's profile, and are decoded by its rules.
		"default_effort", "support_efforts", "service_tier", "request_params", "context_budget", "max_completion_tokens", "auto_compact",
		"prompt_overrides", "cognition")
	service, known := serviceNamed(cmp.Or(d.Text(top.Get("provider")), string(ports.ProviderOpenAI)))
	if !known {
		d.Fail(top.Get("provider"), "provider %s is unknown; write one of %s (openai fits any compatible server)",
			top.Get("provider").Describe(), serviceNames())
	}

	p := service.defaults()
	p.Path = document.File
	p.ID = cmp.Or(d.Text(top.Get("id")), stem(document.File))
	if p.Name = d.Text(top.Get("name")); p.Name == "" {
		d.Fail(top.Get("name"), `the profile has no name; add a line such as "name: %s"`, stem(document.File))
	}
	p.ModelID = d.Text(top.Get("model_id"))
	p.Vision = d.Bool(top.Get("vision"), p.Vision)
	p.Price = price(&d, top.Get("price"))
	decodeConnection(&d, top, &p)
	decodeWire(&d, top, service, &p)

	headers, options := decodeObject(&d, top.Get("http_headers")), decodeObject(&d, top.Get("chat_options"))
	window := atLeast(&d, top.Get("max_context_tokens"), 100, 0)
	output := atLeast(&d, top.Get("max_output_tokens"), 1, options.takeMaxTokens())
	p.MaxContextTokens, p.MaxOutputTokens = cmp.Or(window, p.MaxContextTokens), cmp.Or(output, p.MaxOutputTokens)
	p.Assumed = ports.Assumed{Window: window == 0, Output: output == 0}
	options.restrict(&d, top.Get("chat_options"), p.Format)
	return Entry{Profile: p, Err: d.Err, Warnings: d.Warnings, service: service, source: top, headers: headers, options: options}
}

func stem(file string) string {
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}

func decodeConnection(d *ports.Decoder, top ports.Node, p *ports.ModelProfile) {
	p.BaseURL = d.Text(top.Get("base_url"))
	p.APIKey = d.Text(top.Get("api_key"))
	p.KeyCommand = d.Text(top.Get("api_key_command"))
	if p.APIKey != "" && p.APIKey != noKey && p.KeyCommand != "" {
		d.Fail(top.Get("api_key_command"), "api_key and api_key_command are both set; remove one")
	}
	p.ConnectTimeout = seconds(d, top.Get("http_connect_timeout"), p.ConnectTimeout)
	p.ReadTimeout = seconds(d, top.Get("http_read_timeout"), p.ReadTimeout)
	p.HTTPRetries = atLeast(d, top.Get("http_max_retries"), 0, p.HTTPRetries)
	p.VerifySSL = d.Bool(top.Get("verify_ssl"), p.VerifySSL)
	p.BypassProxy = d.Bool(top.Get("bypass_proxy"), p.BypassProxy)
}

func decodeWire(d *ports.Decoder, top ports.Node, service service, p *ports.ModelProfile) {
	style := top.Get("api_style")
	if p.Format != ports.FormatMessages {
		p.Format = choice(d, style, ports.FormatChat, ports.FormatResponses, ports.FormatGemini)
	}
	if p.Format == ports.FormatResponses && slices.Contains([]ports.Provider{ports.ProviderGLM, ports.ProviderGemini}, service.provider) {
		d.Warn(style, "%s has no Responses API, so chat_completions is used; remove api_style", service.provider)
		p.Format = ports.FormatChat
	}
	p.Stream = d.Bool(top.Get("stream"), p.Stream)
	p.RequireFinishReason = d.Bool(top.Get("stream_requires_finish_reason"), p.RequireFinishReason)
	p.InterleavedThinking = d.Bool(top.Get("auto_interleaved_thinking"), p.InterleavedThinking)
	p.ThinkingBinding = choice(d, top.Get("thinking_block_binding"),
		ports.ThinkingAuto, ports.ThinkingDropBlock, ports.ThinkingError, ports.ThinkingOff)
}

// choice reads one of some words, of which the first is the default.
func choice[T ~string](d *ports.Decoder, node ports.Node, words ...T) T {
	word := T(strings.ToLower(d.Text(node)))
	if slices.Contains(words, word) {
		return word
	}
	if word != "" {
		d.Warn(node, "%s is %s, so %s is used; write one of %v", node.Key, node.Describe(), words[0], words)
	}
	return words[0]
}

func atLeast(d *ports.Decoder, node ports.Node, least, fallback int) int {
	if n := d.Int(node, least); n < least {
		d.Warn(node, "%s is %d, so the default is used; write at least %d", node.Key, n, least)
		return fallback
	}
	return d.Int(node, fallback)
}

func seconds(d *ports.Decoder, node ports.Node, fallback time.Duration) time.Duration {
	const year = 365 * 24 * time.Hour // longer is as good as for ever, and may overflow
	n := d.Float(node, fallback.Seconds())
	if n <= 0 {
		d.Warn(node, "%s is %v, so %v is used; write a number of seconds above 0", node.Key, n, fallback.Seconds())
		return fallback
	}
	return time.Duration(min(n, year.Seconds()) * float64(time.Second))
}

func price(d *ports.Decoder, node ports.Node) ports.Price {
	d.Map(node, "input", "output", "cache_read", "cache_write")
	dollars := func(key string) float64 {
		amount := d.Float(node.Get(key), 0)
		if amount < 0 {
			d.Fail(node.Get(key), "price.%s is negative; write dollars per million tokens", key)
		}
		return amount
	}
	return ports.Price{Input: dollars("input"), Output: dollars("output"), CacheRead: dollars("cache_read"), CacheWrite: dollars("cache_write")}
}
