package modelprofile_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"icode/adapters/yamldoc"
	"icode/domain/modelprofile"
	"icode/ports"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

// catalog knows the model "known".
type catalog struct{}

func (catalog) Describe(_ ports.Provider, host, id string) ports.ModelFacts {
	if id != "known" {
		return ports.ModelFacts{ModelID: id}
	}
	return ports.ModelFacts{
		ModelID: id, MaxContextTokens: 8000, MaxOutputTokens: 8000, Price: ports.Price{Input: 3}, Listed: true,
		Quirks: ports.Quirks{PrefersResponses: host == "api.openai.com"},
	}
}

func (catalog) Suggest(ports.Provider) string { return "known" }

func (catalog) IDs(ports.Provider) []string { return nil }

func decode(t *testing.T, file, content string) modelprofile.Entry {
	t.Helper()
	document, err := yamldoc.YAML{}.Parse(file, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return modelprofile.FromYAML(document)
}

func resolve(t *testing.T, keys string, vars env) (ports.ModelProfile, error) {
	t.Helper()
	entry := decode(t, "m.yaml", "name: M\nmodel_id: known\n"+keys)
	if entry.Err != nil {
		return ports.ModelProfile{}, entry.Err
	}
	return entry.Resolve(vars.get, catalog{})
}

func TestEveryKeyIsRead(t *testing.T) {
	got, err := resolve(t, `id: 0123
provider: DeepSeek
api_style: responses
max_context_tokens: 128_000
max_output_tokens: "900"
base_url: https://lab.example/v1/
api_key: "k-{{KEY}}"
http_connect_timeout: 0.5
http_read_timeout: 600
http_max_retries: 0
verify_ssl: no
stream: False
bypass_proxy: true
vision: on
http_headers: '{"X-Team": "{{KEY}}", "X-N": 7}'
stream_requires_finish_reason: true
thinking_block_binding: off
auto_interleaved_thinking: false
price: {input: 1, output: 2, cache_read: 0.1, cache_write: 1.25}
`, env{"KEY": "s", "DEEPSEEK_API_KEY": "other", "DEEPSEEK_BASE_URL": "https://other.example"})
	want := ports.ModelProfile{
		ID: "0123", Name: "M", Path: "m.yaml", Provider: ports.ProviderDeepSeek, Format: ports.FormatResponses, ModelID: "known",
		BaseURL: "https://lab.example/v1", APIKey: "k-s", KeyHint: "api_key in m.yaml",
		MaxContextTokens: 128000, MaxOutputTokens: 900, Vision: true, Price: ports.Price{Input: 1, Output: 2, CacheRead: 0.1, CacheWrite: 1.25},
		ConnectTimeout: time.Second / 2, ReadTimeout: 10 * time.Minute, BypassProxy: true,
		Headers: map[string]string{"X-Team": "s", "X-N": "7"}, RequireFinishReason: true, ThinkingBinding: ports.ThinkingOff,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v, %v\nwant %+v", got, err, want)
	}
}

func TestAFileLearnsWhatItOmits(t *testing.T) {
	got, err := resolve(t, "max_context_tokens: 99\nmax_output_tokens: 0\napi_style: other\nchat_options: '{bad'", env{"OPENAI_API_KEY": "k"})
	want := ports.ModelProfile{
		ID: "m", Name: "M", Path: "m.yaml", Provider: ports.ProviderOpenAI, Format: ports.FormatChat, ModelID: "known",
		BaseURL: "https://api.openai.com/v1", APIKey: "k", KeyHint: "OPENAI_API_KEY",
		MaxContextTokens: 8000, MaxOutputTokens: 4000, Price: ports.Price{Input: 3}, Quirks: ports.Quirks{PrefersResponses: true},
		ConnectTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, HTTPRetries: 2,
		VerifySSL: true, Stream: true, ThinkingBinding: ports.ThinkingAuto, InterleavedThinking: true,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v, %v\nwant %+v", got, err, want)
	}
}

func TestChatOptionsMeanTheSameAsJSONAndAsAMapping(t *testing.T) {
	const options = `{"temperature": 0.10, "seed": 9007199254740993, "stop": ["{{Q}}"], "key": null, "max_tokens": 77,
  "messages": [], "extra_body": {"top_k": 4, "tools": [], "max_tokens": 1}}`
	const want = `{"extra_body":{"top_k":4},"key":null,"seed":9007199254740993,"stop":["\"{{Q}}"],"temperature":0.10}`
	for _, written := range []string{options, "'" + options + "'"} {
		got, err := resolve(t, "api_key: k\nchat_options: "+written, env{"Q": `"{{Q}}`})
		if sent, _ := json.Marshal(got.Options); err != nil || string(sent) != want || got.MaxOutputTokens != 77 {
			t.Errorf("got %s, cap %d, %v", sent, got.MaxOutputTokens, err)
		}
	}
}

func TestAProfileThatCannotWorkSaysWhyAndShowsNoSecret(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                 "Set OPENAI_API_KEY",
		"provider: glm-openai":             "Set ZAI_API_KEY",
		"provider: azur":                   "m.yaml:3: provider",
		"api_key: '{{NOPE}}'":              "m.yaml:3: api_key uses the variable NOPE",
		"api_key: '{{!pass secret}}'":      "cannot run a command",
		`api_key: "a\nsecret"`:             "line break",
		"base_url: localhost:9000":         "m.yaml:3: base_url is not a web address",
		"max_context_tokens: 128k":         "m.yaml:3: max_context_tokens",
		"http_headers: {'A B': secret}":    "not a header name",
		`http_headers: {A: "a\r\nsecret"}`: "line break",
		`chat_options: {extra_headers: {A: "a\nsecret"}}`: "line break",
		"chat_options: {n: 2}":                            "2 replies",
		"price: {input: -1}":                              "negative",
	} {
		if _, err := resolve(t, keys, nil); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}

func TestAModelNeedsNoFile(t *testing.T) {
	for _, c := range []struct {
		selector string
		vars     env
		want     string
	}{
		{"openai/known", env{"OPENAI_API_KEY": "k"}, "responses known https://api.openai.com/v1 8000/4000 vision=false"},
		{"openai/known", env{"OPENAI_BASE_URL": "http://127.0.0.1:9/v1/"}, "chat_completions known http://127.0.0.1:9/v1 8000/4000 vision=false"},
		{"Anthropic/new", env{"ANTHROPIC_API_KEY": "k"}, "messages new https://api.anthropic.com 200000/32000 vision=true"},
		{"ollama/hf.co/a/b:Q4", nil, "chat_completions hf.co/a/b:Q4 http://localhost:11434/v1 200000/32000 vision=true"},
	} {
		entry, err := modelprofile.Set{}.Find(c.selector)
		if err != nil {
			t.Fatal(err)
		}
		p, err := entry.Resolve(c.vars.get, catalog{})
		got := fmt.Sprintf("%s %s %s %d/%d vision=%v", p.Format, p.ModelID, p.BaseURL, p.MaxContextTokens, p.MaxOutputTokens, p.Vision)
		if err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.selector, got, err, c.want)
		}
	}
}

func TestSelection(t *testing.T) {
	set, warnings := modelprofile.NewSet([]modelprofile.Entry{
		decode(t, "a.yaml", "name: Lab"), decode(t, "a.yml", "name: Second"), decode(t, "b.yaml", "name: LAB"),
		decode(t, "c.yaml", "name: a"), decode(t, "d.yaml", "name: openai/x"),
	})
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "a.yaml also has the id a") {
		t.Errorf("warnings: %v", warnings)
	}
	for selector, want := range map[string]string{
		"a": "a.yaml", "LAB": "b.yaml", "A": "c.yaml", "openai/x": "d.yaml",
		"lab": "More than one", "other/x": "not found", "openai/": "not found",
	} {
		if got, err := set.Find(selector); got.Profile.Path != want && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q, %v; want %s", selector, got.Profile.Path, err, want)
		}
	}
}

func TestWithNoModelTheErrorGivesTheNextCommand(t *testing.T) {
	for _, c := range []struct {
		set  modelprofile.Set
		vars env
		want string
	}{
		{nil, env{"DEEPSEEK_API_KEY": "k"}, "deepseek/known"},
		{nil, env{"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": "http://localhost:9"}, "openai/MODEL"},
		{nil, env{"VERTEX_ACCESS_TOKEN": "k"}, "vertex/known"},
		{nil, nil, "ollama/MODEL"},
		{modelprofile.Set{decode(t, "my lab.yaml", "{name: Lab, model_id: x}")}, nil, "'my lab'"},
	} {
		err := ports.AsError(c.set.NotConfigured(c.vars.get, catalog{}))
		if err.Code != ports.CodeModelNotConfigured || !strings.Contains(err.Message, "`icode config set model.profile.active "+c.want+"`") {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
