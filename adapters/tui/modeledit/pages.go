package modeledit

import (
	"cmp"
	"slices"
	"strconv"

	"icode/adapters/tui/editor"
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/adapters/tui/workbench"
	"icode/domain/profile"
	"icode/ports"
)

func (s *screen) Pages() []*workbench.Page {
	if s.draft.Values == nil {
		page := workbench.NewPage(s.env, s.env.T("Connection"))
		page.Note(s.env.T("There is no profile to show. Choose New to add one."))
		return []*workbench.Page{page}
	}
	return []*workbench.Page{s.connection(), s.limits(), s.requests(), s.network()}
}

// form is a page whose fields are keys of the draft.
type form struct {
	*workbench.Page
	*screen
}

func (s *screen) form(title string) form { return form{workbench.NewPage(s.env, title), s} }

func (f form) input(key ports.ModelKey, label string, options editor.Options) *widget.Input {
	f.Name(string(key), label)
	return f.Text(label, f.draft.Values[key], options, func(text string) { f.draft.Values[key] = text })
}

// text shows what holds while the field is empty.
func (f form) text(key ports.ModelKey, label, fallback string) {
	f.input(key, label, editor.Options{Placeholder: fallback})
}

func (f form) toggle(key ports.ModelKey, label string, fallback bool) {
	read := func(text string) bool {
		on, written := ports.TextNode(text).Bool()
		return on || !written && fallback
	}
	f.Toggle(label, read(f.draft.Values[key]), func(on bool) {
		if f.draft.Values[key] = strconv.FormatBool(on); on == read(f.before[key]) {
			f.draft.Values[key] = f.before[key]
		}
	})
}

// choice takes the first option to hold while the key is empty.
func (f form) choice(key ports.ModelKey, label string, options ...widget.Option) {
	f.Name(string(key), label)
	shown := cmp.Or(f.draft.Values[key], options[0].Value)
	f.Choice(label, shown, options, func(value string) { f.draft.Values[key] = value })
}

func (s *screen) connection() *workbench.Page {
	env, f := s.env, s.form(s.env.T("Connection"))
	provider := cmp.Or(s.draft.Values[ports.ModelKeyProvider], string(ports.ProviderOpenAI))
	var service ports.ModelService
	var providers []widget.Option
	for _, offered := range s.services {
		if offered.URL == "" {
			continue
		}
		providers = append(providers, widget.Option{Value: string(offered.Provider), Label: offered.Label})
		if string(offered.Provider) == provider {
			service = offered
		}
	}
	f.text(ports.ModelKeyName, env.T("Name"), env.T("the model's id"))
	f.Choice(env.T("Provider"), provider, providers, func(value string) {
		s.draft.Values[ports.ModelKeyProvider] = value
		s.draft.Values[ports.ModelKeyStyle] = "" // not every provider has every API
		s.bench.Refresh()
	})
	f.text(ports.ModelKeyBaseURL, env.T("Address"), service.URL)
	key := f.input(ports.ModelKeyAPIKey, env.T("API key"), editor.Options{Masked: true})
	if key.MaxRows = 1; service.KeyVariable != "" {
		key.Help = env.T("If empty, %s is sent. {{NAME}} reads another variable.", service.KeyVariable)
	}
	f.text("api_key_command", env.T("Key command"), env.T("prints the API key"))
	f.text(ports.ModelKeyModelID, env.T("Model"), "")
	f.Action(env.T("Choose from the server's list…"), s.browse)
	f.Gap()
	if provider != string(ports.ProviderAnthropic) {
		f.choice(ports.ModelKeyStyle, env.T("API"), widget.Option{Label: env.T("the provider's usual")},
			widget.Option{Value: string(ports.FormatChat), Label: "Chat Completions"},
			widget.Option{Value: string(ports.FormatResponses), Label: "Responses"},
			widget.Option{Value: string(ports.FormatGemini), Label: "Gemini"})
	}
	// A file that does not say takes the catalogue's word, as its listing shows.
	sees := slices.ContainsFunc(s.listed, func(m ports.ModelListing) bool { return m.ID == s.draft.ID && m.Vision })
	f.toggle(ports.ModelKeyVision, env.T("The model can see images"), sees)
	return f.Page
}

func (s *screen) limits() *workbench.Page {
	env, f := s.env, s.form(s.env.T("Limits"))
	f.Heading(env.T("Tokens"))
	known := env.T("from the catalogue")
	f.text(ports.ModelKeyContext, env.T("Context window"), known)
	f.text(ports.ModelKeyOutput, env.T("Longest reply"), known)
	f.Heading(env.T("Dollars per million tokens"))
	f.text("price.input", env.T("Input"), known)
	f.text("price.output", env.T("Output"), known)
	f.text("price.cache_read", env.T("Cache read"), known)
	f.text("price.cache_write", env.T("Cache write"), known)
	return f.Page
}

func (s *screen) requests() *workbench.Page {
	env, f := s.env, s.form(s.env.T("Requests"))
	f.choice("default_effort", env.T("Effort"), s.efforts()...)
	f.Gap()
	f.Note(env.T("Two JSON objects, added to every request."))
	f.input("chat_options", env.T("Options"), editor.Options{MultiLine: true, Placeholder: `{"temperature": 0.2}`})
	if s.draft.Values["http_headers"] == "" || s.headersShown {
		s.headersShown = true
		f.input("http_headers", env.T("Headers"),
			editor.Options{MultiLine: true, Placeholder: `{"X-Team": "{{TEAM}}"}`})
	} else { // they often hold a key
		f.Link(ui.Span{Text: env.T("Headers") + "   ••••"}, env.T("Enter shows them"),
			func() { s.headersShown = true; s.bench.Refresh() })
	}
	f.Gap()
	f.toggle("stream", env.T("Stream replies"), true)
	f.toggle("stream_requires_finish_reason", env.T("Retry a stream that has no finish reason"), false)
	if s.draft.Values[ports.ModelKeyProvider] == string(ports.ProviderAnthropic) {
		f.toggle("auto_interleaved_thinking", env.T("Think between tool calls"), true)
		f.choice("thinking_block_binding", env.T("Stale thinking"),
			widget.Option{Value: string(ports.ThinkingAuto)}, widget.Option{Value: string(ports.ThinkingDropBlock)},
			widget.Option{Value: string(ports.ThinkingError)}, widget.Option{Value: string(ports.ThinkingOff)})
	}
	return f.Page
}

// efforts offers those that the saved profile supports, and whatever its file says.
func (s *screen) efforts() []widget.Option {
	var saved ports.ModelProfile
	for _, model := range s.listed {
		if model.ID == s.draft.ID && model.ModelID == s.draft.Values[ports.ModelKeyModelID] {
			saved = model.ModelProfile
		}
	}
	efforts := profile.Efforts(saved)
	if written := s.draft.Values["default_effort"]; written != "" && !slices.Contains(efforts, written) {
		efforts = append(slices.Clip(efforts), written)
	}
	options := []widget.Option{{Label: s.env.T("the model's usual")}}
	for _, effort := range efforts {
		options = append(options, widget.Option{Value: effort})
	}
	return options
}

func (s *screen) network() *workbench.Page {
	env, f := s.env, s.form(s.env.T("Network"))
	f.text("http_connect_timeout", env.T("Connect within (s)"), "10")
	f.text("http_read_timeout", env.T("Longest silence (s)"), "300")
	f.text("http_max_retries", env.T("Quick retries"), "2")
	f.Gap()
	f.toggle("verify_ssl", env.T("Check the server's certificate"), true)
	f.toggle("bypass_proxy", env.T("Bypass the proxy"), false)
	return f.Page
}
