package modelprofile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"icode/domain/modelprofile"
	"icode/domain/models"
	"icode/ports"
)

// named resolves provider/model-id, or with keys a file for that model, against the real catalogue.
func named(t *testing.T, selector, keys string, vars env) (ports.ModelProfile, error) {
	t.Helper()
	entry, err := modelprofile.Set{}.Find(selector)
	if err != nil {
		t.Fatal(err)
	}
	if keys != "" {
		provider, id, _ := strings.Cut(selector, "/")
		entry = decode(t, "m.yaml", fmt.Sprintf("name: M\nprovider: %s\nmodel_id: %s\n%s", provider, id, keys))
	}
	if entry.Err != nil {
		return ports.ModelProfile{}, entry.Err
	}
	return entry.Resolve(vars.get, models.Catalog{})
}

func TestEachServiceHasItsAPIAddressAndKey(t *testing.T) {
	const (
		bedrock = "https://bedrock-runtime.eu-west-1.amazonaws.com"
		google  = "https://generativelanguage.googleapis.com/v1beta"
		azure   = "https://lab.openai.azure.com"
	)
	aws := env{"AWS_BEARER_TOKEN_BEDROCK": "k", "AWS_REGION": "eu-west-1"}
	for _, c := range []struct {
		selector, keys string
		vars           env
		want           string
	}{
		{"xai/m", "", env{"XAI_API_KEY": "k"}, "responses https://api.x.ai/v1 m XAI_API_KEY"},
		{"groq/m", "", env{"GROQ_API_KEY": "k"}, "chat_completions https://api.groq.com/openai/v1"},
		{"mistral/m", "", env{"MISTRAL_API_KEY": "k"}, "chat_completions https://api.mistral.ai/v1"},
		{"moonshot/m", "", env{"MOONSHOT_API_KEY": "k"}, "chat_completions https://api.moonshot.ai/v1"},
		{"zai/m", "", env{"ZAI_API_KEY": "k"}, "chat_completions https://api.z.ai/api/paas/v4"},
		{"glm/m", "", env{"ZAI_API_KEY": "k"}, "chat_completions https://open.bigmodel.cn/api/paas/v4"},

		{"gemini/m", "", env{"GEMINI_API_KEY": "k"}, "gemini " + google + " m"},
		{"gemini/m", "api_key: k\napi_style: chat_completions", nil, "chat_completions " + google + "/openai "},
		{
			"gemini/m", "api_key: k\nchat_options: {extra_body: {google: {}}}", nil,
			"chat_completions " + google + "/openai ",
		},
		{"gemini/m", "api_key: k\napi_style: gemini\nchat_options: {seed: 1}", nil, "gemini " + google + " m"},
		{
			"gemini/m", "api_key: k", env{"GEMINI_BASE_URL": google + "/openai/"},
			"chat_completions " + google + "/openai ",
		},
		{"gemini/m", "", env{"GEMINI_BASE_URL": google + "/openai"}, "Set GEMINI_API_KEY"},
		{
			"gemini/m", "", env{"GEMINI_BASE_URL": "https://gateway.example/v1"},
			"chat_completions https://gateway.example/v1 ",
		},

		{"openai/m", "api_key: k", nil, "responses https://api.openai.com/v1"},
		{"openai/m", "api_key: k\napi_style: chat_completions", nil, "chat_completions"},
		{"openai/m", "api_key: k\nchat_options: {seed: 1}", nil, "chat_completions"},
		{"openai/m", "", env{"OPENAI_BASE_URL": "https://eu.api.openai.com/v1"}, "responses"},
		{"openai/m", "", env{"OPENAI_BASE_URL": azure + "/openai/v1/"}, "responses"},
		{"openai/m", "", env{"OPENAI_BASE_URL": azure + "/openai/deployments/m?api-version=1"}, "chat_completions"},
		{
			"azure/m", "", env{"AZURE_OPENAI_ENDPOINT": azure + "/", "AZURE_OPENAI_API_KEY": "k"},
			"responses " + azure + "/openai/v1 ",
		},
		{"azure/m", "", env{"AZURE_OPENAI_API_KEY": "k"}, "set AZURE_OPENAI_BASE_URL"},
		{"azure/m", "base_url: " + azure, nil, "Set AZURE_OPENAI_API_KEY"},

		{"bedrock/eu.anthropic.claude-opus-5", "", aws, "messages " + bedrock + "/anthropic eu.anthropic.claude-opus-5"},
		{"bedrock/openai.gpt-5.5", "", aws, "responses " + bedrock + "/openai/v1"},
		{"bedrock/zai.glm-5", "", aws, "chat_completions " + bedrock + "/openai/v1"},
		{"bedrock/m", "", env{"AWS_REGION": "eu-west-1"}, "Set AWS_BEARER_TOKEN_BEDROCK"},
		{
			"bedrock/m", "", env{"AWS_BEARER_TOKEN_BEDROCK": "k", "AWS_REGION": "a.example/"},
			"AWS_REGION is not a web address",
		},

		{
			"vertex/claude-opus-5", "", env{"GOOGLE_CLOUD_PROJECT": "p", "CLOUD_ML_REGION": "us-east5"},
			"messages https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5" +
				"/publishers/anthropic " +
				"claude-opus-5 `gcloud auth print-access-token` bearer=true",
		},
		{
			"vertex/gemini-4", "", env{"GOOGLE_CLOUD_PROJECT": "p"},
			"gemini https://aiplatform.googleapis.com/v1/projects/p/locations/global ",
		},
		{
			"vertex/gemini-4", "api_style: chat_completions", env{"GOOGLE_CLOUD_PROJECT": "p"},
			"/endpoints/openapi google/gemini-4",
		},
		{"vertex/meta/llama", "", env{"GOOGLE_CLOUD_PROJECT": "p"}, "/locations/global/endpoints/openapi meta/llama"},
		{"vertex/claude-opus-5", "base_url: https://gateway.example", nil, "VERTEX_ACCESS_TOKEN bearer=true"},
		{"vertex/m", "", nil, "set GOOGLE_CLOUD_PROJECT"},

		{"anthropic/m", "", env{"ANTHROPIC_AUTH_TOKEN": "t"}, "ANTHROPIC_AUTH_TOKEN bearer=true"},
		{
			"anthropic/m", "", env{"ANTHROPIC_AUTH_TOKEN": "t", "ANTHROPIC_API_KEY": "k"},
			"ANTHROPIC_API_KEY bearer=false",
		},
		{
			"anthropic/m", "base_url: https://gateway.example",
			env{"ANTHROPIC_AUTH_TOKEN": "t", "ANTHROPIC_API_KEY": "k"},
			"ANTHROPIC_AUTH_TOKEN bearer=true",
		},
		{"anthropic/m", "api_key_command: pass key", nil, "api_key_command in m.yaml"},
		{
			"anthropic/m", "api_key_command: pass key\napi_key: k", nil,
			"m.yaml:4: api_key and api_key_command are both set",
		},
	} {
		p, err := named(t, c.selector, c.keys, c.vars)
		got := fmt.Sprintf("%s %s %s %s bearer=%v %v", p.Format, p.BaseURL, p.ModelID, p.KeyHint, p.Bearer, err)
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %q and %v:\ngot  %s\nwant %s", c.selector, c.keys, c.vars, got, c.want)
		}
	}
}

func TestAFileKeepsWhatItStatesAndLearnsTheRest(t *testing.T) {
	for keys, want := range map[string]string{
		"stream: true":                     "1000000/128000 vision=true $3 high",
		"max_context_tokens: 100000":       "100000/50000 vision=true $3 high",
		"max_output_tokens: 900":           "1000000/900 vision=true $3 high",
		"vision: false\nprice: {input: 1}": "1000000/128000 vision=false $1 high",
		"chat_options: {thinking: null}":   "1000000/128000 vision=true $3 ",
		"chat_options: {temperature: 0}":   "1000000/128000 vision=true $3 ",
	} {
		p, err := named(t, "anthropic/claude-sonnet-4-6", keys, env{"ANTHROPIC_API_KEY": "k"})
		got := fmt.Sprintf("%d/%d vision=%v $%v %s",
			p.MaxContextTokens, p.MaxOutputTokens, p.Vision, p.Price.Input, p.Tuning.Effort)
		if err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", keys, got, err, want)
		}
	}
}

func TestADraftSpellsOutOnlyWhatTheCatalogueLacks(t *testing.T) {
	for _, c := range []struct {
		stated ports.ModelFacts
		want   string
	}{
		{ports.ModelFacts{ModelID: "gpt-5.5"}, "//"},
		{ports.ModelFacts{ModelID: "gpt-5.5", MaxContextTokens: 1_050_000}, "//"},
		{ports.ModelFacts{ModelID: "gpt-5.5", MaxContextTokens: 100_000}, "100000/50000/"},
		{ports.ModelFacts{ModelID: "gpt-9-sol"}, "//"},
		{
			ports.ModelFacts{ModelID: "new", MaxContextTokens: 64_000, MaxOutputTokens: 900, Price: ports.Price{Input: 0.5}},
			"64000/900/0.5",
		},
	} {
		old := ports.ModelDraft{Values: map[ports.ModelKey]string{
			"model_id": "old", "max_context_tokens": "7000", "price.input": "9",
		}}
		known := models.Catalog{}.Describe(ports.ProviderOpenAI, "gateway.example", c.stated.ModelID)
		values := modelprofile.WithModel(old, modelprofile.Refine(known, c.stated)).Values
		got := values["max_context_tokens"] + "/" + values["max_output_tokens"] + "/" + values["price.input"]
		if got != c.want {
			t.Errorf("%+v: got %s, want %s", c.stated, got, c.want)
		}
	}
}

func TestKeyVariablesAreThoseOfEveryService(t *testing.T) {
	names := modelprofile.KeyVariables()
	for _, service := range modelprofile.Services(env{"ANTHROPIC_AUTH_TOKEN": "t"}.get) {
		if service.KeyVariable != "" && !slices.Contains(names, service.KeyVariable) {
			t.Errorf("%v lacks %s", names, service.KeyVariable)
		}
	}
}
